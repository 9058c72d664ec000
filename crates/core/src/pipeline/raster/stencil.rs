//! The stencil test, a block at a time.

use fearless_simd::{i32x16, mask32x16, prelude::*};

use crate::pipeline::blocks::{Block, STRIP, STRIPS};
use crate::pipeline::stencil::{Stencil, StencilOp};
use crate::texture::Compare;

/// The lanes whose stored value passes.
#[inline(always)]
pub(super) fn passing<S: Simd>(simd: S, stencil: &Stencil, stored: &Block) -> u64 {
    if stencil.test == Compare::Always {
        return !0;
    }
    let mask = i32::from(stencil.read_mask);
    let reference = i32x16::splat(simd, i32::from(stencil.reference) & mask);
    let (mut less, mut greater) = (0, 0);
    for (strip, stored) in bytemuck::cast_ref::<_, [_; STRIPS]>(stored).iter().enumerate() {
        let stored = i32x16::load_array_ref(simd, stored) & mask;
        less |= reference.simd_lt(stored).to_bitmask() << (strip * STRIP);
        greater |= reference.simd_gt(stored).to_bitmask() << (strip * STRIP);
    }
    stencil.test.passing(less, greater)
}

/// Does `op` in some `lanes`.
#[inline(always)]
pub(super) fn store<S: Simd>(
    simd: S,
    stencil: &Stencil,
    op: StencilOp,
    stored: &mut Block,
    lanes: u64,
) {
    // Each is `(value & kept ^ flipped) + added`, held within a range, and then its low byte.
    let [kept, flipped, added] = match op {
        _ if lanes == 0 => return,
        StencilOp::Keep => return,
        StencilOp::Zero => [0, 0, 0],
        StencilOp::Replace => [0, stencil.reference.into(), 0],
        StencilOp::Invert => [255, 255, 0],
        StencilOp::Increment | StencilOp::IncrementWrap => [255, 0, 1],
        StencilOp::Decrement | StencilOp::DecrementWrap => [255, 0, -1],
    };
    let wraps = matches!(op, StencilOp::IncrementWrap | StencilOp::DecrementWrap);
    let [least, most] = if wraps { [-1, 256] } else { [0, 255] };
    let [mask, none] = [i32x16::splat(simd, stencil.write_mask.into()), i32x16::splat(simd, 0)];
    for (strip, stored) in bytemuck::cast_mut::<_, [_; STRIPS]>(stored).iter_mut().enumerate() {
        let old = i32x16::load_array_ref(simd, stored);
        let new = ((old & kept ^ flipped) + added).max(least).min(most);
        let written = mask32x16::from_bitmask(simd, lanes >> (strip * STRIP)).select(mask, none);
        (old ^ (old ^ new) & written).store_array(stored);
    }
}
