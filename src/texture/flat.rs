//! The ordinary, two-dimensional texture.

use std::fmt;

use glam::{UVec2, Vec2, Vec4};

use super::address::Axis;
use super::mipmap::{self, Levels, Lookup, Mipmaps, quad_slopes};
use super::texels::Channels;
use super::{Filter, Image, Sampler};
use crate::lanes::{LANES, Vec2s, Vec4s, each, math, vectorize};

/// An image of any size that shaders sample. Coordinate (0, 0) is its top-left corner and (1, 1)
/// its bottom-right. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    mipmaps: Mipmaps,
    size: UVec2,
    sampler: Sampler,
}

impl Texture {
    /// Prepares `image` for sampling, with mipmaps if the filter is trilinear.
    pub fn new(image: Image, sampler: Sampler) -> Self {
        let size = UVec2::new(image.width(), image.height());
        let (images, srgb) = mipmap::chain(image, sampler);
        Self { mipmaps: Mipmaps::new(&images, srgb), size, sampler }
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.sampler.filter == Filter::Trilinear
    }

    /// The colour at each fragment's coordinate.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec4s {
        self.sample_anywhere(&uv)
    }

    /// Like [`sample`](Self::sample), but it reads no texel outside `bounds`, which are the least u
    /// and v and the greatest u and v. That keeps a tile of a sheet apart from its neighbours.
    #[inline(always)]
    pub fn sample_within(&self, uv: Vec2s, bounds: Vec4s) -> Vec4s {
        self.sample_bounded(&uv, &bounds)
    }

    /// The colour at one coordinate of the full-size image, for vertex and one-pixel closures.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        self.at_gradients(uv, Vec2::ZERO, Vec2::ZERO)
    }

    /// The colour at one coordinate, from the mipmaps that suit its change from pixel to pixel.
    pub fn at_gradients(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        let slopes = || [[[ddx.x], [ddy.x]], [[ddx.y], [ddy.y]]];
        let (u, v) = ([uv.x], [uv.y]);
        let place = Place::new(self, [&u, &v], None, slopes);
        Vec4::from_array(self.mipmaps.filter(self.sampler.filter, &place).map(|[value]| value))
    }

    #[inline(never)]
    fn sample_anywhere(&self, uv: &Vec2s) -> Vec4s {
        vectorize(
            #[inline(always)]
            || self.sample_lanes(uv, None),
        )
    }

    #[inline(never)]
    fn sample_bounded(&self, uv: &Vec2s, bounds: &Vec4s) -> Vec4s {
        let bounds = bounds.channels().map(|bound| &bound.0);
        vectorize(
            #[inline(always)]
            || self.sample_lanes(uv, Some(bounds)),
        )
    }

    #[inline(always)]
    fn sample_lanes(&self, uv: &Vec2s, bounds: Option<[&[f32; LANES]; 4]>) -> Vec4s {
        let place = Place::new(
            self,
            [&uv.x.0, &uv.y.0],
            bounds,
            #[inline(always)]
            || [quad_slopes(&uv.x.0), quad_slopes(&uv.y.0)],
        );
        Vec4s::from_channels(self.mipmaps.filter(self.sampler.filter, &place))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.size.x, self.size.y, self.sampler)
    }
}

/// Where `N` lanes look. `slopes` gives the derivatives of u and of v, each along x and y.
struct Place<'a, const N: usize, Slopes> {
    texture: &'a Texture,
    uv: [&'a [f32; N]; 2],
    bounds: Option<[&'a [f32; N]; 4]>,
    slopes: Slopes,
}

impl<'a, const N: usize, Slopes> Place<'a, N, Slopes> {
    #[inline(always)]
    fn new(
        texture: &'a Texture,
        uv: [&'a [f32; N]; 2],
        bounds: Option<[&'a [f32; N]; 4]>,
        slopes: Slopes,
    ) -> Self {
        Self { texture, uv, bounds, slopes }
    }

    #[inline(always)]
    fn axis(&self, axis: usize, size: [f32; N]) -> Axis<N> {
        match self.bounds {
            Some(bounds) => Axis::within(size, bounds[axis], bounds[axis + 2]),
            None => Axis::new(size, self.texture.sampler.wrap),
        }
    }
}

impl<const N: usize, Slopes: Fn() -> [[[f32; N]; 2]; 2]> Lookup<N> for Place<'_, N, Slopes> {
    #[inline(always)]
    fn nearest(&self, levels: &Levels<N>) -> Channels<N> {
        let x = self.axis(0, levels.rows.width).nearest(self.uv[0]);
        let y = self.axis(1, levels.height).nearest(self.uv[1]);
        self.texture.mipmaps.texels.nearest(&levels.rows, &x, &y)
    }

    #[inline(always)]
    fn linear(&self, levels: &Levels<N>) -> Channels<N> {
        let x = self.axis(0, levels.rows.width).linear(self.uv[0]);
        let y = self.axis(1, levels.height).linear(self.uv[1]);
        self.texture.mipmaps.texels.bilinear(&levels.rows, &x, &y)
    }

    #[inline(always)]
    fn span_squared(&self) -> [f32; N] {
        let ([u, v], size) = ((self.slopes)(), self.texture.size.as_vec2());
        each!(i => {
            let (across, down) = (Vec2::new(u[0][i], v[0][i]), Vec2::new(u[1][i], v[1][i]));
            math::max((across * size).length_squared(), (down * size).length_squared())
        })
    }
}
