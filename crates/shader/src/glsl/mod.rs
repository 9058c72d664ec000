//! The front end for GLSL ES 1.00.
//!
//! A shader goes through `text` (the preprocessor), `parse` (a checked tree) and `lower` (the IR).

mod builtins;
pub mod desktop;
mod dialect;
mod lower;
mod parse;
mod text;
mod tree;

use goldraster_core::Result;

use crate::ir::{Builder, Module};
use crate::source::Source;

pub use dialect::Dialect;

/// Compiles one stage.
///
/// # Errors
/// The first mistake, with its line and often its cure, or the first limit that is passed.
pub fn compile(source: Source, dialect: Dialect) -> Result<Module> {
    let lower_into = move |builder: Builder, source: &Source| {
        let tokens = text::preprocess(source, &dialect)?;
        lower::lower(builder, source, &parse::parse(source, &dialect, &tokens)?)
    };
    let lower::Lowered { uniforms, inputs, outputs, entry_point } =
        lower_into(Builder::default(), &source)?;
    let recompile =
        Box::new(move |builder, source: &Source| Ok(lower_into(builder, source)?.entry_point));
    Ok(Module { source, uniforms, inputs, outputs, entry_point, recompile })
}
