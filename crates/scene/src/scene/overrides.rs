//! Changes laid over a scene file before it is read: a variant, settings and a size.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::read::{CAMERAS, SHADERS};
use super::syntax::{Item, Source};
use super::{setting, variants};
use crate::suggest::suggest;
use crate::{Error, Object, Result};

/// Changes to make to a scene as it is opened. The variant comes first, then the settings in
/// order, then the nodes to fire, then the size.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Overrides, Scene};
///
/// let overrides = Overrides::new().set("lighting.ambient=[0, 0, 0]").fire("switch").size(320, 180);
/// assert_eq!(Scene::open_with("scenes/level.toml", &overrides)?.size(), [320, 180]);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub variant: Option<String>,
    pub(super) settings: Vec<String>,
    pub(super) fired: Vec<String>,
    pub(super) objects: BTreeMap<String, Object>,
    pub(super) size: Option<[u32; 2]>,
}

impl Overrides {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies the scene's `[variants.NAME]` table.
    #[must_use]
    pub fn variant(self, name: impl Into<String>) -> Self {
        Self { variant: Some(name.into()), ..self }
    }

    /// Replaces one key, given as `KEY=VALUE` in TOML. A bare word is a string, and nodes go by
    /// name: `camera.fov=45`, `nodes.lamp.light.active=false`.
    #[must_use]
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// Sets off a node's links, as [`Level::fire`](crate::Level::fire).
    #[must_use]
    pub fn fire(mut self, node: impl Into<String>) -> Self {
        self.fired.push(node.into());
        self
    }

    /// Defines the object that nodes name with `object = "NAME"`. If the file declares it too, it
    /// has the variables of both, and these win.
    #[must_use]
    pub fn object(mut self, name: impl Into<String>, object: Object) -> Self {
        self.objects.insert(name.into(), object);
        self
    }

    /// Draws the same view at another resolution, as [`Scene::set_size`](crate::Scene::set_size).
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height]), ..self }
    }
}

pub(super) type Key<'a> = Spanned<Cow<'a, str>>;

/// One key's new value.
pub(super) struct Change<'a> {
    pub path: Vec<Key<'a>>,
    /// `None` only makes sure that there is a table.
    pub value: Option<Item<'a>>,
}

/// Takes the variants out of `tree`, then applies the chosen one and the source's settings.
pub(super) fn apply<'a>(
    source: &'a Source,
    tree: &mut DeTable<'a>,
    variant: Option<&str>,
) -> Result<()> {
    // A saved level would have its steps taken twice.
    if let Some((key, _)) = tree.get_key_value("play") {
        let error = Error::new("`play` belongs in a variant").help("put it under [variants.NAME]");
        return Err(source.blame(error, key.span()));
    }
    let mut changes = variants::take(source, tree, variant)?;
    for (index, text) in source.settings.iter().enumerate() {
        let span = source.setting_span(index);
        changes.push(setting::parse(text, &span).map_err(|error| source.blame(error, span))?);
    }
    if changes.is_empty() {
        return Ok(());
    }
    let mut root = DeValue::Table(std::mem::take(tree));
    let (places, mut added) = (node_places(&root), Vec::new());
    for change in changes {
        added.extend(new_declaration(&root, &change.path));
        make(source, &mut root, change, &places)?;
    }
    for declaration in &added {
        refuse_unused(&root, declaration).map_err(|e| source.blame(e, declaration[1].span()))?;
    }
    if let DeValue::Table(changed) = root {
        *tree = changed;
    }
    Ok(())
}

/// Where each named node is before any change, so that many changes need not each search for one.
type Places = HashMap<String, usize>;

fn node_places(root: &DeValue) -> Places {
    let nodes =
        root.get("nodes").and_then(|nodes| nodes.get_ref().as_array()).into_iter().flatten();
    nodes.enumerate().filter_map(|(place, node)| Some((name(node)?.into(), place))).collect()
}

/// The section and name of the texture, material, preset or the like that `path` would declare.
fn new_declaration<'a>(root: &DeValue, path: &[Key<'a>]) -> Option<[Key<'a>; 2]> {
    let [section, name, ..] = path else { return None };
    let title = section.get_ref().as_ref();
    let known = root.get(title).and_then(|names| names.get_ref().get(name.get_ref().as_ref()));
    let declares =
        ["textures", "surfaces", "meshes", "materials", "presets", "objects"].contains(&title);
    (declares && known.is_none()).then(|| [section.clone(), name.clone()])
}

/// Nothing else would notice a misspelt name, since it declares something new.
fn refuse_unused(root: &DeValue, [section, name]: &[Key; 2]) -> Result<()> {
    if mentions(root, name.get_ref()) {
        return Ok(());
    }
    let names = root.get(section.get_ref().as_ref()).and_then(|item| item.get_ref().as_table());
    let others = names.into_iter().flat_map(DeTable::keys).filter(|other| *other != name);
    Err(Error::new(format!("`{section}` has no `{name}`, and nothing would use a new one"))
        .help(suggest(name.get_ref(), others.map(|other| other.get_ref().as_ref()))))
}

fn mentions(value: &DeValue, name: &str) -> bool {
    match value {
        DeValue::String(text) => text == name,
        DeValue::Array(items) => items.iter().any(|item| mentions(item.get_ref(), name)),
        DeValue::Table(table) => {
            table.get("inventory").is_some_and(|items| items.get_ref().get(name).is_some())
                || table.values().any(|item| mentions(item.get_ref(), name))
        }
        _ => false,
    }
}

fn make<'a>(
    source: &Source,
    root: &mut DeValue<'a>,
    change: Change<'a>,
    places: &Places,
) -> Result<()> {
    let Change { path, value } = change;
    let Some((last, parents)) = path.split_last() else { return Ok(()) };
    if path[0].get_ref() == "variants" {
        let error = Error::new("an override cannot change the variants");
        return Err(source.blame(error, path[0].span()));
    }
    let blame = |key: &Key, error| source.blame(error, key.span());
    let mut parent = root;
    for key in parents {
        parent = child(parent, key, places).map_err(|error| blame(key, error))?.get_mut();
    }
    let word = value.as_ref().and_then(|value| value.get_ref().as_str());
    if let (DeValue::Table(table), Some(kind)) = (&mut *parent, word) {
        leave_kind(table, last.get_ref(), kind);
    }
    let slot = child(parent, last, places).map_err(|error| blame(last, error))?;
    if let Some(value) = value {
        *slot = value;
    }
    Ok(())
}

/// The entry `key` of a table, made if it is new; or the item of a list with that name or number.
fn child<'p, 'a>(
    parent: &'p mut DeValue<'a>,
    key: &Key<'a>,
    places: &Places,
) -> Result<&'p mut Item<'a>> {
    match parent {
        DeValue::Table(table) => Ok(table.entry(key.clone()).or_insert(empty(key))),
        DeValue::Array(items) => {
            let mut candidates =
                places.get(&**key.get_ref()).copied().into_iter().chain(0..items.len());
            let named = candidates.find(|&at| items.get(at).and_then(name) == Some(key.get_ref()));
            let numbered = key.get_ref().parse().ok().filter(|&index| index < items.len());
            match named.or(numbered) {
                Some(index) => Ok(&mut items.as_mut()[index]),
                None => Err(no_such_item(items, key.get_ref())),
            }
        }
        other => Err(Error::new(format!("`{key}` cannot be set inside a {}", other.type_str()))),
    }
}

fn empty<'a>(key: &Key) -> Item<'a> {
    let value = match key.get_ref().as_ref() {
        "nodes" => DeValue::Array(DeArray::new()),
        _ => DeValue::Table(DeTable::new()),
    };
    Spanned::new(key.span(), value)
}

fn name<'i>(item: &'i Item) -> Option<&'i str> {
    item.get_ref().get("name")?.get_ref().as_str()
}

fn no_such_item(items: &[Item], key: &str) -> Error {
    if key.parse::<usize>().is_ok() {
        return Error::new(format!("a list of {} has no item {key}", items.len()))
            .help("items are numbered from 0");
    }
    let names: Vec<&str> = items.iter().filter_map(name).collect();
    Error::new(format!("no node is named `{key}`")).help(match names.is_empty() {
        true => "give the node a `name`, or use its number, counted from 0".into(),
        false => suggest(key, names),
    })
}

/// A camera or material that changes its kind loses the keys that only its old kind has.
fn leave_kind(table: &mut DeTable, key: &str, new: &str) {
    let Some(kinds) = [&CAMERAS, &SHADERS].into_iter().find(|kinds| kinds.selector == key) else {
        return;
    };
    let old = table.get(key).and_then(|old| old.get_ref().as_str()).unwrap_or(kinds.kinds[0].0);
    let (old, new) = (kinds.keys_of(old), kinds.keys_of(new));
    for key in old.iter().filter(|key| !new.contains(key)) {
        table.remove(*key);
    }
}
