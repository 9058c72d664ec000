//! Look-ups in a table that lies in registers.

use fearless_simd::{f32x16, prelude::*, u8x64, u32x16};

/// Whether [`pick`] is faster than loads.
#[inline(always)]
pub fn can_pick<S: Simd>(_: S) -> bool {
    S::u32s::LEN >= 8 || cfg!(target_arch = "aarch64")
}

/// The numbers of entries, in the form that [`pick`] takes.
#[inline(always)]
pub fn index_for_pick<S: Simd>(entries: u32x16<S>) -> u32x16<S> {
    // Elsewhere it is the numbers of each entry's four bytes.
    if S::u32s::LEN >= 8 { entries } else { entries * 0x0404_0404 + 0x0302_0100 }
}

/// An entry of `table` for each lane.
#[inline(always)]
pub fn pick<S: Simd>(table: f32x16<S>, index: u32x16<S>) -> f32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if S::u32s::LEN >= 8 {
        return x86::pick(table, index);
    }
    table.swizzle_dyn(index.bitcast::<u8x64<S>>())
}

/// For each lane, the word of this number among those of two `tables`, which each fill a vector.
#[inline(always)]
pub fn pick_of_two<S: Simd>(simd: S, tables: [&[u8]; 2], numbers: S::u32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(picked) = x86::pick_of_two(simd, tables, numbers) {
        return picked;
    }
    S::u32s::from_fn(simd, |lane| {
        let number = numbers[lane] as usize;
        u32::from_le_bytes(tables[number / S::u32s::LEN].as_chunks().0[number % S::u32s::LEN])
    })
}

/// `fearless_simd` shuffles only bytes, which takes AVX2 four times the instructions.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256, __m256i, __m512, __m512i, _mm256_blendv_ps, _mm256_castsi256_ps,
        _mm256_permutevar8x32_ps, _mm256_slli_epi32, _mm512_permutex2var_ps, _mm512_permutexvar_ps,
    };

    use fearless_simd::{Level, f32x16, kernel, prelude::*, u32x16};

    kernel!(
        #[inline(always)]
        fn on_avx512(_avx512: Avx512, table: __m512, index: __m512i) -> __m512 {
            _mm512_permutexvar_ps(index, table)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_two_on_avx512(_avx512: Avx512, table: [__m512; 2], index: __m512i) -> __m512 {
            _mm512_permutex2var_ps(table[0], index, table[1])
        }
    );

    kernel!(
        #[inline(always)]
        fn on_avx2(_avx2: Avx2, table: [__m256; 2], index: __m256i) -> __m256 {
            let low = _mm256_permutevar8x32_ps(table[0], index);
            let high = _mm256_permutevar8x32_ps(table[1], index);
            _mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index)))
        }
    );

    #[inline(always)]
    pub fn pick<S: Simd>(table: f32x16<S>, index: u32x16<S>) -> f32x16<S> {
        use bytemuck::cast;
        let simd = table.token();
        let (table, index) = (table.to_array(), index.to_array());
        let picked = match simd.level() {
            Level::Avx512(avx512) => cast(on_avx512(avx512, cast(table), cast(index))),
            Level::Avx2(avx2) => {
                let [low, high] = cast(index);
                cast([on_avx2(avx2, cast(table), low), on_avx2(avx2, cast(table), high)])
            }
            _ => index.map(|entry| table[entry as usize % 16]),
        };
        f32x16::load_array(simd, picked)
    }

    #[inline(always)]
    pub fn pick_of_two<S: Simd>(simd: S, [a, b]: [&[u8]; 2], numbers: S::u32s) -> Option<S::u32s> {
        use bytemuck::{cast, cast_slice, pod_read_unaligned as read};
        let numbers = cast_slice(numbers.as_slice());
        match simd.level() {
            Level::Avx512(avx512) => {
                let picked: [u32; 16] =
                    cast(of_two_on_avx512(avx512, [read(a), read(b)], read(numbers)));
                Some(S::u32s::from_slice(simd, &picked))
            }
            Level::Avx2(avx2) => {
                let picked: [u32; 8] = cast(on_avx2(avx2, [read(a), read(b)], read(numbers)));
                Some(S::u32s::from_slice(simd, &picked))
            }
            _ => None,
        }
    }
}
