//! Boxes of 8-bit colours.

use std::array::from_fn;

use crate::Image;
use crate::texture::Pixels;

pub(super) type Color = [u8; 4];

/// The colours from `low` to `high` in each channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub low: Color,
    pub high: Color,
}

impl Range {
    #[inline(always)]
    pub fn of(color: Color) -> Self {
        Self { low: color, high: color }
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self {
            low: from_fn(|i| self.low[i].min(other.low[i])),
            high: from_fn(|i| self.high[i].max(other.high[i])),
        }
    }

    #[inline(always)]
    pub fn widen(self, below: Color, above: Color) -> Self {
        Self {
            low: from_fn(|i| self.low[i].saturating_sub(below[i])),
            high: from_fn(|i| self.high[i].saturating_add(above[i])),
        }
    }

    /// How many levels `color` lies outside it, in the worst channel.
    #[inline(always)]
    pub fn excess(self, color: Color) -> u8 {
        largest(from_fn(|i| {
            self.low[i].saturating_sub(color[i]) | color[i].saturating_sub(self.high[i])
        }))
    }

    /// How many levels its widest channel spans.
    #[inline(always)]
    pub fn width(self) -> u8 {
        distance(self.low, self.high)
    }
}

#[inline(always)]
pub(super) fn largest([r, g, b, a]: Color) -> u8 {
    r.max(g).max(b.max(a))
}

#[inline(always)]
pub(super) fn distance(a: Color, b: Color) -> u8 {
    largest(from_fn(|i| a[i].abs_diff(b[i])))
}

pub(super) fn count_nonzero(values: &[u8]) -> u64 {
    // A sum that fits in a byte is many times faster.
    let count = |run: &[u8]| run.iter().fold(0_u8, |count, &value| count + u8::from(value != 0));
    values.chunks(192).map(|run| u64::from(count(run))).sum()
}

/// The pixels of a picture that is known to hold bytes.
pub(super) fn colors(picture: &Image) -> &[Color] {
    match picture.pixels() {
        Pixels::Bytes(bytes) => bytes.as_chunks().0,
        Pixels::Floats(_) => unreachable!("shots and replays are made bytes first"),
    }
}

pub(super) fn is_opaque(picture: &Image) -> bool {
    colors(picture).iter().fold(255, |all, color| all & color[3]) == 255
}

/// A picture of the same size as `like`.
pub(super) fn picture(like: &Image, colors: Vec<Color>) -> Image {
    Image::from_pixels(like.width(), like.height(), Pixels::Bytes(colors.into_flattened()))
}

/// The pixels within `reach` columns and rows of `pixel`, itself included.
pub(super) fn around(picture: &Image, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let span = move |at: usize, size: usize| at.saturating_sub(reach)..size.min(at + reach + 1);
    span(pixel / width, height)
        .flat_map(move |y| span(pixel % width, width).map(move |x| y * width + x))
}
