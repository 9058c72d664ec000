//! One number for each of a node's children.

use fearless_simd::{Simd, prelude::*};

/// How many children a branch has, and how many triangles a leaf.
pub(super) const WIDTH: usize = 8;

/// A row in registers.
pub(super) type Lanes<S> = fearless_simd::f32x8<S>;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Row(pub [f32; WIDTH]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes::load_array_ref(simd, &self.0)
    }
}
