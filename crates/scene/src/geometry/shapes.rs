//! The built-in meshes. Their fronts are counter-clockwise, and textures are upright on them.

use glam::{DVec3, Vec2, Vec3};
use goldraster_core::Topology;

use super::transform::sin_cos_degrees;
use super::{Mesh, Vertex};

const SPHERE_COLUMNS: u32 = 64;
const SPHERE_ROWS: u32 = 32;

impl Mesh {
    /// A square from -1 to 1 in x and y that faces +z, with uv (0, 0) at (-1, 1).
    pub fn quad() -> Self {
        grids(1, 1, 1, |_, uv| on_square(Vec3::ZERO, Vec3::X, Vec3::Y, uv))
    }

    /// Covers the target under [`Camera::IDENTITY`](crate::Camera::IDENTITY), with uv (0, 0) at the
    /// top left.
    pub fn screen() -> Self {
        Self::quad()
    }

    /// A cube from -1 to 1, with the whole texture on each side.
    pub fn cube() -> Self {
        let [x, y, z] = Vec3::AXES;
        let sides = [(-z, y), (z, y), (x, -z), (x, z), (x, y), (-x, y)];
        grids(sides.len(), 1, 1, |side, uv| {
            let (right, up) = sides[side];
            on_square(right.cross(up), right, up, uv)
        })
    }

    /// A sphere of radius 1. The texture's top is at +y, its middle at +z and its seam at -z.
    pub fn sphere() -> Self {
        grids(1, SPHERE_COLUMNS, SPHERE_ROWS, |_, uv| {
            let (x, z) = sin_cos_degrees(f64::from(uv.x) * 360.0 - 180.0);
            let (radius, y) = sin_cos_degrees(f64::from(uv.y) * 180.0);
            let normal = DVec3::new(x * radius, y, z * radius).as_vec3();
            let tangent = DVec3::new(z, 0.0, -x).as_vec3().extend(1.0);
            Vertex { normal, tangent, uv, ..Vertex::at(normal) }
        })
    }
}

fn on_square(centre: Vec3, right: Vec3, up: Vec3, uv: Vec2) -> Vertex {
    let position = centre + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y);
    Vertex { normal: right.cross(up), tangent: right.extend(1.0), uv, ..Vertex::at(position) }
}

/// `count` grids of cells, from `vertex(grid, uv)`.
fn grids(count: usize, columns: u32, rows: u32, vertex: impl Fn(usize, Vec2) -> Vertex) -> Mesh {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for grid in 0..count {
        for row in 0..=rows {
            for column in 0..=columns {
                if row < rows && column < columns {
                    let top = vertices.len() as u32;
                    let bottom = top + columns + 1;
                    indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
                }
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                vertices.push(vertex(grid, uv));
            }
        }
    }
    Mesh::trusted(vertices, Some(indices), Topology::Triangles)
}
