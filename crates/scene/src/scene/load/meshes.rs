//! Meshes, and the names by which nodes ask for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use goldraster_base::Result;

use super::jobs::{Done, Jobs};
use super::mesh_sources::{self, Tally};
use super::models::Models;
use crate::assets::vertices_in_buffer;
use crate::scene::file::{Name, Place};
use crate::scene::material::PLAIN;
use crate::scene::node::{BUILT_IN_MESHES, MeshId, Node};
use crate::{Mesh, description};

/// The meshes that a scene asks for.
#[derive(Default)]
pub struct Meshes<'a> {
    jobs: Jobs<'a, Mesh>,
    tally: Tally,
    declared: Vec<&'a str>,
    /// The declared meshes, and the others that nodes have named.
    known: BTreeMap<&'a str, MeshId>,
    /// Those that are all of a model file.
    models: BTreeSet<usize>,
    /// Those whose missing tangents are not made until a material needs them.
    pub bare: BTreeMap<usize, Place<'a>>,
}

/// A model file that some node draws with its own materials.
pub struct Whole<'a> {
    /// The mesh that stands for it.
    pub mesh: usize,
    /// Whether that mesh has the model's geometry, for nodes that give it a material.
    pub is_loaded: bool,
    pub asked_by: Place<'a>,
    pub path: PathBuf,
}

impl<'a> Meshes<'a> {
    pub fn declare(
        &mut self,
        mesh: &'a description::Mesh,
        at: Place<'a>,
        models: &mut Models,
    ) -> Result<()> {
        let Self { jobs, tally, .. } = self;
        let index = match mesh {
            description::Mesh::Vertices(vertices) => {
                jobs.add(at, || mesh_sources::inline(vertices))
            }
            description::Mesh::Track(track) => {
                mesh_sources::track(track, at.at("track"), jobs, tally)?
            }
            description::Mesh::TileMap(map) => {
                mesh_sources::tilemap(map, at.at("tilemap"), jobs, tally)?
            }
            description::Mesh::Sprites(all) => {
                mesh_sources::sprites(all, at.at("sprites"), jobs, tally)?
            }
            description::Mesh::Model { file, part: None } => self.model(at.name("file", file))?,
            description::Mesh::Model { file, part: Some(part) } => {
                let file = at.name("file", file);
                let mesh = models.part(file, at.name("part", part), |model| &model.meshes)?;
                let index = jobs.add(file.at, || Ok(mesh));
                self.leave_bare(index, file)
            }
            description::Mesh::VertexBuffer { file, layout, topology } => {
                let file = at.name("file", file);
                let topology = topology.unwrap_or_default();
                tally.add(file.at, vertices_in_buffer(&file.path()?, layout))?;
                let index =
                    jobs.add_file(file, format!("{layout:?} {topology:?}"), move |path, _| {
                        Mesh::open_bare_vertex_buffer(path, layout, topology)
                    })?;
                self.leave_bare(index, file)
            }
        };
        self.declared.push(at.key);
        self.known.insert(at.key, MeshId { index, is_screen: false });
        Ok(())
    }

    /// The declared mesh of that name, or else the built-in one, or else the file.
    pub fn named(&mut self, name: Name<'a>) -> Result<MeshId> {
        if let Some(&id) = self.known.get(name.text) {
            return Ok(id);
        }
        let index = match BUILT_IN_MESHES.iter().find(|(built_in, _)| *built_in == name.text) {
            Some((_, shape)) => self.jobs.add(name.at, || Ok(shape())),
            None => self.model(name)?,
        };
        Ok(*self
            .known
            .entry(name.text)
            .or_insert(MeshId { index, is_screen: name.text == "screen" }))
    }

    /// The models that are drawn with their own materials, by a node that names none. One that no
    /// node gives a material is not loaded as a mesh as well.
    pub fn take_whole_models(&mut self, nodes: &[Node]) -> Vec<Whole<'a>> {
        let meshes = |is_plain: bool| -> BTreeSet<usize> {
            let nodes = nodes.iter().filter(|node| (node.material == PLAIN) == is_plain);
            nodes.filter_map(|node| Some(node.mesh?.index)).collect()
        };
        let dressed = meshes(false);
        let mut wholes = Vec::new();
        for &mesh in self.models.intersection(&meshes(true)) {
            let Some((asked_by, path)) = self.jobs.file(mesh) else { continue };
            if !path.is_file() {
                // Its job tells whether the name is a slip.
                continue;
            }
            let is_loaded = dressed.contains(&mesh);
            wholes.push(Whole { mesh, asked_by, path: path.into(), is_loaded });
            if !is_loaded {
                self.jobs.settle(mesh, Mesh::quad());
            }
        }
        wholes
    }

    pub fn load(self) -> Done<'a, Mesh> {
        self.jobs.run(&[&self.declared[..], &BUILT_IN_MESHES.map(|(name, _)| name)].concat())
    }

    fn model(&mut self, file: Name<'a>) -> Result<usize> {
        let index = self.jobs.add_file(file, String::new(), |path, notes| {
            let (mesh, warnings) = Mesh::open_without_tangents(path, &mut notes.files)?;
            notes.warnings = warnings;
            Ok(mesh)
        })?;
        self.models.insert(index);
        Ok(self.leave_bare(index, file))
    }

    fn leave_bare(&mut self, index: usize, file: Name<'a>) -> usize {
        self.bare.entry(index).or_insert(file.at);
        index
    }
}
