//! Filtering across mip levels, and across the reads of an anisotropic filter.

use std::hint::select_unpredictable as select;

use super::filter::{Site, mix_in};
use super::footprint::{Footprints, Probes};
use super::lookup::Lookup;
use super::sampler::FilterMode;
use super::texels::{Channels, Texels};
use crate::lanes::{each, math, ones};

/// The mean of each lane's reads.
#[inline(always)]
pub(super) fn filter<const N: usize>(
    site: &Site<N>,
    levels: &[Texels],
    footprints: &Footprints<N>,
    out: &mut Channels<N>,
) {
    match &footprints.probes {
        None => magnify_or_minify(site, levels, &footprints.lods, out),
        Some(probes) => mean_of_probes(site, levels, &footprints.lods, probes, out),
    }
}

/// It is a running mean, so that equal reads give themselves.
#[inline(never)]
fn mean_of_probes<const N: usize>(
    site: &Site<N>,
    levels: &[Texels],
    lods: &[f32; N],
    Probes { counts, line }: &Probes<N>,
    out: &mut Channels<N>,
) {
    let mut room = [[0.0; N]; 4];
    let mut next = out.like(&mut room);
    let [u, v, w] = site.lookup.coordinates;
    for probe in 0..counts.iter().fold(1.0, |most, &count| math::max(most, count)) as u8 {
        let number = f32::from(probe);
        let [u, v, weights]: [[f32; N]; 3] = site.device.vectorize(
            #[inline(always)]
            || {
                let along: [f32; N] = each!(i => (number + 0.5) / counts[i] - 0.5);
                [
                    each!(i => u[i] + select(counts[i] > 1.0, line[0][i] * along[i], 0.0)),
                    each!(i => v[i] + select(counts[i] > 1.0, line[1][i] * along[i], 0.0)),
                    each!(i => select(number < counts[i], 1.0 / (number + 1.0), 0.0)),
                ]
            },
        );
        let lookup = &Lookup { coordinates: [&u, &v, w], ..*site.lookup };
        let moved = Site { lookup, ..*site };
        if probe == 0 {
            magnify_or_minify(&moved, levels, lods, out);
        } else {
            magnify_or_minify(&moved, levels, lods, &mut next);
            mix_in(site.device, out, &next, &weights);
        }
    }
}

fn magnify_or_minify<const N: usize>(
    site: &Site<N>,
    levels: &[Texels],
    lods: &[f32; N],
    out: &mut Channels<N>,
) {
    let magnify = site.sampler.magnify;
    let magnified = if magnify == site.sampler.minify {
        0
    } else {
        lods.iter().filter(|&&lod| lod <= 0.0).count()
    };
    if magnified == N {
        return site.filter(&levels[0], magnify, out);
    }
    minify(site, levels, lods, out);
    if magnified > 0 {
        let mut room = [[0.0; N]; 4];
        let mut large = out.like(&mut room);
        site.filter(&levels[0], magnify, &mut large);
        mix_in(site.device, out, &large, &lods.map(|lod| u8::from(lod <= 0.0).into()));
    }
}

/// Mixes the two levels around each lane's. All lanes are filtered in each level that any needs,
/// which is mostly two.
#[inline(never)]
fn minify<const N: usize>(
    site: &Site<N>,
    levels: &[Texels],
    lods: &[f32; N],
    out: &mut Channels<N>,
) {
    let filter = site.sampler.minify;
    let Some(mip) = site.sampler.mip else { return site.filter(&levels[0], filter, out) };
    let last = (levels.len() - 1) as f32;
    site.device.vectorize(
        #[inline(always)]
        || {
            let mut held: [f32; N] = each!(i => {
                let lod = math::max(lods[i], 0.0);
                select(lod < last, lod, last)
            });
            if mip == FilterMode::Nearest {
                held = each!(i => (held[i] + 0.5).floor());
            }
            let bit = |level: f32| 1_u32.wrapping_shl(math::to_int(level) as u32);
            let mut needed = 0;
            for lod in &held {
                needed |= bit(lod.floor()) | bit(lod.ceil());
            }
            site.filter(&levels[needed.trailing_zeros() as usize], filter, out);
            for level in ones(needed.into()).skip(1) {
                // Zeros would be a call to `memset`, which takes longer.
                let mut room = [[1.0; N]; 4];
                let mut coarser = out.like(&mut room);
                site.filter(&levels[level], filter, &mut coarser);
                let fractions = each!(i => math::max(held[i] - (level - 1) as f32, 0.0));
                mix_in(site.device, out, &coarser, &fractions);
            }
        },
    );
}
