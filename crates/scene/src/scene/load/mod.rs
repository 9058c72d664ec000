//! From a description to a scene that can be drawn: what each key means, its default, and loading
//! the files that it names. Each part of the description comes with its place, for errors.

mod baked_parts;
mod jobs;
mod level;
mod library;
mod lights;
mod materials;
mod mesh_sources;
mod meshes;
mod models;
mod nodes;
mod passes;
mod placed;
mod sampler;
mod shaders;
mod state;
mod targets;
mod textures;
mod uniforms;

use std::collections::BTreeMap;
use std::path::PathBuf;

use goldraster_base::{Error, Result};

use super::content::Content;
use super::file::{Tree, presets};
use super::play::play;
use super::read::{Reading, read};
use super::render_target::OUTPUT;
use crate::level::Up;
use crate::{Level, Object};
use library::Library;

/// Loads a scene, with its warnings, and adds every file that it asks for to `files`.
pub(super) fn content(
    mut tree: Tree,
    objects: &BTreeMap<String, Object>,
    files: &mut Vec<PathBuf>,
) -> Result<(Content, Vec<Error>)> {
    presets::expand(&mut tree)?;
    let Reading { description, steps, faults } = read(&tree)?;
    let top = tree.top();

    let mut library = Library::declare(&description, top, files)?;
    let cast = nodes::cast(&description, top, faults, &mut library)?;
    let passes = passes::load(&description.passes, top, &cast, &library)?;
    let baked_parts = baked_parts::read(&cast, &mut library)?;
    if passes.is_empty() {
        nodes::link_surfaces(&cast, &mut library)?;
    }

    // Until the level is loaded, presets count as nodes, so that what they would draw is there.
    let mut looks: Vec<_> = cast.all().map(|member| member.look.clone()).collect();
    let mut loaded = library.load(&looks, files)?;
    placed::load_models(&mut loaded, &looks)?;
    for parts in baked_parts {
        parts.apply(&mut loaded, &mut looks)?;
    }
    looks.truncate(cast.nodes.len());

    let mut warnings = loaded.warnings;
    warnings.extend(nodes::idle_key(&cast));
    if !passes.is_empty() {
        warnings.extend(passes::warnings(top, &passes, &cast));
    } else if !looks.iter().any(|node| node.mesh.is_some() && node.render_target == OUTPUT) {
        let warning = tree.document.whole(Error::new("no node draws to the output"));
        warnings.push(warning.help("add [[nodes]] with a `mesh`"));
    }
    let mut content = Content {
        output_size: loaded.render_targets[OUTPUT].written_size,
        output_alpha: description.output.alpha.unwrap_or(false),
        selected: OUTPUT,
        camera: description.camera.unwrap_or_default(),
        fixed_camera: None,
        render_targets: loaded.render_targets,
        assets: loaded.assets,
        materials: loaded.materials,
        lighting: lights::lighting(&description.lighting, top.at("lighting"), files)?,
        written: looks.len(),
        nodes: looks,
        passes,
        level: Level::new(Up::default()),
        preset_looks: cast.preset_looks(),
    };
    content.level = level::load(&description, top, &cast, &content, objects, &mut warnings)?;
    play(&mut content, |level| level::play(level, &steps, top.at("play")))?;
    warnings.extend(shaders::warnings(&content));
    Ok((content, warnings))
}
