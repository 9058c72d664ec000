//! How a colour is stored.

use std::sync::LazyLock;

use super::Image;
use crate::lanes::{LANES, Vec4s, each, math, vectorize};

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

/// The stored form of a batch of colours: one plane of words for 8 bits, else one a channel.
pub(crate) type Words = [[u32; LANES]; 4];

impl Format {
    /// Whether it holds floats, which may lie outside 0..1.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Rgba16f | Self::Rgba32f)
    }

    /// The format of an image's pixels.
    pub(super) fn holding(image: &Image, srgb: bool) -> Self {
        match (image.is_float(), srgb) {
            (true, _) => Self::Rgba32f,
            (false, true) => Self::Rgba8Srgb,
            (false, false) => Self::Rgba8,
        }
    }

    /// The format that reads the same bits without decoding them.
    pub(crate) fn without_srgb(self) -> Self {
        if self == Self::Rgba8Srgb { Self::Rgba8 } else { self }
    }

    /// The 32-bit words in a stored colour. Halves take a whole word each, already rounded.
    pub(crate) fn words(self) -> usize {
        if self.is_float() { 4 } else { 1 }
    }

    /// Rounds colours to this format, filling as many `planes` as it has words.
    pub(crate) fn encode(self, color: &Vec4s, planes: &mut Words) {
        vectorize(
            #[inline(always)]
            || match self {
                Self::Rgba8 => planes[0] = pack(color),
                Self::Rgba8Srgb => {
                    let [r, g, b, _] = color.channels();
                    let (r, g, b) = (r.map(to_srgb), g.map(to_srgb), b.map(to_srgb));
                    planes[0] = pack(&Vec4s::new(r, g, b, color.w));
                }
                Self::Rgba16f | Self::Rgba32f => {
                    for (plane, channel) in planes.iter_mut().zip(color.channels()) {
                        let half = self == Self::Rgba16f;
                        let channel = if half { channel.map(round_to_half) } else { *channel };
                        // CPUs make different NaNs, so none is kept.
                        *plane = each!(i => {
                            if channel.0[i].is_nan() { 0 } else { channel.0[i].to_bits() }
                        });
                    }
                }
            },
        );
    }

    /// Rounds as many colours as fit in `pixels`, each with its words together.
    pub(super) fn encode_interleaved(self, color: &Vec4s, pixels: &mut [u32]) {
        let mut planes = [[0; LANES]; 4];
        self.encode(color, &mut planes);
        for (lane, pixel) in pixels.chunks_exact_mut(self.words()).enumerate() {
            pixel.iter_mut().zip(&planes).for_each(|(word, plane)| *word = plane[lane]);
        }
    }

    /// The colours that `planes` hold.
    pub(crate) fn decode(self, planes: &Words) -> Vec4s {
        vectorize(
            #[inline(always)]
            || {
                Vec4s::from_channels(match self {
                    Self::Rgba8 => unpack(&planes[0]),
                    Self::Rgba8Srgb => unpack_srgb(&planes[0]),
                    Self::Rgba16f | Self::Rgba32f => bytemuck::cast(*planes),
                })
            },
        )
    }
}

/// `floor(c·255 + 0.5)` of the channel clamped to 0..1; NaN gives 0.
#[inline(always)]
pub(crate) fn to_byte(channel: f32) -> u8 {
    quantize(channel) as u8
}

#[inline(always)]
fn quantize(channel: f32) -> u32 {
    math::to_int((math::saturate(channel) * 255.0 + 0.5).floor()) as u32
}

/// `level / 255` without a division, and equal to it for every whole level.
#[inline(always)]
pub(super) fn from_level(level: f32) -> f32 {
    level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0))
}

/// One channel of a packed colour, from 0 to 255.
#[inline(always)]
pub(super) fn level_of(packed: u32, channel: usize) -> f32 {
    ((packed >> (8 * channel)) & 255) as i32 as f32
}

#[inline(always)]
fn pack(color: &Vec4s) -> [u32; LANES] {
    let [r, g, b, a] = color.channels();
    each!(i => {
        quantize(r.0[i]) | quantize(g.0[i]) << 8 | quantize(b.0[i]) << 16 | quantize(a.0[i]) << 24
    })
}

#[inline(always)]
pub(super) fn unpack<const N: usize>(packed: &[u32; N]) -> [[f32; N]; 4] {
    let mut channels = [[0.0; N]; 4];
    for i in 0..N {
        for (channel, values) in channels.iter_mut().enumerate() {
            values[i] = from_level(level_of(packed[i], channel));
        }
    }
    channels
}

#[inline(always)]
pub(super) fn unpack_srgb<const N: usize>(packed: &[u32; N]) -> [[f32; N]; 4] {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| from_srgb(from_level(level as f32))));
    let (linear, mut channels) = (&*LINEAR, unpack(packed));
    for (channel, values) in channels[..3].iter_mut().enumerate() {
        *values = each!(i => linear[(packed[i] >> (8 * channel)) as usize & 255]);
    }
    channels
}

pub(super) fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

#[inline(always)]
pub(super) fn to_srgb(linear: f32) -> f32 {
    let curved = 1.055 * math::pow(linear, 1.0 / 2.4) - 0.055;
    if linear <= 0.003_130_8 { linear * 12.92 } else { curved }
}

/// The nearest half-precision number, ties to even. As in Direct3D, no finite number overflows.
#[inline(always)]
fn round_to_half(value: f32) -> f32 {
    const LARGEST: f32 = 65504.0;
    const SMALLEST_NORMAL: f32 = 1.0 / 16384.0;
    let size = math::min(value.abs(), LARGEST);
    // A sum with 2¹³ times the number's power of two has no room for the 13 bits that a half lacks.
    let power = f32::from_bits(size.to_bits() & f32::INFINITY.to_bits());
    let shift = math::max(power, SMALLEST_NORMAL) * 8192.0;
    if value.is_finite() { (size + shift - shift).copysign(value) } else { value }
}
