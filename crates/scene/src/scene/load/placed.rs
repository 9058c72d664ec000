//! Models that nodes place whole, with their own materials.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use glam::{DMat4, Vec3};
use goldraster_base::{Result, limits};
use goldraster_core::{Format, Topology};

use super::library::{Library, Loaded};
use super::meshes::Whole;
use super::nodes;
use crate::assets::Model;
use crate::geometry::{Mesh, Vertex};
use crate::scene::assets::{Placed, PlacedMesh};
use crate::scene::file::{Document, Tree};
use crate::scene::material::{Material, PLAIN};
use crate::scene::model::describe_pieces;
use crate::scene::node::Node;
use crate::scene::read::read;
use crate::scene::render_target::OUTPUT;
use crate::scene::texture_id::TextureId;

/// Loads the parts of each model.
pub fn load_models(loaded: &mut Loaded, nodes: &[Node]) -> Result<()> {
    let wholes = std::mem::take(&mut loaded.wholes);
    let mut draws = 0;
    for (Whole { mesh, is_loaded, asked_by, path }, model) in wholes {
        let blame = |error| asked_by.blame(error);
        loaded.warnings.extend_from_slice(&model.warnings);
        if !is_loaded {
            // Whatever asks where the node is, and how large, can still ask its mesh.
            let corner = |corner: Vec3| Vertex::at(corner + model.origin.as_vec3());
            let corners = model.bounds().corners().map(corner).into();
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
    let sources = model.pieces.iter().map(|piece| (piece.name.clone(), piece.source.clone()));
    let sources: BTreeMap<_, _> = sources.collect();
    let origin = DMat4::from_translation(model.origin);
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
        let source = sources.get(piece.name.as_ref()?)?.clone();
        let world = origin * piece.world.as_dmat4();
        let lightmap_scale = piece.lightmap_scale;
        Some(PlacedMesh { mesh, material, world, lightmap_scale, source })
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
