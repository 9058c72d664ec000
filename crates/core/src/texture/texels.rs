//! Reading and mixing the texels of one image, for `N` lanes.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::address::Taps;
use super::format::{from_level, from_srgb, level_of, linear_levels, unpack};
use super::packed::Packed;
use super::{Format, Image, Pixels};
use crate::lanes::{LANES, each, vectorize};

/// A list of `N` values for each channel from `first` on: all four, or only one.
pub(super) struct Channels<'a, const N: usize> {
    pub lists: &'a mut [[f32; N]],
    pub first: usize,
}

impl<'a, const N: usize> Channels<'a, N> {
    pub fn all(lists: &'a mut [[f32; N]]) -> Self {
        Self { lists, first: 0 }
    }

    /// The same lists, if they are those of a batch.
    #[inline(always)]
    pub fn as_batch(&mut self) -> Option<Channels<'_, LANES>> {
        let lists = self.lists.as_flattened_mut().as_chunks_mut().0;
        (N == LANES).then_some(Channels { lists, first: self.first })
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, color: Vec4) {
        for (list, value) in self.lists.iter_mut().zip(&color.to_array()[self.first..]) {
            list[lane] = *value;
        }
    }
}

/// The texels of one level, in rows from the top.
#[derive(Clone)]
pub(super) struct Texels {
    pub size: UVec2,
    /// Four channels of either kind, or the single float of a depth.
    pub format: Format,
    pub pixels: Arc<Pixels>,
}

impl Texels {
    /// Floats are decoded from sRGB now, and bytes when they are read.
    pub fn new(image: Image, srgb: bool) -> Self {
        let (size, pixels) = (UVec2::new(image.width(), image.height()), image.into_pixels());
        match &*pixels {
            Pixels::Bytes(_) if srgb => Self { size, format: Format::Rgba8Srgb, pixels },
            Pixels::Bytes(_) => Self { size, format: Format::Rgba8, pixels },
            Pixels::Floats(floats) if srgb => {
                let decode = |(at, &value)| if at % 4 < 3 { from_srgb(value) } else { value };
                let linear = Pixels::Floats(floats.iter().enumerate().map(decode).collect());
                Self { size, format: Format::Rgba32f, pixels: linear.into() }
            }
            Pixels::Floats(_) => Self { size, format: Format::Rgba32f, pixels },
        }
    }

    pub fn from_words(size: UVec2, format: Format, words: &[u32]) -> Self {
        Self { size, format, pixels: from_words(format, words).into() }
    }

    /// The texels in columns `x` and rows `y`.
    #[inline(never)]
    pub fn nearest<const N: usize>(&self, x: &[u32; N], y: &[u32; N], out: &mut Channels<N>) {
        if let (Some(packed), Some(mut out)) = (self.packed(), out.as_batch()) {
            return packed.nearest([x, y], &mut out);
        }
        match &*self.pixels {
            Pixels::Bytes(bytes) if self.format == Format::Rgba8 => {
                unpack(&self.load(bytes, x, y), out.first, out.lists);
            }
            _ => self.each_color(out, |i, color| color(x[i], y[i])),
        }
    }

    #[inline(never)]
    pub fn bilinear<const N: usize>(&self, x: &Taps<N>, y: &Taps<N>, out: &mut Channels<N>) {
        match &*self.pixels {
            Pixels::Bytes(bytes) if self.format == Format::Rgba8 => {
                let (a, b) =
                    (self.load(bytes, &x.before, &y.before), self.load(bytes, &x.after, &y.before));
                let (c, d) =
                    (self.load(bytes, &x.before, &y.after), self.load(bytes, &x.after, &y.after));
                vectorize(
                    #[inline(always)]
                    || {
                        for (channel, list) in (out.first..).zip(out.lists.iter_mut()) {
                            for i in 0..N {
                                let upper = mix(
                                    level_of(a[i], channel),
                                    level_of(b[i], channel),
                                    x.share[i],
                                );
                                let lower = mix(
                                    level_of(c[i], channel),
                                    level_of(d[i], channel),
                                    x.share[i],
                                );
                                list[i] = from_level(mix(upper, lower, y.share[i]));
                            }
                        }
                    },
                );
            }
            _ => self.each_color(out, |i, color| {
                let row = |y| mix_colors(color(x.before[i], y), color(x.after[i], y), x.share[i]);
                mix_colors(row(y.before[i]), row(y.after[i]), y.share[i])
            }),
        }
    }

    /// Set for the usual kind of image, which has a faster way to be read.
    #[inline(always)]
    pub fn packed(&self) -> Option<Packed<'_>> {
        match &*self.pixels {
            Pixels::Bytes(bytes) if self.format == Format::Rgba8 && self.size.min_element() > 1 => {
                Some(Packed { texels: bytes.as_chunks().0, size: self.size.to_array() })
            }
            _ => None,
        }
    }

    /// 8-bit texels, which stay packed until they are mixed.
    #[inline(always)]
    fn load<const N: usize>(&self, bytes: &[u8], x: &[u32; N], y: &[u32; N]) -> [u32; N] {
        each!(i => u32::from_le_bytes(bytes.as_chunks().0[(y[i] * self.size.x + x[i]) as usize]))
    }

    /// The other cases, a lane at a time: `filter` gets the lane and a way to read linear colours.
    #[inline(never)]
    fn each_color<const N: usize>(
        &self,
        out: &mut Channels<N>,
        filter: impl Fn(usize, &dyn Fn(u32, u32) -> Vec4) -> Vec4,
    ) {
        let at = |x: u32, y: u32| (y * self.size.x + x) as usize;
        match &*self.pixels {
            Pixels::Floats(reds) if self.format == Format::R32f => {
                let color = |x: u32, y: u32| Vec4::W.with_x(reds[at(x, y)]);
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
            Pixels::Floats(floats) => {
                let color = |x: u32, y: u32| Vec4::from(floats.as_chunks().0[at(x, y)]);
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
            Pixels::Bytes(bytes) => {
                let linear = linear_levels();
                let color = |x: u32, y: u32| {
                    let [r, g, b, a] = bytes.as_chunks().0[at(x, y)].map(usize::from);
                    Vec4::new(linear[r], linear[g], linear[b], from_level(a as f32))
                };
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
        }
    }
}

#[inline(always)]
pub(super) fn mix(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// Like [`mix`], but it keeps `a` where that is infinite or `b` has no share.
#[inline(always)]
pub(super) fn mix_safely(a: f32, b: f32, share: f32) -> f32 {
    std::hint::select_unpredictable((share == 0.0) | a.is_infinite(), a, mix(a, b, share))
}

#[inline(always)]
fn mix_colors(a: Vec4, b: Vec4, share: f32) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|channel| mix_safely(a[channel], b[channel], share)))
}

/// Pixels from their stored words.
pub(super) fn from_words(format: Format, words: &[u32]) -> Pixels {
    if format.is_float() {
        Pixels::Floats(bytemuck::cast_slice(words).to_vec())
    } else {
        Pixels::Bytes(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }
}

/// The stored words of one pixel.
pub(super) fn words_of(pixels: &Pixels, pixel: u32) -> [u32; 4] {
    match pixels {
        Pixels::Bytes(bytes) => [u32::from_le_bytes(bytes.as_chunks().0[pixel as usize]); 4],
        Pixels::Floats(floats) => floats.as_chunks().0[pixel as usize].map(f32::to_bits),
    }
}
