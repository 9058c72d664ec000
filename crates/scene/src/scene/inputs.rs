//! Every file that a scene may read.

use std::collections::HashSet;
use std::path::PathBuf;

use super::file::{Document, Paths};
use crate::assets::Model;

/// The `files` that were read, and those that the document names under any variant.
pub fn all(document: &Document, files: &[PathBuf]) -> Vec<PathBuf> {
    let mut inputs = files.to_vec();
    let Ok(root) = document.written() else { return inputs };
    // A model that gave only its geometry has not had its materials' files listed.
    let mut known: HashSet<_> = document.file.iter().cloned().collect();
    for file in Paths::of(&root).files(&document.folder) {
        if known.insert(file.clone()) {
            let model = Model::is_file(&file).then(|| Model::open(&file).ok()).flatten();
            inputs.push(file);
            inputs.extend(model.into_iter().flat_map(|model| model.files));
        }
    }
    inputs.sort();
    inputs.dedup();
    inputs
}
