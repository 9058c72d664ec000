//! The grammar of expressions, and those without an operator.

use goldraster_base::limits;
use goldraster_base::suggest::{guess, suggest};
use goldraster_core::{Error, Result};

use super::parser::{Parser, Symbol};
use super::words::{self, is_keyword};
use crate::glsl::text::{Token, TokenKind};
use crate::glsl::tree::{Expression, Form};
use crate::ir::{Type, Value};
use crate::source::Span;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["^^"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"], &["*", "/"]];

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self) -> Result<Expression> {
        let mut left = self.assignment()?;
        while self.accept(",") {
            let right = self.assignment()?;
            let ty = right.ty.clone();
            let span = left.span;
            left = self.combine(Form::Sequence, vec![left, right], ty, span)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Result<Expression> {
        let left = self.conditional()?;
        if !["=", "+=", "-=", "*=", "/="].contains(&self.peek().text) {
            return Ok(left);
        }
        let sign = self.take();
        let right = self.nested(Self::assignment)?;
        self.assign(left, sign, right)
    }

    pub(super) fn conditional(&mut self) -> Result<Expression> {
        let condition = self.binary_from(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        self.require(&condition, &Type::BOOL, "a condition")?;
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::assignment)?;
        self.require(&otherwise, &then.ty, "like what comes before the `:`, this")?;
        self.refuse_arrays(&then, "?")?;
        let ty = then.ty.clone();
        let span = condition.span;
        self.combine(Form::Choice, vec![condition, then, otherwise], ty, span)
    }

    fn binary_from(&mut self, loosest: usize) -> Result<Expression> {
        let mut left = self.prefixed()?;
        while let Some(level) = LEVELS.iter().position(|level| level.contains(&self.peek().text))
            && level >= loosest
        {
            let sign = self.take();
            let right = self.binary_from(level + 1)?;
            left = self.binary(left, sign, right)?;
        }
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Expression> {
        if ["+", "-", "!", "++", "--"].contains(&self.peek().text) {
            let sign = self.take();
            let operand = self.nested(Self::prefixed)?;
            return self.unary(sign, operand, false);
        }
        let mut value = self.nested(Self::primary)?;
        loop {
            value = match self.peek().text {
                "." => self.member(value)?,
                "[" => self.nested(|parser| parser.index(value))?,
                "++" | "--" => {
                    let sign = self.take();
                    self.unary(sign, value, true)?
                }
                _ => return Ok(value),
            };
        }
    }

    fn primary(&mut self) -> Result<Expression> {
        let token = self.peek();
        let literal = |value, ty| Ok(Expression::constant(vec![value], ty, token.span));
        let is_name =
            token.is_word() && (!is_keyword(token.text) || Type::named(token.text).is_some());
        if matches!(token.kind, TokenKind::Number | TokenKind::Computed(_)) {
            self.take();
            let (value, ty) = self.number(token)?;
            literal(value, ty)
        } else if self.accept("true") || self.accept("false") {
            literal(Value::Truth(token.text == "true"), Type::BOOL)
        } else if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            Ok(inner.with_span(token.span.to(self.last)))
        } else if is_name && self.peek_at(1).text == "(" {
            self.call()
        } else if is_name && self.type_named(token.text).is_none() {
            self.named_variable()
        } else {
            Err(self.expected("a value"))
        }
    }

    fn number(&self, token: Token) -> Result<(Value, Type)> {
        if let Some(whole) = token.integer() {
            return Ok((Value::int(whole), Type::INT));
        }
        let is_real = |text: &str| text.contains(['.', 'e', 'E']) && text.parse::<f32>().is_ok();
        match token.text.parse() {
            Ok(real) if is_real(token.text) => Ok((Value::float(real), Type::FLOAT)),
            Ok(_) if !token.text.starts_with('0') => {
                Err(self.error(token.span, "this is too large for an `int`"))
            }
            _ => {
                let error = self.error(token.span, format!("`{}` is not a number", token.text));
                let bare = token.text.strip_suffix(['f', 'F']).filter(|bare| is_real(bare));
                let help = bare.map(|bare| format!("GLSL ES 1.00 has no suffixes: write `{bare}`"));
                Err(error.help_if(help))
            }
        }
    }

    fn named_variable(&mut self) -> Result<Expression> {
        let name = self.take();
        let Some(&Symbol::Variable(index)) = self.look_up(name.text) else {
            let is_variable = |(name, symbol): (&&'a str, &Symbol)| {
                matches!(symbol, Symbol::Variable(_)).then_some(*name)
            };
            return Err(self.unknown(
                "variable",
                name,
                self.scopes.iter().flatten().filter_map(is_variable),
            ));
        };
        let variable = &self.unit.variables[index];
        self.copied += variable.value.as_ref().map_or(0, Vec::len);
        if self.copied > limits::SHADER_OPERATIONS {
            let most = limits::SHADER_OPERATIONS;
            let message = format!(
                "with its constants written out, the shader grows past {most} numbers here"
            );
            return Err(self.error(name.span, message));
        }
        let form = variable.value.clone().map_or(Form::Variable(index), Form::Constant);
        let used = Expression::new(form, Vec::new(), variable.ty.clone(), name.span);
        Ok(used.with_precision(variable.precision))
    }

    pub(super) fn unknown(
        &self,
        what: &str,
        name: Token,
        known: impl Iterator<Item = &'a str>,
    ) -> Error {
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        let help = words::advice(name.text, self.dialect)
            .map(String::from)
            .or_else(|| guess(name.text, known));
        self.error(name.span, format!("no {what} is named `{}`", name.text))
            .help(help.unwrap_or_else(|| "declare it before it is used".into()))
    }

    fn member(&mut self, whole: Expression) -> Result<Expression> {
        self.take();
        if !self.peek().is_word() {
            return Err(self.expected("a field or a swizzle"));
        }
        let name = self.take();
        let lacking = || self.error(name.span, format!("a `{}` has no `.{}`", whole.ty, name.text));
        let (form, ty) = match &whole.ty {
            Type::Struct(inner) => {
                let names = || inner.layout().map(|(name, ..)| name);
                let field = inner.layout().find(|(field, ..)| *field == name.text);
                let (_, ty, word) =
                    field.ok_or_else(|| lacking().help(suggest(name.text, names())))?;
                (Form::Field(word), ty.clone())
            }
            &Type::Vector(scalar, size @ 2..) => {
                let picked = swizzle(name.text, size).ok_or_else(lacking)?;
                let ty = Type::Vector(scalar, picked.len());
                (Form::Swizzle(picked), ty)
            }
            _ => return Err(lacking()),
        };
        let span = whole.span;
        self.combine(form, vec![whole], ty, span)
    }

    fn index(&mut self, whole: Expression) -> Result<Expression> {
        let open = self.take();
        let index = self.expression()?;
        self.expect("]")?;
        let plain = || self.error(open.span, format!("a `{}` cannot be indexed", whole.ty));
        let (ty, length) = whole.ty.indexed().ok_or_else(plain)?;
        self.require(&index, &Type::INT, "an index")?;
        let at =
            if index.is_constant { self.constant(&index, "an index")?[0].as_int() } else { None };
        if let Some(at) = at.filter(|at| !(0..length as i32).contains(at)) {
            return Err(self
                .error(index.span, format!("a `{}` has no index {at}", whole.ty))
                .help("indices count from 0"));
        }
        if matches!(whole.form, Form::Variable(it) if self.unit.variables[it].name == "gl_FragData")
        {
            self.unit.frag_data_length =
                self.unit.frag_data_length.max(at.map_or(length, |at| at as usize + 1));
        }
        let span = whole.span;
        self.combine(Form::Index, vec![whole, index], ty, span)
    }

    /// An expression that reaches from `start` to the token that was taken last.
    pub(super) fn combine(
        &self,
        form: Form,
        operands: Vec<Expression>,
        ty: Type,
        start: Span,
    ) -> Result<Expression> {
        let expression = Expression::new(form, operands, ty, start.to(self.last));
        if expression.height - 1 > limits::SHADER_CHAIN {
            let message = format!("this chain has more than {} operators", limits::SHADER_CHAIN);
            return Err(self.error(self.last, message).help("split it into several statements"));
        }
        Ok(expression)
    }
}

fn swizzle(letters: &str, size: usize) -> Option<Vec<usize>> {
    let pick = |set: &str| letters.chars().map(|letter| set[..size].find(letter)).collect();
    ["xyzw", "rgba", "stpq"].into_iter().find_map(pick).filter(|_| letters.len() <= 4)
}
