//! The ordinary, two-dimensional texture.

use std::fmt;

use glam::{UVec2, Vec2, Vec4};

use super::address::{Axis, Mode, Taps};
use super::mipmap::{self, QUADS, quad_slopes};
use super::texels::{Channels, Texels};
use super::{Filter, Image, Sampler};
use crate::lanes::{Floats, LANES, Vec2s, Vec4s, each, is_varied, math, vectorize};

/// An image of any size that shaders sample. Coordinate (0, 0) is its top-left corner and (1, 1)
/// its bottom-right. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    /// The full size first.
    levels: Vec<Texels>,
    sampler: Sampler,
}

impl Texture {
    /// Prepares `image` for sampling, with mipmaps if the filter is trilinear.
    pub fn new(image: Image, sampler: Sampler) -> Self {
        Self { levels: mipmap::chain(image, sampler), sampler }
    }

    /// Width and height in texels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.levels[0].image.width(), self.levels[0].image.height())
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// The full-size image. Floats are already decoded from sRGB.
    #[cfg(feature = "gl")]
    pub(crate) fn to_image(&self) -> Image {
        self.levels[0].image.clone()
    }

    pub(super) fn is_float(&self) -> bool {
        self.levels[0].image.is_float()
    }

    /// The same texels with another wrap, or a filter that needs no mipmaps.
    pub(super) fn read_with(&self, sampler: Sampler) -> Self {
        Self { sampler, ..self.clone() }
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.sampler.filter == Filter::Trilinear
    }

    /// The colour at each fragment's coordinate.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec4s {
        let mut color = Vec4s::from(0.0);
        self.sample_lanes(&uv, None, Channels::all(color.lists_mut()));
        color
    }

    /// Like [`sample`](Self::sample), but it reads no texel outside `bounds`, which are the least u
    /// and v and the greatest u and v. That keeps a tile of a sheet apart from its neighbours.
    #[inline(always)]
    pub fn sample_within(&self, uv: Vec2s, bounds: Vec4s) -> Vec4s {
        let mut color = Vec4s::from(0.0);
        self.sample_lanes(&uv, Some(&bounds), Channels::all(color.lists_mut()));
        color
    }

    /// The red of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_red(&self, uv: Vec2s) -> Floats {
        self.sample_channel(&uv, 0)
    }

    /// The alpha of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_alpha(&self, uv: Vec2s) -> Floats {
        self.sample_channel(&uv, 3)
    }

    /// The colour at one coordinate of the full-size image, for vertex and one-pixel closures.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        self.at_gradients(uv, Vec2::ZERO, Vec2::ZERO)
    }

    /// The colour at one coordinate, from the mipmaps that suit its change from pixel to pixel.
    pub fn at_gradients(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        if is_varied() { self.at_varied(uv, ddx, ddy) } else { self.at_exactly(uv, ddx, ddy) }
    }

    pub(super) fn at_exactly(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        let (mut color, detail) = ([[0.0]; 4], self.detail(self.size().as_vec2(), ddx, ddy));
        mipmap::trilinear(
            &self.levels,
            &[detail],
            &mut Channels::all(&mut color),
            &|level, out| {
                self.filter(level, [&[uv.x], &[uv.y]], [Mode::Wrap(self.sampler.wrap); 2], out);
            },
        );
        color.map(|[value]| value).into()
    }

    #[inline(always)]
    fn sample_channel(&self, uv: &Vec2s, first: usize) -> Floats {
        let mut values = Floats::splat(0.0);
        self.sample_lanes(uv, None, Channels { lists: std::slice::from_mut(&mut values.0), first });
        values
    }

    #[inline(never)]
    fn sample_lanes(&self, uv: &Vec2s, bounds: Option<&Vec4s>, out: Channels<LANES>) {
        if is_varied() {
            self.sample_varied(uv, bounds, out)
        } else {
            self.sample_exactly(uv, bounds, out)
        }
    }

    #[inline(never)]
    pub(super) fn sample_exactly(
        &self,
        uv: &Vec2s,
        bounds: Option<&Vec4s>,
        mut out: Channels<LANES>,
    ) {
        let modes = bounds.map_or([Mode::Wrap(self.sampler.wrap); 2], |bounds| {
            [Mode::Within(&bounds.x.0, &bounds.z.0), Mode::Within(&bounds.y.0, &bounds.w.0)]
        });
        let filter = |level: &Texels, out: &mut Channels<LANES>| {
            self.filter(level, [&uv.x.0, &uv.y.0], modes, out);
        };
        if self.takes_derivatives() {
            mipmap::trilinear(&self.levels, &self.details(uv), &mut out, &filter);
        } else {
            filter(&self.levels[0], &mut out);
        }
    }

    fn filter<const N: usize>(
        &self,
        level: &Texels,
        [u, v]: [&[f32; N]; 2],
        modes: [Mode<N>; 2],
        out: &mut Channels<N>,
    ) {
        let across = Axis { size: level.image.width(), stride: 1, mode: modes[0] };
        let down = Axis { size: level.image.height(), stride: across.size, mode: modes[1] };
        if self.sampler.filter == Filter::Nearest {
            let (mut x, mut y) = ([0; N], [0; N]);
            across.nearest(u, &mut x);
            down.nearest(v, &mut y);
            level.nearest(&x, &y, out);
        } else {
            let (mut x, mut y) = (Taps::ZERO, Taps::ZERO);
            across.linear(u, &mut x);
            down.linear(v, &mut y);
            level.bilinear(&x, &y, out);
        }
    }

    /// Each quad's level of detail.
    fn details(&self, uv: &Vec2s) -> [f32; QUADS] {
        let size = self.size().as_vec2();
        vectorize(
            #[inline(always)]
            || {
                let (u, v) = (quad_slopes(&uv.x.0), quad_slopes(&uv.y.0));
                each!(i => self.detail(size, Vec2::new(u[0][i], v[0][i]), Vec2::new(u[1][i], v[1][i])))
            },
        )
    }

    #[inline(always)]
    fn detail(&self, size: Vec2, ddx: Vec2, ddy: Vec2) -> f32 {
        let longer = math::max((ddx * size).length_squared(), (ddy * size).length_squared());
        mipmap::detail(longer, &self.levels)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.size().x, self.size().y, self.sampler)
    }
}
