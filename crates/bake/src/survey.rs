//! A first look at every texel, with a few whole paths. It fills the irradiance cache, and says
//! where views are needed. No sample of it goes into a texel, so what it decides biases none.
//!
//! A longer bake surveys again, ever more closely, at the start of each epoch of passes.

use glam::{UVec2, Vec3};
use rayon::prelude::*;

use crate::atlas::CoveredArea;
use crate::canvas::Canvas;
use crate::light::{CacheEntry, IrradianceCache, PathTracer, Scenery};
use crate::links::Links;
use crate::options::BakeOptions;
use crate::sobol::{SobolSampler, Stream};

/// The first epoch's passes, whose survey has one path from each texel. Each later epoch ends at four
/// times the passes, and has twice the paths.
const FIRST_PASSES: u32 = 8;

/// A small atlas has twice as many again in those, since every texel shares the cache's noise.
const SMALL_ATLAS: usize = 50_000;

/// The cache serves rays that are at least so many texels long.
const REACH: f32 = 5.0;

/// Its texels pool their light in squares of this side, if their normals have this cosine.
const CELL: u32 = 4;
const FLAT: f32 = 0.98;

/// A texel gets so many direct samples in a pass, times their noise as a share of its light.
const DIRECT_PER_NOISE: f32 = 4.0;
const MOST_DIRECT: u32 = 16;

pub(crate) struct Survey {
    pub epoch: u32,
    pub cache: IrradianceCache,
    pub texels: Vec<TexelPlan>,
}

#[derive(Clone, Copy)]
pub(crate) struct TexelPlan {
    /// All of it is inside a solid.
    pub is_buried: bool,
    /// Some of it may be.
    pub is_partly_buried: bool,
    /// In each pass.
    pub direct_samples: u8,
    /// Roughly, of its direct light.
    pub brightness: f32,
}

/// What the paths from one texel found.
#[derive(Clone, Copy, Default)]
struct Finding {
    light: Vec3,
    /// The mean of the direct light's brightness, and of its square.
    direct: [f32; 2],
    normal: Vec3,
    texel_size: f32,
    /// How much of the texel is covered, and not buried.
    share: f32,
    is_partly_buried: bool,
}

pub(crate) fn epoch_of(pass: u32) -> u32 {
    (pass / FIRST_PASSES).checked_ilog(4).map_or(0, |power| power + 1)
}

impl Survey {
    pub fn new(
        scenery: &Scenery,
        canvas: &Canvas,
        links: &Links,
        options: &BakeOptions,
        epoch: u32,
    ) -> Self {
        let world = &scenery.world;
        let paths = 1 << (epoch + u32::from(epoch > 0 && canvas.texels.len() < SMALL_ATLAS));
        let look = |tracer: &mut PathTracer, number: usize, face, area: &CoveredArea| {
            let key = [Stream::Survey(epoch).seed(options.seed), canvas.texels[number]];
            let mut finding = Finding::new(tracer, area, key, paths);
            finding.normal = world.above(area.middle()).1;
            finding.texel_size = canvas.atlas.texel_size(world, face);
            let is_suspect = finding.light == Vec3::ZERO && !links.is_split[number];
            if is_suspect && tracer.is_in_a_solid(&tracer.flat(area.middle())) {
                finding.share = 0.0;
            }
            let mut points = area.extremes().chain([area.middle()]);
            finding.is_partly_buried =
                links.is_split[number] && points.any(|it| tracer.is_in_a_solid(&tracer.flat(it)));
            finding
        };
        let findings = canvas.map(|_| true, || scenery.path_tracer(options), look);
        let plan = |number: usize| {
            let around = canvas.around(number).map(|next| &findings[next]);
            TexelPlan::new(&findings[number], around)
        };
        Self {
            epoch,
            cache: cache(scenery, canvas, links, &findings),
            texels: (0..findings.len()).into_par_iter().map(plan).collect(),
        }
    }
}

impl Finding {
    fn new(
        tracer: &mut PathTracer,
        area: &CoveredArea,
        [seed, texel]: [u32; 2],
        paths: u32,
    ) -> Self {
        let mut finding = Self { share: area.share, ..Self::default() };
        let weight = (paths as f32).recip();
        for path in 0..paths {
            let mut sampler = SobolSampler::new(seed, texel, path);
            let at = tracer.flat(area.sample(sampler.next_2d()));
            let direct = tracer.direct(&at, &mut sampler).light;
            let indirect = tracer.indirect(&at, (sampler.next_2d(), 1.0), &mut sampler).light;
            let brightness = direct.abs().element_sum();
            finding.light += (direct + indirect) * weight;
            finding.direct[0] += brightness * weight;
            finding.direct[1] += brightness * brightness * weight;
        }
        finding
    }
}

impl TexelPlan {
    /// Direct light is noisy where it differs from sample to sample or from texel to texel: along
    /// the edges of shadows.
    fn new<'a>(own: &Finding, around: impl Iterator<Item = &'a Finding>) -> Self {
        let mut sums = Vec3::ZERO;
        let mut count = 0.0;
        for Finding { light, direct: [mean, square], .. } in around {
            sums += Vec3::new(*mean, *square, light.abs().element_sum() - mean);
            count += 1.0;
        }
        let [mean, square, indirect] = (sums / count).to_array();
        let deviation = (square - mean * mean).max(0.0).sqrt();
        let wanted = DIRECT_PER_NOISE * deviation / (indirect.max(0.0) + own.direct[0].min(mean));
        Self {
            is_partly_buried: own.is_partly_buried,
            is_buried: own.share == 0.0,
            direct_samples: power_of_two_near(wanted, MOST_DIRECT) as u8,
            brightness: mean,
        }
    }
}

/// From 1 to `most`. Only so many samples are stratified.
pub(crate) fn power_of_two_near(wanted: f32, most: u32) -> u32 {
    1 << ((wanted * 1.4) as u32).clamp(1, most).ilog2()
}

fn cache(
    scenery: &Scenery,
    canvas: &Canvas,
    links: &Links,
    findings: &[Finding],
) -> IrradianceCache {
    let atlas = &canvas.atlas;
    let mut corners = vec![None; 2 * scenery.world.triangles.len()];
    for (number, face) in (0..).zip(&atlas.faces) {
        if face.piece.is_none() && atlas.texels_of(number) > 0.0 {
            corners[2 * face.triangle as usize + usize::from(face.is_back)] =
                Some(atlas.corners(number).map(|corner| corner.as_vec2()));
        }
    }
    let entry = |number: usize| {
        let own = &findings[number];
        // One that is by a wall may hold some light of the room behind that.
        let is_usable = own.share > 0.0 && links.is_clear[number];
        let reach = if is_usable { REACH * own.texel_size } else { f32::INFINITY };
        CacheEntry { light: own.light, reach }
    };
    let mut entries: Vec<_> = (0..findings.len()).into_par_iter().map(entry).collect();
    let [columns, rows] = atlas.extent().to_array().map(|side| side.div_ceil(CELL));
    for at in 0..columns * rows {
        let first = UVec2::new(at % columns, at / columns) * CELL;
        let number = |bit: usize| {
            let number = canvas.number_at(first + UVec2::new(bit as u32 % CELL, bit as u32 / CELL));
            number.filter(|&it| links.is_clear[it] && findings[it].share > 0.0)
        };
        pool(std::array::from_fn(number), findings, &mut entries);
    }
    IrradianceCache { corners, numbers: canvas.numbers.clone(), width: atlas.size.x, entries }
}

/// Gives each flat run of a cell's texels that touch their mean. Being clear, they lie in one room.
fn pool(numbers: [Option<usize>; 16], findings: &[Finding], entries: &mut [CacheEntry]) {
    let members =
        |mask: u16| (0..16).filter(move |bit| mask >> bit & 1 == 1).filter_map(|bit| numbers[bit]);
    let mask_of = |holds: &dyn Fn(usize) -> bool| {
        (0..16).fold(0_u16, |mask, bit| mask | u16::from(numbers[bit].is_some_and(holds)) << bit)
    };
    let mut left = mask_of(&|_| true);
    while let Some(seed) = members(left).next() {
        let flat = left
            & mask_of(&|it| it == seed || findings[it].normal.dot(findings[seed].normal) >= FLAT);
        let grow = |run: u16, _| {
            (run | run << 1 & 0xeeee | run >> 1 & 0x7777 | run << CELL | run >> CELL) & flat
        };
        let run = (0..2 * CELL).fold(1 << left.trailing_zeros(), grow);
        left &= !run;
        let light: Vec3 = members(run).map(|it| findings[it].light * findings[it].share).sum();
        let light = light / members(run).map(|it| findings[it].share).sum::<f32>();
        members(run).for_each(|it| entries[it].light = light);
    }
}
