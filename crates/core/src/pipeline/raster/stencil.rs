//! The stencil test, a block at a time.

use std::hint::select_unpredictable as select;

use crate::lanes::{LANES, Mask, each};
use crate::pipeline::blocks::Block;
use crate::pipeline::stencil::{Stencil, StencilOp};

/// The lanes that pass.
#[inline(always)]
pub(super) fn passing(stencil: &Stencil, Block(stored): &Block) -> u64 {
    let mask = u32::from(stencil.read_mask);
    let reference = u32::from(stencil.reference) & mask;
    let less = Mask::from_fn(|i| reference < stored[i] & mask);
    let greater = Mask::from_fn(|i| reference > stored[i] & mask);
    stencil.test.passing(less.to_bits(), greater.to_bits())
}

/// Applies `op` to some `lanes`.
#[inline(always)]
pub(super) fn store(stencil: &Stencil, op: StencilOp, Block(stored): &mut Block, lanes: u64) {
    // Each is `(value & kept ^ flipped) + added`, held within `range`, and then its low byte.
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
    let range = if wraps { [-1, 256] } else { [0, 255] };
    let chosen = Mask::from_bits(lanes);
    let written: [u32; LANES] = each!(i => select(chosen.lane(i), stencil.write_mask.into(), 0));
    for (value, written) in stored.iter_mut().zip(written) {
        let new = (*value as i32 & kept ^ flipped).wrapping_add(added).max(range[0]).min(range[1]);
        *value ^= (*value ^ new as u32) & written;
    }
}
