//! The history of one pixel. It takes the same stages as a render, one primitive at a time.

use fearless_simd::dispatch;
use glam::{IVec2, Vec3, Vec4};

use super::batch::Patch;
use super::blocks::{BLOCK, Samples, pixel_at};
use super::coverage::Coverage;
use super::draw::Draw;
use super::paint::Painter;
use super::target::{Layout, Tile};
use super::viewport::Area;
use super::{Blend, Cull, State, Target, Varying, bins, vertices};
use crate::lanes::{LANES, level};
use crate::{Error, Result};

/// What a pass does to one pixel. Its colours are as [`Target::to_image`] gives them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The colour before the pass.
    pub color_before: Vec4,
    /// The depth of the first sample before the pass.
    pub depth_before: f32,
    /// Every primitive that covers a sample of the pixel, in order.
    pub fragments: Vec<TracedFragment>,
    /// The colour after the pass.
    pub color: Vec4,
    /// The depth of the first sample after the pass.
    pub depth: f32,
}

/// One primitive at one pixel. The closure is run even where a render would not need it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedFragment {
    /// The draw's place in the pass, from 0.
    pub draw: usize,
    /// The number of the triangle, line or point in its draw, from 0.
    pub primitive: usize,
    /// Whether it shows its front.
    pub is_front: bool,
    /// Each vertex's share at the pixel's centre, with perspective.
    pub barycentrics: Vec3,
    /// Its depth at the pixel's centre.
    pub depth: f32,
    /// What the fragment closure was given.
    pub varyings: Vec<Varying>,
    /// What the fragment closure returned.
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
}

/// What became of a fragment. Of several reasons not to draw it, the first listed is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It showed the side that is not drawn.
    Culled,
    /// It lay outside the scissor rectangle.
    Scissored,
    /// The closure or the alpha test dropped it.
    Discarded,
    /// None of its samples passed the depth test.
    FailedDepth,
    /// It was blended with what was there.
    Blended,
    /// It replaced what was there.
    Written,
}

pub(super) fn run(draws: &[Draw], target: &Target, x: u32, y: u32) -> Result<Trace> {
    let (width, height, layout) = (target.width(), target.height(), &target.layout);
    if x >= width || y >= height {
        return Err(Error::new(format!(
            "pixel ({x}, {y}) is outside the {width}x{height} picture"
        ))
        .help(format!("x runs from 0 to {} and y from 0 to {}", width - 1, height - 1)));
    }
    let at = IVec2::new(x as i32, y as i32);
    let (block, lane) = (pixel_at(at.x, at.y) / LANES, pixel_at(at.x, at.y) % LANES);
    let chunks =
        vertices::run(draws, layout, |state| State { cull: Cull::None, scissor: None, ..state })?;
    let mut tile = target.tiles[layout.tile_at(at)].clone();
    let (color_before, depth_before) = stored(&tile, at, layout);
    let (mut painter, mut fragments) = (Painter::new(&mut tile, layout), Vec::new());
    for (chunk, numbers) in bins::gather(&chunks, layout).swap_remove(layout.tile_at(at)) {
        for primitive in numbers.iter().map(|&number| &chunk.primitives[number as usize]) {
            let samples = dispatch!(level(), simd => {
                Coverage::new(simd, primitive, painter.tile.origin).samples(simd, at & -BLOCK, layout)
            });
            let patch = Patch { chunk, primitive, block, samples: samples.of_lanes(1 << lane) };
            if patch.samples.lanes() != 0 {
                fragments.push(follow(&mut painter, patch, at, layout)?);
            }
        }
    }
    let (color, depth) = stored(&tile, at, layout);
    Ok(Trace { color_before, depth_before, fragments, color, depth })
}

/// Draws a patch of one pixel, and says what happened.
fn follow<'a>(
    painter: &mut Painter<'_, 'a>,
    mut patch: Patch<'a>,
    at: IVec2,
    layout: &Layout,
) -> Result<TracedFragment> {
    let (draw, primitive, lane) = (patch.chunk.draw, patch.primitive, pixel_at(at.x, at.y) % LANES);
    let (state, covered) = (&draw.state, patch.samples);
    let pixel = Area { min: at, max: at + 1 };
    let is_culled = draw.topology.has_faces() && state.cull.removes(primitive.is_front);
    let is_scissored = state.scissor.is_some_and(|rect| Area::of(rect).intersect(pixel).is_empty());
    let (inputs, outputs) = painter.shade_only(&patch)?;
    let [_, _, depth, _, second, third] = inputs.places().map(|row| row.lane(lane));
    let (varyings, output) = (draw.closures.describe(&inputs, lane), outputs.color.lane(lane));
    let is_discarded = outputs.discarded >> lane & 1 == 1;
    patch.samples =
        covered.of_lanes(if is_culled || is_scissored || is_discarded { 0 } else { !0 });
    painter.test_depth(&mut patch, state.depth_test, state.depth_write);
    let outcome = match () {
        () if is_culled => Outcome::Culled,
        () if is_scissored => Outcome::Scissored,
        () if is_discarded => Outcome::Discarded,
        () if patch.samples.lanes() == 0 => Outcome::FailedDepth,
        () if state.blend != Blend::NONE => Outcome::Blended,
        () => Outcome::Written,
    };
    painter.paint_block(&patch)?;
    let (color_after, depth_after) = stored(painter.tile, at, layout);
    let bits = |samples: Samples| {
        (0..).zip(samples.0).map(|(at, lanes)| u32::from(lanes != 0) << at).sum()
    };
    Ok(TracedFragment {
        draw: draw.number,
        primitive: primitive.source.number as usize,
        is_front: primitive.is_front,
        barycentrics: Vec3::new(1.0 - second - third, second, third),
        depth,
        varyings,
        output,
        covered_samples: bits(covered),
        drawn_samples: bits(patch.samples),
        outcome,
        color_after,
        depth_after,
    })
}

/// A pixel's resolved colour and first depth.
fn stored(tile: &Tile, at: IVec2, layout: &Layout) -> (Vec4, f32) {
    let (block, lane) = (pixel_at(at.x, at.y) / LANES, pixel_at(at.x, at.y) % LANES);
    let words = tile.resolve(block, layout).map(|words| words[lane]);
    (layout.format.without_srgb().decode_one(words), tile.first_depth(block, layout)[lane])
}
