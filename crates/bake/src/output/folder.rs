//! The folder that a bake writes to, and what it does with the files that are there.

use std::path::Path;

use goldraster_base::Image;
use goldraster_base::files::paths::names_in;
use goldraster_base::files::{Folder, contents, decode_image, first_free, is_taken, picture_text};

use super::gamemaker;
use super::pages::{BYTES, DIRECTIONS, FLOATS, SHADOW_MASK, file};
use crate::fingerprint::Fingerprint;

pub const SCENE: &str = "scene.toml";
pub const PNG: &str = "lightmap.png";
pub const EXR: &str = "lightmap.exr";
pub const LEVEL: &str = "level.glb";
pub const PROBES: &str = "probes.json";
const MODELS: &str = "models";

/// Lists what the last bake wrote.
const RECORD: &str = ".baked";

/// How the scene of every bake begins.
const SCENE_START: &[u8] = b"# Written by `goldraster bake`";

/// The keyword under which a PNG holds the fingerprint of the pixels that it was baked with.
pub const STAMP: &str = "goldraster bake";

/// The glTF file and the vertex buffer, from the folder.
pub fn model_files(name: &str) -> [String; 2] {
    ["glb", "vbuff"].map(|kind| format!("{MODELS}/{name}.{kind}"))
}

pub fn stamp(picture: &Image) -> String {
    format!("{:016x}", Fingerprint::of(&picture.to_rgba8()))
}

/// A bake's folder, with the places for the files that it moves out of the way.
pub struct Destination {
    pub folder: Folder,
    /// For each page, the name for its lightmap if that was painted on.
    pub painted: Vec<String>,
    /// The name of the folder for an earlier bake that has no record.
    pub unrecorded: String,
}

impl Destination {
    /// Without a record, nothing shows whether an earlier bake was edited, so its files are kept.
    pub fn new(path: &Path, pages: u32) -> Self {
        let mut folder = Folder::new(path).recorded_in(RECORD, "");
        let painted = |page| free_name(path, |number| file(page, &format!("painted-{number}.png")));
        let painted: Vec<_> = (0..pages).map(painted).collect();
        let unrecorded = free_name(path, |number| format!("kept-{number}"));
        if is_taken(&path.join(RECORD)) {
            (0..).zip(&painted).for_each(|(page, name)| folder.keep(file(page, BYTES), name));
        } else if contents(&path.join(SCENE)).is_some_and(|text| text.starts_with(SCENE_START)) {
            let endings = [BYTES, FLOATS, DIRECTIONS, SHADOW_MASK];
            let pictures = (0..pages).flat_map(|page| endings.map(|ending| file(page, ending)));
            let names = [SCENE, LEVEL, PROBES].map(String::from).into_iter().chain(pictures);
            for name in names.chain(models_in(path)).chain(gamemaker::files_in(path)) {
                folder.keep(&name, format!("{unrecorded}/{name}"));
            }
            if !contents(&path.join(PNG)).is_some_and(|png| has_its_stamp(&png)) {
                folder.keep(PNG, &painted[0]);
            }
        }
        Self { folder, painted, unrecorded }
    }
}

fn free_name(folder: &Path, numbered: impl Fn(u64) -> String) -> String {
    let path = first_free(|number| folder.join(numbered(number)));
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A bake writes each model as a pair of files.
fn models_in(folder: &Path) -> impl Iterator<Item = String> {
    let names = names_in(&folder.join(MODELS)).into_iter();
    let pairs = names.filter_map(|name| name.strip_suffix(".vbuff").map(model_files));
    pairs.filter(|[glb, _]| folder.join(glb).is_file()).flatten()
}

fn has_its_stamp(png: &[u8]) -> bool {
    decode_image(png).is_ok_and(|picture| picture_text(png, STAMP) == Some(stamp(&picture)))
}
