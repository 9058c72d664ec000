//! GameMaker projects from version 2.3 on. Nothing outside a project's folder is read.

mod file;
mod inherit;
mod pictures;
mod resources;
mod room;

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use goldraster_base::files::paths::names_in;
use goldraster_base::files::{identity, locate, read_bytes, read_text};
use goldraster_base::{Error, Result};
use serde::de::DeserializeOwned;

pub(crate) use file::too_old;
pub(crate) use pictures::open_picture;
pub(crate) use resources::{Curve, NineSlice, Object, Reference, RoomUi, Shader, Sprite};
pub(crate) use room::{Item, Layer, Room, View};

pub(crate) struct Project {
    /// With its links followed.
    pub root: PathBuf,
    /// The `.yyp`, from the root.
    index: Option<String>,
    /// The files that it has read, or tried to.
    read: RefCell<Vec<PathBuf>>,
}

impl Project {
    /// The project that a `.yyp` or a room's `.yy` belongs to, and that file's path within it.
    pub fn around(file: &Path) -> Result<(Self, String)> {
        file::check(file)?;
        Ok(Self::holding(file))
    }

    /// The same for any of its resources, which is not looked into.
    fn holding(file: &Path) -> (Self, String) {
        let file = identity(file);
        let is_index = |name: &String| name.to_lowercase().ends_with(".yyp");
        let folders: Vec<_> = file.ancestors().skip(1).take(3).collect();
        let has_index = |folder: &&Path| names_in(folder).iter().any(is_index);
        let is_kind = |folder: &&Path| {
            let name = folder.file_name().unwrap_or_default();
            ["rooms", "sprites", "tilesets"].iter().any(|kind| name.eq_ignore_ascii_case(kind))
        };
        let by_layout = folders.iter().copied().find(is_kind).and_then(Path::parent);
        let root = folders
            .iter()
            .copied()
            .find(has_index)
            .or(by_layout)
            .or(file.parent())
            .unwrap_or(&file);
        let within = file.strip_prefix(root).unwrap_or(&file).to_string_lossy().into_owned();
        let index = [within.clone()].into_iter().chain(names_in(root)).find(is_index);
        (Self { root: root.into(), index, read: RefCell::default() }, within)
    }

    /// The file at a path from the root, as Windows would find it.
    pub fn file(&self, path: &str) -> Result<PathBuf> {
        let written = PathBuf::from(path.replace('\\', "/"));
        let deeper = |depth: usize, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        };
        let file =
            written.components().try_fold(0, deeper).map(|_| locate(&self.root.join(&written)));
        file.filter(|file| file.canonicalize().ok().is_none_or(|real| real.starts_with(&self.root)))
            .ok_or_else(|| {
                Error::new(format!("`{path}` is outside the project's folder, so it is not read"))
            })
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        read_bytes(self.noted(path)?)
    }

    pub fn text(&self, path: &str) -> Result<String> {
        read_text(self.noted(path)?)
    }

    fn noted(&self, path: &str) -> Result<PathBuf> {
        self.file(path).inspect(|file| self.read.borrow_mut().push(file.clone()))
    }

    /// The files that it has read or tried to, since it was last asked.
    pub fn take_files(&self) -> Vec<PathBuf> {
        self.read.take()
    }

    pub fn load<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        file::load(&self.noted(path)?)
    }

    /// The resources in one of the folders, such as `rooms`: those that the `.yyp` lists, or all
    /// that are there if there is none.
    pub fn list(&self, kind: &str) -> Result<Vec<Reference>> {
        let Some(index) = &self.index else {
            let reference =
                |name: String| Reference { path: format!("{kind}/{name}/{name}.yy"), name };
            return Ok(names_in(&self.file(kind)?).into_iter().map(reference).collect());
        };
        let mut all = self.load::<resources::Index>(index)?.into_references();
        all.retain(|it| {
            it.path.split(['/', '\\']).next().is_some_and(|top| top.eq_ignore_ascii_case(kind))
        });
        Ok(all)
    }

    /// Whether textures are filtered, by the options for Windows or else the first that say.
    pub fn interpolates(&self) -> bool {
        let others = self.file("options").map(|folder| names_in(&folder)).unwrap_or_default();
        let option = |platform: String| {
            let options: serde_json::Value =
                self.load(&format!("options/{platform}/options_{platform}.yy")).ok()?;
            options[format!("option_{}_interpolate_pixels", platform.to_lowercase())].as_bool()
        };
        ["windows".into()].into_iter().chain(others).find_map(option).unwrap_or(false)
    }
}
