//! A shader's instructions.

use super::node::{Node, Value};
use crate::source::Span;

/// All that one stage does, with its calls inlined.
#[derive(Default)]
pub struct EntryPoint {
    pub nodes: Vec<Node>,
    /// Where each loop is in the source, by its number.
    pub loops: Vec<Span>,
    /// How many words of memory it needs, for arrays that are too large to keep in registers.
    pub memory: usize,
    /// What the pipeline itself takes: a vertex's position, or four words for each colour.
    pub results: Vec<Value>,
    /// The words of a vertex shader's varyings.
    pub varyings: Vec<Value>,
    /// Whether any of its floats may be halves.
    pub allows_halves: bool,
    /// Whether it tracks undefined values.
    pub is_tracked: bool,
    /// Where those may arise. They are numbered from 1.
    pub sites: Vec<Site>,
}

/// A place in a shader at which a value may become undefined.
#[derive(PartialEq)]
pub struct Site {
    pub cause: String,
    pub span: Span,
}
