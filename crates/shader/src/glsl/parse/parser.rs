//! The parser's state: its place among the tokens, and the names that are in scope.

use std::collections::HashMap;

use goldraster_base::limits;
use goldraster_core::{Error, Result};

use super::words::{self, is_keyword};
use crate::glsl::dialect::Dialect;
use crate::glsl::text::{Token, TokenKind};
use crate::glsl::tree::Unit;
use crate::ir::{Precision, Type};
use crate::source::{Source, Span};

#[derive(Clone)]
pub(super) enum Symbol {
    Variable(usize),
    /// With the lowest precision of its fields.
    Struct(Type, Precision),
    /// That of floats, under the word `precision`.
    DefaultPrecision(Precision),
    /// One or more.
    Functions,
}

pub(super) struct Parser<'a, 't> {
    pub source: &'a Source,
    pub dialect: &'a Dialect,
    pub rest: &'t [Token<'a>],
    /// The token that was taken last.
    pub last: Span,
    pub unit: Unit<'a>,
    /// The global one first.
    pub scopes: Vec<HashMap<&'a str, Symbol>>,
    pub overloads: HashMap<(&'a str, Vec<Type>), usize>,
    /// What the function being read returns.
    pub result: Type,
    /// That of the type that was read last.
    pub precision: Precision,
    pub loops: usize,
    pub depth: usize,
    /// How many numbers the uses of `const` variables have copied.
    pub copied: usize,
}

impl<'a, 't> Parser<'a, 't> {
    pub fn new(source: &'a Source, dialect: &'a Dialect, tokens: &'t [Token<'a>]) -> Self {
        Self {
            source,
            dialect,
            rest: tokens,
            last: Span::PREAMBLE,
            unit: Unit::default(),
            scopes: vec![HashMap::new()],
            overloads: HashMap::new(),
            result: Type::Void,
            precision: Precision::Full,
            loops: 0,
            depth: 0,
            copied: 0,
        }
    }

    pub fn peek_at(&self, ahead: usize) -> Token<'a> {
        let text = "";
        let span = self.last;
        let end = Token {
            kind: TokenKind::End,
            text,
            span,
            line: 0,
            starts_line: true,
            follows_space: true,
        };
        self.rest.get(ahead).copied().unwrap_or(end)
    }

    pub fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.last = token.span;
        token
    }

    /// Takes the next token if it is `text`.
    pub fn accept(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        if is_there {
            self.take();
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) {
            return Ok(());
        }
        if self.peek().starts_line && self.last != Span::PREAMBLE {
            return Err(self.error(self.last, format!("`{text}` is missing after this")));
        }
        Err(self.expected(&format!("`{text}`")))
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = self.peek();
        let error = self.error(found.span, format!("expected {wanted}, not {}", found.quoted()));
        error.help_if(words::advice(found.text, self.dialect))
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(span, message)
    }

    /// Runs a rule that may call itself.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::SHADER_NESTING {
            return Err(self.source.too_deep(self.peek().span));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    pub fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(HashMap::new());
        let result = rule(self);
        self.scopes.pop();
        result
    }

    pub fn is_global(&self) -> bool {
        self.scopes.len() == 1
    }

    pub fn look_up(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    /// A name for something new.
    pub fn new_name(&mut self) -> Result<Token<'a>> {
        let name = self.peek();
        if !name.is_word() {
            return Err(self.expected("a name"));
        }
        if is_keyword(name.text) || (name.text.starts_with("gl_") && name.span != Span::PREAMBLE) {
            let message = format!("the word `{}` is reserved", name.text);
            return Err(self.error(name.span, message).help("choose another name"));
        }
        Ok(self.take())
    }

    pub fn declare(&mut self, name: Token<'a>, symbol: Symbol) -> Result<()> {
        let innermost = self.scopes.len() - 1;
        let is_function = matches!(symbol, Symbol::Functions);
        match self.scopes[innermost].insert(name.text, symbol) {
            None => Ok(()),
            Some(Symbol::Functions) if is_function => Ok(()),
            Some(Symbol::Variable(old)) if self.unit.variables[old].span == Span::PREAMBLE => {
                let message = format!("{} declares `{}` already", self.dialect.name, name.text);
                Err(self.error(name.span, message).help("remove this declaration"))
            }
            Some(_) => Err(self.error(name.span, format!("`{}` is already declared", name.text))),
        }
    }
}
