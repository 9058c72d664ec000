//! A run of texels, which owes nothing to any other.

use std::ops::Range;

use glam::Vec4;
use goldraster_base::Result;

use crate::atlas::{Atlas, Cover, CoveredArea, by_texel};
use crate::light::Scenery;
use crate::options::BakeOptions;
use crate::sobol::SobolSampler;

const BLOCK_TEXELS: usize = 64;

/// A block gets this many passes at a visit, so that the whole picture sharpens together.
const ROUND: u32 = 8;

pub(super) struct TexelBlock {
    covers: Range<usize>,
    pub passes: u32,
    /// For each texel, the mean of the samples that were not buried, and their number.
    pub means: Vec<Vec4>,
}

impl TexelBlock {
    pub fn all(covers: &[Cover]) -> Vec<Self> {
        let mut texels = by_texel(covers);
        let mut end = 0;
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

    /// Does its next round, and says how many rays that took.
    pub fn visit(
        &mut self,
        scenery: &Scenery,
        atlas: &Atlas,
        covers: &[Cover],
        options: &BakeOptions,
    ) -> Result<u64> {
        let passes = self.passes..(self.passes + 1).next_multiple_of(ROUND).min(options.passes);
        let mut path_tracer = scenery.path_tracer(options);
        let mut area = CoveredArea::default();
        for (covers, mean) in by_texel(&covers[self.covers.clone()]).zip(&mut self.means) {
            if !area.cut(atlas, covers) {
                continue;
            }
            for pass in passes.clone() {
                let mut sampler = SobolSampler::new(options.seed, covers[0].texel, pass);
                let point = area.sample(sampler.next_2d());
                if let Some(light) = path_tracer.texel(point, &mut sampler) {
                    // Unlike a sum, a running mean of equal samples stays exact.
                    let old = mean.truncate();
                    let count = mean.w + 1.0;
                    *mean = (old + (light - old) / count).extend(count);
                }
            }
        }
        self.passes = passes.end;
        path_tracer.tracer.finish()
    }
}
