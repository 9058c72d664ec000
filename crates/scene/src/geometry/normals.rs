//! Normals for meshes that come without them.

use glam::Vec3;
use goldraster_base::Result;

use super::{Mesh, Vertex};

impl Mesh {
    /// Replaces each zero normal with its triangle's. Lines, points and triangles with no area
    /// face +z.
    pub(crate) fn fill_normals(self) -> Result<Self> {
        if self.vertices().iter().all(|vertex| vertex.normal != Vec3::ZERO) {
            return Ok(self);
        }
        let normal = |face: [u32; 3]| face_normal(face.map(|at| &self.vertices()[at as usize]));
        let normals: Vec<_> = self.primitives().map(normal).collect();
        self.fill(|vertex| &mut vertex.normal, |face, _| normals[face], |_| Vec3::Z)
    }
}

/// `None` for a triangle with no area. Doubles neither overflow nor vanish on any floats.
pub(super) fn face_normal(corners: [&Vertex; 3]) -> Option<Vec3> {
    let [a, b, c] = corners.map(|vertex| vertex.position.as_dvec3());
    (b - a).cross(c - a).try_normalize().map(|normal| normal.as_vec3())
}
