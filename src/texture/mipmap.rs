//! Smaller copies of an image, and the choice between them.

use std::sync::Arc;

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*};
use rayon::prelude::*;

use super::address::Axis;
use super::texels::{Grid, Texels, mix_colors};
use super::{Filter, Format, Image, Pixels, Sampler, Wrap};
use crate::lanes::{Colors, Floats, LANES, STRIP, each, level, math, note_derivative};

/// Room for the mipmaps of the largest image.
const MOST_LEVELS: usize = 16;

pub(super) const QUADS: usize = LANES / 4;

/// Images from the full size down to one texel, or the full size alone, in one list of texels.
#[derive(Clone)]
pub(super) struct Mipmaps {
    pub texels: Texels,
    pub sampler: Sampler,
    /// Each image's first texel, width and height.
    levels: [[i32; 3]; MOST_LEVELS],
    last: f32,
}

/// A strip of places in a texture, that can be filtered in any mipmap.
pub(super) trait Lookup<S: Simd> {
    fn nearest(&self, grid: Grid<S>) -> Colors<S>;
    fn linear(&self, grid: Grid<S>) -> Colors<S>;
}

impl Mipmaps {
    /// Joins images of one format, largest first.
    pub fn new(images: &[Image], format: Format, sampler: Sampler) -> Self {
        let (mut levels, mut start) = ([[0; 3]; MOST_LEVELS], 0);
        for (level, image) in levels.iter_mut().zip(images) {
            *level = [start, image.width(), image.height()].map(u32::cast_signed);
            start += image.width() * image.height();
        }
        let pixels = match images {
            [only] => only.shared_pixels(),
            _ => Arc::new(Pixels::join(images)),
        };
        Self { texels: Texels { pixels, format }, sampler, levels, last: (images.len() - 1) as f32 }
    }

    /// A copy of `size` texels of the full-size image, from `corner` on.
    #[cfg(feature = "gl")]
    pub fn crop(&self, corner: glam::UVec2, size: glam::UVec2) -> Image {
        let (Texels { pixels, format }, width) = (&self.texels, self.levels[0][1] as u32);
        let mut words = Vec::with_capacity(size.element_product() as usize * format.words());
        for first in (corner.y..corner.y + size.y).map(|y| y * width + corner.x) {
            (first..first + size.x)
                .for_each(|at| words.extend(&pixels.words(at)[..format.words()]));
        }
        Image::from_words(size.x, size.y, *format, &words)
    }

    pub fn is_trilinear(&self) -> bool {
        self.sampler.filter == Filter::Trilinear
    }

    /// The level of detail, from the square of the full-size texels that one pixel spans.
    #[inline(always)]
    pub fn detail(&self, span_squared: f32) -> f32 {
        math::min(math::max(0.5 * math::log2(span_squared), 0.0), self.last)
    }

    /// Filters one strip, whose four quads have these levels of detail.
    #[inline(always)]
    pub fn filter<S: Simd>(
        &self,
        simd: S,
        lookup: &impl Lookup<S>,
        details: [f32; 4],
    ) -> Colors<S> {
        if self.sampler.filter == Filter::Nearest {
            return lookup.nearest(self.grid(simd, 0));
        }
        if details == [0.0; 4] {
            return lookup.linear(self.grid(simd, 0));
        }
        let detail = f32x16::load_array(simd, each!(lane => details[lane / 4]));
        let (share, finer) = (detail - detail.floor(), detail.to_int::<i32x16<S>>());
        let mut colors = [[detail; 4]; 2];
        for (color, levels) in colors.iter_mut().zip([finer, (finer + 1).min(self.last as i32)]) {
            *color = lookup.linear(self.grids(levels));
        }
        mix_colors(colors[0], colors[1], share)
    }

    #[inline(always)]
    fn grid<S: Simd>(&self, simd: S, level: usize) -> Grid<S> {
        let [start, width, height] = self.levels[level % MOST_LEVELS];
        let splat = i32x16::splat;
        Grid { start: splat(simd, start), width: splat(simd, width), height: splat(simd, height) }
    }

    /// The mipmaps with these numbers, which are equal within each quad.
    #[inline(always)]
    fn grids<S: Simd>(&self, levels: i32x16<S>) -> Grid<S> {
        let simd = levels.simd;
        if levels.simd_eq(levels[0]).all_true() {
            return self.grid(simd, levels[0] as usize);
        }
        let quads: [_; 4] = each!(quad => self.levels[levels[4 * quad] as usize % MOST_LEVELS]);
        Grid {
            start: i32x16::load_array(simd, each!(lane => quads[lane / 4][0])),
            width: i32x16::load_array(simd, each!(lane => quads[lane / 4][1])),
            height: i32x16::load_array(simd, each!(lane => quads[lane / 4][2])),
        }
    }
}

/// The derivatives along x and y that the level of detail uses: one pair for each quad.
#[inline(always)]
pub(super) fn quad_slopes(Floats(values): &Floats) -> [[f32; QUADS]; 2] {
    note_derivative();
    [
        each!(quad => values[4 * quad + 1] - values[4 * quad]),
        each!(quad => values[4 * quad + 2] - values[4 * quad]),
    ]
}

/// The image and, if the sampler needs them, its mipmaps; and the format of them all.
pub(super) fn chain(image: &Image, sampler: Sampler) -> (Vec<Image>, Format) {
    let Texels { pixels, format } = Texels::new(image.shared_pixels(), sampler.srgb);
    let full_size = Image::from_pixels(image.width(), image.height(), pixels);
    let images = std::iter::successors(Some(full_size), |image| {
        let wanted = sampler.filter == Filter::Trilinear && image.width().max(image.height()) > 1;
        wanted.then(|| halve(image, format))
    });
    (images.collect(), format)
}

/// Filters at the centres of the smaller image's texels. That is a 2×2 box for even sizes, and
/// keeps the picture in place for odd ones.
fn halve(image: &Image, format: Format) -> Image {
    let (width, height) = ((image.width() / 2).max(1), (image.height() / 2).max(1));
    let scale = [image.width() as f32 / width as f32, image.height() as f32 / height as f32];
    let source = Mipmaps::new(std::slice::from_ref(image), format, Sampler::new());
    let mut words = vec![0; (width * height) as usize * format.words()];
    words.par_chunks_mut(width as usize * format.words()).enumerate().for_each(|(y, row)| {
        for (strip, texels) in row.chunks_mut(STRIP * format.words()).enumerate() {
            dispatch!(level(), simd => {
                let grid = source.grid(simd, 0);
                let x = f32x16::load_array(simd, each!(lane => (strip * STRIP + lane) as f32 + 0.5));
                let y = f32x16::splat(simd, y as f32 + 0.5);
                let x = Axis::new(grid.width, Wrap::Clamp).linear_at(x * scale[0]);
                let y = Axis::new(grid.height, Wrap::Clamp).linear_at(y * scale[1]);
                let planes = format.encode(source.texels.bilinear(grid, x, y));
                for (lane, texel) in texels.chunks_exact_mut(format.words()).enumerate() {
                    texel.iter_mut().zip(&planes).for_each(|(word, plane)| *word = plane[lane]);
                }
            });
        }
    });
    Image::from_words(width, height, format, &words)
}
