//! A primitive's depth, and the depth test, a block at a time.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use glam::IVec2;

use super::model::{self, BiasScales};
use super::plane::{Basis, Plane};
use crate::device::{Bias, Feature};
use crate::lanes::Floats;
use crate::pipeline::blocks::{Block, CENTRE, STRIP, STRIPS, SUBPIXELS};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::geometry::primitive::Primitive;
use crate::pipeline::plan::{DepthRange, DepthTest};
use crate::pipeline::row::held_within;

/// A primitive's depth anywhere on the screen.
pub(in crate::pipeline) struct Depth<'a> {
    pub plane: Plane,
    pub origin: IVec2,
    chunk: &'a Chunk<'a>,
}

impl<'a> Depth<'a> {
    /// With the draw's bias, unless it has lines or points.
    #[inline(always)]
    pub fn of(primitive: &Primitive, chunk: &'a Chunk<'a>) -> Self {
        let basis = Basis::of(primitive);
        let mut plane = basis.plane(primitive.corners.map(|corner| corner.z.into()));
        if chunk.draw.state.depth_bias != [0.0; 2] && chunk.draw.topology.has_faces() {
            plane = biased(plane, primitive, chunk);
        }
        if let Some(gpu) = chunk.layout.device.model() {
            plane.at_origin += model::lean(gpu, plane.gradient, primitive.is_front);
        }
        Self { plane, origin: basis.origin, chunk }
    }

    /// Whether the centre of one `pixel` passes. It is one lane of [`test`](Self::test).
    #[inline(always)]
    pub fn test_one(&self, test: DepthTest, stored: &mut u32, pixel: IVec2) -> bool {
        let at = (pixel * SUBPIXELS + CENTRE - self.origin).as_dvec2();
        let new = self.chunk.plan.depths.encode(self.plane.at(at.x, at.y) as f32);
        let passes = test.compare.passes(new, *stored as i32);
        *stored = std::hint::select_unpredictable(passes & test.writes, new as u32, *stored);
        passes
    }

    /// Those of `lanes` whose `sample` passes, in the block whose top-left pixel is `corner`.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        test: DepthTest,
        stored: &mut Block,
        corner: IVec2,
        sample: IVec2,
        lanes: u64,
    ) -> u64 {
        let range = &self.chunk.plan.depths;
        let sample =
            self.chunk.layout.device.model().map_or(sample, |gpu| model::depth_place(gpu, sample));
        let start = corner * SUBPIXELS + sample - self.origin;
        if let Some(depth) = self.plane.constant() {
            let depth = range.encode(depth as f32);
            // In 2D, a block soon has that depth everywhere.
            if stored.0.iter().fold(0, |bits, stored| bits | stored ^ depth as u32) == 0 {
                return lanes & test.compare.passing(0, 0);
            }
            return test_strips(
                simd,
                test,
                [i32x16::splat(simd, depth); STRIPS],
                strips_of(stored),
                lanes,
            );
        }
        let first_strip = lanes.trailing_zeros() as usize / STRIP % STRIPS;
        let first_lane = first_strip * STRIP;
        if lanes >> first_lane >> STRIP == 0 {
            // A small triangle.
            let depths = encode(simd, range, [self.plane.in_strip(simd, start, first_strip)]);
            let stored = std::array::from_mut(&mut strips_of(stored)[first_strip]);
            return test_strips(simd, test, depths, stored, lanes >> first_lane) << first_lane;
        }
        let depths = encode(simd, range, self.plane.in_block(simd, start));
        test_strips(simd, test, depths, strips_of(stored), lanes)
    }
}

/// Direct3D 11.3's formula (15.10).
#[inline(never)]
fn biased(plane: Plane, primitive: &Primitive, chunk: &Chunk) -> Plane {
    let device = chunk.layout.device;
    device.usage().note(Feature::DepthBias);
    let unit = match chunk.plan.depths.fixed_point {
        Some(field) => 1.0 / f64::from(field.most()),
        None => {
            let exponent =
                primitive.greatest_depth(&chunk.cuts).to_bits() & f32::INFINITY.to_bits();
            f64::from(f32::from_bits(exponent)) / f64::from(1 << 23)
        }
    };
    let exact = BiasScales { unit, slope: plane.gradient.abs().max_element() };
    let scales = device.model().map_or(exact, |gpu| model::bias_scales(gpu, exact, plane.gradient));
    let [constant, sloped] = chunk.draw.state.depth_bias.map(f64::from);
    let by_slope = sloped * (scales.slope * f64::from(SUBPIXELS));
    let bias =
        match (constant * scales.unit + by_slope, f64::from(chunk.draw.state.depth_bias_clamp)) {
            (bias, limit) if limit > 0.0 => bias.min(limit),
            (bias, limit) if limit < 0.0 => bias.max(limit),
            (bias, _) => bias,
        };
    match device.model().filter(|gpu| gpu.bias != Bias::Exact || gpu.depth_error != 0.0) {
        Some(gpu) => {
            let depths = primitive.corners.map(|corner| corner.z.into());
            Basis::of(primitive).plane(model::biased(
                gpu,
                depths,
                bias,
                plane.gradient,
                by_slope != 0.0,
            ))
        }
        None => Plane { at_origin: plane.at_origin + bias, ..plane },
    }
}

/// Like [`Depth::test`], with a closure's own `depths`.
#[inline(always)]
pub(super) fn test_given<S: Simd>(
    simd: S,
    test: DepthTest,
    range: &DepthRange,
    stored: &mut Block,
    depths: &Floats,
    lanes: u64,
) -> u64 {
    let strips = bytemuck::cast_ref::<_, [[f32; STRIP]; STRIPS]>(depths);
    let depths = encode(simd, range, strips.map(|strip| f32x16::load_array(simd, strip)));
    test_strips(simd, test, depths, strips_of(stored), lanes)
}

/// [`DepthRange::encode`] of each lane.
#[inline(always)]
fn encode<S: Simd, const N: usize>(
    simd: S,
    range: &DepthRange,
    depths: [f32x16<S>; N],
) -> [i32x16<S>; N] {
    #[inline(never)]
    fn one_by_one(range: &DepthRange, depths: [f32; STRIP]) -> [i32; STRIP] {
        depths.map(|depth| range.encode(depth))
    }
    let mut encoded = [i32x16::splat(simd, 0); N];
    for strip in 0..N {
        encoded[strip] = match range.fixed_point {
            None => held_within(depths[strip], range.least, range.most).bitcast(),
            Some(_) => i32x16::load_array(simd, one_by_one(range, depths[strip].into())),
        };
    }
    encoded
}

#[inline(always)]
fn strips_of(block: &mut Block) -> &mut [[i32; STRIP]; STRIPS] {
    bytemuck::cast_mut(block)
}

#[inline(always)]
fn test_strips<S: Simd, const N: usize>(
    simd: S,
    DepthTest { compare, writes }: DepthTest,
    depths: [i32x16<S>; N],
    stored: &mut [[i32; STRIP]; N],
    lanes: u64,
) -> u64 {
    let (mut less, mut greater) = (0, 0);
    if compare.passing(1, 0) != compare.passing(0, 0) {
        for strip in 0..N {
            let old = i32x16::load_array_ref(simd, &stored[strip]);
            less |= depths[strip].simd_lt(old).to_bitmask() << (strip * STRIP);
        }
    }
    if compare.passing(0, 1) != compare.passing(0, 0) {
        for strip in 0..N {
            let old = i32x16::load_array_ref(simd, &stored[strip]);
            greater |= depths[strip].simd_gt(old).to_bitmask() << (strip * STRIP);
        }
    }
    let passed = lanes & compare.passing(less, greater);
    if writes && passed == !0 {
        (0..N).for_each(|strip| depths[strip].store_array(&mut stored[strip]));
    } else if writes && passed != 0 {
        for strip in 0..N {
            // Hiding where it comes from keeps this from becoming a masked store, which is slow on AMD.
            let old = i32x16::load_array_ref(simd, std::hint::black_box(&stored[strip]));
            let passed = mask32x16::from_bitmask(simd, passed >> (strip * STRIP));
            passed.select(depths[strip], old).store_array(&mut stored[strip]);
        }
    }
    passed
}
