//! The work of a bake, in blocks of texels that owe nothing to one another.

use std::ops::Range;
use std::time::{Duration, Instant};

use glam::Vec4;
use rayon::prelude::*;

use super::atlas::{Atlas, Cover, Footprint, by_texel};
use super::dice::Dice;
use super::light::Scenery;
use super::{Bake, BakeOptions};
use crate::Result;

const BLOCK_TEXELS: usize = 64;

/// A block gets this many passes at a visit, so that the whole picture sharpens together.
const ROUND: u32 = 8;

pub(super) struct Block {
    covers: Range<usize>,
    pub passes: u32,
    /// For each texel, the mean of the samples that were not buried, and their number.
    pub means: Vec<Vec4>,
}

impl Block {
    pub fn all(covers: &[Cover]) -> Vec<Self> {
        let (mut texels, mut end) = (by_texel(covers), 0);
        let next = || {
            let start = end;
            let count =
                texels.by_ref().take(BLOCK_TEXELS).inspect(|texel| end += texel.len()).count();
            (count > 0).then(|| Self {
                covers: start..end,
                passes: 0,
                means: vec![Vec4::ZERO; count],
            })
        };
        std::iter::from_fn(next).collect()
    }

    /// Does its next round, and says how many views that took.
    fn visit(
        &mut self,
        scenery: &Scenery,
        atlas: &Atlas,
        covers: &[Cover],
        options: &BakeOptions,
    ) -> Result<u64> {
        let passes = self.passes..(self.passes + 1).next_multiple_of(ROUND).min(options.passes);
        let (mut gatherer, mut footprint) = (scenery.gatherer(options), Footprint::default());
        for (covers, mean) in by_texel(&covers[self.covers.clone()]).zip(&mut self.means) {
            if !footprint.cut(atlas, covers) {
                continue;
            }
            for pass in passes.clone() {
                let mut dice = Dice::new(options.seed, covers[0].texel, pass);
                let (triangle, weights) = footprint.pick(dice.throw());
                if let Some(light) = gatherer.texel(triangle, weights, &mut dice) {
                    // Unlike a sum, a running mean of equal samples stays exact.
                    let (old, count) = (mean.truncate(), mean.w + 1.0);
                    *mean = (old + (light - old) / count).extend(count);
                }
            }
        }
        self.passes = passes.end;
        gatherer.eye.finish()
    }
}

impl Bake<'_> {
    /// Does all the work that is left.
    pub fn run(&mut self) -> Result<()> {
        self.run_for(Duration::MAX)
    }

    /// Works for about so long, and always gets a little further.
    pub fn run_for(&mut self, time: Duration) -> Result<()> {
        let start = Instant::now();
        while let Some((first, least)) = self.next_block() {
            let Self { blocks, scenery, atlas, covers, options, .. } = self;
            let is_due = |(number, block): &(usize, &mut Block)| {
                block.passes == least
                    && is_in_shard(*number, options)
                    && (*number == first || start.elapsed() < time)
            };
            let due = blocks.par_iter_mut().enumerate().with_max_len(8).filter(is_due);
            let views = due.map(|(_, block)| block.visit(scenery, atlas, covers, options));
            self.views += views.sum::<Result<u64>>()?;
            if start.elapsed() >= time {
                break;
            }
        }
        Ok(())
    }

    /// The share of its work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let (count, done) = self.own_blocks().fold((0_u32, 0.0), |(count, done), (_, block)| {
            (count + 1, done + f64::from(block.passes))
        });
        if count == 0 { 1.0 } else { done / (f64::from(count) * f64::from(self.options.passes)) }
    }

    /// Whether every texel of its shard has had all its passes.
    pub fn is_done(&self) -> bool {
        self.next_block().is_none()
    }

    /// The first of the blocks that are furthest behind, and the passes that it has had.
    fn next_block(&self) -> Option<(usize, u32)> {
        let blocks = self.own_blocks().map(|(number, block)| (number, block.passes));
        blocks.min_by_key(|&(_, passes)| passes).filter(|&(_, passes)| passes < self.options.passes)
    }

    fn own_blocks(&self) -> impl Iterator<Item = (usize, &Block)> {
        self.blocks.iter().enumerate().filter(|(number, _)| is_in_shard(*number, &self.options))
    }
}

/// Shards take turns, so that each has a like share of the hard texels.
fn is_in_shard(block: usize, options: &BakeOptions) -> bool {
    let [shard, shards] = options.shard;
    block as u32 % shards == shard - 1
}
