//! Making a scene's paths start from another folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::NAMED;
use crate::assets::{locate, relative, resolved};

/// Keys whose text is never a file's name.
const NOT_PATHS: [&str; 8] =
    ["name", "material", "part", "preset", "presets", "links", "nodes", "variables"];

/// Rewrites the paths in `root`, which are those of `files` from the file `scene`.
pub fn rebase(root: &mut Value, scene: &Path, files: &[PathBuf], folder: &Path) {
    let names = NAMED.iter().filter_map(|section| root[section].as_object()).flat_map(Map::keys);
    let mover = Mover {
        scene,
        folder: resolved(folder),
        files: files.iter().map(|file| resolved(&locate(file))).collect(),
        names: names.cloned().collect(),
    };
    mover.visit("", root);
}

/// Rewrites each text that names one of the scene's files.
struct Mover<'a> {
    scene: &'a Path,
    folder: PathBuf,
    files: HashSet<PathBuf>,
    /// What the scene declares, which wins over a file.
    names: HashSet<String>,
}

impl Mover<'_> {
    fn visit(&self, key: &str, value: &mut Value) {
        match value {
            Value::Object(table) => {
                table.iter_mut().for_each(|(key, value)| self.visit(key, value))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(key, item)),
            Value::String(text)
                if NOT_PATHS.contains(&key) || (key != "file" && self.names.contains(text)) => {}
            Value::String(text) => {
                let path = self.scene.with_file_name(&*text);
                // Only a name with an ending is worth a search in other letter cases.
                let path = if text.contains('.') { locate(&path) } else { path };
                if path.is_file() && self.files.contains(&resolved(&path)) {
                    *text = relative(&resolved(&path), &self.folder);
                }
            }
            _ => {}
        }
    }
}
