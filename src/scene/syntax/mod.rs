//! TOML that remembers where each key and value came from, so that every mistake can be shown.

mod choice;
mod suggest;
mod table;
mod value;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result, assets, limits};

use suggest::listed;
pub(crate) use suggest::suggest;
pub(super) use table::{Kinds, Table, UNSUPPORTED};
pub(super) use value::Value;

/// A value of the parsed tree.
pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// All the text that a scene is made from: its file, and the `KEY=VALUE` settings laid over it.
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    pub settings: Vec<String>,
}

impl Source {
    pub fn open(path: &Path, settings: &[String]) -> Result<Self> {
        let (size, most) = (path.metadata().map_or(0, |file| file.len()), limits::SCENE_BYTES);
        if size > most {
            let error = Error::new(format!("the scene has {size} bytes, and the limit is {most}"));
            return Err(error.in_file(path).help("move its large meshes to model files"));
        }
        Ok(Self { path: path.into(), text: assets::read_text(path)?, settings: settings.into() })
    }

    pub fn parse(&self) -> Result<DeTable<'_>> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|fault| {
            let error = Error::new(format!("this is not valid TOML: {}", fault.message()));
            self.blame(error, fault.span().unwrap_or_default())
        })
    }

    /// The span that stands for a setting. Settings are numbered on from the end of the file.
    pub fn setting_span(&self, index: usize) -> Range<usize> {
        let start = self.text.len() + 1 + index;
        start..start + 1
    }

    /// Gives an error its place: a line of the file, or a setting.
    pub fn blame(&self, error: Error, span: Range<usize>) -> Error {
        match span.start.checked_sub(self.text.len() + 1) {
            Some(index) => error.asked_by(&format!("--set {}", self.settings[index])),
            None => error.asked_at(&self.path, &self.text, span),
        }
    }

    /// The file that the scene means by `name`. Scenes written on Windows work everywhere.
    pub fn resolve(&self, name: &str) -> PathBuf {
        assets::locate(&self.path.parent().unwrap_or(Path::new("")).join(name))
    }
}
