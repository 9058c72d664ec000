//! A glTF file as a whole model: a mesh for each primitive, shared by the nodes that show it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::Arc;

use glam::Vec2;
use goldraster_base::{Error, Result};

use super::extensions;
use super::file::{File, item};
use super::geometry::join;
use super::schema::Node;
use super::tree::{MeshInstance, NodeTree};
use crate::Mesh;
use crate::assets::cutter::Cutter;
use crate::assets::geometry::Geometry;
use crate::assets::gltf_source::GltfSource;
use crate::assets::model::{Encoded, Model, Piece};
use crate::assets::names::shortened;
use crate::geometry::check_counts;

/// What a primitive became.
struct Built {
    mesh: usize,
    material: Option<usize>,
    /// Its place in its mesh.
    primitive: usize,
}

/// A model in the making.
struct Builder<'a> {
    file: &'a File<'a>,
    tree: &'a NodeTree,
    model: Model,
    /// For each material, which set of uvs its textures take.
    uv_sets: Vec<usize>,
    vertices: usize,
}

impl File<'_> {
    pub fn model(
        &self,
        path: &Path,
        warnings: &mut Vec<Error>,
    ) -> Result<(Model, Vec<(String, Encoded<'_>)>)> {
        warnings.extend(extensions::check_model(&self.document)?);
        let tree = self.tree()?;
        let (materials, uv_sets) = self.materials(warnings)?.into_iter().unzip();
        let lamps = self.lamps(&tree)?;
        let views = self.views(&tree, warnings)?;
        let lamp_units = self.lamp_units();
        let model = Model { materials, lamps, views, lamp_units, ..Model::default() };
        let mut builder = Builder { file: self, tree: &tree, model, uv_sets, vertices: 0 };
        builder.place_all(&self.placed_meshes(&tree)?, path.into())?;
        Ok((builder.model, self.images(path)?))
    }
}

impl Builder<'_> {
    fn place_all(&mut self, all: &[MeshInstance], file: Arc<Path>) -> Result<()> {
        // A node that poses its mesh cannot share it.
        let key = |number: usize| {
            let is_posed =
                all[number].node.is_some_and(|n| n.skin.is_some() || n.weights.is_some());
            (all[number].index, is_posed.then_some(number))
        };
        let distinct: BTreeMap<_, _> = (0..all.len()).map(key).zip(all).collect();
        self.file.check_size(distinct.into_values())?;
        let mut built: BTreeMap<_, Vec<Built>> = BTreeMap::new();
        for (number, placed) in all.iter().enumerate() {
            let node_name = placed.node.and_then(|node| node.name.as_deref());
            let name = shortened(node_name.or(placed.mesh.name.as_deref()).unwrap_or("mesh"));
            let parts = match built.entry(key(number)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.parts(placed, name)?),
            };
            for &Built { mesh, material, primitive } in &*parts {
                let name = self.part_name(name, placed, material);
                let file = file.clone();
                let source =
                    Some(GltfSource { file, instance: number, primitive, is_mirrored: false });
                let lightmap_scale = placed.node.and_then(Node::lightmap_scale);
                let world = placed.world;
                self.model.place(Piece { name, mesh, material, world, lightmap_scale, source })?;
            }
        }
        Ok(())
    }

    /// Meshes take the name of their first node: Blender calls most of its own `Cube.001`.
    fn parts(&mut self, placed: &MeshInstance, name: &str) -> Result<Vec<Built>> {
        let mut parts = Vec::new();
        let mut numbers = 0..;
        for batch in placed.mesh.batches() {
            let shared = self.file.vertices(&batch[0], placed, self.tree)?;
            let count = shared.len();
            let mut cutter = Cutter::new(shared, batch.len());
            for (primitive, number) in batch.iter().zip(&mut numbers) {
                let mut geometry = Geometry::default();
                let material = primitive.material;
                let corners = self.file.corners(primitive, count, 0)?;
                join(&mut geometry, corners, primitive, false)?;
                let lists = geometry.into_lists();
                let Some((mut corners, topology)) =
                    lists.into_iter().find(|(all, _)| !all.is_empty())
                else {
                    continue;
                };
                let mut vertices = cutter.cut(&mut corners);
                self.vertices += vertices.len();
                check_counts(self.vertices, 0)?;
                if let Some(index) = material {
                    let transform = item(&self.model.materials, index, "material")?.uv_transform;
                    for vertex in &mut vertices {
                        if self.uv_sets[index] == 1 {
                            vertex.uv = vertex.lightmap_uv;
                            vertex.lightmap_uv = Vec2::ZERO;
                        }
                        vertex.uv = transform.transform_point2(vertex.uv);
                    }
                }
                let mesh = Mesh::new(vertices, Some(corners), topology)?.fill_normals()?;
                parts.push(Built { mesh: self.model.meshes.len(), material, primitive: number });
                self.model.meshes.push((self.part_name(name, placed, material), mesh));
            }
        }
        Ok(parts)
    }

    fn part_name(&self, name: &str, placed: &MeshInstance, material: Option<usize>) -> String {
        match material.filter(|_| placed.mesh.primitives.len() > 1) {
            Some(index) => format!("{name}_{}", shortened(&self.model.materials[index].name)),
            None => name.into(),
        }
    }
}
