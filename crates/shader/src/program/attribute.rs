//! A vertex shader's inputs.

use std::ops::Range;

use crate::ir::{Global, Type};
use crate::source::Span;

/// What has one location: an attribute, or one column of one that is a matrix.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// That of the whole attribute.
    pub name: String,
    /// Likewise.
    pub ty: Type,
    /// Where it is declared.
    pub span: Span,
    /// Whether the shader reads it.
    pub is_used: bool,
    /// Its words among the stage's inputs.
    pub(super) words: Range<usize>,
}

impl Attribute {
    /// How many numbers it takes, from 1 to 4.
    pub fn width(&self) -> usize {
        self.words.len()
    }

    pub(super) fn columns_of(input: &Global) -> impl Iterator<Item = Self> {
        let Global { name, ty, span, is_used, word, .. } = input;
        let width = if let Type::Matrix(side) = ty { *side } else { ty.words() };
        (*word..word + ty.words()).step_by(width).map(move |first| Self {
            name: name.clone(),
            ty: ty.clone(),
            span: *span,
            is_used: *is_used,
            words: first..first + width,
        })
    }
}
