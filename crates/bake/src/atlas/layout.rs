//! An atlas that has been laid out.

use glam::{DVec2, UVec2, Vec2, Vec4};

pub(crate) struct Atlas {
    pub size: UVec2,
    /// The corners of each of the world's triangles, from 0 to 1.
    pub uvs: Vec<[Vec2; 3]>,
    /// One for each part.
    pub places: Vec<Place>,
}

/// How a part came by its texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// Its own lightmap coordinates, within this rectangle.
    Own(Vec4),
    Unwrapped,
    /// It has none.
    Nowhere,
}

impl Atlas {
    /// A triangle's corners, in texels.
    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        self.uvs[triangle as usize].map(|uv| uv.as_dvec2() * self.size.as_dvec2())
    }
}
