//! What a scene takes from model files: a `part` of one, or all of it with its own materials.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::jobs::Notes;
use crate::assets::{Model, identity};
use crate::scene::Scene;
use crate::scene::canvas::OUTPUT;
use crate::scene::material::PLAIN;
use crate::scene::model::Placed;
use crate::scene::syntax::{Source, Table, Value};
use crate::suggest::suggest;
use crate::{Format, Mesh, Result, Topology, Vertex, limits};

/// The models that parts are taken from, each opened once.
#[derive(Default)]
pub struct Models {
    by_file: HashMap<PathBuf, Arc<Model>>,
    /// Where the last part was found. The next is usually just after it.
    latest: usize,
    pub notes: Notes,
}

impl Models {
    pub fn new(source: &Source) -> Self {
        let mut models = Self::default();
        source.model.iter().for_each(|model| models.keep(&source.path, model.clone()));
        models
    }

    /// What the table's `part` names, if it has one, in one of the lists of the model in `file`.
    pub fn part<T: Clone>(
        &mut self,
        file: Value,
        table: Table,
        list: fn(&Model) -> &Vec<(String, T)>,
    ) -> Result<Option<T>> {
        let Some(part) = table.get("part") else { return Ok(None) };
        let (path, name) = (file.path()?, part.text()?);
        if !self.by_file.contains_key(&identity(&path)) {
            self.notes.files.push(path.clone());
            self.keep(&path, Arc::new(Model::open(&path).map_err(|error| file.blame(error))?));
        }
        let list = list(&self.by_file[&identity(&path)]);
        let mut places = (0..list.len()).map(|step| (self.latest + step) % list.len());
        self.latest = places.find(|&place| list[place].0 == name).ok_or_else(|| {
            let names = list.iter().map(|(name, _)| name.as_str());
            part.error(format!("the model has no such part as `{name}`")).help(suggest(name, names))
        })?;
        Ok(Some(list[self.latest].1.clone()))
    }

    fn keep(&mut self, path: &Path, model: Arc<Model>) {
        self.notes.files.extend_from_slice(&model.files);
        self.notes.warnings.extend_from_slice(&model.warnings);
        self.by_file.insert(identity(path), model);
    }
}

/// A model file that some node draws with its own materials.
pub struct Whole<'a> {
    /// The mesh that stands for it.
    pub mesh: usize,
    /// Whether that mesh has the model's geometry, for nodes that give it a material.
    pub is_loaded: bool,
    pub asked_by: Value<'a>,
    pub path: PathBuf,
}

/// Makes the missing tangents of those `bare` meshes whose materials take any. It is the slowest
/// part of loading a mesh.
pub fn fill_tangents(scene: &mut Scene, bare: &BTreeMap<usize, Value>) -> Result<()> {
    let nodes = scene.nodes.iter().filter(|node| scene.materials[node.material].takes_tangents());
    let wanted: BTreeSet<_> = nodes.filter_map(|node| Some(node.mesh?.index)).collect();
    let fill =
        |(index, mesh): (usize, Mesh)| match bare.get(&index).filter(|_| wanted.contains(&index)) {
            Some(file) => mesh.fill_tangents().map_err(|error| file.blame(error)),
            None => Ok(mesh),
        };
    let meshes = std::mem::take(&mut scene.assets.meshes).into_par_iter().enumerate();
    scene.assets.meshes =
        meshes.map(fill).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
    Ok(())
}

/// Gives the scene each model's parts, and adds the models' other files to `files`.
pub fn place_all(scene: &mut Scene, wholes: Vec<Whole>, files: &mut Vec<PathBuf>) -> Result<()> {
    let models: Vec<_> = wholes.par_iter().map(|whole| Model::open(&whole.path)).collect();
    let (is_linear, mut draws) = (scene.canvases[OUTPUT].format != Format::Rgba8, 0);
    for (Whole { mesh, is_loaded, asked_by, path }, model) in wholes.into_iter().zip(models) {
        let model = model.map_err(|error| asked_by.blame(error))?;
        files.extend_from_slice(&model.files);
        scene.warnings.extend_from_slice(&model.warnings);
        if !model.has_materials {
            if !is_loaded {
                let opened = Mesh::open_without_tangents(&path, &mut Vec::new());
                let (plain, warnings) = opened.map_err(|error| asked_by.blame(error))?;
                scene.assets.meshes[mesh] = plain;
                scene.warnings.extend(warnings);
            }
            continue;
        }
        if !is_loaded {
            // Whatever asks where the node is, and how large, can still ask its mesh.
            let corners = model.bounds().corners().map(Vertex::at).into();
            let outline = Mesh::new(corners, None, Topology::Points);
            scene.assets.meshes[mesh] = outline.map_err(|error| asked_by.blame(error))?;
        }
        let users = scene.nodes.iter().filter(|node| node.material == PLAIN);
        let users = users.filter(|node| node.mesh.is_some_and(|id| id.index == mesh));
        draws += users.clone().count() * model.pieces.len();
        if draws > limits::NODES {
            let most = limits::NODES;
            return Err(
                asked_by.error(format!("the scene's models have more than {most} parts in all"))
            );
        }
        for is_mirrored in users.map(|node| Placed::mirrors(node.world)).collect::<BTreeSet<_>>() {
            let parts = Placed::load(model.clone(), &path, is_mirrored, is_linear);
            scene.graft(parts.map_err(|error| asked_by.blame(error))?, mesh, is_mirrored);
        }
    }
    // A file may have been read both as a mesh and as a model.
    let mut seen = HashSet::new();
    scene.warnings.retain(|warning| seen.insert(warning.to_string()));
    Ok(())
}
