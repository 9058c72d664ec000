//! Blending and rounding for 8-bit targets in one loop, for the blends that weigh by the source's
//! alpha alone. It gives the bits of the general steps in `merge`.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::format::Format;
use crate::lanes::{LANES, Vec4s};
use crate::pipeline::blend::{Blend, BlendOp, Equation, Factor};
use crate::pipeline::blocks::STRIP;
use crate::pipeline::row::held_within;

/// A factor, as `base + slope · source alpha`.
#[derive(Clone, Copy)]
struct Weight {
    base: f32,
    slope: f32,
}

impl Weight {
    #[inline(always)]
    fn at<S: Simd>(self, alpha: f32x16<S>) -> f32x16<S> {
        alpha * self.slope + self.base
    }
}

#[derive(Clone, Copy)]
pub(super) struct AlphaBlend {
    /// Those of the source and of the destination.
    color: [Weight; 2],
    alpha: [Weight; 2],
    /// The channel that each byte holds.
    channels: [usize; 4],
    /// Whether the source replaces the destination always, and whether it does where it is opaque.
    is_none: bool,
    is_covering: bool,
}

impl AlphaBlend {
    pub fn of(blend: Blend, format: Format) -> Option<Self> {
        let channels = match format {
            Format::Rgba8 => [0, 1, 2, 3],
            Format::Bgra8 => [2, 1, 0, 3],
            _ => return None,
        };
        let weight = |factor| match factor {
            Factor::Zero => Some(Weight { base: 0.0, slope: 0.0 }),
            Factor::One => Some(Weight { base: 1.0, slope: 0.0 }),
            Factor::SrcAlpha => Some(Weight { base: 0.0, slope: 1.0 }),
            Factor::InvSrcAlpha => Some(Weight { base: 1.0, slope: -1.0 }),
            _ => None,
        };
        let weights = |Equation { source, destination, op }| {
            Some([weight(source)?, weight(destination)?]).filter(|_| op == BlendOp::Add)
        };
        Some(Self {
            color: weights(blend.color)?,
            alpha: weights(blend.alpha)?,
            channels,
            is_none: blend == Blend::NONE,
            is_covering: blend.is_replacing_when_opaque(),
        })
    }

    /// Whether the stored colours play no part.
    #[inline(always)]
    pub fn replaces(&self, color: &Vec4s) -> bool {
        self.is_none || (self.is_covering && color.w.cmpge(1.0).all())
    }

    /// Blends `color` into the packed `words`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, color: &Vec4s, words: &mut [u32; LANES]) {
        for (strip, words) in words.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
            let words = bytemuck::cast_mut::<_, [i32; STRIP]>(words);
            let old = i32x16::load_array_ref(simd, words);
            let alpha = channel(simd, color, 3, strip);
            let weights = [
                [self.color[0].at(alpha), self.color[1].at(alpha)],
                [self.alpha[0].at(alpha), self.alpha[1].at(alpha)],
            ];
            let mut packed = i32x16::splat(simd, 0);
            for byte in 0..4 {
                let [new_weight, old_weight] = weights[byte / 3];
                let level: f32x16<S> = (old >> (8 * byte as u32) & 255).to_float();
                let old = level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0));
                let new = if byte == 3 {
                    alpha
                } else {
                    channel(simd, color, self.channels[byte], strip)
                };
                let sum = new * new_weight + old * old_weight;
                packed |= to_level(sum.min(1.0)) << (8 * byte as u32);
            }
            packed.store_array(words);
        }
    }

    /// Packs `color` with no blending.
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, color: &Vec4s, words: &mut [u32; LANES]) {
        for (strip, words) in words.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
            let mut packed = i32x16::splat(simd, 0);
            for byte in 0..4 {
                packed |=
                    to_level(channel(simd, color, self.channels[byte], strip)) << (8 * byte as u32);
            }
            packed.store_array(bytemuck::cast_mut(words));
        }
    }
}

/// One strip of one channel, held within 0..1; NaN gives 0.
#[inline(always)]
fn channel<S: Simd>(simd: S, color: &Vec4s, channel: usize, strip: usize) -> f32x16<S> {
    held_within(
        f32x16::load_array_ref(simd, &color.lists()[channel % 4].as_chunks().0[strip]),
        0.0,
        1.0,
    )
}

#[inline(always)]
fn to_level<S: Simd>(saturated: f32x16<S>) -> i32x16<S> {
    (saturated * 255.0 + 0.5).to_int()
}
