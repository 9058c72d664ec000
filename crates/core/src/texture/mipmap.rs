//! Smaller copies of an image, and the choice between them.

use std::hint::select_unpredictable as select;

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::UVec2;
use rayon::prelude::*;

use super::address::Taps;
use super::texels::{Channels, Texels, mix, mix_safely};
use super::{Filter, Pixels, Sampler, varied};
use crate::lanes::{LANES, each, level, math, note_derivative, ones, varies_reads, vectorize};

pub(super) const QUADS: usize = LANES / 4;

/// The image and, if the sampler needs them, its mipmaps down to one texel.
pub(super) fn chain(full_size: Texels, sampler: Sampler) -> Vec<Texels> {
    let next = |texels: &Texels| {
        let is_last = texels.size == UVec2::ONE;
        (sampler.filter == Filter::Trilinear && !is_last).then(|| halve(texels))
    };
    std::iter::successors(Some(full_size), next).collect()
}

/// Filters at the centres of the smaller image's texels. That is a 2×2 box for even sizes, and
/// keeps the picture in place for odd ones.
fn halve(source: &Texels) -> Texels {
    let ([wide, tall], format) = (source.size.to_array(), source.format);
    let (width, height) = ((wide / 2).max(1), (tall / 2).max(1));
    let mut words = vec![0; (width * height) as usize * format.words()];
    words.par_chunks_mut(width as usize * format.words()).enumerate().for_each(|(y, row)| {
        let down = centres(|_| y, height, tall);
        let (mut color, mut stored) = ([[0.0; LANES]; 4], [[0; LANES]; 4]);
        for (piece, texels) in row.chunks_mut(LANES * format.words()).enumerate() {
            let across = centres(|lane| piece * LANES + lane, width, wide);
            source.bilinear(&across, &down, &mut Channels::all(&mut color));
            format.encode(&color, &mut stored);
            for (lane, texel) in texels.chunks_exact_mut(format.words()).enumerate() {
                texel.iter_mut().zip(&stored).for_each(|(word, list)| *word = list[lane]);
            }
        }
    });
    Texels::from_words(UVec2::new(width, height), format, &words)
}

/// The taps among `many` texels at the centres of some of `few`.
fn centres(texel: impl Fn(usize) -> usize, few: u32, many: u32) -> Taps<LANES> {
    let place: [f32; LANES] =
        each!(i => (texel(i) as f32 + 0.5) * (many as f32 / few as f32) - 0.5);
    Taps {
        before: each!(i => (place[i] as u32).min(many - 1)),
        after: each!(i => (place[i] as u32 + 1).min(many - 1)),
        share: each!(i => place[i] - place[i] as u32 as f32),
    }
}

/// The derivatives along x and y that the level of detail uses: one pair for each quad.
pub(super) fn quad_slopes(values: &[f32; LANES]) -> [[f32; QUADS]; 2] {
    dispatch!(level(), simd => quad_slopes_with(simd, values))
}

#[inline(always)]
pub(super) fn quad_slopes_with<S: Simd>(simd: S, values: &[f32; LANES]) -> [[f32; QUADS]; 2] {
    note_derivative();
    if varies_reads() {
        return varied::quad_slopes(values);
    }
    let [a, b, c, d] = bytemuck::cast_ref::<_, [[f32; QUADS]; 4]>(values);
    let (left, right) =
        f32x16::load_array_ref(simd, a).deinterleave(f32x16::load_array_ref(simd, b));
    let (later_left, later_right) =
        f32x16::load_array_ref(simd, c).deinterleave(f32x16::load_array_ref(simd, d));
    let (top_left, bottom_left) = left.deinterleave(later_left);
    [(right.unzip_low(later_right) - top_left).into(), (bottom_left - top_left).into()]
}

/// The level of detail, from the square of the full-size texels that a pixel spans.
#[inline(always)]
pub(super) fn detail(span_squared: f32) -> f32 {
    0.5 * math::log2(span_squared)
}

/// Each quad's value, for all of its lanes.
#[inline(always)]
pub(super) fn spread(values: &[f32; QUADS]) -> [f32; LANES] {
    bytemuck::cast::<[[f32; 4]; QUADS], _>(each!(quad => [values[quad]; 4]))
}

/// Mixes the two levels around each lane's detail. `filter` fills every lane from one level, so it
/// is called once for each level that any lane needs: mostly twice.
#[inline(never)]
pub(super) fn trilinear<const N: usize>(
    levels: &[Texels],
    details: &[f32; N],
    out: &mut Channels<N>,
    filter: &dyn Fn(&Texels, &mut Channels<N>),
) {
    let (mut needed, mut held, last) = (0, [0.0; N], (levels.len() - 1) as f32);
    vectorize(
        #[inline(always)]
        || {
            held = each!(i => math::min(math::max(details[i], 0.0), last));
            let bit = |level: f32| 1_u32.wrapping_shl(math::to_int(level) as u32);
            let mut bits = 0;
            for detail in &held {
                bits |= bit(detail.floor()) | bit(detail.ceil());
            }
            needed = u64::from(bits);
        },
    );
    filter(&levels[u64::trailing_zeros(needed) as usize], out);
    let may_be_infinite = matches!(*levels[0].pixels, Pixels::Floats(_));
    for level in ones(needed).skip(1) {
        let mut coarser = [[0.0; N]; 4];
        let coarser = &mut coarser[..out.lists.len()];
        filter(&levels[level], &mut Channels { lists: coarser, first: out.first });
        vectorize(
            #[inline(always)]
            || {
                let (lists, level) = (out.lists.iter_mut().zip(&*coarser), level as f32);
                match may_be_infinite {
                    true => add_level(lists, &held, level, mix_safely),
                    false => add_level(lists, &held, level, mix),
                }
            },
        );
    }
}

#[inline(always)]
fn add_level<'a, const N: usize>(
    lists: impl Iterator<Item = (&'a mut [f32; N], &'a [f32; N])>,
    details: &[f32; N],
    level: f32,
    mix: impl Fn(f32, f32, f32) -> f32,
) {
    let shares: [f32; N] = each!(i => math::max(details[i] - (level - 1.0), 0.0));
    for (sum, color) in lists {
        *sum = each!(i => select(shares[i] >= 1.0, color[i], mix(sum[i], color[i], shares[i])));
    }
}
