//! The models and GameMaker resources that a scene takes single meshes and images from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use goldraster_base::files::identity;
use goldraster_base::suggest::suggest;
use goldraster_base::{Image, Result};

use super::jobs::Notes;
use crate::assets::Model;
use crate::assets::gamemaker::open_picture;
use crate::scene::file::{Document, Form, Name};

/// Each is opened once.
#[derive(Default)]
pub struct Models {
    by_file: HashMap<PathBuf, Arc<Model>>,
    /// Where the last part was found. The next is usually just after it.
    latest: usize,
    pub notes: Notes,
}

impl Models {
    pub fn new(document: &Document) -> Self {
        let mut models = Self::default();
        if let (Some(path), Form::Built(_, Some(model))) = (&document.file, &document.form) {
            models.keep(path, model.clone());
        }
        models
    }

    /// What `part` names in one of the lists of the model in `file`.
    pub fn part<T: Clone>(
        &mut self,
        file: Name,
        part: Name,
        list: fn(&Model) -> &Vec<(String, T)>,
    ) -> Result<T> {
        let path = file.path()?;
        if !self.by_file.contains_key(&identity(&path)) {
            self.notes.files.push(path.clone());
            self.keep(&path, Arc::new(Model::open(&path).map_err(|error| file.at.blame(error))?));
        }
        let list = list(&self.by_file[&identity(&path)]);
        let mut order = (0..list.len()).map(|step| (self.latest + step) % list.len());
        self.latest = order.find(|&index| list[index].0 == part.text).ok_or_else(|| {
            let error = part.at.error(format!("the model has no such part as `{}`", part.text));
            error.help(suggest(part.text, list.iter().map(|(name, _)| name.as_str())))
        })?;
        Ok(list[self.latest].1.clone())
    }

    /// The picture of a tile set's `.yy`, or a `frame` of a sprite's.
    pub fn picture(&mut self, file: Name, frame: Option<Name>) -> Result<Image> {
        let number =
            |it: Name| it.text.parse().map_err(|_| it.at.must_be("a frame's number, as text"));
        let frame = frame.map_or(Ok(0), number)?;
        open_picture(&file.path()?, frame, &mut self.notes.files).map_err(|it| file.at.blame(it))
    }

    fn keep(&mut self, path: &Path, model: Arc<Model>) {
        self.notes.files.extend_from_slice(&model.files);
        self.notes.warnings.extend_from_slice(&model.warnings);
        self.by_file.insert(identity(path), model);
    }
}
