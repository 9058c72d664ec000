//! Some texels that lie close together, and their samples. A block owes nothing to any other.

use std::ops::Range;

use glam::{Vec3, Vec4};
use goldraster_base::Result;

use crate::atlas::{Cover, CoveredArea, by_texel};
use crate::canvas::Canvas;
use crate::guide::{BINS, Guide, Trial};
use crate::light::{PathTracer, Scenery};
use crate::links::Links;
use crate::options::BakeOptions;
use crate::sobol::{SobolSampler, Stream};
use crate::survey::{Survey, power_of_two_near};
use crate::tally::Tally;

/// A block gets this many passes at a visit, so that the whole picture sharpens together.
const ROUND: u32 = 8;

/// A block's trial has so many views for each texel.
const TRIAL_VIEWS: usize = 4;

/// A texel gets so many indirect samples in a pass, times their noise as a share of its light.
const INDIRECT_PER_NOISE: f32 = 4.5;
const MOST_INDIRECT: u32 = 8;

/// But no more than take about so many rays.
const MOST_RAYS: f32 = 10.0;

/// The direct samples that part an older bake's light.
const PARTING_SAMPLES: u32 = 64;

pub(crate) struct TexelBlock {
    /// Its place among the canvas's groups, and the numbers of its texels.
    group: usize,
    numbers: Range<usize>,
    pub passes: u32,
    /// For each texel: its direct light, and the rest.
    pub tallies: Vec<[Tally; 2]>,
    /// The same for their bearings. Empty unless the bake is directional.
    pub bearings: Vec<[Vec4; 2]>,
    plan: Option<BlockPlan>,
}

/// How its indirect light is sampled in one epoch.
struct BlockPlan {
    epoch: u32,
    guide: Option<Box<Guide>>,
    /// For each texel, in each pass.
    samples: u32,
}

/// All that a visit reads.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub scenery: &'a Scenery,
    pub canvas: &'a Canvas,
    pub links: &'a Links,
    pub survey: &'a Survey,
    pub options: &'a BakeOptions,
}

impl TexelBlock {
    pub fn all(canvas: &Canvas, is_directional: bool) -> Vec<Self> {
        let mut end = 0;
        let block = |(group, covers): (usize, &Vec<Cover>)| {
            let count = by_texel(covers).count();
            end += count;
            Self {
                group,
                numbers: end - count..end,
                passes: 0,
                tallies: vec![Default::default(); count],
                bearings: vec![Default::default(); if is_directional { count } else { 0 }],
                plan: None,
            }
        };
        canvas.groups.iter().enumerate().map(block).collect()
    }

    /// Does its next round, and says how many rays that took.
    pub fn visit(&mut self, around: Surroundings) -> Result<u64> {
        let Surroundings { scenery, canvas, links, survey, options } = around;
        let passes = self.passes..(self.passes + 1).next_multiple_of(ROUND).min(options.passes);
        let mut tracer = scenery.path_tracer(options);
        tracer.cache = Some(&survey.cache);
        let known = self.plan.take().filter(|plan| plan.epoch == survey.epoch);
        let plan = known.unwrap_or_else(|| self.try_views(&mut tracer, around));
        let mut area = CoveredArea::default();
        for (at, covers) in by_texel(&canvas.groups[self.group]).enumerate() {
            let number = self.numbers.start + at;
            if survey.texels[number].is_buried || !area.cut(&canvas.atlas, covers) {
                continue;
            }
            let direct = u32::from(survey.texels[number].direct_samples);
            // The denoiser can do little for a texel that has few neighbours.
            let indirect = plan.samples << u32::from(links.of(number).count() < 2);
            let counts = [if tracer.has_direct_light() { direct } else { 0 }, indirect];
            for (layer, stream) in [Stream::Direct, Stream::Indirect].into_iter().enumerate() {
                for index in passes.start * counts[layer]..passes.end * counts[layer] {
                    let mut sampler =
                        SobolSampler::new(stream.seed(options.seed), covers[0].texel, index);
                    let point = tracer.smooth(area.sample(sampler.next_2d()));
                    let sample = match stream {
                        Stream::Direct => tracer.direct(&point, &mut sampler),
                        _ => {
                            let way = sampler.next_2d();
                            let way = plan.guide.as_ref().map_or((way, 1.0), |it| it.warp(way));
                            tracer.indirect(&point, way, &mut sampler)
                        }
                    };
                    let is_suspect =
                        survey.texels[number].is_partly_buried && sample.light == Vec3::ZERO;
                    if !(is_suspect && tracer.is_in_a_solid(&point)) {
                        let bearing = self.bearings.get_mut(at).map(|both| &mut both[layer]);
                        self.tallies[at][layer].add(sample, bearing);
                    }
                }
            }
        }
        self.plan = Some(plan);
        self.passes = passes.end;
        tracer.finish()
    }

    /// Sends views of no account every way, to learn where its light comes from.
    fn try_views(&self, tracer: &mut PathTracer, around: Surroundings) -> BlockPlan {
        let Surroundings { canvas, survey, options, .. } = around;
        let texels = by_texel(&canvas.groups[self.group]).zip(&survey.texels[self.numbers.clone()]);
        let open: Vec<_> = texels.filter(|(_, plan)| !plan.is_buried).collect();
        let seed = Stream::Trial(survey.epoch).seed(options.seed);
        let rounds = (open.len() * TRIAL_VIEWS).div_ceil(BINS) << survey.epoch.saturating_sub(1);
        let mut area = CoveredArea::default();
        let mut trial = Trial::new();
        // Each texel has a run of views, whose bins lie far apart.
        let views = rounds * BINS;
        let rays_before = tracer.rays();
        for (at, (covers, _)) in open.iter().enumerate() {
            if !area.cut(&canvas.atlas, covers) {
                continue;
            }
            for view in at * views / open.len()..(at + 1) * views / open.len() {
                let bin = (view * 27 + view / BINS * 11) % BINS;
                let mut sampler = SobolSampler::new(
                    seed,
                    bin as u32 ^ (self.group as u32) << 6,
                    (view / BINS) as u32,
                );
                let way = (Trial::way(bin, sampler.next_2d()), 1.0);
                let point = tracer.smooth(area.sample(sampler.next_2d()));
                trial
                    .add(bin, tracer.indirect(&point, way, &mut sampler).light.abs().element_sum());
            }
        }
        let (guide, variance) = trial.guide().filter(|_| rounds > 1).unzip();
        let direct = open.iter().map(|(_, plan)| plan.brightness).fold(f32::INFINITY, f32::min);
        let noise = variance.unwrap_or(trial.variance()).sqrt() / (trial.mean() + direct);
        let affordable = MOST_RAYS * views as f32 / (tracer.rays() - rays_before).max(1) as f32;
        let wanted = INDIRECT_PER_NOISE * noise;
        let samples =
            power_of_two_near(if wanted > affordable { affordable } else { wanted }, MOST_INDIRECT);
        BlockPlan { epoch: survey.epoch, guide: guide.map(Box::new), samples }
    }

    /// Takes over the means of goldraster 0.1, each with its number of samples. They do not tell
    /// direct light from the rest, so it samples that anew and takes it away.
    pub fn inherit(
        &mut self,
        means: &[Vec4],
        scenery: &Scenery,
        canvas: &Canvas,
        options: &BakeOptions,
    ) {
        let mut tracer = scenery.path_tracer(options);
        let mut area = CoveredArea::default();
        for (at, (covers, old)) in by_texel(&canvas.groups[self.group]).zip(means).enumerate() {
            let mut direct = Tally::default();
            let mut bearing = Vec4::ZERO;
            let mut normal = Vec3::ZERO;
            if old.w > 0.0 && area.cut(&canvas.atlas, covers) {
                normal = scenery.world.normal(area.middle());
                for index in 0..PARTING_SAMPLES {
                    let seed = Stream::Parting.seed(options.seed);
                    let mut sampler = SobolSampler::new(seed, covers[0].texel, index);
                    let point = tracer.smooth(area.sample(sampler.next_2d()));
                    direct.add(tracer.direct(&point, &mut sampler), Some(&mut bearing));
                }
            }
            let mean = old.truncate() - direct.mean;
            // A guess: whole paths differ by about twice their mean.
            let variance = (4.0 * mean.length_squared() + direct.variance).min(f32::MAX / 8.0);
            self.tallies[at] = [direct, Tally { mean, variance, count: old.w }];
            if let Some(bearings) = self.bearings.get_mut(at) {
                *bearings = [bearing, normal.extend(2.0) * mean.element_sum().max(0.0)];
            }
        }
    }
}
