//! Each part's mesh with its place in the atlas, for a game to load.

use std::collections::HashMap;

use crate::Bake;
use crate::{Mesh, Result, Topology};
use goldraster_core::texture::to_byte;

impl Bake<'_> {
    /// In the mesh's own space. A vertex is copied where charts part, and triangles with no area
    /// are left out.
    pub(super) fn model(&self, part: usize) -> Result<Mesh> {
        let (surface, original) =
            (&self.scenery.world.surfaces[part], self.parts[part].mesh.vertices());
        let (mut vertices, mut indices, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for triangle in surface.triangles.clone() {
            let corners = self.scenery.world.triangles[triangle].vertices;
            for (vertex, lightmap_uv) in corners.into_iter().zip(self.atlas.uvs[triangle]) {
                let index = known.entry((vertex, lightmap_uv.to_array().map(f32::to_bits)));
                indices.push(*index.or_insert_with(|| {
                    let mut copy = original[(vertex - surface.first_vertex) as usize];
                    copy.lightmap_uv = lightmap_uv;
                    vertices.push(copy);
                    vertices.len() as u32 - 1
                }));
            }
        }
        Mesh::new(vertices, Some(indices), Topology::Triangles)
    }
}

/// GameMaker's list of triangles: position, normal, uv, colour, and the lightmap's uv.
pub(super) fn vertex_buffer(mesh: &Mesh) -> Vec<u8> {
    let mut words = Vec::new();
    for vertex in mesh.primitives().flatten().map(|index| &mesh.vertices()[index as usize]) {
        words.extend(vertex.position.to_array().map(f32::to_le_bytes));
        words.extend(vertex.normal.to_array().map(f32::to_le_bytes));
        words.extend(vertex.uv.to_array().map(f32::to_le_bytes));
        words.push(vertex.color.to_array().map(to_byte));
        words.extend(vertex.lightmap_uv.to_array().map(f32::to_le_bytes));
    }
    words.into_flattened()
}
