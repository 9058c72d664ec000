//! TOML that remembers where each key and value came from, so that every mistake can be shown.

mod advice;
mod choice;
mod table;
mod value;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::model::{Home, scene_of_model};
use crate::assets::Model;
use crate::level::too_many_nodes;
use crate::{Error, Result, assets, limits};

pub(super) use table::{Kinds, Table};
pub(super) use value::Value;

/// A value of the parsed tree.
pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// All the text that a scene is made from: its file, and the `KEY=VALUE` settings laid over it.
#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    pub settings: Vec<String>,
    /// If the file is a model, `text` is the scene that shows it.
    pub model: Option<Arc<Model>>,
}

impl Source {
    pub fn open(path: &Path, settings: &[String]) -> Result<Self> {
        let path = &assets::locate(path);
        let (text, model) = if Model::is_file(path) {
            let model = Model::open(path)?;
            (scene_of_model(&model, Home::Within(path)), Some(Arc::new(model)))
        } else {
            advice::check_name(path)?;
            (assets::read_text_up_to(path, limits::SCENE_BYTES)?, None)
        };
        Ok(Self { path: path.into(), text, settings: settings.into(), model })
    }

    pub fn parse(&self) -> Result<DeTable<'_>> {
        // Parsing them would take hundreds of megabytes.
        if let Some((at, header)) = self.text.match_indices("[[nodes]]").nth(limits::NODES) {
            return Err(self.blame(too_many_nodes(), at..at + header.len()));
        }
        let tree = DeTable::parse(&self.text).map_err(|fault| {
            let error = Error::new(format!("this is not valid TOML: {}", fault.message()));
            let error = self.blame(error, fault.span().unwrap_or_default());
            let line = error.line().and_then(|number| self.text.lines().nth(number - 1));
            error.help_if(line.and_then(advice::for_line))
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
            // Nobody has seen the lines of a model's scene.
            None if self.model.is_some() => {
                error.asked_by("it makes no valid scene").in_file(&self.path)
            }
            None => error.asked_at(&self.path, &self.text, span),
        }
    }
}
