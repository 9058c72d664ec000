//! Textured rectangles.

use glam::Vec2;

use crate::description::{Mesh, Vertices};

/// A rectangle's top-left and bottom-right corners, and the texels that it shows there.
pub struct Quad {
    pub corners: [Vec2; 2],
    pub texels: [Vec2; 2],
}

/// A mesh of rectangles that are wound like tiles.
pub fn quads_mesh(quads: &[Quad], texture_size: Vec2) -> Mesh {
    let corners = |[a, b]: [Vec2; 2]| [[a.x, a.y], [b.x, a.y], [a.x, b.y], [b.x, b.y]];
    let positions = quads.iter().flat_map(|quad| corners(quad.corners)).map(|[x, y]| [x, y, 0.0]);
    let uvs = quads.iter().flat_map(|quad| corners(quad.texels.map(|at| at / texture_size)));
    let indices =
        (0..quads.len() as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at));
    Mesh::Vertices(Vertices {
        positions: positions.collect(),
        uvs: Some(uvs.collect()),
        indices: Some(indices.collect()),
        ..Vertices::default()
    })
}
