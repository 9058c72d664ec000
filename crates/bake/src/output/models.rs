//! Each part's mesh with its place in the atlas, for a game to load.

use std::collections::HashMap;

use goldraster_base::{Result, to_byte};
use goldraster_core::Topology;
use goldraster_scene::Mesh;
use goldraster_scene::assets::Names;

use crate::atlas::Place;
use crate::state::Bake;

/// A part that has texels, and the name of its model's files.
pub(super) struct NamedPart {
    pub part: usize,
    pub name: String,
}

impl Bake<'_> {
    pub(super) fn named_parts(&self) -> Vec<NamedPart> {
        let mut names = Names::default();
        let named = |part: usize| {
            let label = &self.parts[part].label;
            let wish = label.name.clone().unwrap_or_else(|| format!("node-{}", label.index));
            NamedPart { part, name: names.unique(&wish) }
        };
        let has_texels = |&part: &usize| self.atlas.places[part] != Place::Nowhere;
        (0..self.parts.len()).filter(has_texels).map(named).collect()
    }

    /// In the mesh's own space. A vertex is copied where charts part, and triangles with no area
    /// are left out.
    pub(super) fn model(&self, part: usize) -> Result<Mesh> {
        let instance = &self.scenery.world.instances[part];
        let original = self.parts[part].mesh.vertices();
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut known = HashMap::new();
        for triangle in instance.triangles.clone() {
            let corners = self.scenery.world.triangles[triangle].vertices;
            for (vertex, lightmap_uv) in corners.into_iter().zip(self.atlas.uvs[triangle]) {
                let index = known.entry((vertex, lightmap_uv.to_array().map(f32::to_bits)));
                indices.push(*index.or_insert_with(|| {
                    let mut copy = original[(vertex - instance.first_vertex) as usize];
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
