//! Where a value, or a part of one, is kept.

use crate::ir::{Scalar, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Slots,
    Memory,
    Uniforms,
}

#[derive(Clone)]
pub struct Place {
    pub space: Space,
    pub word: usize,
    /// What indices that are not constant add to `word`.
    pub offset: Value,
    /// Every value that `offset` can have, for slots.
    pub choices: Vec<usize>,
    pub swizzle: Option<Vec<usize>>,
    /// Where one of its indices is out of range, if that is tracked.
    pub is_out_of_range: Value,
}

impl Place {
    pub fn at(space: Space, word: usize) -> Self {
        Self {
            space,
            word,
            offset: Value::ZERO,
            choices: vec![0],
            swizzle: None,
            is_out_of_range: Value::FALSE,
        }
    }

    pub fn component(&self, index: usize) -> usize {
        self.word + self.swizzle.as_ref().map_or(index, |picked| picked[index])
    }
}

pub fn zeros(ty: &Type) -> Vec<Value> {
    let zero = |scalar| if scalar == Scalar::Bool { Value::FALSE } else { Value::ZERO };
    ty.scalars().into_iter().map(zero).collect()
}
