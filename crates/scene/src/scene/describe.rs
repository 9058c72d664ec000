//! Descriptions from files and scenes, and as text.

use std::path::Path;

use goldraster_base::Result;

use super::file::overrides::{Editor, Setting};
use super::file::{Data, Document, Item, Origin, Tree, layout, rebase};
use super::read::{outdated, read};
use super::resolve::resolve;
use super::save::changed_keys;
use crate::Level;
use crate::description::Description;

impl Description {
    /// Reads a scene file, and loads nothing that it names. A `.glb`, `.gltf` or `.obj` gives the
    /// scene that shows it, and a `[room]` is filled in.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// use goldraster::{Scene, description::Description};
    ///
    /// let mut level = Description::open("scenes/level.toml")?;
    /// level.nodes.iter_mut().for_each(|node| node.light = None);
    /// level.presets.values_mut().for_each(|preset| preset.light = None);
    /// assert!(Scene::new(&level, "scenes")?.level().lights().is_empty());
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let document = &Document::open(path.as_ref())?;
        let mut tree = Tree { document, root: document.written()? };
        if tree.root.get("room").is_some() {
            tree = with_variants(resolve(document)?)?;
        }
        let reading = read(&tree)?;
        reading.faults.into_values().next().map_or(Ok(reading.description), Err)
    }

    /// The text of a scene file. Paths are written as they are.
    pub fn to_toml(&self) -> Result<String> {
        layout::to_toml(self)
    }
}

/// A document with its overrides and the state of its level, and with paths that start from
/// `folder`.
pub(super) fn current(document: &Document, level: &Level, folder: &Path) -> Result<Description> {
    let mut tree = with_variants(resolve(document)?)?;
    // What its steps did is among the level's changes.
    tree.root.remove("play");
    let empty = || Item::new(Data::empty_table(), Origin::Built);
    if let Data::Table(root) = &mut tree.root.data {
        let nodes = root.entry("nodes").or_insert(Item::new(Data::List(Vec::new()), Origin::Built));
        if let Data::List(nodes) = &mut nodes.data {
            nodes.resize_with(level.nodes().len(), empty);
        }
    }
    let mut editor = Editor::by_number(&mut tree, outdated);
    for (keys, value) in changed_keys(level)? {
        editor.set(Setting::new(keys, &value, Origin::Built)?)?;
    }
    rebase(&mut tree.root, &document.folder, folder);
    Ok(read(&tree)?.description)
}

fn with_variants(mut tree: Tree) -> Result<Tree> {
    if let Some(variants) = tree.document.written()?.remove("variants") {
        tree.root.get_or_insert("variants", variants.data);
    }
    Ok(tree)
}
