//! Smaller copies of an image, and the choice between them.

use std::sync::Arc;

use rayon::prelude::*;

use super::address::{Axis, hold};
use super::texels::{Channels, Rows, Texels, mix_colors};
use super::{Filter, Format, Image, Pixels, Sampler, Wrap};
use crate::lanes::{LANES, Vec4s, each, math, note_derivative, vectorize};

/// Room for the mipmaps of the largest image.
const MOST_LEVELS: usize = 16;

/// Images from the full size down to one texel, or the full size alone, in one list of texels.
#[derive(Clone)]
pub(super) struct Mipmaps {
    pub texels: Texels,
    levels: [Level; MOST_LEVELS],
    last: f32,
}

#[derive(Clone, Copy, Default)]
struct Level {
    start: u32,
    width: f32,
    height: f32,
}

/// One mipmap for each lane.
pub(super) struct Levels<const N: usize> {
    pub rows: Rows<N>,
    pub height: [f32; N],
}

/// Something that filters within one mipmap a lane.
pub(super) trait Lookup<const N: usize> {
    fn nearest(&self, levels: &Levels<N>) -> Channels<N>;
    fn linear(&self, levels: &Levels<N>) -> Channels<N>;
    /// The square of the texels of the full size that one pixel spans.
    fn span_squared(&self) -> [f32; N];
}

impl Mipmaps {
    /// Joins images of one kind, largest first.
    pub fn new(images: &[Image], srgb: bool) -> Self {
        let (mut levels, mut start) = ([Level::default(); MOST_LEVELS], 0);
        for (level, image) in levels.iter_mut().zip(images) {
            *level = Level { start, width: image.width() as f32, height: image.height() as f32 };
            start += image.width() * image.height();
        }
        let pixels = match images {
            [only] => only.shared_pixels(),
            _ => Arc::new(Pixels::join(images)),
        };
        Self { texels: Texels { pixels, srgb }, levels, last: (images.len() - 1) as f32 }
    }

    #[inline(always)]
    pub fn filter<const N: usize>(&self, filter: Filter, lookup: &impl Lookup<N>) -> Channels<N> {
        match filter {
            Filter::Nearest => lookup.nearest(&self.full_size()),
            Filter::Linear => lookup.linear(&self.full_size()),
            Filter::Trilinear => self.trilinear(lookup),
        }
    }

    #[inline(always)]
    fn trilinear<const N: usize>(&self, lookup: &impl Lookup<N>) -> Channels<N> {
        let span_squared = lookup.span_squared();
        let detail: [f32; N] = each!(i => hold(0.5 * math::log2(span_squared[i]), 0.0, self.last));
        let share: [f32; N] = each!(i => detail[i] - detail[i].floor());
        let finer = lookup.linear(&self.pick(&each!(i => detail[i].floor())));
        if share.iter().fold(true, |none, &share| none & (share == 0.0)) {
            return finer;
        }
        mix_colors(&finer, &lookup.linear(&self.pick(&each!(i => detail[i].ceil()))), &share)
    }

    #[inline(always)]
    fn full_size<const N: usize>(&self) -> Levels<N> {
        let Level { width, height, .. } = self.levels[0];
        Levels { rows: Rows { start: [0; N], width: [width; N] }, height: [height; N] }
    }

    /// The mipmaps with these numbers, which are equal within each quad.
    #[inline(always)]
    fn pick<const N: usize>(&self, number: &[f32; N]) -> Levels<N> {
        let mut picked = self.full_size();
        for quad in (0..N).step_by(4) {
            let level = self.levels[math::to_int(number[quad]) as usize % MOST_LEVELS];
            for i in quad..quad + N.min(4) {
                picked.rows.start[i] = level.start;
                picked.rows.width[i] = level.width;
                picked.height[i] = level.height;
            }
        }
        picked
    }
}

/// The derivatives along x and y that the level of detail uses: one pair for each quad.
#[inline(always)]
pub(super) fn quad_slopes(values: &[f32; LANES]) -> [[f32; LANES]; 2] {
    note_derivative();
    let mut slopes = [[0.0; LANES]; 2];
    for quad in (0..LANES).step_by(4) {
        slopes[0][quad..quad + 4].fill(values[quad + 1] - values[quad]);
        slopes[1][quad..quad + 4].fill(values[quad + 2] - values[quad]);
    }
    slopes
}

/// The image and, if the sampler needs them, its mipmaps; and whether they are still sRGB.
pub(super) fn chain(image: Image, sampler: Sampler) -> (Vec<Image>, bool) {
    let Texels { pixels, srgb } = Texels::new(image.shared_pixels(), sampler.srgb);
    let full_size = Image::from_pixels(image.width(), image.height(), pixels);
    let images = std::iter::successors(Some(full_size), |image| {
        let wanted = sampler.filter == Filter::Trilinear && image.width().max(image.height()) > 1;
        wanted.then(|| halve(image, srgb))
    });
    (images.collect(), srgb)
}

/// Filters at the centres of the smaller image's texels. That is a 2×2 box for even sizes, and
/// keeps the picture in place for odd ones.
fn halve(image: &Image, srgb: bool) -> Image {
    let (width, height) = ((image.width() / 2).max(1), (image.height() / 2).max(1));
    let source = Mipmaps::new(std::slice::from_ref(image), srgb);
    let format = Format::holding(image, srgb);
    let mut words = vec![0; (width * height) as usize * format.words()];
    let rows = words.par_chunks_mut(width as usize * format.words()).enumerate();
    rows.for_each(|(y, row)| {
        for (piece, out) in row.chunks_mut(LANES * format.words()).enumerate() {
            let color = vectorize(
                #[inline(always)]
                || {
                    let Levels { rows, height: tall } = source.full_size::<LANES>();
                    let across = each!(i => centre(piece * LANES + i, width, image.width()));
                    let down = [centre(y, height, image.height()); LANES];
                    let x = Axis::new(rows.width, Wrap::Clamp).linear_at(&across);
                    let y = Axis::new(tall, Wrap::Clamp).linear_at(&down);
                    Vec4s::from_channels(source.texels.bilinear(&rows, &x, &y))
                },
            );
            format.encode_interleaved(&color, out);
        }
    });
    Image::from_words(width, height, format, &words)
}

/// Where the centre of one of `few` texels lies among `many`.
#[inline(always)]
fn centre(texel: usize, few: u32, many: u32) -> f32 {
    (texel as f32 + 0.5) * (many as f32 / few as f32)
}
