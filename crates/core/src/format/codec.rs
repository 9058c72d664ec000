//! From a texel's bits to its channels and back, for `N` lanes, by Direct3D 11.3's rules (3.2.3).
//!
//! An integer channel travels as the bits of a float.

use std::hint::select_unpredictable as select;
use std::ops::{Add, Mul};

use glam::Vec4;

use super::table::Kind;
use super::{Format, Numeric, float, half, srgb};
use crate::device::Device;
use crate::lanes::{each, math};

/// The bits of `N` texels: a list for each of their 32-bit words.
pub type Words<const N: usize> = [[u32; N]; 4];

/// Where one channel lies in a texel, and what its bits mean.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub numeric: Numeric,
    /// Whether a filter mixes its 8-bit levels as they are, and scales the result once.
    pub mixes_levels: bool,
    has_shared_exponent: bool,
}

impl Field {
    /// The greatest value of its bits.
    #[inline(always)]
    pub fn most(self) -> u32 {
        u32::MAX.wrapping_shr(32_u32.wrapping_sub(self.bits))
    }

    /// Its bits in a word, moved to the low end.
    #[inline(always)]
    pub fn raw(self, word: u32) -> u32 {
        word.wrapping_shr(self.shift) & self.most()
    }

    #[inline(always)]
    fn signed(self, word: u32) -> i32 {
        let spare = 32_u32.wrapping_sub(self.bits);
        (word.wrapping_shl(spare.wrapping_sub(self.shift)) as i32).wrapping_shr(spare)
    }

    /// Its values, from the words that it lies in.
    #[inline(always)]
    pub fn decode<const N: usize>(self, device: &Device, words: &[u32; N], values: &mut [f32; N]) {
        macro_rules! fill {
            ($word:ident => $value:expr) => {
                for (value, &$word) in values.iter_mut().zip(words) {
                    *value = $value;
                }
            };
        }
        match (self.numeric, self.bits) {
            (Numeric::Unorm, 8) => fill!(word => from_level(self.raw(word) as i32 as f32)),
            (Numeric::Unorm, _) => fill!(word => self.raw(word) as i32 as f32 / self.most() as f32),
            (Numeric::Srgb, _) => srgb::decode(device, words, self.shift, values),
            (Numeric::Snorm, _) => {
                fill!(word => math::max(self.signed(word) as f32 / (self.most() / 2) as f32, -1.0));
            }
            (Numeric::Uint, _) | (Numeric::Float, 32) => {
                fill!(word => f32::from_bits(self.raw(word)))
            }
            (Numeric::Sint, _) => fill!(word => f32::from_bits(self.signed(word) as u32)),
            _ if self.has_shared_exponent => {
                fill!(word => float::widen_shared(self.raw(word), word))
            }
            (Numeric::Float, 16) => half::decode(device, words, self.shift, values),
            (Numeric::Float, bits) => {
                let fraction = float::fraction_bits(bits);
                fill!(word => float::widen(self.raw(word), fraction));
            }
        }
    }

    /// What a filter mixes: its values, or its levels.
    #[inline(always)]
    pub fn decode_for_mixing<const N: usize>(
        self,
        device: &Device,
        words: &[u32; N],
        values: &mut [f32; N],
    ) {
        match self.mixes_levels {
            true => *values = each!(i => self.raw(words[i]) as i32 as f32),
            false => self.decode(device, words, values),
        }
    }

    /// Rounds `values`, and adds their bits to `words`.
    #[inline(always)]
    fn encode<const N: usize>(self, device: &Device, values: &[f32; N], words: &mut [u32; N]) {
        macro_rules! add {
            ($value:ident => $raw:expr) => {
                for (word, &$value) in words.iter_mut().zip(values) {
                    *word |= u32::wrapping_shl($raw, self.shift);
                }
            };
        }
        let most = self.most();
        match (self.numeric, self.bits) {
            (Numeric::Unorm, ..=16) => add!(value => to_unorm(value, most as f32)),
            (Numeric::Unorm, _) => add!(value => self.to_unorm(value)),
            (Numeric::Srgb, _) => {
                for (word, level) in words.iter_mut().zip(srgb::encode(device, values)) {
                    *word |= level.wrapping_shl(self.shift);
                }
            }
            (Numeric::Snorm, _) => add!(value => {
                let size = to_unorm(value.abs(), (most / 2) as f32);
                select(value < 0.0, size.wrapping_neg() & most, size)
            }),
            (Numeric::Uint, _) => add!(value => value.to_bits().min(most)),
            (Numeric::Sint, _) => {
                let greatest = (most / 2) as i32;
                add!(value => (value.to_bits() as i32).min(greatest).max(!greatest) as u32 & most);
            }
            (Numeric::Float, 32) => {
                add!(value => select(value.is_nan(), float::NAN, value.to_bits()))
            }
            (Numeric::Float, 16) => half::encode(device, values, self.shift, words),
            (Numeric::Float, bits) => {
                let fraction = float::fraction_bits(bits);
                add!(value => float::narrow(value, fraction));
            }
        }
    }

    /// The bits of a number from 0 to 1. Past 16 of them, a float has too few digits to find them.
    #[inline(always)]
    pub fn to_unorm(self, value: f32) -> u32 {
        match self.bits {
            ..=16 => to_unorm(value, self.most() as f32),
            _ => (f64::from(math::saturate(value)) * f64::from(self.most()) + 0.5) as u32,
        }
    }
}

impl Format {
    /// Where a channel lies, if the format has it.
    #[inline(always)]
    pub(crate) fn field(self, channel: usize) -> Option<Field> {
        let row = self.row();
        let place = match row.kind {
            Kind::Bgra => [2, 1, 0, 3][channel],
            Kind::Argb => (channel + 1) % 4,
            _ => channel,
        };
        let start: u32 = row.bits[..place].iter().map(|&bits| u32::from(bits)).sum();
        let is_plain_alpha = channel == 3 && row.numeric == Numeric::Srgb;
        (row.bits[place] > 0).then_some(Field {
            word: start as usize / 32 % 4,
            shift: start % 32,
            bits: row.bits[place].into(),
            numeric: if is_plain_alpha { Numeric::Unorm } else { row.numeric },
            mixes_levels: row.numeric == Numeric::Unorm && row.bits[place] == 8,
            has_shared_exponent: row.kind == Kind::SharedExponent,
        })
    }

    /// What a channel reads as if the format lacks it.
    #[inline(always)]
    pub(crate) fn missing(self, channel: usize) -> f32 {
        if channel == 3 { self.one() } else { 0.0 }
    }

    /// What a fetch gives for a texel that does not exist: 0, but 1 for an alpha that the format
    /// lacks (Direct3D 11.3, 22.4.6).
    pub fn absent_texel(self) -> [f32; 4] {
        let is_opaque =
            self.channels() < 4 || matches!(self, Self::Bc1Opaque | Self::Bc1OpaqueSrgb);
        [0.0, 0.0, 0.0, if is_opaque { self.one() } else { 0.0 }]
    }

    /// The number 1, as this format's channels travel.
    #[inline(always)]
    pub fn one(self) -> f32 {
        if self.is_integer() { f32::from_bits(1) } else { 1.0 }
    }

    /// The bits of each word that belong to the chosen channels.
    pub(crate) fn bits_of(self, channels: [bool; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        for field in (0..4).filter(|&at| channels[at]).filter_map(|at| self.field(at)) {
            words[field.word] |= field.most() << field.shift;
        }
        words
    }

    /// Finds the linear colours that `words` hold.
    #[inline(never)]
    pub fn decode<const N: usize>(
        self,
        device: &Device,
        words: &Words<N>,
        color: &mut [[f32; N]; 4],
    ) {
        device.vectorize(
            #[inline(always)]
            || {
                for (channel, values) in color.iter_mut().enumerate() {
                    match self.field(channel) {
                        Some(field) => field.decode(device, &words[field.word], values),
                        None => *values = [self.missing(channel); N],
                    }
                }
            },
        );
    }

    /// Rounds linear colours to this format. Only the words that it has are written.
    #[inline(never)]
    pub fn encode<const N: usize>(
        self,
        device: &Device,
        color: &[[f32; N]; 4],
        words: &mut Words<N>,
    ) {
        if self.row().kind == Kind::SharedExponent {
            return words[0] = each!(i => float::narrow_shared([0, 1, 2].map(|at| color[at][i])));
        }
        device.vectorize(
            #[inline(always)]
            || {
                words.iter_mut().take(self.words()).for_each(|list| *list = [0; N]);
                for (channel, values) in color.iter().enumerate() {
                    if let Some(field) = self.field(channel) {
                        field.encode(device, values, &mut words[field.word]);
                    }
                }
            },
        );
    }

    /// The words of the texel that stands for `color`.
    pub(crate) fn encode_one(self, device: &Device, color: Vec4) -> [u32; 4] {
        let mut words = [[0]; 4];
        self.encode(device, &color.to_array().map(|value| [value]), &mut words);
        words.map(|[word]| word)
    }

    /// The colour of a texel's words.
    pub(crate) fn decode_one(self, device: &Device, words: [u32; 4]) -> Vec4 {
        let mut color = [[0.0]; 4];
        self.decode(device, &words.map(|word| [word]), &mut color);
        color.map(|[value]| value).into()
    }

    /// The distance from each value of a channel to the next that this format holds, near enough.
    #[inline(always)]
    pub(crate) fn precision<const N: usize>(self, values: &[f32; N], channel: usize) -> [f32; N] {
        // A target with no alpha still blends by one, of the same kind.
        let Some(field) = self.field(channel).or(self.field(0)) else { return [0.0; N] };
        match field.numeric {
            // The slope of the curve.
            Numeric::Srgb => {
                each!(i => math::max(2.28 * math::saturate(values[i]).sqrt(), 0.08) / 255.0)
            }
            Numeric::Unorm => [1.0 / field.most() as f32; N],
            Numeric::Snorm => [1.0 / (field.most() / 2) as f32; N],
            Numeric::Uint | Numeric::Sint => [0.0; N],
            Numeric::Float => {
                let largest = if field.bits == 32 { f32::MAX } else { 65504.0 };
                let step = 1.0 / (1 << float::fraction_bits(field.bits)) as f32;
                each!(i => math::min(values[i].abs(), largest) * step)
            }
        }
    }
}

/// `level / 255` without a division, and equal to it for every whole level.
#[inline(always)]
pub(crate) fn from_level<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(level: T) -> T {
    level * (1.0 / 256.0) + level * (1.0 / (256.0 * 255.0))
}

/// `floor(c·most + 0.5)` of the value clamped to 0..1; NaN gives 0.
#[inline(always)]
fn to_unorm(value: f32, most: f32) -> u32 {
    math::to_int((math::saturate(value) * most + 0.5).floor()) as u32
}
