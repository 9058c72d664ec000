//! Changes that fit a model to what a scene can say.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use goldraster_base::Result;
use goldraster_core::to_srgb;

use super::{Material, Model};
use crate::assets::geometry::{far_origin, place};
use crate::{Bounds, Mesh, Vertex};

impl Model {
    /// The box around all of its pieces.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.pieces.iter().flat_map(|piece| {
            let corners = self.meshes[piece.mesh].1.bounds().corners();
            corners.map(|corner| {
                DAffine3::from_mat4(piece.world).transform_point3(corner.as_dvec3()).as_vec3()
            })
        }))
    }

    /// Brings a model that lies far out to the origin, where floats can tell its points apart.
    pub(in crate::assets) fn recentre(&mut self) {
        let Some(origin) = far_origin(self.bounds()) else { return };
        let pieces = self.pieces.iter_mut().map(|piece| &mut piece.world);
        let lamps = self.lamps.iter_mut().map(|lamp| &mut lamp.world);
        let views = self.views.iter_mut().map(|view| &mut view.world);
        pieces.chain(lamps).chain(views).for_each(|world| world.w_axis -= origin.extend(0.0));
        self.origin = origin;
    }

    /// Moves a reflection out of the chosen pieces' matrices and into copies of their meshes. They
    /// stay where they are, and their triangles and bitangents are turned over.
    pub fn mirror_where(&mut self, chosen: impl Fn(DMat4) -> bool) -> Result<()> {
        let mirror = DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0));
        let mut copies = HashMap::new();
        for piece in self.pieces.iter_mut().filter(|piece| chosen(piece.world)) {
            let copy = *copies.entry(piece.mesh).or_insert(self.meshes.len());
            if copy == self.meshes.len() {
                let (name, mesh) = &self.meshes[piece.mesh];
                let mut vertices = mesh.vertices().to_vec();
                let mut corners = corners(mesh);
                place(&mut vertices, mirror);
                if let Some(corners) = corners.as_mut().filter(|_| mesh.topology().has_faces()) {
                    corners.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
                }
                let mirrored = Mesh::new(vertices, corners, mesh.topology())?;
                self.meshes.push((format!("{name}_mirrored"), mirrored));
            }
            piece.mesh = copy;
            piece.world *= mirror;
            piece.source.iter_mut().for_each(|source| source.is_mirrored ^= true);
        }
        self.tidy_names();
        Ok(())
    }

    /// Encodes its colours, for a scene that shows them as they are.
    pub fn encode_as_srgb(&mut self) -> Result<()> {
        for material in &mut self.materials {
            material.color = material.color.truncate().map(to_srgb).extend(material.color.w);
            material.emission = material.emission.map(to_srgb);
        }
        let is_tinted = |vertex: &Vertex| vertex.color.truncate() != Vec3::ONE;
        let encoded = |vertex: &Vertex| Vertex {
            color: vertex.color.truncate().map(to_srgb).extend(vertex.color.w),
            ..*vertex
        };
        for (_, mesh) in &mut self.meshes {
            if mesh.vertices().iter().any(is_tinted) {
                let vertices = mesh.vertices().iter().map(encoded).collect();
                *mesh = Mesh::new(vertices, corners(mesh), mesh.topology())?;
            }
        }
        Ok(())
    }

    /// Lines and points have no surface to light, so they take unlit copies of their materials.
    pub(in crate::assets) fn unlight_lines(&mut self) {
        let mut copies = HashMap::new();
        for piece in &mut self.pieces {
            if !self.meshes[piece.mesh].1.topology().has_faces() {
                piece.material = Some(*copies.entry(piece.material).or_insert_with(|| {
                    let old = piece
                        .material
                        .map_or_else(|| Material::clay("default"), |at| self.materials[at].clone());
                    let name = format!("{}_unlit", old.name);
                    self.materials.push(Material { name, unlit: true, ..old });
                    self.materials.len() - 1
                }));
            }
        }
    }
}

fn corners(mesh: &Mesh) -> Option<Vec<u32>> {
    mesh.indices().map(<[u32]>::to_vec)
}
