//! An OBJ file as a whole model: a mesh for each object, material and topology.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use glam::{DMat4, DVec3, Vec3, Vec4};
use goldraster_base::{Error, Result};
use goldraster_core::{Topology, from_srgb};

use super::mtl::MtlLibrary;
use super::syntax::plain_name;
use super::{Obj, Run};
use crate::assets::cutter::Cutter;
use crate::assets::model::{Encoded, Model, Piece};
use crate::{Mesh, Vertex};

/// The corners of one topology that share an object and a material.
struct Group<'a> {
    run: &'a Run,
    topology: Topology,
    corners: Vec<u32>,
}

impl Obj {
    pub fn model(
        mut self,
        files: &mut Vec<PathBuf>,
        warnings: &mut Vec<Error>,
    ) -> Result<(Model, Vec<(String, Encoded<'static>)>)> {
        let mut library = MtlLibrary::default();
        let mut read = HashSet::new();
        for path in self.libraries.iter().filter(|path| read.insert(*path)) {
            files.push(path.clone());
            warnings.extend(library.read(path).unwrap_or_else(Some));
        }
        self.smooth();
        let mut vertices = std::mem::take(&mut self.geometry.vertices);
        for vertex in vertices.iter_mut().filter(|vertex| vertex.color != Vec4::ONE) {
            vertex.color = vertex.color.truncate().map(from_srgb).extend(vertex.color.w);
        }
        let mut model = Model::default();
        let mut materials = HashMap::new();
        let mut missing = Vec::new();
        let parts = self.parts();
        Model::check_pieces(parts.len())?;
        let mut cutter = Cutter::new(vertices, parts.len());
        let mut shares = HashMap::new();
        parts.iter().for_each(|part| *shares.entry(&part.run.object).or_insert(0) += 1);
        for Group { run, topology, mut corners } in parts {
            let material = *materials.entry(&run.material).or_insert_with(|| {
                let is_named = !["", "(null)", "None"].contains(&&*run.material);
                let found = library.material(&run.material, warnings);
                if found.is_none() && is_named && !self.libraries.is_empty() {
                    missing.push(&run.material);
                }
                model.materials.push(found?);
                Some(model.materials.len() - 1)
            });
            let mut vertices = cutter.cut(&mut corners);
            if let Some(transform) = material.map(|index| model.materials[index].uv_transform) {
                vertices.iter_mut().for_each(|at| at.uv = transform.transform_point2(at.uv));
            }
            let name = match shares[&run.object] > 1 && material.is_some() {
                true => format!("{}_{}", run.object, plain_name(&run.material)),
                false => run.object.to_string(),
            };
            let mesh = model.meshes.len();
            let world = DMat4::from_translation(self.geometry.origin);
            model.place(Piece {
                name: name.clone(),
                mesh,
                material,
                world,
                lightmap_scale: None,
                source: None,
            })?;
            model
                .meshes
                .push((name, Mesh::new(vertices, Some(corners), topology)?.fill_normals()?));
        }
        warnings.extend(missing.split_first().map(|(first, others)| {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(", nor {} more", others.len())
            };
            Error::new(format!("its libraries have no material `{first}`{more}"))
        }));
        Ok((model, library.images))
    }

    /// Each run, with its stretch of one of the geometry's lists.
    fn stretches(&self, list: usize) -> impl Iterator<Item = (&Run, std::ops::Range<usize>)> {
        let length = self.geometry.lists()[list].0.len();
        let ends = self.runs.iter().skip(1).map(move |run| run.starts[list]).chain([length]);
        self.runs.iter().zip(ends).map(move |(run, end)| (run, run.starts[list]..end))
    }

    fn parts(&self) -> Vec<Group<'_>> {
        let mut parts: Vec<Group> = Vec::new();
        for (list, (corners, topology)) in self.geometry.lists().into_iter().enumerate() {
            let mut places = HashMap::new();
            for (run, range) in self.stretches(list).filter(|(_, range)| !range.is_empty()) {
                let place = *places.entry((&run.object, &run.material)).or_insert(parts.len());
                if place == parts.len() {
                    parts.push(Group { run, topology, corners: Vec::new() });
                }
                parts[place].corners.extend(&corners[range]);
            }
        }
        parts
    }

    /// Where a smoothing group has no normals, its faces share one at each point.
    fn smooth(&mut self) {
        let smooth = self.stretches(0).filter(|(run, _)| run.smoothing != 0);
        let corners: Vec<(usize, u32)> = smooth
            .flat_map(|(run, range)| range.map(|corner| (corner, run.smoothing)))
            .filter(|&(corner, _)| self.corner(corner).normal == Vec3::ZERO)
            .collect();
        let point =
            |vertex: &Vertex, group| ((vertex.position + 0.0).to_array().map(f32::to_bits), group);
        let mut sums: HashMap<_, DVec3> = HashMap::new();
        for &(corner, group) in &corners {
            let [a, b, c] = [0, 1, 2].map(|i| self.corner(corner / 3 * 3 + i).position.as_dvec3());
            *sums.entry(point(self.corner(corner), group)).or_default() += (b - a).cross(c - a);
        }
        let mut copies = HashMap::new();
        for (corner, group) in corners {
            let old = *self.corner(corner);
            let geometry = &mut self.geometry;
            let copy = copies.entry((geometry.triangles[corner], group)).or_insert_with(|| {
                let normal = sums[&point(&old, group)].normalize_or_zero().as_vec3();
                geometry.vertices.push(Vertex { normal, ..old });
                geometry.vertices.len() as u32 - 1
            });
            geometry.triangles[corner] = *copy;
        }
    }

    fn corner(&self, corner: usize) -> &Vertex {
        &self.geometry.vertices[self.geometry.triangles[corner] as usize]
    }
}
