//! From tokens to a checked [`Unit`], in one pass: every name is declared before it is used.

mod calls;
mod declarations;
mod expressions;
mod functions;
mod operators;
mod parser;
mod statements;
mod words;

use goldraster_core::Result;

use super::dialect::Dialect;
use super::text::Token;
use super::tree::Unit;
use crate::source::{Source, Span};
use parser::Parser;

pub use words::is_keyword;

pub fn parse<'a>(
    source: &'a Source,
    dialect: &'a Dialect,
    tokens: &[Token<'a>],
) -> Result<Unit<'a>> {
    let mut parser = Parser::new(source, dialect, tokens);
    while !parser.rest.is_empty() {
        let declarations = parser.declaration()?;
        parser.unit.globals.extend(declarations);
    }
    let main = parser.overloads.get(&("main", Vec::new())).copied();
    let main = main.filter(|&main| parser.unit.functions[main].body.is_some());
    parser.unit.main =
        main.ok_or_else(|| source.error(Span::PREAMBLE, "the shader has no `void main()`"))?;
    check_outputs(source, &parser.unit)?;
    Ok(parser.unit)
}

fn check_outputs(source: &Source, unit: &Unit) -> Result<()> {
    let write = |name| unit.variables.iter().find(|it| it.name == name)?.first_write;
    match (write("gl_FragColor"), write("gl_FragData")) {
        (Some(span), Some(_)) => Err(source
            .error(span, "the shader writes both `gl_FragColor` and `gl_FragData`")
            .help("write `gl_FragData[0]` here")),
        _ => Ok(()),
    }
}
