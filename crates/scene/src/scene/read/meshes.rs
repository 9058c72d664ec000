//! `[meshes.NAME]`, and the names by which nodes ask for meshes.

use std::collections::{BTreeMap, BTreeSet};

use super::jobs::{Done, Jobs};
use super::mesh_sources::{self, Tally};
use super::models::{Models, Whole};
use crate::assets::{Model, vertices_in_buffer};
use crate::scene::material::PLAIN;
use crate::scene::node::{MeshId, Node};
use crate::scene::syntax::{Table, Value};
use crate::{Mesh, Result, Topology};

const SOURCES: &[&str] = &["positions", "file", "track", "tilemap", "sprites"];

/// The keys that go with `positions`, but for `topology`, which a vertex buffer has too.
const INLINE: &[&str] = &["normals", "tangents", "uvs", "lightmap_uvs", "colors", "indices"];

type Shape = fn() -> Mesh;

const BUILT_IN: [(&str, Shape); 4] = [
    ("quad", Mesh::quad),
    ("cube", Mesh::cube),
    ("sphere", Mesh::sphere),
    ("screen", Mesh::screen),
];

/// The meshes that a scene asks for.
pub struct Meshes<'a> {
    jobs: Jobs<'a, Mesh>,
    tally: Tally,
    declared: Vec<&'a str>,
    /// The declared meshes, and the others that nodes have named.
    known: BTreeMap<&'a str, MeshId>,
    /// Those that are all of a model file.
    models: BTreeSet<usize>,
    /// Those whose missing tangents are not made until a material needs them.
    pub bare: BTreeMap<usize, Value<'a>>,
}

impl<'a> Meshes<'a> {
    pub fn new() -> Self {
        Self {
            jobs: Jobs::new(),
            tally: Tally::default(),
            declared: Vec::new(),
            known: BTreeMap::new(),
            models: BTreeSet::new(),
            bare: BTreeMap::new(),
        }
    }

    pub fn declare(&mut self, value: Value<'a>, models: &mut Models) -> Result<()> {
        let keys = [SOURCES, INLINE, &["topology", "layout", "part"]].concat();
        let table = value.table("a mesh")?.only(&keys)?;
        let source = table.one_of(SOURCES)?;
        if source.key != "positions" {
            table.forbid(INLINE, "only applies to a mesh that has `positions`")?;
        }
        if source.key != "file" {
            table.forbid(&["layout", "part"], "only applies to a mesh that has a `file`")?;
        }
        if source.key != "positions" && !table.has("layout") {
            table.forbid(&["topology"], "only applies to a mesh with `positions` or a `layout`")?;
        }
        let index = match source.key {
            "positions" => {
                let mesh = mesh_sources::inline(table)?;
                self.jobs.add(value, || mesh.build())
            }
            "track" => self.jobs.add(source, mesh_sources::track(source, &mut self.tally)?),
            "tilemap" => self.jobs.add(source, mesh_sources::tilemap(source, &mut self.tally)?),
            "sprites" => mesh_sources::sprites(source, &mut self.jobs, &mut self.tally)?,
            _ if table.has("layout") => self.vertex_buffer(source, table)?,
            _ => match models.part(source, table, |model| &model.meshes)? {
                Some(mesh) => {
                    let index = self.jobs.add(source, || Ok(mesh));
                    self.leave_bare(index, source)
                }
                None => self.model(source)?,
            },
        };
        self.declared.push(value.key);
        self.known.insert(value.key, MeshId { index, is_screen: false });
        Ok(())
    }

    /// The declared mesh of that name, or else the built-in one, or else the file.
    pub fn named(&mut self, name: Value<'a>) -> Result<MeshId> {
        let text = name.text()?;
        if let Some(&id) = self.known.get(text) {
            return Ok(id);
        }
        let index = match BUILT_IN.iter().find(|(built_in, _)| *built_in == text) {
            Some((_, shape)) => self.jobs.add(name, || Ok(shape())),
            None => self.model(name)?,
        };
        Ok(*self.known.entry(text).or_insert(MeshId { index, is_screen: text == "screen" }))
    }

    /// The models that are drawn with their own materials, by a node that names none. One that no
    /// node gives a material is not loaded as a mesh as well.
    pub fn take_whole_models(&mut self, nodes: &[Node]) -> Vec<Whole<'a>> {
        let meshes = |is_plain: bool| -> BTreeSet<usize> {
            let nodes = nodes.iter().filter(|node| (node.material == PLAIN) == is_plain);
            nodes.filter_map(|node| Some(node.mesh?.index)).collect()
        };
        let (dressed, mut wholes) = (meshes(false), Vec::new());
        for &mesh in self.models.intersection(&meshes(true)) {
            let Some((asked_by, path)) = self.jobs.file(mesh) else { continue };
            if Model::may_have_materials(path) {
                let is_loaded = dressed.contains(&mesh);
                wholes.push(Whole { mesh, asked_by, path: path.into(), is_loaded });
                if !is_loaded {
                    self.jobs.settle(mesh, Mesh::quad());
                }
            }
        }
        wholes
    }

    pub fn load(self) -> Done<'a, Mesh> {
        self.jobs.run(&[&self.declared[..], &BUILT_IN.map(|(name, _)| name)].concat())
    }

    fn model(&mut self, name: Value<'a>) -> Result<usize> {
        let index = self.jobs.add_file(name, String::new(), |path, notes| {
            let (mesh, warnings) = Mesh::open_without_tangents(path, &mut notes.files)?;
            notes.warnings = warnings;
            Ok(mesh)
        })?;
        self.models.insert(index);
        Ok(self.leave_bare(index, name))
    }

    fn vertex_buffer(&mut self, name: Value<'a>, table: Table<'a>) -> Result<usize> {
        table.forbid(&["part"], "does not apply to a vertex buffer")?;
        let layout = table.need("layout", |layout| layout.list(Value::variant))?;
        let topology = table.read("topology", Value::variant)?.unwrap_or(Topology::Triangles);
        self.tally.add(name, vertices_in_buffer(&name.path()?, &layout))?;
        let index =
            self.jobs.add_file(name, format!("{layout:?} {topology:?}"), move |path, _| {
                Mesh::open_bare_vertex_buffer(path, &layout, topology)
            })?;
        Ok(self.leave_bare(index, name))
    }

    fn leave_bare(&mut self, index: usize, name: Value<'a>) -> usize {
        self.bare.entry(index).or_insert(name);
        index
    }
}
