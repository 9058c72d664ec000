//! How a colour is stored.

use std::sync::LazyLock;

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};
use glam::Vec4;

use crate::lanes::{Colors, channels, each, level, math, up_to};

/// How the pixels of a target are stored. Every blend rounds to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Eight bits a channel.
    #[default]
    Rgba8,
    /// Eight bits a channel. Colours are linear, blended so, and encoded as sRGB when stored.
    Rgba8Srgb,
    /// A half-precision float a channel.
    Rgba16f,
    /// A single-precision float a channel.
    Rgba32f,
}

/// The stored form of a strip of colours: one word for 8 bits, else one a channel.
pub(crate) type Words<S> = [u32x16<S>; 4];

impl Format {
    /// Whether it holds floats, which may lie outside 0..1.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Rgba16f | Self::Rgba32f)
    }

    /// The format that reads the same bits without decoding them.
    pub(crate) fn without_srgb(self) -> Self {
        if self == Self::Rgba8Srgb { Self::Rgba8 } else { self }
    }

    /// The 32-bit words in a stored colour. Halves take a whole word each, already rounded.
    pub(crate) fn words(self) -> usize {
        if self.is_float() { 4 } else { 1 }
    }

    /// Rounds colours to this format. Only as many words as it has mean anything.
    #[inline(always)]
    pub(crate) fn encode<S: Simd>(self, color: Colors<S>) -> Words<S> {
        match self {
            Self::Rgba8 => [pack(color); 4],
            Self::Rgba8Srgb => {
                [pack(channels!(c => if c < 3 { to_srgb(color[c]) } else { color[c] })); 4]
            }
            Self::Rgba16f => channels!(c => without_nan(round_to_half(color[c]))),
            Self::Rgba32f => channels!(c => without_nan(color[c])),
        }
    }

    /// The linear colours that `words` hold.
    #[inline(always)]
    pub(crate) fn decode<S: Simd>(self, words: Words<S>) -> Colors<S> {
        match self {
            Self::Rgba8 => channels!(c => from_level(level_of(words[0], c))),
            Self::Rgba8Srgb => unpack_srgb(words[0]),
            Self::Rgba16f | Self::Rgba32f => channels!(c => words[c].bitcast()),
        }
    }

    /// [`encode`](Self::encode) for one colour.
    pub(crate) fn encode_one(self, color: Vec4) -> [u32; 4] {
        dispatch!(level(), simd => {
            self.encode(channels!(c => f32x16::splat(simd, color[c]))).map(|word| word[0])
        })
    }

    /// [`decode`](Self::decode) for one colour.
    pub(crate) fn decode_one(self, words: [u32; 4]) -> Vec4 {
        dispatch!(level(), simd => {
            self.decode(channels!(c => u32x16::splat(simd, words[c]))).map(|value| value[0]).into()
        })
    }
}

/// `floor(c·255 + 0.5)` of the channel clamped to 0..1; NaN gives 0.
pub(crate) fn to_byte(channel: f32) -> u8 {
    (channel * 255.0 + 0.5) as u8
}

/// [`to_byte`] of each channel, red lowest.
#[inline(always)]
fn pack<S: Simd>(color: Colors<S>) -> u32x16<S> {
    let [r, g, b, a] = channels!(c => (up_to(color[c], 1.0) * 255.0 + 0.5).to_int::<i32x16<S>>());
    (r | g << 8 | b << 16 | a << 24).bitcast()
}

/// One channel of packed colours, from 0 to 255.
#[inline(always)]
pub(super) fn level_of<S: Simd>(packed: u32x16<S>, channel: usize) -> f32x16<S> {
    ((packed >> (8 * channel as u32)) & 255).bitcast::<i32x16<S>>().to_float()
}

/// `level / 255` without a division, and equal to it for every whole level.
#[inline(always)]
pub(super) fn from_level<S: Simd>(level: f32x16<S>) -> f32x16<S> {
    level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0))
}

#[inline(always)]
fn unpack_srgb<S: Simd>(packed: u32x16<S>) -> Colors<S> {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| from_srgb(level as f32 / 255.0)));
    let (linear, texels) = (&*LINEAR, packed.as_array());
    channels!(c => match c {
        3 => from_level(level_of(packed, c)),
        _ => f32x16::load_array(packed.simd, each!(i => linear[(texels[i] >> (8 * c)) as usize & 255])),
    })
}

pub(super) fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

#[inline(always)]
fn to_srgb<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    let values = linear.as_array();
    let curved = f32x16::load_array(linear.simd, each!(i => math::pow(values[i], 1.0 / 2.4)));
    linear.simd_le(0.003_130_8).select(linear * 12.92, curved * 1.055 - 0.055)
}

/// The nearest half-precision number, ties to even. As in Direct3D, no finite number overflows.
#[inline(always)]
fn round_to_half<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    const LARGEST: f32 = 65504.0;
    const SMALLEST_NORMAL: f32 = 1.0 / 16384.0;
    let size = up_to(value.abs(), LARGEST);
    // A sum with 2¹³ times the number's power of two has no room for the 13 bits that a half lacks.
    let power: f32x16<S> = (size.to_bits() & f32::INFINITY.to_bits()).bitcast();
    let shift = power.max(SMALLEST_NORMAL) * 8192.0;
    value.is_finite().select((size + shift - shift).copysign(value), value)
}

/// CPUs make different NaNs, so none is stored.
#[inline(always)]
fn without_nan<S: Simd>(value: f32x16<S>) -> u32x16<S> {
    value.is_nan().select(u32x16::splat(value.simd, 0), value.to_bits())
}
