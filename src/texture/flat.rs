//! The ordinary, two-dimensional texture.

use std::fmt;

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{UVec2, Vec2, Vec4};

use super::address::Axis;
use super::mipmap::{self, Lookup, Mipmaps, QUADS, quad_slopes};
use super::texels::Grid;
use super::{Image, Sampler};
use crate::lanes::{Colors, Floats, STRIPS, Vec2s, Vec4s, each, level, math};

/// An image of any size that shaders sample. Coordinate (0, 0) is its top-left corner and (1, 1)
/// its bottom-right. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    mipmaps: Mipmaps,
    size: UVec2,
}

impl Texture {
    /// Prepares `image` for sampling, with mipmaps if the filter is trilinear.
    pub fn new(image: Image, sampler: Sampler) -> Self {
        let size = UVec2::new(image.width(), image.height());
        let (images, format) = mipmap::chain(&image, sampler);
        Self { mipmaps: Mipmaps::new(&images, format, sampler), size }
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.mipmaps.sampler
    }

    /// The full-size image. Floats are already decoded from sRGB.
    #[cfg(feature = "gl")]
    pub(crate) fn to_image(&self) -> Image {
        self.mipmaps.crop(UVec2::ZERO, self.size)
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.mipmaps.is_trilinear()
    }

    /// The colour at each fragment's coordinate.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec4s {
        let mut color = Vec4s::from(0.0);
        self.colors(&uv, None, &mut color);
        color
    }

    /// Like [`sample`](Self::sample), but it reads no texel outside `bounds`, which are the least u
    /// and v and the greatest u and v. That keeps a tile of a sheet apart from its neighbours.
    #[inline(always)]
    pub fn sample_within(&self, uv: Vec2s, bounds: Vec4s) -> Vec4s {
        let mut color = Vec4s::from(0.0);
        self.colors(&uv, Some(&bounds), &mut color);
        color
    }

    /// The red of [`sample`](Self::sample), in about half the time.
    #[inline(always)]
    pub fn sample_red(&self, uv: Vec2s) -> Floats {
        let mut red = Floats::splat(0.0);
        self.channel::<0>(&uv, &mut red);
        red
    }

    /// The alpha of [`sample`](Self::sample), in about half the time.
    #[inline(always)]
    pub fn sample_alpha(&self, uv: Vec2s) -> Floats {
        let mut alpha = Floats::splat(0.0);
        self.channel::<3>(&uv, &mut alpha);
        alpha
    }

    /// The colour at one coordinate of the full-size image, for vertex and one-pixel closures.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        self.at_gradients(uv, Vec2::ZERO, Vec2::ZERO)
    }

    /// The colour at one coordinate, from the mipmaps that suit its change from pixel to pixel.
    pub fn at_gradients(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        dispatch!(level(), simd => {
            let uv = [f32x16::splat(simd, uv.x), f32x16::splat(simd, uv.y)];
            let (place, detail) = (Place { mipmaps: &self.mipmaps, uv, bounds: None }, self.detail(ddx, ddy));
            self.mipmaps.filter(simd, &place, [detail; 4]).map(|channel| channel[0]).into()
        })
    }

    #[inline(never)]
    fn colors(&self, uv: &Vec2s, bounds: Option<&Vec4s>, color: &mut Vec4s) {
        dispatch!(level(), simd => {
            let details = self.details(uv);
            for strip in 0..STRIPS {
                color.set_strip(strip, self.strip(simd, strip, uv, bounds, &details));
            }
        });
    }

    #[inline(never)]
    fn channel<const CHANNEL: usize>(&self, uv: &Vec2s, values: &mut Floats) {
        dispatch!(level(), simd => {
            let details = self.details(uv);
            for strip in 0..STRIPS {
                values.set_strip(strip, self.strip(simd, strip, uv, None, &details)[CHANNEL]);
            }
        });
    }

    #[inline(always)]
    fn strip<S: Simd>(
        &self,
        simd: S,
        strip: usize,
        uv: &Vec2s,
        bounds: Option<&Vec4s>,
        details: &[f32; QUADS],
    ) -> Colors<S> {
        let uv = [uv.x.strip(simd, strip), uv.y.strip(simd, strip)];
        let place = Place { mipmaps: &self.mipmaps, uv, bounds: bounds.map(|all| (all, strip)) };
        self.mipmaps.filter(simd, &place, details.as_chunks().0[strip])
    }

    /// Each quad's level of detail.
    #[inline(always)]
    fn details(&self, uv: &Vec2s) -> [f32; QUADS] {
        if !self.mipmaps.is_trilinear() {
            return [0.0; QUADS];
        }
        let (u, v) = (quad_slopes(&uv.x), quad_slopes(&uv.y));
        each!(i => self.detail(Vec2::new(u[0][i], v[0][i]), Vec2::new(u[1][i], v[1][i])))
    }

    #[inline(always)]
    fn detail(&self, ddx: Vec2, ddy: Vec2) -> f32 {
        let size = self.size.as_vec2();
        self.mipmaps.detail(math::max((ddx * size).length_squared(), (ddy * size).length_squared()))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.size.x, self.size.y, self.sampler())
    }
}

/// Where a strip looks.
struct Place<'a, S: Simd> {
    mipmaps: &'a Mipmaps,
    uv: [f32x16<S>; 2],
    /// A batch's bounds, and which strip of it this is.
    bounds: Option<(&'a Vec4s, usize)>,
}

impl<S: Simd> Place<'_, S> {
    #[inline(always)]
    fn axes(&self, grid: Grid<S>) -> [Axis<S>; 2] {
        let wrap = self.mipmaps.sampler.wrap;
        let (x, y) = (Axis::new(grid.width, wrap), Axis::new(grid.height, wrap));
        let Some((bounds, strip)) = self.bounds else { return [x, y] };
        let [left, top, right, bottom] = bounds.strip(grid.start.simd, strip);
        [x.within(left, right), y.within(top, bottom)]
    }
}

impl<S: Simd> Lookup<S> for Place<'_, S> {
    #[inline(always)]
    fn nearest(&self, grid: Grid<S>) -> Colors<S> {
        let [x, y] = self.axes(grid);
        self.mipmaps.texels.nearest(grid, x.nearest(self.uv[0]), y.nearest(self.uv[1]))
    }

    #[inline(always)]
    fn linear(&self, grid: Grid<S>) -> Colors<S> {
        let [x, y] = self.axes(grid);
        self.mipmaps.texels.bilinear(grid, x.linear(self.uv[0]), y.linear(self.uv[1]))
    }
}
