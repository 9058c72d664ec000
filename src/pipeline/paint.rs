//! Painting: takes a tile's patches in order through batching, the closure and the merger.

use fearless_simd::dispatch;
use glam::IVec2;

use super::Compare;
use super::batch::{Batch, Patch};
use super::blocks::{BLOCKS, place};
use super::depth::Depth;
use super::fragment::Outputs;
use super::interpolate::{Inputs, Interpolator};
use super::merge::Merger;
use super::target::{Layout, Tile};
use crate::Result;
use crate::lanes::{LANES, Vec4s, level, vectorize};

/// A patch with this many lanes to shade is a batch by itself: packing would cost more than it saves.
const NEARLY_FULL: u32 = 56;

pub(super) struct Painter<'t, 'a> {
    pub tile: &'t mut Tile,
    layout: &'t Layout,
    /// The batch that is filling up, and the lanes of each block that wait in it.
    open: Batch<'a>,
    waiting: [u64; BLOCKS],
    /// The batch for patches that are one by themselves.
    whole: Batch<'a>,
    interpolator: Interpolator<'a>,
    outputs: Outputs,
    merger: Merger,
}

impl<'t, 'a> Painter<'t, 'a> {
    pub fn new(tile: &'t mut Tile, layout: &'t Layout) -> Self {
        Self {
            tile,
            layout,
            open: Batch::new(),
            waiting: [0; BLOCKS],
            whole: Batch::new(),
            interpolator: Interpolator::new(),
            outputs: Outputs { color: Vec4s::from(0.0), discarded: 0 },
            merger: Merger::new(),
        }
    }

    pub fn paint(&mut self, patches: &mut [Patch<'a>]) -> Result<()> {
        for of_draw in patches.chunk_by_mut(|a, b| std::ptr::eq(a.chunk.draw, b.chunk.draw)) {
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
        let state = &patch.chunk.draw.state;
        // Opaque patches have no samples in common by now, though they may share pixels.
        if self.waiting[patch.block] & patch.samples.lanes() != 0 && !state.is_opaque() {
            self.flush()?;
        }
        if state.settles_depth_late() {
            self.test_depth(patch, state.depth_test, false);
        }
        let mut lanes = patch.lanes_to_shade();
        if lanes.count_ones() >= NEARLY_FULL {
            return self.paint_block(patch);
        }
        while lanes != 0 {
            lanes = self.open.append(patch, lanes, self.layout.samples.len());
            self.waiting[patch.block] |= patch.samples.lanes();
            if self.open.is_full() {
                self.flush()?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn test_depth(&mut self, patch: &mut Patch, compare: Compare, write: bool) {
        let corner = self.tile.origin + IVec2::from(place(patch.block * LANES));
        let depth = Depth::of(patch.primitive, patch.chunk.draw);
        let (planes, samples) = (self.tile.depth(self.layout), &mut patch.samples);
        dispatch!(level(), simd => depth.test(simd, (compare, write), planes, corner, samples, self.layout));
    }

    /// Shades a patch's whole block without drawing it.
    pub fn shade_only(&mut self, patch: &Patch<'a>) -> Result<(Inputs<'_>, &Outputs)> {
        self.whole.set_block(patch);
        let inputs = self.interpolator.run(&self.whole, self.tile.origin);
        patch.chunk.draw.shade(&inputs, &mut self.outputs)?;
        Ok((inputs, &self.outputs))
    }

    /// Shades a patch's whole block, and draws its samples.
    #[inline(always)]
    pub fn paint_block(&mut self, patch: &Patch<'a>) -> Result<()> {
        self.whole.set_block(patch);
        self.finish(true)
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
        let draw = batch.runs[0].chunk.draw;
        draw.shade(&self.interpolator.run(batch, self.tile.origin), &mut self.outputs)?;
        if self.outputs.discarded != 0 {
            batch.samples = batch.samples.of_lanes(!self.outputs.discarded);
        }
        self.merger.run(self.tile, batch, &mut self.outputs.color, &draw.state, self.layout);
        if draw.state.settles_depth_late() {
            for mut patch in batch.unpack() {
                self.test_depth(&mut patch, Compare::Always, true);
            }
        }
        Ok(())
    }
}
