//! The depth-stencil test of one patch, for the draws that `rasterize` cannot test as it goes.

use fearless_simd::dispatch;
use glam::IVec2;

use super::depth::{self, Depth};
use super::patch::Patch;
use super::stencil;
use crate::lanes::{Floats, LANES};
use crate::pipeline::blocks::{Samples, place};
use crate::pipeline::plan::DepthTest;
use crate::pipeline::tile::Tile;

/// Takes the samples that fail from `patch`, and stores what its state says. `depths` are the
/// closure's own. Gives the samples that passed the stencil test.
#[inline(never)]
pub(in crate::pipeline) fn test(
    tile: &mut Tile,
    patch: &mut Patch,
    depths: Option<&Floats>,
) -> Samples {
    let Patch { chunk, block, samples: covered, .. } = *patch;
    let device = chunk.layout.device;
    let count = chunk.layout.samples.len();
    let stencil =
        chunk.draw.state.stencil_of(patch.primitive.is_front).filter(|_| chunk.plan.tests_stencil);
    if let Some(stencil) = &stencil {
        let planes = tile.stencil();
        device.vectorize(
            #[inline(always)]
            || {
                for (sample, lanes) in patch.samples.0.iter_mut().enumerate().take(count) {
                    *lanes &= stencil::passing(stencil, &planes.plane(sample)[block]);
                }
            },
        );
    }
    let passed = patch.samples;
    if let Some(test) = chunk.plan.depth_test {
        test_depth(tile, patch, test, depths);
    }
    if let Some(stencil) = &stencil {
        let mut planes = tile.stencil();
        let cases = [
            (stencil.fail, covered & !passed),
            (stencil.depth_fail, passed & !patch.samples),
            (stencil.pass, patch.samples),
        ];
        device.vectorize(
            #[inline(always)]
            || {
                for (op, samples) in &cases {
                    for (sample, &lanes) in samples.0.iter().enumerate().take(count) {
                        stencil::store(stencil, *op, &mut planes.plane_mut(sample)[block], lanes);
                    }
                }
            },
        );
    }
    passed
}

/// The depth part alone.
#[inline(never)]
pub(in crate::pipeline) fn test_depth(
    tile: &mut Tile,
    patch: &mut Patch,
    test: DepthTest,
    depths: Option<&Floats>,
) {
    let Patch { chunk, primitive, block, .. } = *patch;
    let corner = tile.origin + IVec2::from(place(block * LANES));
    let own = Depth::of(primitive, chunk);
    let mut planes = tile.depth();
    let samples = patch.samples.0.iter_mut().zip(chunk.layout.samples).enumerate();
    dispatch!(chunk.layout.device.level(), simd => for (sample, (lanes, &place)) in samples {
        let stored = &mut planes.plane_mut(sample)[block];
        *lanes = match depths {
            Some(depths) => depth::test_given(simd, test, &chunk.plan.depths, stored, depths, *lanes),
            None => own.test(simd, test, stored, corner, place, *lanes),
        };
    });
}
