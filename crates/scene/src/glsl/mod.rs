//! GameMaker's shaders, GLSL ES 1.00, as closures for the pipeline.
//!
//! Each stage goes through `text` (the preprocessor), `parse` (a checked tree) and `lower`
//! (operations on single words). `program` links the two and has `code` assemble them, and
//! `closures` runs that code on batches of vertices and fragments.

mod attributes;
mod builtins;
mod closures;
mod code;
#[cfg(feature = "gl")]
mod desktop;
mod draw;
mod link;
mod lower;
mod parse;
mod program;
mod text;
mod tracked;
mod tree;
mod types;
mod uniforms;

pub use draw::Glsl;
pub use program::GlslProgram;

pub(crate) use code::Bound;
#[cfg(feature = "gl")]
pub(crate) use desktop::{Desktop, desktop_name};
pub(crate) use types::{Scalar, Type};
pub(crate) use uniforms::{Uniform, Uniforms};
