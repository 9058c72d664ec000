//! Batches of upright rectangles: sprites, and the cells of a tile map.

use glam::{Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result};
use goldraster_core::Topology;

use super::mesh::check_counts;
use super::tangents::flat_tangents;
use super::{Mesh, Vertex};

/// The corners of a rectangle where y points down: top left, top right, bottom left, bottom right.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

impl Mesh {
    /// One textured rectangle of `size` around each centre, in order: upright and clockwise under
    /// a pixel camera, like a tile. `colors` has one for each sprite; without it they are white.
    pub fn sprites(centres: &[Vec3], size: Vec2, colors: Option<&[Vec4]>) -> Result<Self> {
        if let Some(colors) = colors.filter(|colors| colors.len() != centres.len()) {
            let sprites = centres.len();
            let colors = colors.len();
            return Err(Error::new(format!("there are {sprites} sprites but {colors} colors"))
                .help("give one colour for each position"));
        }
        rectangles(
            centres.len(),
            centres.iter().enumerate().map(|(sprite, &centre)| {
                let color = colors.map_or(Vec4::ONE, |colors| colors[sprite]);
                let position = |corner: Vec2| centre + ((corner - 0.5) * size).extend(0.0);
                CORNERS.map(|uv| Vertex { uv, color, ..Vertex::at(position(uv)) })
            }),
        )
    }
}

/// A mesh of `count` rectangles, each given by its [`CORNERS`], split as GameMaker splits a tile.
pub(super) fn rectangles(count: usize, all: impl Iterator<Item = [Vertex; 4]>) -> Result<Mesh> {
    check_counts(count * 4, count * 6)?;
    let mut vertices = Vec::with_capacity(count * 4);
    for corners in all {
        let corners = corners.map(|vertex| Vertex { normal: Vec3::Z, ..vertex });
        let [tangent, ..] = flat_tangents([&corners[0], &corners[1], &corners[2]]);
        vertices.extend(corners.map(|vertex| Vertex { tangent, ..vertex }));
    }
    let indices = (0..count as u32).flat_map(|i| [0, 1, 2, 2, 1, 3].map(|corner| 4 * i + corner));
    Mesh::new(vertices, Some(indices.collect()), Topology::Triangles)
}
