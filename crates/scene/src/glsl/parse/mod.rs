//! From tokens to a checked [`Unit`], in one pass: every name is declared before it is used.

mod calls;
mod declarations;
mod expressions;
mod functions;
mod operators;
mod statements;
mod words;

use std::collections::HashMap;

use super::text::{Kind, Source, Span, Token};
use super::tree::Unit;
use super::types::Type;
use crate::{Error, Result, limits};

pub use words::is_keyword;

#[derive(Clone)]
enum Symbol {
    Variable(usize),
    Struct(Type),
    /// One or more.
    Functions,
}

struct Parser<'a, 't> {
    source: &'a Source,
    rest: &'t [Token<'a>],
    /// The token that was taken last.
    last: Span,
    unit: Unit<'a>,
    /// The global one first.
    scopes: Vec<HashMap<&'a str, Symbol>>,
    overloads: HashMap<(&'a str, Vec<Type>), usize>,
    /// What the function being read returns.
    result: Type,
    loops: usize,
    depth: usize,
    /// How many numbers the uses of `const` variables have copied.
    copied: usize,
}

pub fn parse<'a>(source: &'a Source, tokens: &[Token<'a>]) -> Result<Unit<'a>> {
    let mut parser = Parser {
        source,
        rest: tokens,
        last: Span::PREAMBLE,
        unit: Unit::default(),
        scopes: vec![HashMap::new()],
        overloads: HashMap::new(),
        result: Type::Void,
        loops: 0,
        depth: 0,
        copied: 0,
    };
    while !parser.rest.is_empty() {
        let declarations = parser.declaration()?;
        parser.unit.globals.extend(declarations);
    }
    let main = parser.overloads.get(&("main", Vec::new())).copied();
    let main = main.filter(|&main| parser.unit.functions[main].body.is_some());
    parser.unit.main =
        main.ok_or_else(|| source.error(Span::PREAMBLE, "the shader has no `void main()`"))?;
    parser.check_outputs()?;
    Ok(parser.unit)
}

impl<'a> Parser<'a, '_> {
    fn peek_at(&self, ahead: usize) -> Token<'a> {
        let (text, span) = ("", self.last);
        let end =
            Token { kind: Kind::End, text, span, line: 0, starts_line: true, follows_space: true };
        self.rest.get(ahead).copied().unwrap_or(end)
    }

    fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        (self.rest, self.last) = (self.rest.get(1..).unwrap_or_default(), token.span);
        token
    }

    /// Takes the next token if it is `text`.
    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.peek().text == text;
        if is_there {
            self.take();
        }
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) {
            return Ok(());
        }
        if self.peek().starts_line && self.last != Span::PREAMBLE {
            return Err(self.error(self.last, format!("`{text}` is missing after this")));
        }
        Err(self.expected(&format!("`{text}`")))
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = self.peek();
        let error = self.error(found.span, format!("expected {wanted}, not {}", found.quoted()));
        error.help_if(words::advice(found.text))
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(span, message)
    }

    /// Runs a rule that may call itself.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::SHADER_NESTING {
            return Err(self.source.too_deep(self.peek().span));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(HashMap::new());
        let result = rule(self);
        self.scopes.pop();
        result
    }

    fn is_global(&self) -> bool {
        self.scopes.len() == 1
    }

    fn look_up(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    /// A name for something new.
    fn new_name(&mut self) -> Result<Token<'a>> {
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

    fn declare(&mut self, name: Token<'a>, symbol: Symbol) -> Result<()> {
        let innermost = self.scopes.len() - 1;
        let is_function = matches!(symbol, Symbol::Functions);
        match self.scopes[innermost].insert(name.text, symbol) {
            None => Ok(()),
            Some(Symbol::Functions) if is_function => Ok(()),
            Some(Symbol::Variable(old)) if self.unit.variables[old].span == Span::PREAMBLE => {
                let message = format!("GameMaker declares `{}` already", name.text);
                Err(self.error(name.span, message).help("remove this declaration"))
            }
            Some(_) => Err(self.error(name.span, format!("`{}` is already declared", name.text))),
        }
    }

    fn check_outputs(&self) -> Result<()> {
        let write = |name| self.unit.variables.iter().find(|it| it.name == name)?.first_write;
        match (write("gl_FragColor"), write("gl_FragData")) {
            (Some(span), Some(_)) => Err(self
                .error(span, "the shader writes both `gl_FragColor` and `gl_FragData`")
                .help("write `gl_FragData[0]` here")),
            _ => Ok(()),
        }
    }
}
