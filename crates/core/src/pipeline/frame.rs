//! The order of a pass's work.
//!
//! Geometry runs until its chunks fill a budget, and then the tiles draw that wave of them. So
//! memory follows the picture, and not the number of triangles. No bit depends on where waves end.
//! A chunk whose shader has side effects is a wave by itself, and its tiles take turns.

use std::ops::Range;

use rayon::prelude::*;

use super::framebuffer::Framebuffer;
use super::geometry::chunk::Chunk;
use super::geometry::primitive::Primitive;
use super::layout::Layout;
use super::pixels::{self, Bin};
use super::program::Recorded;
use super::state::State;
use super::tile::Tile;
use crate::Result;
use crate::device::Feature;

/// For each thread, up to [`MOST_THREADS`].
const WAVE_BYTES: usize = 32 << 20;
const MOST_THREADS: usize = 8;

/// Runs the draws, and stores the attachments. An error in a draw's vertices stores nothing.
pub(super) fn render(draws: &[Recorded], frame: &Framebuffer) -> Result<()> {
    let layout = &frame.layout;
    // The tiles that an earlier wave has drawn in.
    let mut resident: Vec<Option<Box<Tile>>> = Vec::new();
    let usage = layout.device.usage();
    let primitives: usize = draws.iter().map(Job::primitives).sum();
    usage.begin_steps(primitives as u64 * layout.tiles().element_product() as u64);
    in_waves(draws, layout, None, |Wave { chunks, primitives, is_last }| {
        let bins = bins(chunks, layout);
        resident.resize_with(bins.len(), || None);
        let stores_all = is_last && frame.changes_every_tile();
        let draw_tile = |(number, (kept, bin)): (usize, (&mut Option<Box<_>>, Bin))| {
            usage.finish_steps(primitives as u64);
            if bin.is_empty() && kept.is_none() && !stores_all {
                return Ok(());
            }
            let mut tile = kept.take().map_or_else(|| Tile::new(frame, number), |tile| *tile);
            let outcome = layout.device.enter(|| pixels::draw(&mut tile, &bin, draws));
            if is_last {
                tile.store()
            } else {
                *kept = Some(tile.into())
            }
            outcome
        };
        if chunks.first().is_some_and(|chunk| chunk.draw.interface.has_side_effects) {
            return resident.iter_mut().zip(bins).enumerate().try_for_each(draw_tile);
        }
        let tiles = resident.par_iter_mut().zip(bins).enumerate().with_max_len(1);
        tiles.map(draw_tile).reduce(|| Ok(()), Result::and)
    })
}

/// As much of a pass's geometry as is held at once.
pub(super) struct Wave<'a> {
    pub chunks: &'a [Chunk<'a>],
    /// How many went in, those that are not seen too.
    pub primitives: usize,
    pub is_last: bool,
}

/// Runs the geometry phase, and hands over its waves. The first error in order wins. `adjust`
/// changes the state that primitives are set up by.
pub(super) fn in_waves(
    draws: &[Recorded],
    layout: &Layout,
    adjust: Option<fn(State) -> State>,
    mut wave: impl FnMut(Wave) -> Result<()>,
) -> Result<()> {
    layout.device.usage().note(Feature::Pass);
    draws.iter().try_for_each(|recorded| recorded.draw.check())?;
    let budget = WAVE_BYTES * rayon::current_num_threads().clamp(2, MOST_THREADS);
    let mut jobs = draws.iter().flat_map(Job::all).peekable();
    let mut chunks = Vec::new();
    let mut held = 0;
    let mut primitives = 0;
    loop {
        let mut expected = 0;
        let mut next = Vec::new();
        let is_alone = jobs.peek().is_some_and(Job::has_side_effects);
        while let Some(job) = jobs.next_if(|job| {
            next.is_empty() || !(is_alone || job.has_side_effects() || expected >= budget)
        }) {
            expected += job.most_bytes();
            primitives += job.range.len();
            next.push(job);
        }
        let each = (next.len() / 256).max(4);
        let made: Vec<_> =
            next.into_par_iter().with_max_len(each).map(|job| job.run(layout, adjust)).collect();
        chunks.reserve(made.len());
        for chunk in made {
            let chunk = chunk?;
            if !chunk.primitives.is_empty() {
                held += chunk.bytes();
                chunks.push(chunk);
            }
        }
        if jobs.peek().is_none() {
            wave(Wave { chunks: &chunks, primitives, is_last: true })?;
            chunks.into_par_iter().with_min_len(512).for_each(drop);
            return draws.iter().try_for_each(|recorded| recorded.program.outcome());
        }
        if held >= budget || is_alone || jobs.peek().is_some_and(Job::has_side_effects) {
            wave(Wave { chunks: &chunks, primitives, is_last: false })?;
            chunks.clear();
            (held, primitives) = (0, 0);
        }
    }
}

/// The primitives of a draw that become one chunk.
struct Job<'a> {
    recorded: &'a Recorded<'a>,
    range: Range<usize>,
}

impl<'a> Job<'a> {
    /// Small chunks spread over more threads; large ones share more vertices.
    fn all(recorded: &'a Recorded<'a>) -> impl Iterator<Item = Self> {
        let count = Self::primitives(recorded);
        let size = (count / 32).clamp(1024, 16_384);
        (0..count)
            .step_by(size)
            .map(move |start| Self { recorded, range: start..count.min(start + size) })
    }

    fn has_side_effects(&self) -> bool {
        self.recorded.draw.interface.has_side_effects
    }

    fn primitives(recorded: &Recorded) -> usize {
        recorded.draw.primitive_count * recorded.draw.instances
    }

    /// What its chunk takes, if every primitive is seen and has a vertex of its own.
    fn most_bytes(&self) -> usize {
        let each = size_of::<Primitive>() + self.recorded.draw.interface.words * size_of::<f32>();
        size_of::<Chunk>() + self.range.len() * each
    }

    fn run(self, layout: &'a Layout<'a>, adjust: Option<fn(State) -> State>) -> Result<Chunk<'a>> {
        let Recorded { draw, program } = self.recorded;
        let adjusted = adjust.map(|adjust| adjust(draw.state));
        let state = adjusted.as_ref().unwrap_or(&draw.state);
        layout.device.enter(|| Chunk::new(draw, &**program, state, self.range, layout))
    }
}

/// Every tile's bin.
fn bins<'a>(chunks: &'a [Chunk<'a>], layout: &Layout) -> Vec<Bin<'a>> {
    let grid = layout.tiles();
    let mut bins = vec![Bin::new(); grid.element_product() as usize];
    bins.par_chunks_mut(grid.x as usize).enumerate().for_each(|(row, bins)| {
        let first = row * bins.len();
        let end = first + bins.len();
        for chunk in
            chunks.iter().filter(|it| it.bins.reach.start < end && first < it.bins.reach.end)
        {
            for (tile, primitives) in chunk.bins.from(first) {
                let Some(bin) = bins.get_mut(tile - first) else { break };
                bin.push((chunk, primitives));
            }
        }
    });
    bins
}
