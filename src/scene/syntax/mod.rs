//! TOML that remembers where each key and value came from, so that every mistake can be shown.

mod advice;
mod choice;
mod suggest;
mod table;
mod value;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result, assets};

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
        advice::check_file(path)?;
        Ok(Self { path: path.into(), text: assets::read_text(path)?, settings: settings.into() })
    }

    pub fn parse(&self) -> Result<DeTable<'_>> {
        let tree = DeTable::parse(&self.text).map_err(|fault| {
            let error = Error::new(format!("this is not valid TOML: {}", fault.message()));
            let error = self.blame(error, fault.span().unwrap_or_default());
            let line = error.line().and_then(|number| self.text.lines().nth(number - 1));
            line.and_then(advice::for_line).into_iter().fold(error, Error::help)
        })?;
        if tree.get_ref().is_empty() {
            let error = Error::new("the scene is empty").in_file(&self.path);
            return Err(error.help("a scene starts with `format = 1`"));
        }
        Ok(tree.into_inner())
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
}
