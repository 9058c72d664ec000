//! Blending and rounding for 8-bit targets in one loop, for the blends that weigh by the source's
//! alpha alone. It gives the bits of the general steps in `merge`.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::blocks::STRIP;
use super::depth::in_range;
use super::{Blend, BlendOp, Equation, Factor, State};
use crate::lanes::{LANES, Vec4s, varies_blends};

/// The weights of source and destination, for colour and for alpha. Each is `[a, b]` for
/// `a + b · source alpha`.
#[derive(Clone, Copy)]
pub(super) struct AlphaBlend {
    weights: [[[f32; 2]; 2]; 2],
    /// Whether the source replaces the destination always, and whether it does where it is opaque.
    is_none: bool,
    pub is_covering: bool,
}

impl AlphaBlend {
    pub fn of(&State { blend, color_mask, .. }: &State) -> Option<Self> {
        if color_mask != [true; 4] || (varies_blends() && blend != Blend::NONE) {
            return None;
        }
        let weight = |factor| match factor {
            Factor::Zero => Some([0.0, 0.0]),
            Factor::One => Some([1.0, 0.0]),
            Factor::SrcAlpha => Some([0.0, 1.0]),
            Factor::InvSrcAlpha => Some([1.0, -1.0]),
            _ => None,
        };
        let weights = |Equation { source, destination, op }| {
            Some([weight(source)?, weight(destination)?]).filter(|_| op == BlendOp::Add)
        };
        let weights = [weights(blend.color)?, weights(blend.alpha)?];
        let is_covering =
            weights.iter().all(|[new, old]| new[0] + new[1] == 1.0 && old[0] + old[1] == 0.0);
        Some(Self { weights, is_none: blend == Blend::NONE, is_covering })
    }

    /// Whether the stored colours play no part.
    #[inline(always)]
    pub fn replaces(&self, color: &Vec4s) -> bool {
        self.is_none || (self.is_covering && color.w.cmpge(1.0).all())
    }

    /// Blends `color` into the packed `words`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, color: &Vec4s, words: &mut [u32; LANES]) {
        let [[new_color, old_color], [new_alpha, old_alpha]] = self.weights;
        for (strip, words) in words.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
            let words = bytemuck::cast_mut::<_, [i32; STRIP]>(words);
            let (old, alpha) =
                (i32x16::load_array_ref(simd, words), channel(simd, color, 3, strip));
            let mut packed = i32x16::splat(simd, 0);
            let weights = [
                [alpha * new_color[1] + new_color[0], alpha * old_color[1] + old_color[0]],
                [alpha * new_alpha[1] + new_alpha[0], alpha * old_alpha[1] + old_alpha[0]],
            ];
            for at in 0..4 {
                let [new_weight, old_weight] = weights[at / 3];
                let level: f32x16<S> = (old >> (8 * at as u32) & 255).to_float();
                let old = level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0));
                let sum = channel(simd, color, at, strip) * new_weight + old * old_weight;
                packed |= to_level(sum.min(1.0)) << (8 * at as u32);
            }
            packed.store_array(words);
        }
    }
}

/// Packs `color` with no blending.
#[inline(always)]
pub(super) fn pack<S: Simd>(simd: S, color: &Vec4s, words: &mut [u32; LANES]) {
    for (strip, words) in words.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut packed = i32x16::splat(simd, 0);
        for at in 0..4 {
            packed |= to_level(channel(simd, color, at, strip)) << (8 * at as u32);
        }
        packed.store_array(bytemuck::cast_mut(words));
    }
}

/// One strip of one channel, held within 0..1; NaN gives 0.
#[inline(always)]
fn channel<S: Simd>(simd: S, color: &Vec4s, channel: usize, strip: usize) -> f32x16<S> {
    in_range(f32x16::load_array_ref(simd, &color.lists()[channel].as_chunks().0[strip]))
}

#[inline(always)]
fn to_level<S: Simd>(saturated: f32x16<S>) -> i32x16<S> {
    (saturated * 255.0 + 0.5).to_int()
}
