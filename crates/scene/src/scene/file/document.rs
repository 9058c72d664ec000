//! All that a scene is made from: its file or description, and the overrides laid over that.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use goldraster_base::files::text::decode_text;
use goldraster_base::files::{extension, locate, read_bytes_up_to};
use goldraster_base::{Error, Result, limits};

use super::advice;
use super::item::{Item, Origin};
use crate::assets::Model;
use crate::description::{Description, Room};
use crate::level::too_many_nodes;
use crate::scene::model::{Home, open_model};

#[derive(Clone)]
pub struct Document {
    /// A description that a program made has none.
    pub file: Option<PathBuf>,
    /// Where its paths start.
    pub folder: PathBuf,
    pub form: Form,
    pub variant: Option<String>,
    /// Each is `KEY=VALUE`.
    pub settings: Vec<String>,
}

#[derive(Clone)]
pub enum Form {
    /// With the bytes that it was decoded from.
    Text(Arc<str>, Arc<[u8]>),
    /// With the model that it shows, if it was made from one.
    Built(Arc<Item>, Option<Arc<Model>>),
}

impl Document {
    /// Of a scene file, a model or a GameMaker room.
    pub fn open(path: &Path) -> Result<Self> {
        let path = locate(path);
        if Model::is_file(&path) {
            let (model, description) = open_model(&path, Home::Within(&path))?;
            return Self::of_model(&description, model, &path);
        }
        if extension(&path) == "yy" {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into();
            let room = Some(Room { file, ..Room::default() });
            let keys = tree_of(&Description { room, ..Description::default() })?;
            return Ok(Self::in_file(&path, Form::Built(keys, None)));
        }
        advice::check_name(&path)?;
        let bytes = read_bytes_up_to(&path, limits::SCENE_BYTES)?;
        let text = decode_text(bytes.clone()).map_err(|error| error.in_file(&path))?;
        Ok(Self::in_file(&path, Form::Text(text.into(), bytes.into())))
    }

    /// `description` takes its meshes and images from `model`, which was read from `path`.
    pub fn of_model(description: &Description, model: Model, path: &Path) -> Result<Self> {
        Ok(Self::in_file(path, Form::Built(tree_of(description)?, Some(model.into()))))
    }

    pub fn of_description(description: &Description, folder: &Path) -> Result<Self> {
        let form = Form::Built(tree_of(description)?, None);
        Ok(Self { file: None, folder: folder.into(), form, variant: None, settings: Vec::new() })
    }

    fn in_file(path: &Path, form: Form) -> Self {
        let folder = path.parent().unwrap_or(path).into();
        Self { file: Some(path.into()), folder, form, variant: None, settings: Vec::new() }
    }

    /// One like it that has other keys, and whose errors have no places.
    pub fn with_keys(&self, root: Item) -> Self {
        let model = match &self.form {
            Form::Built(_, model) => model.clone(),
            Form::Text(..) => None,
        };
        Self { form: Form::Built(root.into(), model), ..self.clone() }
    }

    /// False only if it has none, which spares parsing it again. A key may be spelt with escapes.
    pub fn may_have_variants(&self) -> bool {
        !matches!(&self.form, Form::Text(text, _) if !text.contains("variants") && !text.contains('\\'))
    }

    /// Its keys, before any override.
    pub fn written(&self) -> Result<Item> {
        let text = match &self.form {
            Form::Text(text, _) => text,
            Form::Built(root, _) => return Ok(Item::clone(root)),
        };
        // Parsing them would take hundreds of megabytes.
        if let Some((at, header)) = text.match_indices("[[nodes]]").nth(limits::NODES) {
            return Err(self.blame(too_many_nodes(), Origin::text(at..at + header.len())));
        }
        let root = Item::parse(text).map_err(|fault| {
            let error = Error::new(format!("this is not valid TOML: {}", fault.message()));
            let error = self.blame(error, Origin::text(fault.span().unwrap_or_default()));
            let line = error.line().and_then(|number| text.lines().nth(number - 1));
            error.help_if(line.and_then(advice::for_line))
        })?;
        if root.children().next().is_none() {
            let error = self.whole(Error::new("the scene is empty"));
            return Err(error.help("a scene starts with `format = 1`"));
        }
        Ok(root)
    }

    /// Gives an error its place: a line of the file, or a setting.
    pub fn blame(&self, error: Error, origin: Origin) -> Error {
        match (origin, &self.form, &self.file) {
            (Origin::Setting(number), ..) => {
                error.asked_by(&format!("--set {}", self.settings[number as usize]))
            }
            (Origin::Text { .. }, Form::Text(text, _), Some(file)) => {
                error.asked_at(file, text, origin.span())
            }
            // Nobody has seen the keys of a model's scene.
            (_, Form::Built(_, Some(_)), _) => {
                self.whole(error.asked_by("it makes no valid scene"))
            }
            _ => error,
        }
    }

    /// Gives an error that is about all of the scene its file.
    pub fn whole(&self, error: Error) -> Error {
        self.file.iter().fold(error, Error::in_file)
    }
}

fn tree_of(description: &Description) -> Result<Arc<Item>> {
    Item::of(description, Origin::Built).map(Arc::new)
}
