//! Painting: takes a tile's patches in order through batching, the closure and the merger.

use super::batch::{Batch, Patch};
use super::blocks::{BLOCKS, Samples};
use super::inputs::Inputs;
use super::interpolate::Interpolator;
use super::merge::Merger;
use super::outputs::Outputs;
use super::settle;
use super::state::Timing;
use super::store::{Layout, Tile};
use crate::Result;
use crate::lanes::{Vec4s, vectorize};
use crate::texture::Compare;

/// A patch with this many lanes to shade is a batch by itself: packing would cost more than it saves.
const NEARLY_FULL: u32 = 48;

/// The most blocks whose colours may wait, which keeps them in the cache.
const MOST_AHEAD: usize = 128;

pub(super) struct Painter<'t, 'u, 'a> {
    /// The same tile of each target. Depth and stencil are the first's.
    pub tiles: &'t mut [&'u mut Tile],
    layouts: &'t [Layout],
    /// The batch that is filling up, and the lanes of each block that wait in it.
    open: Batch<'a>,
    waiting: [u64; BLOCKS],
    /// The batch for patches that are one by themselves.
    whole: Batch<'a>,
    interpolator: Interpolator<'a>,
    pub outputs: Outputs,
    /// The colours of the patches that were shaded ahead, the first to be drawn last.
    ahead: Vec<Vec4s>,
    merger: Merger,
}

impl<'t, 'u, 'a> Painter<'t, 'u, 'a> {
    pub fn new(tiles: &'t mut [&'u mut Tile], layouts: &'t [Layout]) -> Self {
        Self {
            interpolator: Interpolator::new(tiles[0].origin, &layouts[0]),
            tiles,
            layouts,
            open: Batch::new(),
            waiting: [0; BLOCKS],
            whole: Batch::new(),
            outputs: Outputs::new(),
            ahead: Vec::new(),
            merger: Merger::new(),
        }
    }

    pub fn paint(&mut self, patches: &mut [Patch<'a>]) -> Result<()> {
        for of_draw in patches.chunk_by_mut(|a, b| std::ptr::eq(a.chunk.draw, b.chunk.draw)) {
            if of_draw[0].chunk.timing == Timing::Late {
                of_draw.iter_mut().try_for_each(|patch| self.paint_late(patch))?;
                continue;
            }
            vectorize(
                #[inline(always)]
                || {
                    for patch in of_draw {
                        self.add(patch)?;
                    }
                    self.flush()
                },
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, patch: &mut Patch<'a>) -> Result<()> {
        if patch.samples.lanes() == 0 {
            return Ok(());
        }
        // Opaque patches have no samples in common by now, though they may share pixels.
        if !patch.chunk.is_opaque && self.waiting[patch.block] & patch.samples.lanes() != 0 {
            self.flush()?;
        }
        if let Some(color) = self.ahead.pop_if(|_| patch.is_shaded) {
            self.outputs.colors[0] = color;
            self.whole.set_block(patch);
            self.merge(patch);
            return Ok(());
        }
        if patch.chunk.timing == Timing::StoresLate {
            let test = (patch.chunk.draw.state.depth_test, false);
            settle::depth(self.tiles[0], &self.layouts[0], patch, test, None);
        }
        let mut lanes = patch.lanes_to_shade();
        if lanes.count_ones() >= NEARLY_FULL {
            self.whole.set_block(patch);
            return self.finish(true);
        }
        while lanes != 0 {
            lanes = self.open.append(patch, lanes, self.layouts[0].samples.len());
            self.waiting[patch.block] |= patch.samples.lanes();
            if self.open.is_full() {
                self.flush()?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn flush(&mut self) -> Result<()> {
        if let Some(first) = self.open.runs.first() {
            self.open.pad(first.chunk.draw.state.derivatives);
            self.finish(false)?;
            self.open.clear();
            self.waiting = [0; BLOCKS];
        }
        Ok(())
    }

    #[inline(never)]
    fn finish(&mut self, is_whole: bool) -> Result<()> {
        let batch = if is_whole { &mut self.whole } else { &mut self.open };
        let (chunk, layout) = (batch.runs[0].chunk, &self.layouts[0]);
        chunk.draw.shade(&self.interpolator.run(batch), &mut self.outputs)?;
        if !chunk.is_opaque {
            batch.samples =
                self.outputs.kept(batch.samples, &chunk.draw.state, layout.samples.len());
        }
        if chunk.timing == Timing::StoresLate {
            for mut patch in batch.unpack() {
                settle::depth(self.tiles[0], layout, &mut patch, (Compare::Always, true), None);
            }
        }
        self.merger.run(self.tiles, self.layouts, batch, &mut self.outputs);
        Ok(())
    }

    /// Shades a patch before its turn, if it fills its block, and gives the samples that it covers
    /// wholly. If those are all, it is drawn at once: nothing below will touch them.
    #[inline(always)]
    pub fn shade_ahead(&mut self, patch: &mut Patch<'a>) -> Result<Samples> {
        if patch.samples.lanes().count_ones() < NEARLY_FULL || self.ahead.len() == MOST_AHEAD {
            return Ok(Samples::default());
        }
        self.shade(patch)?;
        self.drop_unkept(patch);
        let opaque = self.outputs.colors[0].w.cmpge(1.0).to_bits();
        let covering = patch.samples.of_lanes(opaque);
        if patch.samples.lanes() & !opaque == 0 {
            self.merge(patch);
            patch.samples = Samples::default();
        } else {
            self.ahead.push(self.outputs.colors[0]);
            patch.is_shaded = true;
        }
        Ok(covering)
    }

    /// The steps in the order of the rules, which [`trace`](super::trace) takes one by one.
    fn paint_late(&mut self, patch: &mut Patch<'a>) -> Result<()> {
        self.shade(patch)?;
        self.drop_unkept(patch);
        self.settle(patch);
        self.merge(patch);
        Ok(())
    }

    /// Shades a patch's whole block.
    pub fn shade(&mut self, patch: &Patch<'a>) -> Result<Inputs<'_>> {
        self.whole.set_block(patch);
        let inputs = self.interpolator.run(&self.whole);
        patch.chunk.draw.shade(&inputs, &mut self.outputs).map(|()| inputs)
    }

    /// Takes from a shaded patch the samples that were discarded.
    #[inline(always)]
    pub fn drop_unkept(&self, patch: &mut Patch) {
        let count = self.layouts[0].samples.len();
        patch.samples = self.outputs.kept(patch.samples, &patch.chunk.draw.state, count);
    }

    /// Tests and stores a shaded patch's stencil and depth. Gives the samples that passed the first.
    pub fn settle(&mut self, patch: &mut Patch) -> Samples {
        settle::all(self.tiles[0], &self.layouts[0], patch, self.outputs.depth.as_ref())
    }

    /// Draws a shaded patch's samples.
    pub fn merge(&mut self, patch: &Patch) {
        self.whole.samples = patch.samples;
        self.merger.run(self.tiles, self.layouts, &self.whole, &mut self.outputs);
    }
}
