//! Half floats, by the CPU's own instructions where it has them. Those give the bits of `float`.

use fearless_simd::prelude::*;

use super::float;
use crate::device::Device;

const FRACTION: u32 = 10;

/// The values of the halves that start at bit `shift` of each word.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn decode<const N: usize>(
    device: &Device,
    words: &[u32; N],
    shift: u32,
    values: &mut [f32; N],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = device.level().as_avx512().filter(|_| N.is_multiple_of(16)) {
        return f16c::decode_wide(avx512, words.as_chunks().0, shift, values.as_chunks_mut().0);
    } else if let Some(avx2) = device.level().as_avx2().filter(|_| N.is_multiple_of(8)) {
        return f16c::decode(avx2, words.as_chunks().0, shift, values.as_chunks_mut().0);
    }
    for (value, word) in values.iter_mut().zip(words) {
        *value = float::widen(word.wrapping_shr(shift), FRACTION);
    }
}

/// Whether [`decode_vector`] is quick.
#[inline(always)]
pub(crate) fn decodes_vectors<S: Simd>(_: S) -> bool {
    cfg!(target_arch = "x86_64") && S::u32s::LEN >= 8
}

/// The values of the low halves.
#[inline(always)]
pub(crate) fn decode_vector<S: Simd>(simd: S, words: S::u32s) -> S::f32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let words = words.as_slice();
        let mut values = [0.0; 16];
        match simd.level().as_avx512() {
            Some(avx512) => {
                f16c::decode_wide(avx512, words.as_chunks().0, 0, values.as_chunks_mut().0)
            }
            None => f16c::decode(avx2, words.as_chunks().0, 0, values.as_chunks_mut().0),
        }
        return S::f32s::from_slice(simd, &values[..S::f32s::LEN]);
    }
    S::f32s::from_fn(simd, |lane| float::widen(words[lane], FRACTION))
}

/// Rounds `values` toward zero, and adds their bits to `words` from bit `shift` on.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn encode<const N: usize>(
    device: &Device,
    values: &[f32; N],
    shift: u32,
    words: &mut [u32; N],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = device.level().as_avx512().filter(|_| N.is_multiple_of(16)) {
        return f16c::encode_wide(avx512, values.as_chunks().0, shift, words.as_chunks_mut().0);
    } else if let Some(avx2) = device.level().as_avx2().filter(|_| N.is_multiple_of(8)) {
        return f16c::encode(avx2, values.as_chunks().0, shift, words.as_chunks_mut().0);
    }
    for (word, &value) in words.iter_mut().zip(values) {
        *word |= float::narrow(value, FRACTION).wrapping_shl(shift);
    }
}

#[cfg(target_arch = "x86_64")]
mod f16c {
    use std::arch::x86_64::{
        __m128i, _MM_FROUND_TO_ZERO, _mm_packus_epi32, _mm256_cvtepu16_epi32, _mm256_cvtph_ps,
        _mm256_cvtps_ph, _mm512_cvtepi32_epi16, _mm512_cvtepu16_epi32, _mm512_cvtph_ps,
        _mm512_cvtps_ph,
    };
    use std::hint::select_unpredictable as select;

    use bytemuck::cast;
    use fearless_simd::kernel;

    use crate::format::float::NAN;
    use crate::lanes::each;

    kernel!(
        #[inline(always)]
        pub fn decode(_avx2: Avx2, words: &[[u32; 8]], shift: u32, values: &mut [[f32; 8]]) {
            for (values, words) in values.iter_mut().zip(words) {
                let halves: [u32; 8] = each!(i => words[i].wrapping_shr(shift) & 0xffff);
                let [low, high]: [__m128i; 2] = cast(halves);
                *values = cast(_mm256_cvtph_ps(_mm_packus_epi32(low, high)));
            }
        }
    );

    kernel!(
        #[inline(always)]
        pub fn encode(_avx2: Avx2, values: &[[f32; 8]], shift: u32, words: &mut [[u32; 8]]) {
            for (words, values) in words.iter_mut().zip(values) {
                let bits: [u32; 8] =
                    each!(i => select(values[i].is_nan(), NAN, values[i].to_bits()));
                let halves = _mm256_cvtps_ph::<_MM_FROUND_TO_ZERO>(cast(bits));
                let halves: [u32; 8] = cast(_mm256_cvtepu16_epi32(halves));
                *words = each!(i => words[i] | halves[i].wrapping_shl(shift));
            }
        }
    );

    kernel!(
        #[inline(always)]
        pub fn decode_wide(
            _avx512: Avx512,
            words: &[[u32; 16]],
            shift: u32,
            values: &mut [[f32; 16]],
        ) {
            for (values, words) in values.iter_mut().zip(words) {
                let halves: [u32; 16] = each!(i => words[i].wrapping_shr(shift));
                *values = cast(_mm512_cvtph_ps(_mm512_cvtepi32_epi16(cast(halves))));
            }
        }
    );

    kernel!(
        #[inline(always)]
        pub fn encode_wide(
            _avx512: Avx512,
            values: &[[f32; 16]],
            shift: u32,
            words: &mut [[u32; 16]],
        ) {
            for (words, values) in words.iter_mut().zip(values) {
                let bits: [u32; 16] =
                    each!(i => select(values[i].is_nan(), NAN, values[i].to_bits()));
                let halves = _mm512_cvtps_ph::<_MM_FROUND_TO_ZERO>(cast(bits));
                let halves: [u32; 16] = cast(_mm512_cvtepu16_epi32(halves));
                *words = each!(i => words[i] | halves[i].wrapping_shl(shift));
            }
        }
    );
}
