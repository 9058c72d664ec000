//! Writes a level's changes into the text of its scene file.

mod changes;
mod patch;

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

use super::Scene;
use super::syntax::{Item, Source};
use crate::assets::{encode_like, identity, read_bytes, read_text, write_whole};
use crate::{Error, Level, LevelNode, Result};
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
    /// that [`Overrides`](crate::Overrides) made to keys are not written.
    ///
    /// The scene's paths are written as they are, so `path` belongs in the same folder. It refuses
    /// to replace the scene's own file if something else has changed that.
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
    let Some(Origin { source, saved, .. }) = origin else {
        let error = Error::new("a model has no scene file to save into");
        return Err(error.help("`goldraster import` writes one"));
    };
    let text = with_changes(source, level).map_err(|error| error.in_file(path))?;
    let is_own = path.exists() && identity(path) == identity(&source.path);
    if is_own && read_text(path)? != *saved.as_ref().unwrap_or(&source.text) {
        let error = Error::new("the file has changed since it was read").in_file(path);
        return Err(error.help("open it again, or save under another name"));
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
    let written = written.map(|(&at, old)| (at, changes::between(level, old, &level.nodes[at])));
    Ok(written.chain((level.written..).zip(spawned(level)?)).collect())
}

fn spawned(level: &Level) -> Result<Vec<Vec<Entry>>> {
    let mut spawned = Vec::new();
    for node in &level.nodes[level.written..] {
        let Some(preset) = &node.preset else { continue };
        let model = LevelNode { preset: None, ..level.preset(preset)?.model.clone()? };
        spawned.push(changes::between(level, &model, node));
    }
    Ok(spawned)
}

fn with_changes(source: &Source, level: &Level) -> Result<String> {
    let root = Spanned::new(0..0, DeValue::Table(source.parse()?));
    let tables = root.get_ref().get("nodes").and_then(|nodes| nodes.get_ref().as_array());
    let tables: &[Item] = tables.map_or(&[], |tables| tables);
    let replaced = || {
        Error::new("the level cannot be saved, since an override has replaced the file's nodes")
            .help("open the scene without it")
    };
    if tables.len() != level.written {
        return Err(replaced());
    }
    let mut patch = Patch::new(&source.text);
    for (&number, old) in level.originals.range(..level.written) {
        let (table, new) = (&tables[number], &level.nodes[number]);
        let name = table.get_ref().get("name").and_then(|name| name.get_ref().as_str());
        if name.is_some() && name != old.name.as_deref() {
            return Err(replaced());
        }
        for (path, value) in changes::between(level, old, new) {
            match table.get_ref().get("links").filter(|_| path == ["links"]) {
                Some(list) => {
                    patch.set_texts(list, &changes::link_names(level, new), str::to_toml_value);
                }
                None => patch.set(table, &path, &value),
            }
        }
    }
    for (name, preset) in &level.presets {
        for variable in &preset.edited {
            let path = ["presets", name, "variables", variable].map(String::from);
            let value = preset.variables[variable].iter().map(changes::variable);
            value.for_each(|value| patch.set(&root, &path, &value));
        }
    }
    patch.push_tables(&root, "nodes", &spawned(level)?);

    let text = patch.finish();
    if let Err(fault) = DeTable::parse(&text) {
        let message =
            format!("the changes do not fit the file as it is written: {}", fault.message());
        return Err(Error::new(message));
    }
    Ok(text)
}
