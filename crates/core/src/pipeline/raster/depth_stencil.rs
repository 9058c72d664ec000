//! The depth-stencil test of one patch, for the draws that `rasterize` cannot test as it goes.

use fearless_simd::{Simd, dispatch};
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
    dispatch!(patch.chunk.layout.device.level(), simd => {
        let Patch { chunk, primitive, block, samples: covered } = *patch;
        let count = chunk.layout.samples.len();
        let stencil = chunk.draw.state.stencil_of(primitive.is_front);
        let stencil = stencil.filter(|_| chunk.plan.tests_stencil);
        let mut passed = covered;
        if let Some(stencil) = &stencil {
            let planes = tile.stencil();
            for sample in 0..count {
                passed.0[sample] &= stencil::passing(simd, stencil, &planes.plane(sample)[block]);
                patch.samples.0[sample] = passed.0[sample];
            }
        }
        if let Some(test) = chunk.plan.depth_test {
            test_depth_with(simd, tile, patch, test, depths);
        }
        if let Some(stencil) = &stencil {
            let mut planes = tile.stencil();
            for sample in 0..count {
                let stored = &mut planes.plane_mut(sample)[block];
                let [covered, passed, drawn] = [covered.0[sample], passed.0[sample], patch.samples.0[sample]];
                stencil::store(simd, stencil, stencil.fail, stored, covered & !passed);
                stencil::store(simd, stencil, stencil.depth_fail, stored, passed & !drawn);
                stencil::store(simd, stencil, stencil.pass, stored, drawn);
            }
        }
        passed
    })
}

/// The depth part alone.
#[inline(never)]
pub(in crate::pipeline) fn test_depth(tile: &mut Tile, patch: &mut Patch, test: &DepthTest) {
    let level = patch.chunk.layout.device.level();
    dispatch!(level, simd => test_depth_with(simd, tile, patch, *test, None));
}

#[inline(always)]
fn test_depth_with<S: Simd>(
    simd: S,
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
    for (sample, (lanes, &place)) in samples.filter(|(_, (lanes, _))| **lanes != 0) {
        let stored = &mut planes.plane_mut(sample)[block];
        *lanes = match depths {
            Some(depths) => {
                depth::test_given(simd, test, &chunk.plan.depths, stored, depths, *lanes)
            }
            None => own.test(simd, test, stored, corner, place, *lanes),
        };
    }
}
