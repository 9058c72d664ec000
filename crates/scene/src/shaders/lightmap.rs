//! Baked light for things that stand still.

use glam::{Vec2, Vec4, Vec4Swizzles};
use goldraster_core::{Floats, Texture, Vec2s, Vec3s};

use crate::geometry::Vertex;

/// All of a texture, as a rectangle.
pub const WHOLE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

/// Baked light, and a node's place in it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lightmap<'a> {
    /// The atlas.
    pub texture: &'a Texture,
    /// What a full texel stands for.
    pub range: f32,
    /// The part of the atlas that lightmap coordinates 0..1 cover: least u and v, greatest u and v.
    pub rect: Vec4,
    /// The mean direction that the light comes from, stored as a normal map's are, but in the world.
    pub directions: Option<&'a Texture>,
    /// In each [channel](crate::Light::shadow_channel), the share of its lights that arrives.
    pub shadow_mask: Option<&'a Texture>,
}

impl<'a> Lightmap<'a> {
    /// The whole of `texture`, with range 1.
    pub fn new(texture: &'a Texture) -> Self {
        Self { texture, range: 1.0, rect: WHOLE, directions: None, shadow_mask: None }
    }

    /// Where a vertex lies in the atlas.
    #[inline(always)]
    pub fn uv(&self, vertex: &Vertex) -> Vec2 {
        self.rect.xy() + (self.rect.zw() - self.rect.xy()) * vertex.lightmap_uv
    }

    /// The light at what [`uv`](Self::uv) gave.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2s) -> Vec3s {
        self.texture.sample(uv).xyz() * self.range
    }

    /// What that light is multiplied by where a normal map turns the unit `normal` to `bumped`.
    ///
    /// The light is taken to be one beam and an even rest, by the length of its mean direction.
    #[inline(never)]
    pub fn relief(&self, uv: Vec2s, normal: &Vec3s, bumped: &Vec3s) -> Floats {
        let Some(directions) = self.directions else { return Floats::splat(1.0) };
        let direction = directions.sample(uv).xyz() * 2.0 - 1.0;
        let even = (1.0 - direction.length()).max(0.0) + 0.02;
        (direction.dot(*bumped).max(0.0) + even) / (direction.dot(*normal).max(0.0) + even)
    }
}
