//! How a colour is stored.

use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use glam::Vec4;

use crate::lanes::{each, math, vectorize};

/// How the pixels of a target are stored. Every blend rounds to it. Where a format lacks them, green
/// and blue read as 0 and alpha as 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// Eight bits of red.
    R8,
    /// Eight bits each of red and green.
    Rg8,
    /// A half-precision float of red.
    R16f,
    /// Half-precision floats of red and green.
    Rg16f,
    /// A single-precision float of red.
    R32f,
    /// Single-precision floats of red and green.
    Rg32f,
}

names! {
    Format, "format":
    Rgba8 = "rgba8",
    Rgba8Srgb = "rgba8_srgb",
    Rgba16f = "rgba16f",
    Rgba32f = "rgba32f",
    R8 = "r8",
    Rg8 = "rg8",
    R16f = "r16f",
    Rg16f = "rg16f",
    R32f = "r32f",
    Rg32f = "rg32f"
}

/// What the channels that a format lacks read as.
const MISSING: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Format {
    /// Whether it holds floats, which may lie outside 0..1.
    pub fn is_float(self) -> bool {
        matches!(self.widened(), Self::Rgba16f | Self::Rgba32f)
    }

    /// How many of red, green, blue and alpha it holds.
    pub fn channels(self) -> usize {
        match self {
            Self::R8 | Self::R16f | Self::R32f => 1,
            Self::Rg8 | Self::Rg16f | Self::Rg32f => 2,
            Self::Rgba8 | Self::Rgba8Srgb | Self::Rgba16f | Self::Rgba32f => 4,
        }
    }

    /// The format with four such channels.
    #[inline]
    pub fn widened(self) -> Self {
        match self {
            Self::R8 | Self::Rg8 => Self::Rgba8,
            Self::R16f | Self::Rg16f => Self::Rgba16f,
            Self::R32f | Self::Rg32f => Self::Rgba32f,
            _ => self,
        }
    }

    /// The format that reads the same bits without decoding them.
    pub fn without_srgb(self) -> Self {
        if self == Self::Rgba8Srgb { Self::Rgba8 } else { self }
    }

    /// The 32-bit words in a stored colour. Halves take a whole word each, already rounded.
    pub fn words(self) -> usize {
        if self.is_float() { self.channels() } else { 1 }
    }

    /// Rounds `N` colours to this format, in the words of the [`widened`](Self::widened) one.
    #[inline(never)]
    pub fn encode<const N: usize>(self, color: &[[f32; N]; 4], words: &mut [[u32; N]; 4]) {
        vectorize(
            #[inline(always)]
            || match self.widened() {
                Self::Rgba8 => pack(color, &mut words[0]),
                Self::Rgba8Srgb => {
                    let mut encoded = *color;
                    for value in encoded[..3].as_flattened_mut() {
                        *value = to_srgb(*value);
                    }
                    pack(&encoded, &mut words[0]);
                }
                wide => {
                    for (word, &value) in
                        words.as_flattened_mut().iter_mut().zip(color.as_flattened())
                    {
                        let value = select(wide == Self::Rgba16f, round_to_half(value), value);
                        // CPUs make different NaNs, so none is stored.
                        *word = select(value.is_nan(), 0, value.to_bits());
                    }
                }
            },
        );
        if self.channels() < 4 {
            self.drop_missing(words);
        }
    }

    fn drop_missing<const N: usize>(self, words: &mut [[u32; N]; 4]) {
        if self.is_float() {
            (self.channels()..4).for_each(|at| words[at] = [MISSING[at].to_bits(); N]);
        } else {
            let held = (1 << (8 * self.channels())) - 1;
            words[0].iter_mut().for_each(|word| *word = *word & held | 255 << 24);
        }
    }

    /// Finds the linear colours that `words` hold.
    #[inline(never)]
    pub fn decode<const N: usize>(self, words: &[[u32; N]; 4], color: &mut [[f32; N]; 4]) {
        if self.is_float() {
            color.as_flattened_mut().copy_from_slice(bytemuck::cast_slice(words.as_flattened()));
            return (self.channels()..4).for_each(|at| color[at] = [MISSING[at]; N]);
        }
        vectorize(
            #[inline(always)]
            || unpack(&words[0], 0, color),
        );
        if self == Self::Rgba8Srgb {
            let linear = linear_levels();
            for (channel, values) in color[..3].iter_mut().enumerate() {
                *values = each!(i => linear[usize::from(words[0][i].to_le_bytes()[channel])]);
            }
        }
    }

    /// [`encode`](Self::encode) for one colour.
    pub fn encode_one(self, color: Vec4) -> [u32; 4] {
        let mut words = [[0]; 4];
        self.encode(&color.to_array().map(|value| [value]), &mut words);
        words.map(|[word]| word)
    }

    /// [`decode`](Self::decode) for one colour.
    pub fn decode_one(self, words: [u32; 4]) -> Vec4 {
        let mut color = [[0.0]; 4];
        self.decode(&words.map(|word| [word]), &mut color);
        color.map(|[value]| value).into()
    }
}

/// `floor(c·255 + 0.5)` of the channel clamped to 0..1; NaN gives 0.
#[inline(always)]
fn to_level(channel: f32) -> u32 {
    math::to_int((math::saturate(channel) * 255.0 + 0.5).floor()) as u32
}

/// `level / 255` without a division, and equal to it for every whole level.
#[inline(always)]
pub(super) fn from_level(level: f32) -> f32 {
    level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0))
}

/// One channel of a packed colour, from 0 to 255. Red is lowest.
#[inline(always)]
pub(super) fn level_of(packed: u32, channel: usize) -> f32 {
    (packed.wrapping_shr(8 * channel as u32) & 255) as i32 as f32
}

#[inline(always)]
fn pack<const N: usize>([r, g, b, a]: &[[f32; N]; 4], packed: &mut [u32; N]) {
    for i in 0..N {
        packed[i] =
            to_level(r[i]) | to_level(g[i]) << 8 | to_level(b[i]) << 16 | to_level(a[i]) << 24;
    }
}

/// Fills a list for each channel from `first` on.
#[inline(always)]
pub(super) fn unpack<const N: usize>(packed: &[u32; N], first: usize, lists: &mut [[f32; N]]) {
    for (channel, values) in (first..).zip(lists) {
        for i in 0..N {
            values[i] = from_level(level_of(packed[i], channel));
        }
    }
}

/// What each level of sRGB stands for.
pub(super) fn linear_levels() -> &'static [f32; 256] {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| from_srgb(level as f32 / 255.0)));
    &LINEAR
}

pub fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

#[inline(always)]
pub fn to_srgb(linear: f32) -> f32 {
    select(linear <= 0.003_130_8, linear * 12.92, math::pow(linear, 1.0 / 2.4) * 1.055 - 0.055)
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
    select(value.is_finite(), (size + shift - shift).copysign(value), value)
}
