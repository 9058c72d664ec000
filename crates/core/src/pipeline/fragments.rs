//! Shade and merge: takes a tile's patches in order through batching, the closure and the merger.

use super::blocks::{BLOCKS, Samples};
use super::output::merge::Merger;
use super::plan::{DepthTest, ZOrder};
use super::program::Recorded;
use super::raster::depth_stencil;
use super::raster::patch::Patch;
use super::shading::batch::Batch;
use super::shading::interpolate::Interpolator;
use super::shading::{Inputs, Outputs};
use super::tile::Tile;
use crate::Result;
use crate::device::FastPath;
use crate::lanes::Vec4s;
use crate::texture::Compare;

/// A patch with this many lanes to shade is a batch by itself: packing would cost more than it saves.
const NEARLY_FULL: u32 = 48;

/// The most blocks whose colours may wait, which keeps them in the cache.
const MOST_AHEAD: usize = 128;

pub(super) struct FragmentStage<'t, 'b, 'a> {
    pub tile: &'t mut Tile<'b>,
    draws: &'a [Recorded<'a>],
    /// The batch that is filling up, and the lanes of each block that wait in it.
    open: Batch<'a>,
    waiting: [u64; BLOCKS],
    /// The batch for patches that are one by themselves.
    whole: Batch<'a>,
    interpolator: Interpolator<'a>,
    pub outputs: Outputs,
    /// The first to be drawn is last.
    ahead: Vec<ShadedAhead>,
    merger: Merger,
}

/// A patch that was shaded before its turn, by its place in the list.
struct ShadedAhead {
    patch: usize,
    color: Vec4s,
}

impl<'t, 'b, 'a> FragmentStage<'t, 'b, 'a> {
    pub fn new(tile: &'t mut Tile<'b>, draws: &'a [Recorded<'a>]) -> Self {
        Self {
            interpolator: Interpolator::new(tile.origin),
            tile,
            draws,
            open: Batch::new(),
            waiting: [0; BLOCKS],
            whole: Batch::new(),
            outputs: Outputs::new(),
            ahead: Vec::new(),
            merger: Merger::new(),
        }
    }

    /// Draws `patches`, which must not be empty, in order.
    pub fn draw(&mut self, patches: &mut [Patch<'a>]) -> Result<()> {
        let device = patches[0].chunk.layout.device;
        device.vectorize(
            #[inline(always)]
            || self.drop_overdrawn(patches),
        )?;
        let mut first = 0;
        for of_draw in patches.chunk_by_mut(|a, b| std::ptr::eq(a.chunk.draw, b.chunk.draw)) {
            let numbers = first..first + of_draw.len();
            first = numbers.end;
            if of_draw[0].chunk.plan.z_order == ZOrder::Late {
                of_draw.iter().try_for_each(|patch| self.draw_late(patch))?;
                continue;
            }
            device.vectorize(
                #[inline(always)]
                || {
                    for (number, patch) in numbers.zip(of_draw) {
                        self.add(number, patch)?;
                    }
                    self.flush()
                },
            )?;
        }
        Ok(())
    }

    /// Removes from each patch the samples that a later, opaque one replaces.
    ///
    /// Most of what is blended is opaque too, like the inside of a sprite, but only its closure
    /// knows. So a blended block that lies over others is shaded now, from the front.
    #[inline(always)]
    fn drop_overdrawn(&mut self, patches: &mut [Patch<'a>]) -> Result<()> {
        let device = patches[0].chunk.layout.device;
        let mut replaced = [Samples::default(); BLOCKS];
        let mut lowest = [0; BLOCKS];
        for (number, patch) in patches.iter().enumerate().rev() {
            lowest[patch.block % BLOCKS] = number;
        }
        for (number, patch) in patches.iter_mut().enumerate().rev() {
            let replaced = &mut replaced[patch.block];
            let is_over_others = lowest[patch.block] < number;
            patch.samples = patch.samples & !*replaced;
            if patch.chunk.plan.is_opaque {
                if is_over_others && device.takes(FastPath::Overdraw) {
                    *replaced = *replaced | patch.samples;
                }
            } else if patch.chunk.plan.may_cover && is_over_others {
                *replaced = *replaced | self.shade_ahead(number, patch)?;
            }
        }
        Ok(())
    }

    /// Shades a patch before its turn, if it fills its block, and gives the samples that it covers
    /// wholly. If those are all, it is drawn at once: nothing below will touch them.
    #[inline(always)]
    fn shade_ahead(&mut self, number: usize, patch: &mut Patch<'a>) -> Result<Samples> {
        let is_worthwhile =
            patch.samples.lanes().count_ones() >= NEARLY_FULL && self.ahead.len() < MOST_AHEAD;
        if !(is_worthwhile && patch.chunk.layout.device.takes(FastPath::OpaqueBlend)) {
            return Ok(Samples::default());
        }
        self.shade(patch, None)?;
        self.drop_unkept(patch);
        let opaque = self.outputs.colors[0].w.cmpge(1.0).to_bits();
        let covering = patch.samples.of_lanes(opaque);
        if patch.samples.lanes() & !opaque == 0 {
            self.merge(patch);
            patch.samples = Samples::default();
        } else {
            // Growing by steps would copy the colours again and again.
            self.ahead.reserve(BLOCKS.saturating_sub(self.ahead.len()));
            self.ahead.push(ShadedAhead { patch: number, color: self.outputs.colors[0] });
        }
        Ok(covering)
    }

    #[inline(always)]
    fn add(&mut self, number: usize, patch: &mut Patch<'a>) -> Result<()> {
        if patch.samples.lanes() == 0 {
            return Ok(());
        }
        let plan = &patch.chunk.plan;
        // Opaque patches have no samples in common by now, though they may share pixels.
        if !plan.is_opaque && self.waiting[patch.block] & patch.samples.lanes() != 0 {
            self.flush()?;
        }
        if let Some(shaded) = self.ahead.pop_if(|shaded| shaded.patch == number) {
            self.outputs.colors[0] = shaded.color;
            self.whole.set_block(patch);
            self.merge(patch);
            return Ok(());
        }
        if let Some(test) = plan.depth_test.filter(|_| plan.z_order == ZOrder::EarlyTestLateWrite) {
            depth_stencil::test_depth(self.tile, patch, &DepthTest { writes: false, ..test });
        }
        let mut lanes = patch.lanes_to_shade();
        if lanes.count_ones() >= NEARLY_FULL {
            self.whole.set_block(patch);
            return self.finish(true);
        }
        while lanes != 0 {
            lanes = self.open.append(patch, lanes, patch.chunk.layout.samples.len());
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
        let chunk = batch.chunk();
        self.draws[chunk.draw.number].shade(&self.interpolator.run(batch), &mut self.outputs)?;
        if chunk.plan.may_drop {
            chunk.layout.device.vectorize(
                #[inline(always)]
                || batch.samples = self.outputs.kept(batch.samples, chunk),
            );
        }
        if chunk.plan.z_order == ZOrder::EarlyTestLateWrite {
            let write = DepthTest { compare: Compare::Always, writes: true };
            batch.unpack(|patch| depth_stencil::test_depth(self.tile, patch, &write));
        }
        self.merger.run(self.tile, batch, &mut self.outputs.colors);
        Ok(())
    }

    /// The steps in the order of the rules, which a trace takes one by one.
    fn draw_late(&mut self, patch: &Patch<'a>) -> Result<()> {
        let Recorded { draw, program } = &self.draws[patch.chunk.draw.number];
        let mut patch = *patch;
        if draw.interface.tests_first {
            depth_stencil::test(self.tile, &mut patch, None);
        }
        for (mut part, sample) in invocations(&patch) {
            self.shade(&part, sample)?;
            self.drop_unkept(&mut part);
            if !draw.interface.tests_first {
                self.test(&mut part);
            }
            if draw.interface.counts_samples {
                program.count(part.samples.count());
            }
            self.merge(&part);
        }
        Ok(())
    }

    /// Shades a patch's whole block, at one `sample` or else at the pixels' centres.
    pub fn shade(&mut self, patch: &Patch<'a>, sample: Option<usize>) -> Result<Inputs<'_>> {
        self.whole.set_block(patch);
        self.whole.sample = sample;
        let inputs = self.interpolator.run(&self.whole);
        self.draws[patch.chunk.draw.number].shade(&inputs, &mut self.outputs).map(|()| inputs)
    }

    /// Takes from a shaded patch the samples that were discarded.
    #[inline(always)]
    pub fn drop_unkept(&self, patch: &mut Patch) {
        if patch.chunk.plan.may_drop {
            patch.samples = self.outputs.kept(patch.samples, patch.chunk);
        }
    }

    /// The depth-stencil test of a shaded patch. Gives the samples that passed the stencil's.
    pub fn test(&mut self, patch: &mut Patch) -> Samples {
        depth_stencil::test(self.tile, patch, self.outputs.depth.as_ref())
    }

    /// Draws a shaded patch's samples.
    pub fn merge(&mut self, patch: &Patch) {
        self.whole.samples = patch.samples;
        self.merger.run(self.tile, &self.whole, &mut self.outputs.colors);
    }
}

/// The parts of a patch that are each shaded once: all of it, or each sample by itself.
pub(super) fn invocations<'a>(
    patch: &Patch<'a>,
) -> impl Iterator<Item = (Patch<'a>, Option<usize>)> {
    let Patch { chunk, samples, .. } = *patch;
    let count = if chunk.plan.is_per_sample { chunk.layout.samples.len() } else { 1 };
    let part = move |sample: usize| match chunk.plan.is_per_sample {
        true => (Patch { samples: samples.numbered(1 << sample), ..*patch }, Some(sample)),
        false => (*patch, None),
    };
    (0..count).map(part).filter(|(part, _)| part.samples.lanes() != 0)
}
