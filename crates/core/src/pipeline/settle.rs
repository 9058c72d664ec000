//! The stencil and depth tests of one patch, for the draws that `tile` cannot test as it goes.

use fearless_simd::dispatch;
use glam::IVec2;

use super::batch::Patch;
use super::blocks::{Samples, place};
use super::depth::{self, Depth, Test};
use super::store::{Layout, Tile};
use crate::lanes::{Floats, LANES, level};

/// Takes the samples that fail from `patch`, and stores what its state says. `depths` are the
/// closure's own. Gives the samples that passed the stencil test.
pub(super) fn all(
    tile: &mut Tile,
    layout: &Layout,
    patch: &mut Patch,
    depths: Option<&Floats>,
) -> Samples {
    let (state, covered) = (&patch.chunk.draw.state, patch.samples);
    let stencil = state.stencil_of(patch.primitive.is_front);
    if let Some(stencil) = stencil {
        patch.samples = stencil.passing(tile.stencil(layout), patch.block, covered);
    }
    let passed = patch.samples;
    if state.uses_depth() {
        depth(tile, layout, patch, (state.depth_test, state.depth_write), depths);
    }
    if let Some(stencil) = stencil {
        stencil.store(tile.stencil(layout), patch.block, [covered, passed, patch.samples]);
    }
    passed
}

/// The depth part alone, with a comparison and whether to store.
#[inline(never)]
pub(super) fn depth(
    tile: &mut Tile,
    layout: &Layout,
    patch: &mut Patch,
    test: Test,
    depths: Option<&Floats>,
) {
    let corner = tile.origin + IVec2::from(place(patch.block * LANES));
    let (own, block) = (Depth::of(patch.primitive, patch.chunk.draw), patch.block);
    let samples = patch.samples.0.iter_mut().zip(tile.depth(layout)).zip(layout.samples);
    dispatch!(level(), simd => for ((lanes, plane), &offset) in samples {
        *lanes = match depths {
            Some(depths) => depth::test_given(simd, test, &mut plane[block], depths, *lanes),
            None => own.test(simd, test, &mut plane[block], (corner, offset), *lanes),
        };
    });
}
