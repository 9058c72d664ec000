//! The whole-number expressions of `#if` and `#line`.

use goldraster_base::limits;
use goldraster_core::{Error, Result};

use super::lexer::{Token, TokenKind};
use crate::glsl::dialect::Dialect;
use crate::source::Source;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The rest of a directive's line, with its macros replaced.
pub struct Condition<'a> {
    pub source: &'a Source,
    pub dialect: &'a Dialect,
    pub directive: Token<'a>,
    pub rest: &'a [Token<'a>],
}

impl<'a> Condition<'a> {
    /// Takes one expression.
    pub fn value(&mut self) -> Result<i32> {
        self.binary(0, true, 0)
    }

    pub fn finish(&mut self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// `matters` is false on the side of `&&` or `||` that is not evaluated.
    fn binary(&mut self, loosest: usize, matters: bool, depth: usize) -> Result<i32> {
        let mut left = self.unary(matters, depth)?;
        while let Some(level) = LEVELS.iter().position(|level| level.contains(&self.peek().text))
            && level >= loosest
        {
            let sign = self.take();
            let is_decided = (sign.text == "&&" && left == 0) || (sign.text == "||" && left != 0);
            let right = self.binary(level + 1, matters && !is_decided, depth + 1)?;
            let result = apply(sign.text, left, right).or((!matters).then_some(0));
            left = result.ok_or_else(|| self.source.error(sign.span, "this divides by zero"))?;
        }
        Ok(left)
    }

    fn unary(&mut self, matters: bool, depth: usize) -> Result<i32> {
        let token = self.peek();
        if depth > limits::SHADER_NESTING {
            return Err(self.source.too_deep(token.span));
        }
        if !["+", "-", "~", "!", "("].contains(&token.text) && !token.is_word() {
            let number = token.integer().ok_or_else(|| self.expected("a whole number"))?;
            self.take();
            return Ok(number);
        }
        match self.take().text {
            "+" => self.unary(matters, depth + 1),
            "-" => Ok(self.unary(matters, depth + 1)?.wrapping_neg()),
            "~" => Ok(!self.unary(matters, depth + 1)?),
            "!" => Ok((self.unary(matters, depth + 1)? == 0).into()),
            "(" => {
                let value = self.binary(0, matters, depth + 1)?;
                if self.peek().text != ")" {
                    return Err(self.expected("`)`"));
                }
                self.take();
                Ok(value)
            }
            name if !matters
                || self.dialect.zero_macro_prefix.is_some_and(|start| name.starts_with(start)) =>
            {
                Ok(0)
            }
            name => Err(self
                .source
                .error(token.span, format!("the macro `{name}` is not defined"))
                .help(format!("to ask whether it is, write `defined({name})`"))),
        }
    }

    fn peek(&self) -> Token<'a> {
        self.rest.first().copied().unwrap_or(Token {
            kind: TokenKind::End,
            text: "",
            ..self.directive
        })
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        token
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = self.peek();
        let directive = self.directive.text;
        self.source.error(
            found.span,
            format!("`#{directive}` needs {wanted} here, not {}", found.quoted()),
        )
    }
}

fn apply(sign: &str, a: i32, b: i32) -> Option<i32> {
    Some(match sign {
        "||" => (a != 0 || b != 0).into(),
        "&&" => (a != 0 && b != 0).into(),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        ">" => (a > b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "<<" => a.wrapping_shl(b as u32),
        ">>" => a.wrapping_shr(b as u32),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        _ if b == 0 => return None,
        "/" => a.wrapping_div(b),
        _ => a.wrapping_rem(b),
    })
}
