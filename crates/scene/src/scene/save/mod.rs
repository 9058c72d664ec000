//! Writes a level's changes into the text of its scene file.

mod changes;
mod edit;
mod layers;
mod patch;

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

use super::paths::Paths;
use super::syntax::{Item, Source};
use super::{Scene, overrides, presets, read};
use crate::assets::{encode_like, identity, read_bytes, read_text, resolved, write_whole};
use crate::{Error, Level, Result};
use edit::Edit;
use layers::{Layer, Layers};
use patch::{Entry, Patch};

/// The file that a scene came from.
#[derive(Clone)]
pub(super) struct Origin {
    pub source: Source,
    pub variant: Option<String>,
    /// What has been saved over it since.
    saved: Option<String>,
}

impl Origin {
    pub fn new(source: Source, variant: Option<String>) -> Self {
        Self { source, variant, saved: None }
    }
}

impl Scene {
    /// Writes the scene file again with all that has happened in its [level](Self::level), whole or
    /// not at all. Comments, order, layout and unknown variables stay as they were. The changes
    /// that [`Overrides`](crate::Overrides) made to keys are not written, and a change to a key
    /// that the variant sets is written in the variant.
    ///
    /// In another folder, the scene's paths are made to lead to the same files. It refuses to
    /// replace the scene's own file if something else has changed that.
    ///
    /// ```
    /// # let temporary = tempfile::tempdir().unwrap();
    /// # let path = temporary.path().join("level.toml");
    /// std::fs::write(&path, "[[nodes]] # the way out\nname = 'door'\n").unwrap();
    /// let mut scene = goldraster::Scene::open(&path)?;
    /// scene.play(|level| level.set_visible("door", false))?;
    /// scene.save(&path)?;
    /// let saved = std::fs::read_to_string(&path).unwrap();
    /// assert_eq!(saved, "[[nodes]] # the way out\nname = 'door'\nvisible = false\n");
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        save(self.origin.as_mut(), &self.level, path.as_ref())
    }

    pub fn save_level(&mut self, level: &Level, path: &Path) -> Result<()> {
        save(self.origin.as_mut(), level, path)
    }
}

fn save(origin: Option<&mut Origin>, level: &Level, path: &Path) -> Result<()> {
    let origin = origin.filter(|origin| origin.source.model.is_none());
    let Some(Origin { source, variant, saved }) = origin else {
        let error = Error::new("a model has no scene file to save into");
        return Err(error.help("`goldraster import` writes one"));
    };
    let is_own = path.exists() && identity(path) == identity(&source.path);
    if is_own && read_text(path)? != *saved.as_ref().unwrap_or(&source.text) {
        let error = Error::new("the file has changed since it was read").in_file(path);
        return Err(error.help("open it again, or save under another name"));
    }
    let in_file = |error: Error| if error.file().is_some() { error } else { error.in_file(path) };
    let mut text = with_changes(source, variant.as_deref(), level).map_err(in_file)?;
    if !is_own {
        text = with_paths_from(path, &Source { text, ..source.clone() })?;
    }
    write_whole(path, encode_like(&read_bytes(&source.path).unwrap_or_default(), &text))?;
    if is_own {
        *saved = Some(text);
    }
    Ok(())
}

/// The keys that have changed in each node since it was read or spawned, by its number.
pub(super) fn changed_keys(level: &Level) -> Result<Vec<(usize, Vec<Entry>)>> {
    let written = level.originals.range(..level.written);
    let written =
        written.map(|(&at, old)| Ok((at, changes::between(level, old, &level.nodes[at]))));
    let spawned = level.nodes.iter().enumerate().skip(level.written);
    let spawned = spawned.map(|(at, node)| Ok((at, changes::since_spawned(level, node)?)));
    let entries = |(at, changes): (usize, Vec<changes::Change>)| {
        let matrix = level.nodes[at].matrix.as_deref().copied();
        (at, changes.into_iter().map(|change| change.entry(level, matrix)).collect())
    };
    written.chain(spawned).map(|node: Result<_>| node.map(entries)).collect()
}

fn with_changes(source: &Source, variant: Option<&str>, level: &Level) -> Result<String> {
    let unset = Source { settings: Vec::new(), ..source.clone() };
    let layers = Layers::new(source, &unset, variant)?;
    let root = &root_of(source)?;
    let edited = |usual| {
        let mut patch = Patch::new(&source.text);
        Edit { source, root, layers: &layers, level, variant, usual }.write(&mut patch)?;
        let edited = Source { text: patch.finish(), ..unset.clone() };
        if let Err(fault) = DeTable::parse(&edited.text) {
            let why = fault.message();
            return Err(Error::new(format!(
                "the changes do not fit the file as it is written: {why}"
            )));
        }
        if (variant.is_some() || !source.settings.is_empty()) && edited.text != source.text {
            check_opens(&edited, &unset, variant)?;
        }
        Ok(edited.text)
    };
    // A change to what only the variant has, such as its light, has a meaning only there.
    edited(Layer::Base).or_else(|error| match variant {
        Some(_) => edited(Layer::Variant).map_err(|_| error),
        None => Err(error),
    })
}

/// Refuses changes that would stop the file from opening as it did.
fn check_opens(edited: &Source, old: &Source, variant: Option<&str>) -> Result<()> {
    for variant in std::iter::once(None).chain(variant.map(Some)) {
        let open = |source: &Source| {
            let mut tree = source.parse()?;
            overrides::apply(source, &mut tree, variant)?;
            tree.remove("play");
            presets::expand(source, &mut tree)?;
            read::scene(source, tree, &Default::default(), &mut Vec::new())
        };
        if let Err(error) = open(edited)
            && open(old).is_ok()
        {
            let message = format!("the saved file would not open: {}", error.message());
            let cure = "a change relies on a variant or a setting; put what it needs in the scene";
            return Err(Error::new(message).help(cure));
        }
    }
    Ok(())
}

/// The text of `source`, for the file `path`.
fn with_paths_from(path: &Path, source: &Source) -> Result<String> {
    let folder = |file: &Path| resolved(&file.with_file_name("."));
    let target = folder(path);
    if target == folder(&source.path) {
        return Ok(source.text.clone());
    }
    let root = root_of(source)?;
    let paths = Paths::of(&root);
    let mut patch = Patch::new(&source.text);
    for mention in &paths.mentions {
        if let Some(text) = paths.moved(mention, &source.path, &target) {
            patch.replace(mention.item, text.to_toml_value());
        }
    }
    Ok(patch.finish())
}

pub(super) fn root_of(source: &Source) -> Result<Item<'_>> {
    Ok(Spanned::new(0..0, DeValue::Table(source.parse()?)))
}
