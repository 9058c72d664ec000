//! The depth test, a block at a time.

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};
use glam::IVec2;

use super::blocks::{BLOCKS, Block, STRIP, STRIPS, Samples, pixel_at, place};
use super::draw::Draw;
use super::plane::{Basis, Plane};
use super::setup::Primitive;
use super::store::Layout;
use super::varied::depth_place;
use super::viewport::SUBPIXELS;
use crate::lanes::{Floats, LANES, each};
use crate::texture::Compare;

/// A primitive's depth anywhere on the screen.
pub(super) struct Depth {
    plane: Plane,
    origin: IVec2,
}

impl Depth {
    #[inline(always)]
    pub fn of(primitive: &Primitive, draw: &Draw) -> Self {
        let basis = Basis::of(primitive);
        Self { plane: basis.depth(primitive, draw), origin: basis.origin }
    }

    /// Removes from `samples` those that fail in the block whose top-left pixel is `corner`. With
    /// `write`, the others store their depth.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        test: (Compare, bool),
        planes: &mut [[Block; BLOCKS]],
        corner: IVec2,
        samples: &mut Samples,
        layout: &Layout,
    ) {
        let block = pixel_at(corner.x, corner.y) / LANES;
        for ((lanes, plane), &offset) in samples.0.iter_mut().zip(planes).zip(layout.samples) {
            let depths = self.in_block(simd, corner * SUBPIXELS + depth_place(offset));
            test_sample(simd, test, &depths, &mut plane[block], lanes);
        }
    }

    /// The depth of one sample of each lane of a block, given where the first lane's is.
    #[inline(always)]
    fn in_block<S: Simd>(&self, simd: S, first_sample: IVec2) -> [f32x16<S>; STRIPS] {
        let start = (first_sample - self.origin).as_dvec2();
        let steps = |pixels: i32| f64::from(pixels * SUBPIXELS);
        let left = f64x8::load_array(simd, each!(lane => steps(place(lane)[0]))) + start.x;
        let right = left + steps(4);
        let mut y = f64x8::load_array(simd, each!(lane => steps(place(lane)[1]))) + start.y;
        let mut depths = [f32x16::splat(simd, 0.0); STRIPS];
        for depth in &mut depths {
            *depth = in_range(self.plane.at(left, y).narrow(self.plane.at(right, y)));
            y += steps(2);
        }
        depths
    }
}

/// Like [`Depth::test`], with a closure's own `depths` for every sample.
#[inline(always)]
pub(super) fn test_given<S: Simd>(
    simd: S,
    test: (Compare, bool),
    planes: &mut [[Block; BLOCKS]],
    block: usize,
    samples: &mut Samples,
    depths: &Floats,
) {
    let strips = bytemuck::cast_ref::<_, [[f32; STRIP]; STRIPS]>(depths);
    let depths = strips.map(|strip| in_range(f32x16::load_array(simd, strip)));
    for (lanes, plane) in samples.0.iter_mut().zip(planes) {
        test_sample(simd, test, &depths, &mut plane[block], lanes);
    }
}

#[inline(always)]
fn test_sample<S: Simd>(
    simd: S,
    (compare, write): (Compare, bool),
    depths: &[f32x16<S>; STRIPS],
    stored: &mut Block,
    lanes: &mut u64,
) {
    let stored = bytemuck::cast_mut::<_, [[f32; STRIP]; STRIPS]>(stored);
    let (mut less, mut greater) = (0, 0);
    for strip in 0..STRIPS {
        let stored = f32x16::load_array_ref(simd, &stored[strip]);
        less |= depths[strip].simd_lt(stored).to_bitmask() << (strip * STRIP);
        greater |= depths[strip].simd_gt(stored).to_bitmask() << (strip * STRIP);
    }
    *lanes &= compare.passing(less, greater);
    if write {
        for strip in 0..STRIPS {
            let passed = mask32x16::from_bitmask(simd, *lanes >> (strip * STRIP));
            let old = f32x16::load_array_ref(simd, &stored[strip]);
            passed.select(depths[strip], old).store_array(&mut stored[strip]);
        }
    }
}

/// Holds depths within 0..1. Instruction sets' own `max` disagree on the sign of a zero.
#[inline(always)]
pub(super) fn in_range<S: Simd>(depth: f32x16<S>) -> f32x16<S> {
    depth.simd_gt(0.0).select(depth, f32x16::splat(depth.simd, 0.0)).min(1.0)
}
