//! Meshes, cameras and the GameMaker shapes.

mod cameras;
mod gamemaker;
mod meshes;
mod tiles;
mod tracks;

use goldraster::{Mesh, Topology, Vertex};

/// The corners of each triangle of a triangle list.
pub fn triangles(mesh: &Mesh) -> Vec<[Vertex; 3]> {
    assert_eq!(mesh.topology(), Topology::Triangles);
    let in_order: Vec<u32> = (0..mesh.vertices().len() as u32).collect();
    let faces = mesh.indices().unwrap_or(&in_order).as_chunks().0;
    faces.iter().map(|face| face.map(|at| mesh.vertices()[at as usize])).collect()
}

/// Along a triangle's front, and as long as its area.
pub fn area([a, b, c]: [Vertex; 3]) -> goldraster::glam::Vec3 {
    (b.position - a.position).cross(c.position - a.position) / 2.0
}
