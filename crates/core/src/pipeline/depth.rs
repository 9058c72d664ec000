//! The depth test, a block at a time.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::IVec2;

use super::blocks::{Block, STRIP, STRIPS};
use super::draw::Draw;
use super::plane::{Basis, Plane};
use super::setup::Primitive;
use super::varied::depth_place;
use super::viewport::SUBPIXELS;
use crate::lanes::{Floats, math};
use crate::texture::Compare;

/// A comparison, and whether the samples that pass store their depth.
pub(super) type Test = (Compare, bool);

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

    /// Whether the centre of one `pixel` passes. It is one lane of [`test`](Self::test).
    #[inline(always)]
    pub fn test_one(&self, (compare, write): Test, stored: &mut u32, pixel: IVec2) -> bool {
        let steps = (pixel * SUBPIXELS + depth_place([SUBPIXELS / 2; 2]) - self.origin).as_dvec2();
        let (new, old) =
            (math::saturate(self.plane.at(steps.x, steps.y) as f32), f32::from_bits(*stored));
        let passes = compare.passes(new, old);
        *stored = std::hint::select_unpredictable(passes & write, new.to_bits(), *stored);
        passes
    }

    /// Those of `lanes` whose sample at `offset` passes, in the block whose top-left pixel is `corner`.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        test: Test,
        stored: &mut Block,
        (corner, offset): (IVec2, [i32; 2]),
        lanes: u64,
    ) -> u64 {
        let start = corner * SUBPIXELS + depth_place(offset) - self.origin;
        if let Some(depth) = self.plane.constant().map(|depth| math::saturate(depth as f32)) {
            // In 2D, a block soon has that depth everywhere.
            if stored.0.iter().fold(0, |bits, stored| bits | stored ^ depth.to_bits()) == 0 {
                return lanes & test.0.passing(0, 0);
            }
            return test_strips(
                simd,
                test,
                [f32x16::splat(simd, depth); STRIPS],
                strips_of(stored),
                lanes,
            );
        }
        let first_strip = lanes.trailing_zeros() as usize / STRIP % STRIPS;
        if lanes >> (first_strip * STRIP) >> STRIP == 0 {
            // A small triangle.
            let depths = [in_range(self.plane.in_strip(simd, start, first_strip))];
            let stored = std::array::from_mut(&mut strips_of(stored)[first_strip]);
            return test_strips(simd, test, depths, stored, lanes >> (first_strip * STRIP))
                << (first_strip * STRIP);
        }
        let depths = all_in_range(self.plane.in_block(simd, start));
        test_strips(simd, test, depths, strips_of(stored), lanes)
    }
}

/// Like [`Depth::test`], with a closure's own `depths`.
#[inline(always)]
pub(super) fn test_given<S: Simd>(
    simd: S,
    test: Test,
    stored: &mut Block,
    depths: &Floats,
    lanes: u64,
) -> u64 {
    let strips = bytemuck::cast_ref::<_, [[f32; STRIP]; STRIPS]>(depths);
    let depths = all_in_range(strips.map(|strip| f32x16::load_array(simd, strip)));
    test_strips(simd, test, depths, strips_of(stored), lanes)
}

#[inline(always)]
fn strips_of(block: &mut Block) -> &mut [[f32; STRIP]; STRIPS] {
    bytemuck::cast_mut(block)
}

#[inline(always)]
fn test_strips<S: Simd, const N: usize>(
    simd: S,
    (compare, write): Test,
    depths: [f32x16<S>; N],
    stored: &mut [[f32; STRIP]; N],
    lanes: u64,
) -> u64 {
    let (mut less, mut greater) = (0, 0);
    if compare.passing(1, 0) != compare.passing(0, 0) {
        for strip in 0..N {
            less |=
                depths[strip].simd_lt(f32x16::load_array_ref(simd, &stored[strip])).to_bitmask()
                    << (strip * STRIP);
        }
    }
    if compare.passing(0, 1) != compare.passing(0, 0) {
        for strip in 0..N {
            greater |=
                depths[strip].simd_gt(f32x16::load_array_ref(simd, &stored[strip])).to_bitmask()
                    << (strip * STRIP);
        }
    }
    let passed = lanes & compare.passing(less, greater);
    if write && passed == !0 {
        (0..N).for_each(|strip| depths[strip].store_array(&mut stored[strip]));
    } else if write && passed != 0 {
        for strip in 0..N {
            // Hiding where it comes from keeps this from becoming a masked store, which is slow on AMD.
            let old = f32x16::load_array_ref(simd, std::hint::black_box(&stored[strip]));
            let passed = mask32x16::from_bitmask(simd, passed >> (strip * STRIP));
            passed.select(depths[strip], old).store_array(&mut stored[strip]);
        }
    }
    passed
}

#[inline(always)]
fn all_in_range<S: Simd>([a, b, c, d]: [f32x16<S>; STRIPS]) -> [f32x16<S>; STRIPS] {
    [in_range(a), in_range(b), in_range(c), in_range(d)]
}

/// Holds values within 0..1; NaN gives 0. Instruction sets' own `max` disagree on NaN and on the
/// sign of a zero, but from this form the compiler picks it where it is right.
#[inline(always)]
pub(super) fn in_range<S: Simd, V: SimdFloat<S, Element = f32>>(values: V) -> V {
    let above_zero = V::from_fn(
        values.token(),
        #[inline(always)]
        |lane| math::max(values[lane], 0.0),
    );
    above_zero.min(1.0)
}
