//! Baked light for things that stand still.

use glam::{Vec2, Vec4, Vec4Swizzles};
use goldraster_core::{Texture, Vec2s, Vec3s};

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
}

impl<'a> Lightmap<'a> {
    /// The whole of `texture`, with range 1.
    pub fn new(texture: &'a Texture) -> Self {
        Self { texture, range: 1.0, rect: WHOLE }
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
}
