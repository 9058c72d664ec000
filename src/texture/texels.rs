//! Reading and mixing the texels of one image, for `N` lanes.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::address::Taps;
use super::format::{from_level, from_srgb, level_of, linear_levels, unpack};
use super::{Format, Image, Pixels};
use crate::lanes::{each, vectorize};

/// A list of `N` values for each channel from `first` on: all four, or only one.
pub(super) struct Channels<'a, const N: usize> {
    pub lists: &'a mut [[f32; N]],
    pub first: usize,
}

impl<'a, const N: usize> Channels<'a, N> {
    pub fn all(lists: &'a mut [[f32; N]]) -> Self {
        Self { lists, first: 0 }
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
        Self { size, format, pixels: Pixels::from_words(format, words).into() }
    }

    /// The texels at the sums of two offsets.
    #[inline(never)]
    pub fn nearest<const N: usize>(&self, x: &[u32; N], y: &[u32; N], out: &mut Channels<N>) {
        match self.plain_bytes() {
            Some(texels) => {
                let packed: [_; N] = each!(i => texel(texels, x[i], y[i]));
                vectorize(
                    #[inline(always)]
                    || unpack(&packed, out.first, out.lists),
                );
            }
            None => self.each_color(out, |i, color| color(x[i], y[i])),
        }
    }

    #[inline(never)]
    pub fn bilinear<const N: usize>(&self, x: &Taps<N>, y: &Taps<N>, out: &mut Channels<N>) {
        match self.plain_bytes() {
            Some(texels) => {
                let mut corners = Corners([[0; N]; 2]);
                corners.gather(texels, x, y);
                vectorize(
                    #[inline(always)]
                    || corners.mix(&x.share, &y.share, out.first, out.lists),
                );
            }
            None => self.each_color(out, |i, color| {
                let row = |y| mix_colors(color(x.before[i], y), color(x.after[i], y), x.share[i]);
                mix_colors(row(y.before[i]), row(y.after[i]), y.share[i])
            }),
        }
    }

    /// The usual case, whose texels stay packed until they are mixed.
    fn plain_bytes(&self) -> Option<&[[u8; 4]]> {
        match &*self.pixels {
            Pixels::Bytes(bytes) if self.format == Format::Rgba8 => Some(bytes.as_chunks().0),
            _ => None,
        }
    }

    /// The other cases, a lane at a time: `filter` gets the lane and a way to read linear colours.
    #[inline(always)]
    fn each_color<const N: usize>(
        &self,
        out: &mut Channels<N>,
        filter: impl Fn(usize, &dyn Fn(u32, u32) -> Vec4) -> Vec4,
    ) {
        match &*self.pixels {
            Pixels::Floats(reds) if self.format == Format::R32f => {
                let color = |x: u32, y: u32| Vec4::W.with_x(reds[(x + y) as usize]);
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
            Pixels::Floats(floats) => {
                let color = |x: u32, y: u32| Vec4::from(floats.as_chunks().0[(x + y) as usize]);
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
            Pixels::Bytes(bytes) => {
                let linear = linear_levels();
                let color = |x: u32, y: u32| {
                    let [r, g, b, a] = bytes.as_chunks().0[(x + y) as usize].map(usize::from);
                    Vec4::new(linear[r], linear[g], linear[b], from_level(a as f32))
                };
                (0..N).for_each(|i| out.set(i, filter(i, &color)));
            }
        }
    }
}

/// For the upper and lower row, each lane's two texels: the one before in the low half.
#[repr(align(64))]
struct Corners<const N: usize>([[u64; N]; 2]);

impl<const N: usize> Corners<N> {
    #[inline(always)]
    fn gather(&mut self, texels: &[[u8; 4]], x: &Taps<N>, y: &Taps<N>) {
        let gaps = x.before.iter().zip(&x.after).map(|(before, after)| (before + 1) ^ after);
        let are_neighbours = gaps.fold(0, |any, gap| any | gap) == 0;
        for (pairs, rows) in self.0.iter_mut().zip([&y.before, &y.after]) {
            if are_neighbours {
                // Away from the image's edges, one read fetches both.
                for i in 0..N {
                    let first = x.before[i].wrapping_add(rows[i]) as usize;
                    let pair = &texels[first..first + 2];
                    pairs[i] = u64::from_le_bytes(bytemuck::cast([pair[0], pair[1]]));
                }
            } else {
                for i in 0..N {
                    let [before, after] =
                        [x.before[i], x.after[i]].map(|x| texel(texels, x, rows[i]));
                    pairs[i] = u64::from(before) | u64::from(after) << 32;
                }
            }
        }
    }

    #[inline(always)]
    fn mix(&self, x: &[f32; N], y: &[f32; N], first: usize, lists: &mut [[f32; N]]) {
        if let [r, g, b, a] = lists {
            for i in 0..N {
                let at = (i, x[i], y[i]);
                (r[i], g[i], b[i], a[i]) =
                    (self.at(at, 0), self.at(at, 1), self.at(at, 2), self.at(at, 3));
            }
        } else if let [only] = lists {
            for i in 0..N {
                only[i] = self.at((i, x[i], y[i]), first);
            }
        }
    }

    #[inline(always)]
    fn at(&self, (lane, x, y): (usize, f32, f32), channel: usize) -> f32 {
        let (upper, lower) = (self.0[0][lane], self.0[1][lane]);
        let upper =
            mix(level_of(upper as u32, channel), level_of((upper >> 32) as u32, channel), x);
        let lower =
            mix(level_of(lower as u32, channel), level_of((lower >> 32) as u32, channel), x);
        from_level(mix(upper, lower, y))
    }
}

#[inline(always)]
fn texel(texels: &[[u8; 4]], x: u32, y: u32) -> u32 {
    u32::from_le_bytes(texels[x.wrapping_add(y) as usize])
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
