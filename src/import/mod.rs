//! Writing other programs' levels as scenes to edit.

mod folder;
mod model;

use std::path::{Path, PathBuf};

use crate::assets::Model;
use crate::{Error, Result};
use folder::Folder;

/// The name of each scene that is written.
const SCENE: &str = "scene.toml";

/// Writes a `.glb`, `.gltf` or `.obj` model as a scene, in a folder that holds all that it needs.
///
/// ```
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let imported = goldraster::Import::new("scenes/assets/gem.glb").write(folder)?;
/// goldraster::Scene::open(&imported.scenes[0])?.render()?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Import {
    source: PathBuf,
    force: bool,
}

/// What an [`Import`] wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// The scene files.
    pub scenes: Vec<PathBuf>,
    /// What was amiss, but did not stop it.
    pub warnings: Vec<Error>,
}

impl Import {
    /// Of this file.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), force: false }
    }

    /// Whether to replace even files that an earlier import did not write, or that were edited
    /// since.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Writes `scene.toml` and its files. If the source is at fault, nothing is written.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Imported> {
        let (mut folder, mut imported) = (Folder::new(folder.as_ref()), Imported::default());
        if Model::is_file(&self.source) {
            model::import(&self.source, &mut folder, &mut imported)?;
        } else {
            let error = Error::new("cannot tell what to import").in_file(&self.source);
            return Err(error.help("give a .glb, .gltf or .obj"));
        }
        folder.write(self.force)?;
        Ok(imported)
    }
}
