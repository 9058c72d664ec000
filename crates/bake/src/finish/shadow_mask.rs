//! How much of each lamp reaches a texel, so that its highlight stays out of its shadow.

use glam::Vec4;

use crate::atlas::CoveredArea;
use crate::light::PathTracer;
use crate::sobol::{SobolSampler, Stream};
use crate::state::Bake;

/// A texel gets the first number of samples, and the second if those disagree.
const FEW: u32 = 2;
const MANY: u32 = 16;

impl Bake<'_> {
    /// For each covered texel that is `sampled`.
    pub(super) fn shadow_mask(&self, sampled: &[bool]) -> Vec<Vec4> {
        let canvas = &self.estimate.canvas;
        let tracer = || self.scenery.path_tracer(&self.options);
        let mask = |tracer: &mut PathTracer, number: usize, area: &CoveredArea, samples: u32| {
            let [mut arrives, mut whole] = [Vec4::ZERO; 2];
            for index in 0..samples {
                let seed = Stream::Direct.seed(self.options.seed);
                let mut sampler = SobolSampler::new(seed, canvas.texels[number], index);
                let point = tracer.smooth(area.sample(sampler.next_2d()));
                let [some, all] = tracer.shadows(&point, &mut sampler);
                arrives += some;
                whole += all;
            }
            arrives / whole.max(Vec4::splat(f32::MIN_POSITIVE))
        };
        let rough = canvas.map(|at| sampled[at], tracer, |it, at, _, area| mask(it, at, area, FEW));
        let is_edge = |at: usize| {
            sampled[at] && canvas.around(at).any(|next| !rough[next].abs_diff_eq(rough[at], 0.1))
        };
        let fine = canvas.map(is_edge, tracer, |it, at, _, area| Some(mask(it, at, area, MANY)));
        rough.iter().zip(fine).map(|(&rough, fine)| fine.unwrap_or(rough)).collect()
    }
}
