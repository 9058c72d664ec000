//! Writing other programs' levels as scenes to edit.

mod folder;
mod gamemaker;
mod imported;
mod model;

use std::path::{Path, PathBuf};

use goldraster_base::files::extension;
use goldraster_base::{Error, Result};

use crate::RoomView;
use crate::assets::Model;
use crate::assets::gamemaker::too_old;
use folder::Folder;
pub use imported::Imported;

/// Writes a level as a scene, in a folder that holds all that it needs. The level is a `.glb`,
/// `.gltf` or `.obj` model, a GameMaker room's `.yy`, or a `.yyp` for all of a project's rooms.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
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
    view: RoomView,
    sprites: Vec<String>,
}

impl Import {
    /// Of this file.
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), force: false, view: RoomView::Whole, sprites: Vec::new() }
    }

    /// Whether to replace even files that an earlier import did not write, or that were edited
    /// since.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Which part of a room to show.
    pub fn view(self, view: RoomView) -> Self {
        Self { view, ..self }
    }

    /// Also declares one of the project's sprites as a repeating texture, for a shader or a track.
    pub fn sprite(mut self, name: impl Into<String>) -> Self {
        self.sprites.push(name.into());
        self
    }

    /// Writes `scene.toml`, or `ROOM/scene.toml` for each room of a project, and their files. If
    /// anything goes wrong, nothing is written.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Imported> {
        let mut folder = Folder::new(folder.as_ref(), &self.source);
        let mut imported = Imported::default();
        let refuse = |error: Error| Err(error.in_file(&self.source));
        let is_for_rooms = self.view != RoomView::Whole || !self.sprites.is_empty();
        let rooms = |is_project| gamemaker::Rooms {
            source: &self.source,
            is_project,
            view: self.view,
            sprites: &self.sprites,
        };
        match extension(&self.source).as_str() {
            "yy" => gamemaker::import(rooms(false), &mut folder, &mut imported)?,
            "yyp" => gamemaker::import(rooms(true), &mut folder, &mut imported)?,
            "gmx" | "gmz" | "gmk" | "gm81" => return refuse(too_old()),
            "yyz" => {
                return refuse(
                    Error::new("this is a packed project").help("unzip it, and give its .yyp"),
                );
            }
            _ if !Model::is_file(&self.source) => {
                let cure = "give a .glb, .gltf or .obj model, a GameMaker room's .yy, or a .yyp";
                return refuse(Error::new("cannot tell what to import").help(cure));
            }
            _ if is_for_rooms => {
                return refuse(Error::new("--view and --sprite only apply to GameMaker rooms"));
            }
            _ => model::import(&self.source, &mut folder, &mut imported)?,
        }
        folder.write(self.force)?;
        Ok(imported)
    }
}
