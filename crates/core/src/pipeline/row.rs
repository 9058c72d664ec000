//! One number for each lane of a batch, as the stages keep it.

use fearless_simd::{f32x8, prelude::*};

use crate::lanes::{Floats, LANES, each};

/// The lanes that are worked out together where a batch has several primitives.
pub(super) const PIECE: usize = 8;

/// One number for each lane, and room after them. Runs are written a whole piece at a time, each
/// over the spill of the one before, which needs no masks.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub(super) [f32; LANES + PIECE]);

impl Row {
    pub(super) const ZERO: Self = Self([0.0; LANES + PIECE]);

    /// Its lanes.
    #[inline(always)]
    pub fn floats(&self) -> Floats {
        Floats(each!(i => self.0[i]))
    }

    /// One of them.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    pub(super) fn piece<S: Simd>(&self, simd: S, first_lane: usize) -> f32x8<S> {
        f32x8::from_slice(simd, &self.0[first_lane % LANES..][..PIECE])
    }

    #[inline(always)]
    pub(super) fn set_piece<S: Simd>(&mut self, first_lane: usize, values: f32x8<S>) {
        values.store_slice(&mut self.0[first_lane % LANES..][..PIECE]);
    }
}

/// Holds values between two others; NaN gives the least. Instruction sets' own `max` disagree on NaN
/// and on the sign of a zero, but from this form the compiler picks it where it is right.
#[inline(always)]
pub(super) fn held_within<S: Simd, V: SimdFloat<S, Element = f32>>(
    values: V,
    least: f32,
    most: f32,
) -> V {
    let above = V::from_fn(
        values.token(),
        #[inline(always)]
        |lane| std::hint::select_unpredictable(values[lane] > least, values[lane], least),
    );
    above.min(most)
}
