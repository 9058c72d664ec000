//! The linear filter for the commonest formats of colour. It takes a piece of a batch from its
//! texels' words to its results without leaving the registers.

use fearless_simd::prelude::*;

use super::mix::{mix, mix_four};
use super::texels::{Channels, Packing, Texels};
use crate::format::{from_level, half, srgb};
use crate::lanes::LANES;

const SIGN: u32 = 1 << 31;

/// The words at the top left, top right, bottom left and bottom right, for the lanes of one vector.
pub(super) type Four<S> = [<S as Simd>::u32s; 4];

impl Texels {
    /// Mixes the texels that `corners` gives for each piece and word, by the `fractions` along x and y.
    /// Says whether it could: not for every format and CPU, nor for floats that need care.
    #[inline(always)]
    pub fn mix_colors<S: Simd, const WORDS: usize>(
        &self,
        simd: S,
        corners: impl Fn(usize, usize) -> Four<S>,
        fractions: [&[f32; LANES]; 2],
        out: &mut Channels<LANES>,
    ) -> bool {
        let is_bgra = self.fields[0].is_some_and(|red| red.shift != 0);
        let mut lists = [None, None, None, None];
        for (channel, list) in out.each() {
            lists[channel] = Some(list);
        }
        if is_bgra {
            lists.swap(0, 2);
        }
        let mut mixer = Mixer { simd, fractions, lists };
        match self.packing {
            Packing::Levels if WORDS == 1 => mixer.bytes::<false>(corners),
            Packing::Srgb if WORDS == 1 && srgb::decodes_vectors(simd) => {
                mixer.bytes::<true>(corners)
            }
            Packing::Halves if WORDS == 2 && half::decodes_vectors(simd) => {
                return mixer.halves(corners);
            }
            _ => return false,
        }
        true
    }
}

struct Mixer<'a, S> {
    simd: S,
    fractions: [&'a [f32; LANES]; 2],
    /// Where each channel goes if it is wanted, in the order of memory.
    lists: [Option<&'a mut [f32; LANES]>; 4],
}

impl<S: Simd> Mixer<'_, S> {
    const PIECE: usize = S::u32s::LEN;

    #[inline(always)]
    fn bytes<const IS_SRGB: bool>(&mut self, corners: impl Fn(usize, usize) -> Four<S>) {
        for piece in 0..LANES / Self::PIECE {
            let words @ [a, b, c, d] = corners(piece, 0);
            let [x, y] = self.fractions_of(piece);
            // Most pictures are opaque, and many sprites have one colour.
            let differing = (a ^ b) | (a ^ c) | (a ^ d);
            macro_rules! fill {
                ($($byte:literal)* => |$name:ident| $value:expr) => {$(
                    if let Some(list) = &mut self.lists[$byte] {
                        let $name: u32 = 8 * $byte;
                        $value.store_slice(&mut list[piece * Self::PIECE..][..Self::PIECE]);
                    }
                )*};
            }
            let is_one_color = (differing << 8).simd_eq(0).all_true();
            if IS_SRGB && is_one_color {
                let values = srgb::decode_vectors(self.simd, [a, a >> 8, a >> 16, a], 0);
                fill!(0 1 2 => |shift| values[shift as usize / 8]);
            } else if IS_SRGB {
                fill!(0 1 2 => |shift| mix_four(srgb::decode_vectors(self.simd, words, shift), x, y));
            } else if is_one_color {
                fill!(0 1 2 => |shift| from_level(level::<S>(a >> shift, 255)));
            } else {
                // Left where they are, the levels are a power of two too large, which changes no bit.
                fill!(0 1 2 => |shift| {
                    let mask = 255 << shift;
                    let levels = [level::<S>(a, mask), level::<S>(b, mask), level::<S>(c, mask), level::<S>(d, mask)];
                    from_level(mix_four(levels, x, y) * f32::from_bits(1.0_f32.to_bits() - (shift << 23)))
                });
            }
            let [a, b, c, d] = [top::<S>(a), top::<S>(b), top::<S>(c), top::<S>(d)];
            if (differing >> 24).simd_eq(0).all_true() {
                fill!(3 => |_shift| from_level(a));
            } else if IS_SRGB {
                fill!(3 => |_shift| mix_four([from_level(a), from_level(b), from_level(c), from_level(d)], x, y));
            } else {
                fill!(3 => |_shift| from_level(mix_four([a, b, c, d], x, y)));
            }
        }
    }

    /// Mixing safely would give the same, unless a value is not finite or the first is -0. Says
    /// whether none is.
    #[inline(always)]
    fn halves(&mut self, corners: impl Fn(usize, usize) -> Four<S>) -> bool {
        let simd = self.simd;
        let mut largest = S::u32s::splat(simd, 0);
        let mut from_minus_zero = S::u32s::splat(simd, !0);
        for piece in 0..LANES / Self::PIECE {
            let [x, y] = self.fractions_of(piece);
            macro_rules! fill {
                ($($word:literal: $($channel:literal)*;)*) => {$(
                    let [a, b, c, d] = corners(piece, $word);
                    $(if let Some(list) = &mut self.lists[$channel] {
                        let shift: u32 = 16 * ($channel - 2 * $word);
                        let first = half::decode_vector(simd, a >> shift);
                        let upper = mix(first, half::decode_vector(simd, b >> shift), x);
                        let lower = mix(half::decode_vector(simd, c >> shift), half::decode_vector(simd, d >> shift), x);
                        let mixed = mix(upper, lower, y);
                        mixed.store_slice(&mut list[piece * Self::PIECE..][..Self::PIECE]);
                        largest = largest.max(mixed.bitcast::<S::u32s>() << 1);
                        from_minus_zero = from_minus_zero.min(first.bitcast::<S::u32s>() ^ SIGN);
                    })*
                )*};
            }
            fill!(0: 0 1; 1: 2 3;);
        }
        (largest.simd_lt(f32::INFINITY.to_bits() << 1) & from_minus_zero.simd_gt(0)).all_true()
    }

    #[inline(always)]
    fn fractions_of(&self, piece: usize) -> [S::f32s; 2] {
        let [x, y] = self.fractions;
        let lanes = piece * Self::PIECE..(piece + 1) * Self::PIECE;
        [
            S::f32s::from_slice(self.simd, &x[lanes.clone()]),
            S::f32s::from_slice(self.simd, &y[lanes]),
        ]
    }
}

#[inline(always)]
fn level<S: Simd>(words: S::u32s, mask: u32) -> S::f32s {
    (words & mask).bitcast::<S::i32s>().to_float()
}

#[inline(always)]
fn top<S: Simd>(words: S::u32s) -> S::f32s {
    (words >> 24).bitcast::<S::i32s>().to_float()
}
