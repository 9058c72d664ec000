//! Splits text into words, numbers and signs, dropping comments.

use goldraster_core::Result;

use crate::glsl::dialect::Dialect;
use crate::source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A macro's name that was met inside that macro, and so is never replaced.
    SpentWord,
    /// Anything that starts like a number. The parser says whether it is one.
    Number,
    /// What the preprocessor made of `defined`, `__LINE__` or `__FILE__`.
    Computed(i32),
    /// An operator, or any other character.
    Sign,
    /// What a parser sees after the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// For a token out of a macro, the place where the macro is used.
    pub span: Span,
    /// Counted from 1, for `__LINE__`.
    pub line: u32,
    pub starts_line: bool,
    pub follows_space: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::SpentWord)
    }

    /// Its value, if it is a decimal, octal or hexadecimal number that fits 32 bits.
    pub fn integer(&self) -> Option<i32> {
        match self.kind {
            TokenKind::Number => integer(self.text),
            TokenKind::Computed(value) => Some(value),
            _ => None,
        }
    }

    /// How a message names it.
    pub fn quoted(&self) -> String {
        match self.kind {
            TokenKind::End => "the end".into(),
            _ => format!("`{}`", self.text),
        }
    }
}

/// Longer ones first.
const OPERATORS: [&str; 21] = [
    "<<=", ">>=", "++", "--", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "<<", ">>",
];

/// The tokens of `text`, which is `source`'s own or a preamble.
pub fn tokens<'a>(text: &'a str, source: &Source, dialect: &Dialect) -> Result<Vec<Token<'a>>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    let mut line = 1;
    let mut starts_line = true;
    let mut follows_space = false;
    let starts_comment =
        |text: &str| dialect.line_comments.iter().chain(&["//"]).any(|mark| text.starts_with(mark));
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let span = |length: usize| Span { start: at as u32, end: (at + length) as u32 };
        let gap = if starts_comment(rest) {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || source.error(span(2), "this comment never ends").help("add `*/`");
            comment.find("*/").ok_or_else(unclosed)? + 4
        } else if rest.starts_with("\\\n") {
            2
        } else if first.is_whitespace() || first == '\u{feff}' {
            starts_line |= first == '\n';
            first.len_utf8()
        } else {
            0
        };
        if gap > 0 {
            line += rest[..gap].matches('\n').count() as u32;
            at += gap;
            follows_space = true;
            continue;
        }
        let (kind, length) = measure(rest, first);
        let text = &rest[..length];
        let span = span(length);
        tokens.push(Token { kind, text, span, line, starts_line, follows_space });
        at += length;
        starts_line = false;
        follows_space = false;
    }
    Ok(tokens)
}

fn measure(text: &str, first: char) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let is_letter = |at: usize| bytes[at].is_ascii_alphanumeric() || bytes[at] == b'_';
    let run = |goes_on: &dyn Fn(usize) -> bool| {
        1 + (1..bytes.len()).take_while(|&at| goes_on(at)).count()
    };
    if matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let is_sign =
            |at: usize| !is_hex && matches!(bytes[at - 1..=at], [b'e' | b'E', b'+' | b'-']);
        (TokenKind::Number, run(&|at| is_letter(at) || bytes[at] == b'.' || is_sign(at)))
    } else if is_letter(0) {
        (TokenKind::Word, run(&is_letter))
    } else {
        let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
        (TokenKind::Sign, operator.map_or(first.len_utf8(), |operator| operator.len()))
    }
}

fn integer(text: &str) -> Option<i32> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    u32::from_str_radix(digits, radix).ok().map(|number| number as i32)
}
