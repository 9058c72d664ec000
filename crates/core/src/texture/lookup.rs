//! What a closure asks of a texture.

use std::array::from_ref;

use glam::{IVec3, Vec2, Vec3};

use crate::lanes::{Floats, LANES, Vec2s, Vec3s, Vec4s};

/// Any filtered read of a texture, for a batch of fragments or, where `N` is 1, for one place.
/// [`Texture::look_up`](crate::Texture::look_up) does it; its other methods are the common ones.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::glam::ivec3;
/// use goldraster::{Floats, Lookup, Texture, Vec2s};
///
/// /// How lit a point is, by one cascade of a shadow map, a texel to the right.
/// fn lit(cascades: &Texture, uv: &Vec2s, cascade: &Floats, depth: &Floats) -> Floats {
///     let lookup = Lookup::new(uv).layer(cascade).reference(depth).offset(ivec3(1, 0, 0));
///     cascades.look_up(&lookup).x
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lookup<'a, const N: usize = LANES> {
    pub(super) coordinates: [&'a [f32; N]; 3],
    pub(super) layer: Option<&'a [f32; N]>,
    pub(super) lod: Lod<'a, N>,
    pub(super) offset: IVec3,
    /// The least u and v and the greatest u and v that may be read, in place of the wrap.
    pub(super) bounds: Option<&'a [[f32; N]; 4]>,
    pub(super) reference: Option<&'a [f32; N]>,
    pub(super) gather: Option<usize>,
}

/// What chooses the level of detail.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lod<'a, const N: usize> {
    /// Nothing: it magnifies the first level.
    FullSize,
    /// The derivatives of each quad, and then a bias.
    Quads(Option<&'a [f32; N]>),
    Level(&'a [f32; N]),
    /// The coordinates' changes along x and along y.
    Gradients([[&'a [f32; N]; 3]; 2]),
}

/// No offset is larger. It is far above any GPU's limit, and keeps texel numbers small.
const FARTHEST_OFFSET: i32 = 1 << 14;

impl<'a, const N: usize> Lookup<'a, N> {
    /// A read at u, at u and v, or at u, v and w; for a cube map, in a direction of any length. The
    /// level of detail comes from derivatives for a batch, and is the full size for one place.
    #[inline(always)]
    pub fn new(coordinates: impl Coordinates<'a, N>) -> Self {
        Self {
            coordinates: coordinates.lists(),
            layer: None,
            lod: if N == LANES { Lod::Quads(None) } else { Lod::FullSize },
            offset: IVec3::ZERO,
            bounds: None,
            reference: None,
            gather: None,
        }
    }

    /// Reads this layer, or this cube of an array. It is rounded, and held to those that there are.
    #[must_use]
    #[inline(always)]
    pub fn layer(self, layer: &'a impl Number<N>) -> Self {
        Self { layer: Some(layer.list()), ..self }
    }

    /// Reads at this level of detail, where 0 is the full size and 1.5 is between the next two.
    #[must_use]
    #[inline(always)]
    pub fn level(self, level: &'a impl Number<N>) -> Self {
        Self { lod: Lod::Level(level.list()), ..self }
    }

    /// Reads the first level by the magnify filter, whatever the sampler's bias and clamps.
    #[must_use]
    #[inline(always)]
    pub fn full_size(self) -> Self {
        Self { lod: Lod::FullSize, ..self }
    }

    /// Reads as if the coordinates changed by `ddx` and `ddy` from pixel to pixel.
    #[must_use]
    #[inline(always)]
    pub fn gradients<C: Coordinates<'a, N>>(self, ddx: C, ddy: C) -> Self {
        Self { lod: Lod::Gradients([ddx.lists(), ddy.lists()]), ..self }
    }

    /// Moves the read by whole texels of each level, up to 16,384. A cube map ignores it.
    #[must_use]
    #[inline(always)]
    pub fn offset(self, texels: IVec3) -> Self {
        Self { offset: texels.map(|along| along.clamp(-FARTHEST_OFFSET, FARTHEST_OFFSET)), ..self }
    }

    /// Makes each texel 1 where `reference` passes the sampler's comparison against its red, and 0
    /// where not, before it is filtered or gathered. A filtered answer is in every channel.
    #[must_use]
    #[inline(always)]
    pub fn reference(self, reference: &'a impl Number<N>) -> Self {
        Self { reference: Some(reference.list()), ..self }
    }

    /// Gives one channel, from 0 to 3, of the four full-size texels that the linear filter would
    /// mix: the bottom left, bottom right, top right and top left.
    #[must_use]
    #[inline(always)]
    pub fn gather(self, channel: usize) -> Self {
        Self { gather: Some(channel.min(3)), ..self.full_size() }
    }
}

impl<'a> Lookup<'a> {
    /// Adds to the level of detail that derivatives give: 1 is twice as blurred.
    #[must_use]
    #[inline(always)]
    pub fn bias(self, bias: &'a Floats) -> Self {
        Self { lod: Lod::Quads(Some(&bias.0)), ..self }
    }

    /// Reads no texel outside `bounds`, which are the least u and v and the greatest u and v. That
    /// keeps a tile of a sheet apart from its neighbours.
    #[must_use]
    #[inline(always)]
    pub fn within(self, bounds: &'a Vec4s) -> Self {
        Self { bounds: Some(bounds.lists()), ..self }
    }
}

/// One number of a [`Lookup`]: [`Floats`] for a batch, and `f32` for one place.
pub trait Number<const N: usize> {
    /// Its value in each lane.
    fn list(&self) -> &[f32; N];
}

impl Number<LANES> for Floats {
    #[inline(always)]
    fn list(&self) -> &[f32; LANES] {
        &self.0
    }
}

impl Number<1> for f32 {
    #[inline(always)]
    fn list(&self) -> &[f32; 1] {
        from_ref(self)
    }
}

/// The coordinates of a [`Lookup`]: a reference to a number or a vector, or an array of references
/// to [`Floats`].
pub trait Coordinates<'a, const N: usize> {
    /// The three of them in each lane. Those that it lacks are 0.
    fn lists(self) -> [&'a [f32; N]; 3];
}

macro_rules! coordinates {
    ($($type:ty, $lanes:expr, |$it:ident| $lists:expr;)*) => {$(
        impl<'a> Coordinates<'a, { $lanes }> for $type {
            #[inline(always)]
            fn lists(self) -> [&'a [f32; $lanes]; 3] {
                let $it = self;
                $lists
            }
        }
    )*};
}

coordinates! {
    &'a Floats, LANES, |u| [&u.0, &[0.0; _], &[0.0; _]];
    &'a Vec2s, LANES, |at| [&at.x.0, &at.y.0, &[0.0; _]];
    &'a Vec3s, LANES, |at| [&at.x.0, &at.y.0, &at.z.0];
    [&'a Floats; 2], LANES, |at| [&at[0].0, &at[1].0, &[0.0; _]];
    [&'a Floats; 3], LANES, |at| [&at[0].0, &at[1].0, &at[2].0];
    &'a f32, 1, |u| [from_ref(u), &[0.0], &[0.0]];
    &'a Vec2, 1, |at| [from_ref(&at.x), from_ref(&at.y), &[0.0]];
    &'a Vec3, 1, |at| [from_ref(&at.x), from_ref(&at.y), from_ref(&at.z)];
}
