//! Strips: a quarter of a batch in explicit vector registers, for the renderer's own inner loops.
//!
//! Only operations on which all instruction sets agree may be used: not `min` or `max` of floats
//! that may be NaN or zeros of both signs, and no conversion that may be out of range.

use fearless_simd::{f32x16, prelude::*};

use super::{Floats, LANES, Vec4s};

/// Lanes in a strip, and strips in a batch.
pub(crate) const STRIP: usize = 16;
pub(crate) const STRIPS: usize = LANES / STRIP;

/// Red, green, blue and alpha.
pub(crate) type Colors<S> = [f32x16<S>; 4];

impl Floats {
    #[inline(always)]
    pub(crate) fn strip<S: Simd>(&self, simd: S, strip: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0.as_chunks().0[strip])
    }

    #[inline(always)]
    pub(crate) fn set_strip<S: Simd>(&mut self, strip: usize, values: f32x16<S>) {
        values.store_array(&mut self.0.as_chunks_mut().0[strip]);
    }
}

impl Vec4s {
    #[inline(always)]
    pub(crate) fn strip<S: Simd>(&self, simd: S, strip: usize) -> Colors<S> {
        channels!(c => self.channels()[c].strip(simd, strip))
    }

    #[inline(always)]
    pub(crate) fn set_strip<S: Simd>(&mut self, strip: usize, [x, y, z, w]: Colors<S>) {
        self.x.set_strip(strip, x);
        self.y.set_strip(strip, y);
        self.z.set_strip(strip, z);
        self.w.set_strip(strip, w);
    }
}

/// The larger of `value` and `low`; NaN gives `low`.
#[inline(always)]
pub(crate) fn at_least<S: Simd>(value: f32x16<S>, low: f32) -> f32x16<S> {
    let low = f32x16::splat(value.simd, low);
    value.simd_gt(low).select(value, low)
}

/// `value` held from 0 to `high`; NaN gives 0.
#[inline(always)]
pub(crate) fn up_to<S: Simd>(value: f32x16<S>, high: f32) -> f32x16<S> {
    at_least(value, 0.0).min(high)
}
