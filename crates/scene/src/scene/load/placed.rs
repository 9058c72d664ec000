//! Models that nodes place whole, with their own materials.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use goldraster_base::{Result, limits};
use goldraster_core::{Format, Topology};
use rayon::prelude::*;

use super::library::{Library, Loaded};
use super::meshes::Whole;
use super::nodes::{self, Cast};
use crate::assets::Model;
use crate::description::BakedPart;
use crate::geometry::{Mesh, Vertex};
use crate::scene::assets::{Placed, PlacedMesh};
use crate::scene::file::{Document, Place, Tree};
use crate::scene::material::{Material, PLAIN};
use crate::scene::model::describe_pieces;
use crate::scene::node::Node;
use crate::scene::read::read;
use crate::scene::render_target::OUTPUT;
use crate::scene::texture_id::TextureId;

/// Loads the parts of each model, and adds the models' other files to `files`.
pub fn load_models(loaded: &mut Loaded, nodes: &[Node], files: &mut Vec<PathBuf>) -> Result<()> {
    let wholes = std::mem::take(&mut loaded.wholes);
    let models: Vec<_> = wholes.par_iter().map(|whole| Model::open(&whole.path)).collect();
    let mut draws = 0;
    for (Whole { mesh, is_loaded, asked_by, path }, model) in wholes.into_iter().zip(models) {
        let blame = |error| asked_by.blame(error);
        let model = model.map_err(blame)?;
        files.extend_from_slice(&model.files);
        loaded.warnings.extend_from_slice(&model.warnings);
        if !model.has_materials {
            if !is_loaded {
                let (plain, warnings) =
                    Mesh::open_without_tangents(&path, &mut Vec::new()).map_err(blame)?;
                loaded.assets.meshes[mesh] = plain;
                loaded.warnings.extend(warnings);
            }
            continue;
        }
        if !is_loaded {
            // Whatever asks where the node is, and how large, can still ask its mesh.
            let corners = model.bounds().corners().map(Vertex::at).into();
            loaded.assets.meshes[mesh] =
                Mesh::new(corners, None, Topology::Points).map_err(blame)?;
        }
        let users = nodes.iter().filter(|node| node.material == PLAIN);
        let users = users.filter(|node| node.mesh.is_some_and(|id| id.index == mesh));
        draws += users.clone().count() * model.pieces.len();
        if draws > limits::NODES {
            let message =
                format!("the scene's models have more than {} parts in all", limits::NODES);
            return Err(asked_by.error(message));
        }
        for is_mirrored in users.map(|node| Placed::mirrors(node.world)).collect::<BTreeSet<_>>() {
            let parts = load_parts(loaded, model.clone(), &path, is_mirrored).map_err(blame)?;
            loaded.assets.placed.insert(mesh, is_mirrored, parts);
        }
    }
    // A file may have been read both as a mesh and as a model.
    let mut seen = HashSet::new();
    loaded.warnings.retain(|warning| seen.insert(warning.to_string()));
    Ok(())
}

/// Loads a model's pieces as a scene of their own, and adds what they use to `loaded`.
fn load_parts(
    loaded: &mut Loaded,
    mut model: Model,
    path: &Path,
    is_mirrored: bool,
) -> Result<Vec<PlacedMesh>> {
    let is_linear = loaded.render_targets[OUTPUT].format != Format::Rgba8;
    if is_mirrored {
        model.mirror_where(|_| true)?;
    }
    if !is_linear {
        model.encode_as_srgb()?;
    }
    let document = &Document::of_model(&describe_pieces(&model, path, is_linear), model, path)?;
    let tree = Tree { document, root: document.written()? };
    let description = read(&tree)?.description;
    let mut library = Library::declare(&description, tree.top(), &mut Vec::new())?;
    let cast = nodes::cast(&description, tree.top(), BTreeMap::new(), &mut library)?;
    let pieces: Vec<_> = cast.nodes.into_iter().map(|piece| piece.look).collect();
    let own = library.load(&pieces, &mut Vec::new())?;

    let assets = &mut loaded.assets;
    let part = |piece: &Node| {
        let mesh = assets.meshes.len() + piece.mesh?.index;
        let material = loaded.materials.len() + piece.material;
        Some(PlacedMesh { mesh, material, world: piece.world })
    };
    let parts = pieces.iter().filter_map(part).collect();
    for mut material in own.materials {
        let Material { texture, maps, .. } = &mut material;
        for id in [texture, &mut maps.normal, &mut maps.gloss, &mut maps.emission] {
            if let Some(TextureId::Image(index)) = id {
                *index += assets.textures.len();
            }
        }
        loaded.materials.push(material);
    }
    assets.meshes.extend(own.assets.meshes);
    assets.textures.extend(own.assets.textures);
    Ok(parts)
}

/// What a node's `parts` changes in the model that it places.
pub struct BakedParts<'a> {
    node: usize,
    at: Place<'a>,
    parts: Vec<Option<Relit>>,
}

/// A part as a bake left it: with another mesh, and a lightmap.
struct Relit {
    mesh: usize,
    lightmap: TextureId,
    range: Option<f32>,
}

pub fn baked_parts<'a>(cast: &Cast<'a>, library: &mut Library<'a>) -> Result<Vec<BakedParts<'a>>> {
    let mut all = Vec::new();
    for (node, member) in cast.nodes.iter().enumerate() {
        let Some(parts) = &member.keys.parts else { continue };
        let at = member.at.at("parts");
        let parts = parts.iter().zip(at.items()).map(|(part, at)| relit(part, at, library));
        all.push(BakedParts { node, at, parts: parts.collect::<Result<_>>()? });
    }
    Ok(all)
}

fn relit<'a>(
    part: &'a BakedPart,
    at: Place<'a>,
    library: &mut Library<'a>,
) -> Result<Option<Relit>> {
    if *part == BakedPart::default() {
        return Ok(None);
    }
    let need = |key, text| at.name_if(key, text).ok_or_else(|| at.lacks("a part", key));
    let lightmap = library.textures.flat(need("lightmap", &part.lightmap)?)?;
    if !matches!(lightmap, TextureId::Image(_)) {
        return Err(at.at("lightmap").must_be("an image, not a surface"));
    }
    let mesh = library.meshes.named(need("mesh", &part.mesh)?)?.index;
    Ok(Some(Relit { mesh, lightmap, range: part.lightmap_range }))
}

impl BakedParts<'_> {
    /// Gives the node a copy of its model, in which these parts are baked.
    pub fn apply(self, loaded: &mut Loaded, nodes: &mut [Node]) -> Result<()> {
        let Loaded { assets, materials, .. } = loaded;
        let node = &mut nodes[self.node];
        let mut parts = assets.placed.parts(node, node.world).unwrap_or_default().to_vec();
        let Some(whole) = node.mesh.as_mut().filter(|_| parts.len() == self.parts.len()) else {
            let [given, needed] = [self.parts.len(), parts.len()];
            let message = format!("`parts` has {given}, but the node places a model of {needed}");
            return Err(self.at.error(message).help("bake the scene again"));
        };
        for (part, relit) in parts.iter_mut().zip(self.parts) {
            let Some(Relit { mesh, lightmap, range }) = relit else { continue };
            let mut material = materials[part.material].clone();
            material.maps.lightmap = Some(lightmap);
            material.lightmap_range = range.unwrap_or(material.lightmap_range);
            *part = PlacedMesh { mesh, material: materials.len(), ..*part };
            materials.push(material);
        }
        assets.meshes.push(assets.meshes[whole.index].clone());
        whole.index = assets.meshes.len() - 1;
        assets.placed.insert(whole.index, Placed::mirrors(node.world), parts);
        Ok(())
    }
}
