//! Which blocks of texels are worked on, and when.

use std::time::{Duration, Instant};

use goldraster_base::Result;
use rayon::prelude::*;

use crate::block::{Surroundings, TexelBlock};
use crate::estimate::Estimate;
use crate::options::BakeOptions;
use crate::state::Bake;
use crate::survey::{Survey, epoch_of};

impl Bake<'_> {
    /// Does all the work that is left.
    pub fn run(&mut self) -> Result<()> {
        self.run_for(Duration::MAX)
    }

    /// Works for about so long, and always gets a little further. A survey of the level, which takes
    /// as long as some passes, is never cut short.
    pub fn run_for(&mut self, time: Duration) -> Result<()> {
        let start = Instant::now();
        while let Some((first, least)) = self.next_block() {
            self.survey();
            let Self { scenery, options, estimate, .. } = self;
            let Estimate { canvas, blocks, links, survey } = estimate;
            let (Some(links), Some(survey)) = (links.get(), survey.as_ref()) else { break };
            let around = Surroundings { scenery, canvas, links, survey, options };
            let is_due = |(number, block): &(usize, &mut TexelBlock)| {
                block.passes == least
                    && is_in_shard(*number, around.options)
                    && (*number == first || start.elapsed() < time)
            };
            let due = blocks.par_iter_mut().enumerate().with_max_len(8).filter(is_due);
            self.views += due.map(|(_, block)| block.visit(around)).sum::<Result<u64>>()?;
            if start.elapsed() >= time {
                break;
            }
        }
        Ok(())
    }

    /// Does the survey that the next pass needs, unless that is done.
    #[doc(hidden)]
    pub fn survey(&mut self) {
        let Some(epoch) = self.next_block().map(|(_, passes)| epoch_of(passes)) else { return };
        let Self { scenery, options, estimate, .. } = self;
        estimate.survey.take_if(|survey| survey.epoch != epoch);
        if estimate.survey.is_none() {
            let links = estimate.links(scenery);
            estimate.survey = Some(Survey::new(scenery, &estimate.canvas, links, options, epoch));
        }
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

    fn own_blocks(&self) -> impl Iterator<Item = (usize, &TexelBlock)> {
        let blocks = self.estimate.blocks.iter().enumerate();
        blocks.filter(|(number, _)| is_in_shard(*number, &self.options))
    }
}

/// Shards take turns, so that each has a like share of the hard texels.
fn is_in_shard(block: usize, options: &BakeOptions) -> bool {
    let [shard, shards] = options.shard;
    block as u32 % shards == shard - 1
}
