//! The sRGB curve.

use std::array::from_fn;
use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};

use crate::device::{Device, FastPath};
use crate::lanes::shuffle::{can_pick, index_for_pick, pick};
use crate::lanes::{Aligned, LANES, each, math};

/// The linear value of one that is encoded as sRGB.
pub fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

/// A linear value, encoded as sRGB.
#[inline(always)]
pub fn to_srgb(linear: f32) -> f32 {
    select(linear <= 0.003_130_8, linear * 12.92, math::pow(linear, 1.0 / 2.4) * 1.055 - 0.055)
}

/// The nearest level to each value.
#[inline(always)]
pub(super) fn encode<const N: usize>(device: &Device, linear: &[f32; N]) -> [u32; N] {
    let mut levels = Aligned([0; N]);
    if let ([linear], [out]) = (linear.as_chunks().0, levels.0.as_chunks_mut().0)
        && dispatch!(device.level(), simd => {
            can_pick(simd) && device.takes(FastPath::SrgbTable) && by_series(simd, linear, out)
        })
    {
        return levels.0;
    }
    by_curve(linear)
}

/// Within so much of a step between levels, the curve's own rounding may go to either side.
const HAIR: f32 = 1.0 / 4096.0;

/// A float is a power of two, times the middle of one of 16 parts of 1..2, times a number near 1. These
/// are what the first two give to the curve.
#[repr(C, align(64))]
struct Factors {
    /// By the low bits of the exponent.
    of_exponents: [f32; 16],
    of_middles: [f32; 16],
    inverse_middles: [f32; 16],
}

static FACTORS: LazyLock<Factors> = LazyLock::new(|| {
    let middle = |part: usize| 1.0 + (part as f64 + 0.5) / 16.0;
    let power = |bits: usize| libm::exp2((bits as f64 - 15.0) / 2.4);
    Factors {
        of_exponents: from_fn(|bits| (1.055 * 255.0 * power(bits)) as f32),
        of_middles: from_fn(|part| libm::pow(middle(part), 1.0 / 2.4) as f32),
        inverse_middles: from_fn(|part| (1.0 / middle(part)) as f32),
    }
});

/// [`by_curve`] in fewer steps. Says whether every value lies clear of a step, and so has its level.
#[inline(always)]
fn by_series<S: Simd>(simd: S, linear: &[f32; LANES], levels: &mut [u32; LANES]) -> bool {
    const P: f32 = 1.0 / 2.4;
    let factors = &*FACTORS;
    let [of_exponents, of_middles, inverse_middles] = [
        f32x16::load_array_ref(simd, &factors.of_exponents),
        f32x16::load_array_ref(simd, &factors.of_middles),
        f32x16::load_array_ref(simd, &factors.inverse_middles),
    ];
    let mut farthest = f32x16::splat(simd, 0.0);
    for (linear, levels) in linear.as_chunks().0.iter().zip(levels.as_chunks_mut().0) {
        let value = f32x16::load_array_ref(simd, linear);
        let held = value.simd_gt(0.0).select(value, f32x16::splat(simd, 0.0)).min(1.0);
        let bits = held.to_bits();
        let part = index_for_pick(bits >> 19 & 15);
        let mantissa: f32x16<S> = (bits & 0x7f_ffff | 1.0_f32.to_bits()).bitcast();
        let x = mantissa * pick(inverse_middles, part) - 1.0;
        let scale = pick(of_exponents, index_for_pick(bits >> 23 & 15)) * pick(of_middles, part);
        // The binomial series, less its first term.
        let rest =
            ((x * (P * (P - 1.0) * (P - 2.0) / 6.0) + P * (P - 1.0) / 2.0) * x + P) * (x * scale);
        let curved = rest + (scale - 0.055 * 255.0);
        let level = held.simd_le(0.003_130_8).select(held * (12.92 * 255.0), curved);
        let nearest = level.round_ties_even();
        farthest = farthest.max((level - nearest).abs());
        nearest.to_int::<i32x16<S>>().bitcast::<u32x16<S>>().store_array(levels);
    }
    farthest.simd_lt(0.5 - HAIR).all_true()
}

/// [`to_srgb`], rounded. Each step has a short loop, whose rounds the CPU overlaps.
#[inline(always)]
fn by_curve<const N: usize>(linear: &[f32; N]) -> [u32; N] {
    let held: [f32; N] = each!(i => math::saturate(linear[i]));
    let logs: [f32; N] = each!(i => (1.0 / 2.4) * math::log2_of_normal(held[i]));
    let powers: [f32; N] = each!(i => math::exp2_below_128(logs[i]));
    each!(i => {
        let encoded = select(held[i] <= 0.003_130_8, held[i] * 12.92, powers[i] * 1.055 - 0.055);
        math::to_int((math::saturate(encoded) * 255.0 + 0.5).floor()) as u32
    })
}

/// The linear value of each level.
#[repr(C, align(64))]
struct Table {
    /// The first byte of each value, the second, and so on.
    bytes: [[u8; 256]; 4],
    values: [f32; 256],
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let values: [f32; 256] = from_fn(|level| from_srgb(level as f32 / 255.0));
    Table { values, bytes: [0, 1, 2, 3].map(|at| values.map(|value| value.to_le_bytes()[at])) }
});

/// Looks up the byte that starts at bit `shift` of each word.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn decode<const N: usize>(
    device: &Device,
    words: &[u32; N],
    shift: u32,
    linear: &mut [f32; N],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = device.level().as_avx512()
        && let ([words], [linear]) =
            (words.as_chunks::<LANES>().0, linear.as_chunks_mut::<LANES>().0)
    {
        return *linear =
            bytemuck::cast(x86::look_up(avx512, &TABLE.bytes, bytemuck::cast(*words), shift));
    }
    if N == 1 {
        linear[0] = TABLE.values[words[0].wrapping_shr(shift) as usize % 256];
    } else {
        look_up_values(words, shift, linear);
    }
}

/// Out of line these are plain loads: the gather instructions are slower on most CPUs.
#[inline(never)]
fn look_up_values<const N: usize>(words: &[u32; N], shift: u32, linear: &mut [f32; N]) {
    let values = &TABLE.values;
    let byte = shift as usize / 8 % 4;
    for (value, bytes) in linear.iter_mut().zip(bytemuck::cast_slice::<_, [u8; 4]>(words)) {
        *value = values[usize::from(bytes[byte])];
    }
}

/// Whether [`decode_vectors`] is quick, as it is where shuffles are wide enough for the table.
#[inline(always)]
pub(crate) fn decodes_vectors<S: Simd>(_: S) -> bool {
    S::u32s::LEN == 16
}

/// [`decode`] for four vectors.
#[inline(always)]
pub(crate) fn decode_vectors<S: Simd>(simd: S, words: [S::u32s; 4], shift: u32) -> [S::f32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        use bytemuck::{cast, cast_slice, pod_read_unaligned as read};
        let [a, b, c, d] = &words;
        let words = [
            read(cast_slice(a.as_slice())),
            read(cast_slice(b.as_slice())),
            read(cast_slice(c.as_slice())),
            read(cast_slice(d.as_slice())),
        ];
        let [a, b, c, d]: &[[f32; 16]; 4] = &cast(x86::look_up(avx512, &TABLE.bytes, words, shift));
        return [
            S::f32s::from_slice(simd, a),
            S::f32s::from_slice(simd, b),
            S::f32s::from_slice(simd, c),
            S::f32s::from_slice(simd, d),
        ];
    }
    words.map(|words| {
        S::f32s::from_fn(simd, |lane| TABLE.values[(words[lane] >> shift) as usize % 256])
    })
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m512i, _mm512_and_si512, _mm512_mask_blend_epi8, _mm512_movepi8_mask,
        _mm512_packus_epi16, _mm512_packus_epi32, _mm512_permutex2var_epi8, _mm512_set1_epi32,
        _mm512_srlv_epi32, _mm512_unpackhi_epi8, _mm512_unpackhi_epi16, _mm512_unpacklo_epi8,
        _mm512_unpacklo_epi16,
    };

    use fearless_simd::kernel;

    kernel!(
        /// It looks up one byte of all the values at a time. Unpacking undoes the order of packing.
        #[inline(always)]
        pub fn look_up(
            _avx512: Avx512,
            table: &[[u8; 256]; 4],
            words: [__m512i; 4],
            shift: u32,
        ) -> [__m512i; 4] {
            let mut levels = words;
            for level in &mut levels {
                let shifted = _mm512_srlv_epi32(*level, _mm512_set1_epi32(shift as i32));
                *level = _mm512_and_si512(shifted, _mm512_set1_epi32(255));
            }
            let [a, b, c, d] = levels;
            let levels = _mm512_packus_epi16(_mm512_packus_epi32(a, b), _mm512_packus_epi32(c, d));
            let mut bytes = [levels; 4];
            for (byte, table) in bytes.iter_mut().zip(table) {
                let [a, b, c, d]: [__m512i; 4] = bytemuck::cast(*table);
                let low = _mm512_permutex2var_epi8(a, levels, b);
                let high = _mm512_permutex2var_epi8(c, levels, d);
                *byte = _mm512_mask_blend_epi8(_mm512_movepi8_mask(levels), low, high);
            }
            let [a, b, c, d] = bytes;
            let lows = [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)];
            let highs = [_mm512_unpacklo_epi8(c, d), _mm512_unpackhi_epi8(c, d)];
            [
                _mm512_unpacklo_epi16(lows[0], highs[0]),
                _mm512_unpackhi_epi16(lows[0], highs[0]),
                _mm512_unpacklo_epi16(lows[1], highs[1]),
                _mm512_unpackhi_epi16(lows[1], highs[1]),
            ]
        }
    );
}
