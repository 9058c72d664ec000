//! The varyings that every built-in shader has.

use glam::{Vec2, Vec4};
use goldraster_core::{Flat, Texture, Vec4s, varyings};

use crate::geometry::Vertex;

varyings! {
    /// The varyings that give a fragment its base colour: `color` times a texture at `uv`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct BaseColor => BaseColors {
        /// The texture coordinate.
        pub uv: Vec2,
        /// The vertex's colour times the material's.
        pub color: Vec4,
        /// The vertex's [`uv_bounds`](Vertex::uv_bounds).
        pub tile: Flat<Vec4>,
    }
}

impl BaseColor {
    /// Those of one vertex.
    #[inline(always)]
    pub fn new(vertex: &Vertex, material_color: Vec4) -> Self {
        Self { uv: vertex.uv, color: vertex.color * material_color, tile: Flat(vertex.uv_bounds) }
    }
}

impl BaseColors {
    /// Reads the texture into `texel`, or white without one. If the mesh
    /// [`is_tiled`](crate::Mesh::is_tiled), filtering stays in the tile.
    #[inline(always)]
    pub fn sample_into(&self, texture: Option<&Texture>, is_tiled: bool, texel: &mut Vec4s) {
        match texture {
            Some(texture) if is_tiled => texture.sample_within_into(&self.uv, &self.tile, texel),
            Some(texture) => texture.sample_into(&self.uv, texel),
            None => *texel = Vec4::ONE.into(),
        }
    }
}
