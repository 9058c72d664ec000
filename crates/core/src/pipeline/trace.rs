//! The history of one pixel. It takes the same stages as a render, one primitive at a time.

use std::fmt;
use std::ops::Range;

use fearless_simd::dispatch;
use glam::{IVec2, Vec3, Vec4};

use super::blend::Blend;
use super::blocks::{Area, BLOCK, Samples, lanes_in, pixel_at};
use super::fragments::{FragmentStage, invocations};
use super::frame::{Wave, in_waves};
use super::framebuffer::Framebuffer;
use super::geometry::chunk::Chunk;
use super::geometry::edges::Edges;
use super::geometry::primitive::Primitive;
use super::inspection::Inspection;
use super::layout::Layout;
use super::output::resolve::Resolver;
use super::program::Recorded;
use super::raster::coverage::Coverage;
use super::raster::depth_stencil;
use super::raster::patch::Patch;
use super::shading::Outputs;
use super::state::{Cull, State};
use super::tile::Tile;
use super::varyings::Varying;
use crate::lanes::{LANES, each};
use crate::texture::{picture_format, to_picture};
use crate::{Error, Result};

/// What a pass does to one pixel. Its colours are as [`Target::to_image`](crate::Target::to_image) gives them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The colour before the pass.
    pub color_before: Vec4,
    /// The depth of the first sample before the pass.
    pub depth_before: f32,
    /// Its stencil before the pass.
    pub stencil_before: u8,
    /// Every primitive that covers a sample of the pixel, in order.
    pub fragments: Vec<TracedFragment>,
    /// The colour after the pass.
    pub color: Vec4,
    /// The depth of the first sample after the pass.
    pub depth: f32,
    /// Its stencil after the pass.
    pub stencil: u8,
}

/// One primitive at one pixel, or at one sample if those are shaded. The closure is run even where a
/// render would not need it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedFragment {
    /// The draw's place in the pass, from 0.
    pub draw: usize,
    /// The number of its instance, from 0.
    pub instance: usize,
    /// The number of the triangle, line or point in its instance, from 0.
    pub primitive: usize,
    /// Whether it shows its front.
    pub is_front: bool,
    /// Each vertex's weight at the pixel's centre, with perspective.
    pub barycentrics: Vec3,
    /// Its depth at the pixel's centre, or the one that the closure set.
    pub depth: f32,
    /// What the fragment closure was given.
    pub varyings: Vec<Varying>,
    /// What the fragment closure returned for this target; zero if nothing.
    pub output: Vec4,
    /// What a shader's program tells of its outputs and its reads.
    pub inspection: Inspection,
    /// A bit for each sample that it covers.
    pub covered_samples: u32,
    /// A bit for each sample that it was drawn to.
    pub drawn_samples: u32,
    /// What became of it.
    pub outcome: Outcome,
    /// The pixel's colour afterwards.
    pub color_after: Vec4,
    /// The depth of the pixel's first sample afterwards.
    pub depth_after: f32,
    /// That sample's stencil afterwards.
    pub stencil_after: u8,
}

/// What became of a fragment. Of several reasons not to draw it, the first listed is given, unless
/// its shader asks for the tests first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It showed the side that is not drawn.
    Culled,
    /// It lay outside the scissor rectangle.
    Scissored,
    /// The closure, the alpha test, alpha to coverage or a sample mask dropped it.
    Discarded,
    /// None of its samples passed the stencil test.
    FailedStencil,
    /// None of its samples passed the depth test too.
    FailedDepth,
    /// It passed, but the colour mask is empty or the closure has no colour for this target.
    Masked,
    /// It was blended with what was there.
    Blended,
    /// It replaced what was there.
    Written,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Culled => "culled",
            Self::Scissored => "scissored",
            Self::Discarded => "discarded",
            Self::FailedStencil => "failed stencil",
            Self::FailedDepth => "failed depth",
            Self::Masked => "masked",
            Self::Blended => "blended",
            Self::Written => "written",
        })
    }
}

/// A trace for each of these colours of `frame`.
pub(super) fn run(
    draws: &[Recorded],
    frame: &Framebuffer,
    targets: Range<usize>,
    x: u32,
    y: u32,
) -> Result<Vec<Trace>> {
    let layout = &frame.layout;
    let [width, height] = layout.size.as_uvec2().to_array();
    if x >= width || y >= height {
        return Err(Error::new(format!(
            "pixel ({x}, {y}) is outside the {width}x{height} picture"
        ))
        .help(format!("x runs from 0 to {} and y from 0 to {}", width - 1, height - 1)));
    }
    let at = IVec2::new(x as i32, y as i32);
    let probe = Probe {
        layout,
        targets,
        at,
        block: pixel_at(at.x, at.y) / LANES,
        lane: pixel_at(at.x, at.y) % LANES,
    };
    let number = layout.tile_at(at);
    let mut tile = Tile::new(frame, number);
    let mut traces: Vec<_> = probe.stored(&mut tile).into_iter().map(Trace::starting_at).collect();
    let keep_all = |state| State { cull: Cull::None, scissor: None, ..state };
    in_waves(draws, layout, Some(keep_all), |Wave { chunks, .. }| {
        let mut stage = FragmentStage::new(&mut tile, draws);
        for chunk in chunks {
            let listed = chunk.bins.from(number).next().filter(|&(tile, _)| tile == number);
            for &primitive in listed.map_or(&[][..], |(_, primitives)| primitives) {
                for (patch, sample) in
                    invocations(&probe.patch(chunk, &chunk.primitives[primitive as usize]))
                {
                    let fragments =
                        probe.follow(&mut stage, &draws[chunk.draw.number], patch, sample)?;
                    traces
                        .iter_mut()
                        .zip(fragments)
                        .for_each(|(trace, fragment)| trace.add(fragment));
                }
            }
        }
        Ok(())
    })?;
    Ok(traces)
}

/// A pixel's resolved colour in one target, and its first sample's depth and stencil.
struct Stored {
    color: Vec4,
    depth: f32,
    stencil: u8,
}

impl Trace {
    fn starting_at(Stored { color, depth, stencil }: Stored) -> Self {
        Self {
            color_before: color,
            depth_before: depth,
            stencil_before: stencil,
            fragments: Vec::new(),
            color,
            depth,
            stencil,
        }
    }

    fn add(&mut self, fragment: TracedFragment) {
        self.color = fragment.color_after;
        self.depth = fragment.depth_after;
        self.stencil = fragment.stencil_after;
        self.fragments.push(fragment);
    }
}

/// The pixel that is traced.
struct Probe<'p> {
    layout: &'p Layout<'p>,
    targets: Range<usize>,
    at: IVec2,
    block: usize,
    lane: usize,
}

impl Probe<'_> {
    /// The samples that a primitive covers there.
    fn patch<'a>(&self, chunk: &'a Chunk<'a>, primitive: &'a Primitive) -> Patch<'a> {
        let Layout { device, samples, ties, .. } = *self.layout;
        let corner = self.at & -BLOCK;
        let covered = dispatch!(device.level(), simd => {
            let coverage = Coverage::new(simd, &Edges::of(primitive, ties), samples);
            Samples(each!(i => if i < samples.len() { coverage.lanes(simd, corner, i) } else { 0 }))
        });
        let samples = covered.of_lanes(lanes_in(primitive.area(), corner) & 1 << self.lane);
        Patch { chunk, primitive, block: self.block, samples }
    }

    /// Draws a patch of one pixel, and says what happened in each target.
    fn follow<'a>(
        &self,
        stage: &mut FragmentStage<'_, '_, 'a>,
        Recorded { draw, program }: &Recorded,
        mut patch: Patch<'a>,
        sample: Option<usize>,
    ) -> Result<Vec<TracedFragment>> {
        let lane = self.lane;
        let covered = patch.samples;
        let inputs = stage.shade(&patch, sample)?;
        let positions = inputs.positions();
        let varyings = program.describe(&inputs, lane);
        let mut spare = Outputs::new();
        spare.colors.resize(draw.interface.colors, Vec4::ZERO.into());
        let inspection = program.inspect(&inputs, &mut spare, lane);
        let [second, third] = positions.barycentrics.map(|row| row.lane(lane));
        let outputs: Vec<_> = stage.outputs.colors[..draw.interface.colors]
            .iter()
            .map(|color| color.lane(lane))
            .collect();
        let own_depth =
            stage.outputs.depth.map(|depths| patch.chunk.plan.depths.hold(depths.lane(lane)));
        let failure = self.test(stage, &mut patch);
        stage.merge(&patch);
        let bits = |samples: Samples| {
            (0..).zip(samples.0).map(|(at, lanes)| u32::from(lanes != 0) << at).sum()
        };
        let number = patch.primitive.parent.number as usize;
        let fragment = |(target, after): (usize, Stored)| TracedFragment {
            draw: draw.number,
            instance: number / draw.primitive_count,
            primitive: number % draw.primitive_count,
            is_front: patch.primitive.is_front,
            barycentrics: Vec3::new(1.0 - second - third, second, third),
            depth: own_depth.unwrap_or(positions.depth.lane(lane)),
            varyings: varyings.clone(),
            output: outputs.get(target).copied().unwrap_or_default(),
            inspection: inspection.clone(),
            covered_samples: bits(covered),
            drawn_samples: bits(patch.samples),
            outcome: failure.unwrap_or(match () {
                () if target >= outputs.len() || draw.state.color_mask_of(target) == [false; 4] => {
                    Outcome::Masked
                }
                () if draw.state.blend_of(target) != Blend::NONE => Outcome::Blended,
                () => Outcome::Written,
            }),
            color_after: after.color,
            depth_after: after.depth,
            stencil_after: after.stencil,
        };
        Ok(self.targets.clone().zip(self.stored(stage.tile)).map(fragment).collect())
    }

    /// Takes a shaded patch through every test, and names the one that left nothing of it.
    fn test(&self, stage: &mut FragmentStage, patch: &mut Patch) -> Option<Outcome> {
        let draw = patch.chunk.draw;
        let pixel = Area { min: self.at, max: self.at + 1 };
        let is_culled =
            draw.topology.has_faces() && draw.state.cull.removes(patch.primitive.is_front);
        let is_scissored =
            draw.state.scissor.is_some_and(|rect| rect.area().intersect(pixel).is_empty());
        if is_culled || is_scissored {
            patch.samples = Samples::default();
            return Some(if is_culled { Outcome::Culled } else { Outcome::Scissored });
        }
        patch.samples = patch.samples.numbered(draw.state.sample_mask);
        let stages = if draw.interface.tests_first {
            let stencilled = depth_stencil::test(stage.tile, patch, None);
            let passed = patch.samples;
            stage.drop_unkept(patch);
            [
                (stencilled, Outcome::FailedStencil),
                (passed, Outcome::FailedDepth),
                (patch.samples, Outcome::Discarded),
            ]
        } else {
            stage.drop_unkept(patch);
            let kept = patch.samples;
            let stencilled = stage.test(patch);
            [
                (kept, Outcome::Discarded),
                (stencilled, Outcome::FailedStencil),
                (patch.samples, Outcome::FailedDepth),
            ]
        };
        stages.into_iter().find(|(samples, _)| samples.lanes() == 0).map(|(_, outcome)| outcome)
    }

    /// What each target holds.
    fn stored(&self, tile: &mut Tile) -> Vec<Stored> {
        let Self { layout, block, lane, .. } = *self;
        let device = layout.device;
        let depth = layout.depth.map_or(1.0, |format| {
            format.decode_one(device, [tile.depth().plane(0)[block].0[lane]; 4]).x
        });
        let stencil =
            if layout.has_stencil { tile.stencil().plane(0)[block].0[lane] as u8 } else { 0 };
        let stored = self.targets.clone().map(|target| {
            let Some(format) = layout.colors.get(target).copied().flatten() else {
                return Stored { color: Vec4::ZERO, depth, stencil };
            };
            let planes = tile.color(target);
            let mut words = [[0; LANES]; 4];
            Resolver::new(device, format, layout.samples.len())
                .resolve(|plane| &planes.plane(plane)[block], &mut words);
            to_picture(device, format, &mut words);
            let color = picture_format(format).decode_one(device, words.map(|words| words[lane]));
            Stored { color, depth, stencil }
        });
        stored.collect()
    }
}
