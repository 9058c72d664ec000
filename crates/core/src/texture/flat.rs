//! The ordinary, two-dimensional texture.

use std::fmt;
use std::ops::Range;

use fearless_simd::dispatch;
use glam::{UVec2, Vec2, Vec4};

use super::lookup::{Detail, Lookup};
use super::mipmap::{self, QUADS, quad_slopes, quad_slopes_with};
use super::texels::{Channels, Texels};
use super::{Compare, Filter, Format, Image, Pixels, Sampler, Wrap};
use crate::lanes::{Floats, Ints, LANES, Vec2s, Vec4s, each, level, math, varies_reads};

/// An image of any size that shaders sample. Coordinate (0, 0) is its top-left corner and (1, 1)
/// its bottom-right. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    /// The full size first.
    pub(super) levels: Vec<Texels>,
    sampler: Sampler,
}

impl Texture {
    /// Prepares `image` for sampling, with mipmaps if the filter is trilinear.
    pub fn new(image: Image, sampler: Sampler) -> Self {
        Self { levels: mipmap::chain(Texels::new(image, sampler.srgb), sampler), sampler }
    }

    pub fn of_depths(size: UVec2, depths: Vec<f32>, sampler: Sampler) -> Self {
        let texels = Texels { size, format: Format::R32f, pixels: Pixels::Floats(depths).into() };
        Self { levels: mipmap::chain(texels, sampler), sampler: sampler.srgb(false) }
    }

    /// Width and height in texels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.levels[0].size
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// The full-size image that it was made of. Floats are already decoded from sRGB.
    pub fn to_image(&self) -> Image {
        Image::from_pixels(self.size().x, self.size().y, self.levels[0].pixels.clone())
    }

    /// Whether sampling it takes derivatives, as the trilinear filter does.
    pub fn takes_derivatives(&self) -> bool {
        self.sampler.filter == Filter::Trilinear
    }

    /// The colour at each fragment's coordinate.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec4s {
        color(|out| self.read_quads(&uv, None, None, out))
    }

    /// [`sample`](Self::sample) into `color`, which spares a copy of both.
    #[inline(always)]
    pub fn sample_into(&self, uv: &Vec2s, color: &mut Vec4s) {
        self.read_quads(uv, None, None, Channels::all(color.lists_mut()));
    }

    /// [`sample_into`](Self::sample_into) for all four `channels` of `color`, or only one.
    #[inline(always)]
    pub fn sample_channels(&self, [u, v]: [&Floats; 2], channels: Range<usize>, color: &mut Vec4s) {
        let out = Channels { first: channels.start, lists: &mut color.lists_mut()[channels] };
        if self.takes_derivatives() {
            self.read_quads(&Vec2s::new(*u, *v), None, None, out);
        } else {
            self.read(&Lookup::new([&u.0, &v.0], Detail::FullSize), out);
        }
    }

    /// Like [`sample`](Self::sample), but it reads no texel outside `bounds`, which are the least u
    /// and v and the greatest u and v. That keeps a tile of a sheet apart from its neighbours.
    #[inline(always)]
    pub fn sample_within(&self, uv: Vec2s, bounds: Vec4s) -> Vec4s {
        color(|out| self.read_quads(&uv, Some(&bounds), None, out))
    }

    /// [`sample_within`](Self::sample_within) into `color`.
    #[inline(always)]
    pub fn sample_within_into(&self, uv: &Vec2s, bounds: &Vec4s, color: &mut Vec4s) {
        self.read_quads(uv, Some(bounds), None, Channels::all(color.lists_mut()));
    }

    /// The red of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_red(&self, uv: Vec2s) -> Floats {
        channel(0, |out| self.read_quads(&uv, None, None, out))
    }

    /// The alpha of [`sample`](Self::sample), for less work.
    #[inline(always)]
    pub fn sample_alpha(&self, uv: Vec2s) -> Floats {
        channel(3, |out| self.read_quads(&uv, None, None, out))
    }

    /// Like [`sample`](Self::sample), with `bias` added to the level of detail: 1 is twice as blurred.
    #[inline(always)]
    pub fn sample_bias(&self, uv: Vec2s, bias: impl Into<Floats>) -> Vec4s {
        color(|out| self.read_quads(&uv, None, Some(&bias.into()), out))
    }

    /// The colour at a level of detail, where 0 is the full size and 1.5 is between the next two.
    /// It takes no derivatives. Only the trilinear filter has other levels than 0.
    #[inline(always)]
    pub fn sample_level(&self, uv: Vec2s, level: impl Into<Floats>) -> Vec4s {
        color(|out| {
            self.read(&Lookup::new([&uv.x.0, &uv.y.0], Detail::Level(&level.into().0)), out)
        })
    }

    /// Like [`sample`](Self::sample), as if `uv` changed by `ddx` and `ddy` from pixel to pixel.
    #[inline(always)]
    pub fn sample_gradients(&self, uv: Vec2s, ddx: Vec2s, ddy: Vec2s) -> Vec4s {
        let detail = Detail::Gradients(&[ddx.x.0, ddx.y.0, ddy.x.0, ddy.y.0], &[0.0; LANES]);
        color(|out| self.read(&Lookup::new([&uv.x.0, &uv.y.0], detail), out))
    }

    /// How far `reference` passes `test` against the red of the full-size image, from 0 to 1. Each
    /// texel is compared and the answers are filtered, which softens a shadow map's edges.
    #[inline(always)]
    pub fn compare(&self, uv: Vec2s, test: Compare, reference: impl Into<Floats>) -> Floats {
        let (lookup, reference) =
            (Lookup::new([&uv.x.0, &uv.y.0], Detail::FullSize), reference.into());
        channel(0, |out| {
            self.read(&Lookup { comparison: Some((test, &reference.0)), ..lookup }, out)
        })
    }

    /// The texel in column `x` and row `y` of a level, with no filter or wrap: all zeros if there is
    /// no such texel.
    #[inline(always)]
    pub fn fetch(&self, x: Ints, y: Ints, level: u32) -> Vec4s {
        color(|out| self.read_texels([&x.0, &y.0], level, out))
    }

    /// The colour at one coordinate of the full-size image, for vertex and one-pixel closures.
    pub fn at(&self, uv: Vec2) -> Vec4 {
        one(|out| self.read(&Lookup::new([&[uv.x], &[uv.y]], Detail::FullSize), out))
    }

    /// [`sample_level`](Self::sample_level) at one coordinate.
    pub fn at_level(&self, uv: Vec2, level: f32) -> Vec4 {
        one(|out| self.read(&Lookup::new([&[uv.x], &[uv.y]], Detail::Level(&[level])), out))
    }

    /// [`sample_gradients`](Self::sample_gradients) at one coordinate.
    pub fn at_gradients(&self, uv: Vec2, ddx: Vec2, ddy: Vec2) -> Vec4 {
        let detail = Detail::Gradients(&[[ddx.x], [ddx.y], [ddy.x], [ddy.y]], &[0.0]);
        one(|out| self.read(&Lookup::new([&[uv.x], &[uv.y]], detail), out))
    }

    /// [`compare`](Self::compare) at one coordinate.
    pub fn compare_at(&self, uv: Vec2, test: Compare, reference: f32) -> f32 {
        let (mut passed, [u, v]) = ([[0.0]], uv.to_array().map(|value| [value]));
        let lookup = Lookup::new([&u, &v], Detail::FullSize);
        self.read(
            &Lookup { comparison: Some((test, &[reference])), ..lookup },
            Channels::all(&mut passed),
        );
        passed[0][0]
    }

    /// [`fetch`](Self::fetch) of one texel.
    pub fn texel(&self, x: i32, y: i32, level: u32) -> Vec4 {
        one(|out| self.read_texels([&[x], &[y]], level, out))
    }

    #[inline(always)]
    fn read<const N: usize>(&self, lookup: &Lookup<N>, mut out: Channels<N>) {
        if varies_reads() {
            self.read_varied(lookup, out);
        } else {
            lookup.read(&self.levels, &self.sampler, &mut out);
        }
    }

    /// Reads with the derivatives of each 2×2 quad, if the filter needs any.
    #[inline(never)]
    fn read_quads(
        &self,
        uv: &Vec2s,
        bounds: Option<&Vec4s>,
        bias: Option<&Floats>,
        mut out: Channels<LANES>,
    ) {
        let Sampler { filter, wrap, .. } = self.sampler;
        let is_usual = filter == Filter::Linear && matches!(wrap, Wrap::Repeat | Wrap::Clamp);
        match self.levels[0].packed().filter(|_| is_usual && bounds.is_none() && !varies_reads()) {
            Some(packed) => packed.bilinear([&uv.x.0, &uv.y.0], wrap, &mut out),
            None => self.read_any_quads(uv, bounds, bias, out),
        }
    }

    #[inline(never)]
    fn read_any_quads(
        &self,
        uv: &Vec2s,
        bounds: Option<&Vec4s>,
        bias: Option<&Floats>,
        out: Channels<LANES>,
    ) {
        let (uv, bounds) = ([&uv.x.0, &uv.y.0], bounds.map(Vec4s::lists));
        if !self.takes_derivatives() {
            return self.read(&Lookup { bounds, ..Lookup::new(uv, Detail::FullSize) }, out);
        }
        if varies_reads() {
            return self.read_quads_varied(uv, bounds, bias, out);
        }
        let read = |detail| self.read(&Lookup { bounds, ..Lookup::new(uv, detail) }, out);
        if bias.is_none() && self.sampler.most_reads() == 1 {
            read(Detail::Level(&self.details(uv)));
        } else {
            let ([ux, uy], [vx, vy]) = (quad_slopes(uv[0]), quad_slopes(uv[1]));
            let gradients = [&ux, &vx, &uy, &vy].map(mipmap::spread);
            read(Detail::Gradients(&gradients, bias.map_or(&[0.0; LANES], |bias| &bias.0)));
        }
    }

    /// The usual case, with the level of detail worked out only once a quad.
    fn details(&self, [u, v]: [&[f32; LANES]; 2]) -> [f32; LANES] {
        let size = self.size().as_vec2();
        dispatch!(level(), simd => {
            let (u, v) = (quad_slopes_with(simd, u), quad_slopes_with(simd, v));
            let details: [f32; QUADS] = each!(i => {
                let across = (Vec2::new(u[0][i], v[0][i]) * size).length_squared();
                let down = (Vec2::new(u[1][i], v[1][i]) * size).length_squared();
                mipmap::detail(math::max(across, down))
            });
            mipmap::spread(&details)
        })
    }

    #[inline(never)]
    fn read_texels<const N: usize>(
        &self,
        [x, y]: [&[i32; N]; 2],
        level: u32,
        mut out: Channels<N>,
    ) {
        let Some(level) = self.levels.get(level as usize) else {
            return out.lists.fill([0.0; N]);
        };
        let [width, height] = level.size.to_array();
        let columns: [u32; N] = each!(i => (x[i] as u32).min(width - 1));
        level.nearest(&columns, &each!(i => (y[i] as u32).min(height - 1)), &mut out);
        for list in out.lists {
            *list = each!(i => if (x[i] as u32) < width && (y[i] as u32) < height { list[i] } else { 0.0 });
        }
    }
}

/// The colours that `read` fills in.
#[inline(always)]
pub(super) fn color(read: impl FnOnce(Channels<LANES>)) -> Vec4s {
    // Zeros would be a call to `memset`, which takes longer.
    let mut color = Vec4s::from(1.0);
    read(Channels::all(color.lists_mut()));
    color
}

#[inline(always)]
fn channel(first: usize, read: impl FnOnce(Channels<LANES>)) -> Floats {
    let mut values = Floats::splat(0.0);
    read(Channels { lists: std::slice::from_mut(&mut values.0), first });
    values
}

pub(super) fn one(read: impl FnOnce(Channels<1>)) -> Vec4 {
    let mut color = [[0.0]; 4];
    read(Channels::all(&mut color));
    color.map(|[value]| value).into()
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}x{}, {:?})", self.size().x, self.size().y, self.sampler)
    }
}
