//! The history of one pixel. It takes the same stages as a render, one primitive at a time.

use std::fmt;

use fearless_simd::dispatch;
use glam::{IVec2, Vec3, Vec4};

use super::batch::Patch;
use super::blocks::{BLOCK, Samples, lanes_in, pixel_at};
use super::coverage::{Coverage, Edges};
use super::draw::Draw;
use super::paint::Painter;
use super::store::{Layout, Tile};
use super::viewport::Area;
use super::{Blend, Cull, State, Target, Varying, bins, vertices};
use crate::lanes::{LANES, each, level, math};
use crate::{Error, Result};

/// What a pass does to one pixel. Its colours are as [`Target::to_image`] gives them.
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

/// One primitive at one pixel. The closure is run even where a render would not need it.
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
    /// Each vertex's share at the pixel's centre, with perspective.
    pub barycentrics: Vec3,
    /// Its depth at the pixel's centre, or the one that the closure set.
    pub depth: f32,
    /// What the fragment closure was given.
    pub varyings: Vec<Varying>,
    /// What the fragment closure returned for this target; zero if nothing.
    pub output: Vec4,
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

/// What became of a fragment. Of several reasons not to draw it, the first listed is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It showed the side that is not drawn.
    Culled,
    /// It lay outside the scissor rectangle.
    Scissored,
    /// The closure, the alpha test or alpha to coverage dropped it.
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

/// A trace for each target.
pub(super) fn run(draws: &[Draw], targets: &[&Target], x: u32, y: u32) -> Result<Vec<Trace>> {
    let layouts = Layout::of_all(targets.iter().copied())?;
    let (width, height, layout) = (targets[0].width(), targets[0].height(), &layouts[0]);
    if x >= width || y >= height {
        return Err(Error::new(format!(
            "pixel ({x}, {y}) is outside the {width}x{height} picture"
        ))
        .help(format!("x runs from 0 to {} and y from 0 to {}", width - 1, height - 1)));
    }
    let at = IVec2::new(x as i32, y as i32);
    let (block, lane) = (pixel_at(at.x, at.y) / LANES, pixel_at(at.x, at.y) % LANES);
    let chunks =
        vertices::run(draws, &layouts, |state| State { cull: Cull::None, scissor: None, ..state })?;
    let mut copies: Vec<_> =
        targets.iter().map(|target| target.tiles[layout.tile_at(at)].clone()).collect();
    let mut tiles: Vec<_> = copies.iter_mut().collect();
    let mut traces: Vec<_> = stored(&tiles, &layouts, at).map(Trace::starting_at).collect();
    let mut painter = Painter::new(&mut tiles, &layouts);
    for (chunk, numbers) in bins::gather(&chunks, layout).swap_remove(layout.tile_at(at)) {
        for primitive in numbers.iter().map(|&number| &chunk.primitives[number as usize]) {
            let samples = dispatch!(level(), simd => {
                let (coverage, corner) = (Coverage::new(simd, &Edges::of(primitive), layout.samples), at & -BLOCK);
                let covered = Samples(each!(i => if i < layout.samples.len() { coverage.lanes(simd, corner, i) } else { 0 }));
                covered.of_lanes(lanes_in(primitive.area(), corner))
            });
            let patch = Patch {
                chunk,
                primitive,
                block,
                samples: samples.of_lanes(1 << lane),
                is_shaded: false,
            };
            if patch.samples.lanes() != 0 {
                let fragments = follow(&mut painter, patch, at, &layouts)?;
                traces.iter_mut().zip(fragments).for_each(|(trace, fragment)| trace.add(fragment));
            }
        }
    }
    Ok(traces)
}

impl Trace {
    fn starting_at((color, depth, stencil): Stored) -> Self {
        let (color_before, depth_before, stencil_before) = (color, depth, stencil);
        let fragments = Vec::new();
        Self { color_before, depth_before, stencil_before, fragments, color, depth, stencil }
    }

    fn add(&mut self, fragment: TracedFragment) {
        (self.color, self.depth, self.stencil) =
            (fragment.color_after, fragment.depth_after, fragment.stencil_after);
        self.fragments.push(fragment);
    }
}

/// Draws a patch of one pixel, and says what happened in each target.
fn follow<'a>(
    painter: &mut Painter<'_, '_, 'a>,
    mut patch: Patch<'a>,
    at: IVec2,
    layouts: &[Layout],
) -> Result<Vec<TracedFragment>> {
    let (draw, primitive, lane) = (patch.chunk.draw, patch.primitive, pixel_at(at.x, at.y) % LANES);
    let (covered, inputs) = (patch.samples, painter.shade(&patch)?);
    let [_, _, depth, _, second, third] = inputs.places().map(|row| row.lane(lane));
    let varyings = draw.closures.describe(&inputs, lane);
    let colors = painter.outputs.colors.map(|color| color.lane(lane));
    let outputs = &colors[..draw.colors];
    let depth = painter.outputs.depth.map_or(depth, |set| math::saturate(set.0[lane]));
    let outcome = test(painter, &mut patch, at);
    painter.merge(&patch);
    let bits = |samples: Samples| {
        (0..).zip(samples.0).map(|(at, lanes)| u32::from(lanes != 0) << at).sum()
    };
    let number = primitive.source.number as usize;
    let fragment = |(target, (color_after, depth_after, stencil_after))| TracedFragment {
        draw: draw.number,
        instance: number / draw.primitive_count(),
        primitive: number % draw.primitive_count(),
        is_front: primitive.is_front,
        barycentrics: Vec3::new(1.0 - second - third, second, third),
        depth,
        varyings: varyings.clone(),
        output: outputs.get::<usize>(target).copied().unwrap_or_default(),
        covered_samples: bits(covered),
        drawn_samples: bits(patch.samples),
        outcome: outcome.unwrap_or(match () {
            () if target >= outputs.len() || draw.state.color_mask == [false; 4] => Outcome::Masked,
            () if draw.state.blend != Blend::NONE => Outcome::Blended,
            () => Outcome::Written,
        }),
        color_after,
        depth_after,
        stencil_after,
    };
    Ok(stored(painter.tiles, layouts, at).enumerate().map(fragment).collect())
}

/// Takes a shaded patch through every test, and names the one that left nothing of it.
fn test(painter: &mut Painter, patch: &mut Patch, at: IVec2) -> Option<Outcome> {
    let (draw, pixel) = (patch.chunk.draw, Area { min: at, max: at + 1 });
    let is_culled = draw.topology.has_faces() && draw.state.cull.removes(patch.primitive.is_front);
    let is_scissored =
        draw.state.scissor.is_some_and(|rect| Area::of(rect).intersect(pixel).is_empty());
    if is_culled || is_scissored {
        patch.samples = Samples::default();
        return Some(if is_culled { Outcome::Culled } else { Outcome::Scissored });
    }
    painter.drop_unkept(patch);
    let (kept, stencilled) = (patch.samples, painter.settle(patch));
    let stages = [
        (kept, Outcome::Discarded),
        (stencilled, Outcome::FailedStencil),
        (patch.samples, Outcome::FailedDepth),
    ];
    stages.into_iter().find(|(samples, _)| samples.lanes() == 0).map(|(_, outcome)| outcome)
}

/// A pixel's resolved colour, and its first sample's depth and stencil.
type Stored = (Vec4, f32, u8);

/// What each target holds, with the first's depth and stencil.
fn stored(tiles: &[&mut Tile], layouts: &[Layout], at: IVec2) -> impl Iterator<Item = Stored> {
    let (block, lane) = (pixel_at(at.x, at.y) / LANES, pixel_at(at.x, at.y) % LANES);
    let depth = tiles[0].first_depth(block, &layouts[0])[lane];
    let stencil = tiles[0].first_stencil(block, &layouts[0])[lane];
    tiles.iter().zip(layouts).map(move |(tile, layout)| {
        let words = tile.resolve(block, layout).map(|words| words[lane]);
        (layout.format.without_srgb().decode_one(words), depth, stencil)
    })
}
