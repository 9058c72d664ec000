//! From a scene file's tree to a loaded [`Scene`]: one file for each part of the format.

mod baking;
mod camera;
mod canvases;
mod jobs;
mod level;
mod lights;
mod materials;
mod mesh_sources;
mod meshes;
mod models;
mod nodes;
mod passes;
mod shaders;
mod state;
mod textures;
mod uniforms;

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::canvas::{Canvas, OUTPUT, drawing_order};
use super::lens::Lens;
use super::material::Material;
use super::model::Placed;
use super::syntax::{Source, Table, Value};
use super::{Assets, Scene};
use crate::level::Up;
use crate::{Error, Image, Level, Object, Result, limits};
use jobs::Jobs;
use meshes::Meshes;
use models::Models;
use shaders::Programs;
use textures::Textures;

pub(super) use camera::CAMERAS;
pub(super) use level::{INSTANCE_KEYS, too_many_lights};
pub(super) use materials::SHADERS;

/// The newest format that this version reads.
const FORMAT: u32 = 1;

#[rustfmt::skip]
const SECTIONS: &[&str] = &[
    "format", "output", "camera", "lighting", "textures", "surfaces", "meshes", "materials",
    "nodes", "passes", "variants", "presets", "objects", "level", "play",
];

/// What has been declared so far, and the loading that is put off.
struct Reader<'a> {
    canvases: Vec<Canvas>,
    images: Jobs<'a, Image>,
    textures: Textures<'a>,
    meshes: Meshes<'a>,
    models: Models,
    programs: Programs,
    materials: Vec<Material>,
    material_names: BTreeMap<&'a str, usize>,
    /// The copies of materials for nodes with a texture or a colour of their own.
    own_materials: BTreeMap<(usize, Option<&'a str>, [u32; 4]), usize>,
    /// For a canvas and a surface that it samples, the first `material` key that makes it so.
    uses: BTreeMap<[usize; 2], Value<'a>>,
    /// A warning about a node that lacks a mesh. One is enough.
    first_idle_key: Option<Error>,
}

/// Reads and loads a scene, and adds every file that it asks for to `files`.
pub(super) fn scene(
    source: &Source,
    tree: DeTable,
    objects: &BTreeMap<String, Object>,
    files: &mut Vec<PathBuf>,
) -> Result<Scene> {
    let item = Spanned::new(0..0, DeValue::Table(tree));
    let root = Value { source, key: "", item: &item }.table("a scene")?;
    root.read("format", format)?;
    root.only(SECTIONS)?;

    let (output, output_alpha) = canvases::output(root.get("output"))?;
    let lens = root.read("camera", camera::lens)?.unwrap_or(Lens::DEFAULT);
    let lighting = lights::lighting(root.get("lighting"))?;
    let mut reader = Reader::new(output, source);
    let declared = reader.declare(root);
    files.append(&mut reader.models.notes.files);
    files.append(&mut reader.programs.files);
    declared?;
    let mut nodes = root.read("nodes", |list| reader.nodes(list))?.unwrap_or_default();
    let (written, presets) = (nodes.len(), reader.presets(root)?);
    let passes = reader.passes(root, &nodes, &presets)?;
    // Until the level is read, presets count as nodes, so that what they would draw is loaded.
    nodes.extend(presets.iter().filter_map(|(_, look)| look.clone().ok()));
    let baked_parts = reader.baked_parts(root)?;
    if passes.is_empty() {
        reader.link_surfaces()?;
    }

    let wholes = reader.meshes.take_whole_models(&nodes);
    let bare = std::mem::take(&mut reader.meshes.bare);
    let Reader { canvases, images, textures, meshes, models, materials, first_idle_key, .. } =
        reader;
    let (assets, mut warnings) = load(images, textures, meshes, files)?;
    warnings.extend(models.notes.warnings);
    warnings.extend(first_idle_key);
    if !passes.is_empty() {
        warnings.extend(passes::warnings(root, &passes, &nodes[..written]));
    } else if !nodes[..written].iter().any(|node| node.mesh.is_some() && node.canvas == OUTPUT) {
        let warning = Error::new("no node draws to the output").in_file(&source.path);
        warnings.push(warning.help("add [[nodes]] with a `mesh`"));
    }
    let mut scene = Scene {
        output_size: canvases[OUTPUT].written_size,
        output_alpha,
        selected: OUTPUT,
        lens,
        canvases,
        assets,
        materials,
        lighting,
        nodes,
        written,
        passes,
        level: Level::new(Up::default()),
        preset_looks: BTreeMap::new(),
        origin: None,
        files: Vec::new(),
        warnings,
    };
    models::fill_tangents(&mut scene, &bare)?;
    models::place_all(&mut scene, wholes, files)?;
    for baking::Changes { node, asked_by, parts } in baked_parts {
        scene.light_parts(node, &parts).map_err(|error| asked_by.blame(error))?;
    }
    scene.lighting.probes = baking::probes(root, files)?;
    scene.nodes.truncate(written);
    level::read(&mut scene, root, presets, objects)?;
    root.read("play", |steps| scene.play(|level| level::play(level, steps)))?;
    scene.warnings.extend(shaders::warnings(&scene));
    Ok(Scene { files: files.clone(), ..scene })
}

impl<'a> Reader<'a> {
    fn new(output: Canvas, source: &Source) -> Self {
        Self {
            canvases: vec![output],
            images: Jobs::new(),
            textures: Textures::default(),
            meshes: Meshes::new(),
            models: Models::new(source),
            programs: Programs::default(),
            materials: vec![Material::plain()],
            material_names: BTreeMap::new(),
            own_materials: BTreeMap::new(),
            uses: BTreeMap::new(),
            first_idle_key: None,
        }
    }

    /// Reads everything that has a name, each sort before those that can use it.
    fn declare(&mut self, root: Table<'a>) -> Result<()> {
        for value in section(root, "textures")? {
            self.textures.declare(value, &mut self.images, &mut self.models)?;
        }
        for value in section(root, "surfaces")? {
            if self.canvases.len() > limits::SURFACES {
                let most = limits::SURFACES;
                return Err(value.error(format!("a scene can have at most {most} surfaces")));
            }
            self.textures.declare_surface(value, self.canvases.len())?;
            self.canvases.push(canvases::surface(value, &self.canvases[OUTPUT])?);
            canvases::fit_in_memory(&self.canvases, value)?;
        }
        for value in section(root, "meshes")? {
            self.meshes.declare(value, &mut self.models)?;
        }
        for value in section(root, "materials")? {
            let material = self.material(value)?;
            self.material_names.insert(value.key, self.materials.len());
            self.materials.push(material);
        }
        Ok(())
    }

    /// Tells each canvas which surfaces it samples, and refuses a cycle.
    fn link_surfaces(&mut self) -> Result<()> {
        for &[canvas, surface] in self.uses.keys() {
            self.canvases[canvas].inputs.push(surface);
        }
        let Err(cycle) = drawing_order(&self.canvases, 0..self.canvases.len()) else {
            return Ok(());
        };
        let round = cycle.iter().chain(&cycle[..1]);
        let names: Vec<_> =
            round.map(|&canvas| format!("`{}`", self.canvases[canvas].name)).collect();
        let message = format!("surfaces form a cycle: {}", names.join(" samples "));
        let closing_use = self.uses[&[cycle[cycle.len() - 1], cycle[0]]];
        Err(closing_use.error(message).help("a surface must be finished before it is sampled"))
    }
}

/// The named entries of a section.
fn section<'a>(root: Table<'a>, key: &str) -> Result<impl Iterator<Item = Value<'a>> + use<'a>> {
    named_entries(root.get(key))
}

pub(super) fn named_entries(section: Option<Value<'_>>) -> Result<impl Iterator<Item = Value<'_>>> {
    let key = section.map_or("", |section| section.key);
    let table =
        section.map(|it| it.table("a section").map_err(|error| named(error, key))).transpose()?;
    for value in table.into_iter().flat_map(Table::values) {
        value.table("an entry").map_err(|error| named(error, key))?;
    }
    Ok(table.into_iter().flat_map(Table::values))
}

fn named(error: Error, section: &str) -> Error {
    error.help(format!("each of the {section} has a table of its own: [{section}.NAME]"))
}

fn format(value: Value) -> Result<()> {
    let format = value.whole(1..=u32::MAX).map_err(|_| value.mismatch(&FORMAT.to_string()))?;
    if format <= FORMAT {
        return Ok(());
    }
    let message = format!("this scene is in format {format}, which is newer than {FORMAT}");
    Err(value.error(message).help("update goldraster"))
}

/// Loads all images and meshes at once.
fn load<'a>(
    images: Jobs<'a, Image>,
    textures: Textures<'a>,
    meshes: Meshes<'a>,
    files: &mut Vec<PathBuf>,
) -> Result<(Assets, Vec<Error>)> {
    let (images, meshes) = rayon::join(|| images.run(&textures.names()), || meshes.load());
    files.extend(images.notes.files.into_iter().chain(meshes.notes.files));
    let failures = images.failure.into_iter().chain(meshes.failure);
    if let Some((asked_by, error)) = failures.min_by_key(|(asked_by, _)| asked_by.span().start) {
        return Err(asked_by.blame(error));
    }
    let (textures, cube_maps) = textures.finish(&images.results)?;
    let placed = Placed::default();
    Ok((Assets { textures, cube_maps, meshes: meshes.results, placed }, meshes.notes.warnings))
}
