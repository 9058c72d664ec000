//! Lays a variant and settings over a scene's keys.

use std::collections::{HashMap, HashSet};

use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};

use super::document::Document;
use super::item::{Data, Item, Origin};
use super::place::Tree;
use super::setting::Key;
pub use super::setting::Setting;
use super::variants;

/// Sections whose entries each have a name and a table.
const SECTIONS: [&str; 6] = ["textures", "surfaces", "meshes", "materials", "presets", "objects"];

/// Given a key, with its old text and its new, the other keys of its table that no longer apply.
pub type Outdated = fn(&str, Option<&str>, &str) -> Vec<&'static str>;

/// Changes a tree's keys one by one.
pub struct Editor<'t, 'a> {
    tree: &'t mut Tree<'a>,
    outdated: Outdated,
    /// Each name that a node has had, and where to look for it first, so that many settings need not each search for one.
    /// `None` if nodes go only by number.
    numbers: Option<HashMap<String, usize>>,
}

/// A document's keys without the variants, and what its variant and its settings change in them.
pub fn split(document: &Document) -> Result<(Tree<'_>, Vec<Setting>)> {
    let mut tree = Tree { document, root: document.written()? };
    // A saved level would have its steps taken twice.
    if let Some(play) = tree.top().get("play") {
        let error = play.key_error("`play` belongs in a variant");
        return Err(error.help("put it under [variants.NAME]"));
    }
    let mut settings = variants::settings(&tree)?;
    tree.root.remove("variants");
    for (number, text) in (0..).zip(&document.settings) {
        let origin = Origin::Setting(number);
        settings.push(Setting::parse(text, origin).map_err(|error| document.blame(error, origin))?);
    }
    Ok((tree, settings))
}

/// Makes those changes.
pub fn apply(tree: &mut Tree, settings: Vec<Setting>, outdated: Outdated) -> Result<()> {
    if settings.is_empty() {
        return Ok(());
    }
    let mut editor = Editor::new(tree, outdated);
    let mut declared = Vec::new();
    for setting in settings {
        declared.extend(new_declaration(&editor.tree.root, &setting.path));
        editor.set(setting)?;
    }
    refuse_unused(tree, &declared)
}

impl<'t, 'a> Editor<'t, 'a> {
    fn new(tree: &'t mut Tree<'a>, outdated: Outdated) -> Self {
        let nodes = tree.root.get("nodes").and_then(Item::as_list).into_iter().flatten();
        let named = nodes.enumerate().filter_map(|(number, it)| Some((name(it)?.into(), number)));
        Self { numbers: Some(named.collect()), tree, outdated }
    }

    pub fn by_number(tree: &'t mut Tree<'a>, outdated: Outdated) -> Self {
        Self { tree, outdated, numbers: None }
    }

    pub fn set(&mut self, Setting { path, value }: Setting) -> Result<()> {
        let Some((last, parents)) = path.split_last() else { return Ok(()) };
        let blame = |key: &Key, error| self.tree.document.blame(error, key.origin);
        if path[0].text == "variants" {
            return Err(blame(&path[0], Error::new("an override cannot change the variants")));
        }
        let mut parent = &mut self.tree.root;
        for key in parents {
            parent = child(parent, key, &self.numbers).map_err(|error| blame(key, error))?;
        }
        if let Some(new) = value.as_ref().and_then(Item::as_text) {
            let old = parent.get(&last.text).and_then(Item::as_text);
            (self.outdated)(&last.text, old, new).iter().for_each(|key| _ = parent.remove(key));
        }
        let slot = child(parent, last, &self.numbers).map_err(|error| blame(last, error))?;
        if let Some(value) = value {
            let mut texts = Vec::new();
            value.names(&mut texts);
            if let Some(numbers) = &mut self.numbers {
                texts.into_iter().for_each(|text| _ = numbers.entry(text.into()).or_default());
            }
            *slot = Item { key_origin: slot.key_origin, ..value };
        }
        Ok(())
    }
}

/// The section and name of the texture, material, preset or the like that `path` would declare.
fn new_declaration(root: &Item, path: &[Key]) -> Option<[Key; 2]> {
    let [section, name, ..] = path else { return None };
    let is_new = root.find(&[&section.text, &name.text]).is_none();
    (SECTIONS.contains(&&*section.text) && is_new).then(|| [section.clone(), name.clone()])
}

/// Nothing else would notice a misspelt name, since it declares something new.
fn refuse_unused(tree: &Tree, declared: &[[Key; 2]]) -> Result<()> {
    if declared.is_empty() {
        return Ok(());
    }
    let mut used = Vec::new();
    tree.root.names(&mut used);
    let used = HashSet::<_>::from_iter(used);
    let Some([section, key]) = declared.iter().find(|[_, name]| !used.contains(&*name.text)) else {
        return Ok(());
    };
    let [section, name] = [section, key].map(|key| key.text.as_str());
    let names = tree.root.get(section).into_iter().flat_map(Item::entries).map(|(other, _)| other);
    let error = Error::new(format!("`{section}` has no `{name}`, and nothing would use a new one"))
        .help(suggest(name, names.filter(|other| *other != name)));
    Err(tree.document.blame(error, key.origin))
}

/// The entry `key` of a table, made if it is new; or the item of a list with that name or number.
fn child<'p>(
    parent: &'p mut Item,
    Key { text: key, origin }: &Key,
    numbers: &Option<HashMap<String, usize>>,
) -> Result<&'p mut Item> {
    parent.unpack();
    match &mut parent.data {
        Data::Table(table) => {
            let empty = if key == "nodes" { Data::List(Vec::new()) } else { Data::empty_table() };
            Ok(table.entry(key.clone()).or_insert(Item::new(empty, *origin)))
        }
        Data::List(items) => {
            let numbered = key.parse().ok().filter(|&index| index < items.len());
            let named = numbers.as_ref().and_then(|numbers| {
                let first = numbers.get(key).copied().or(numbered.is_none().then_some(0))?;
                let mut candidates = [first].into_iter().chain(0..items.len());
                candidates.find(|&at| items.get(at).and_then(name) == Some(key))
            });
            match named.or(numbered) {
                Some(index) => Ok(&mut items[index]),
                None => Err(no_such_item(items, key)),
            }
        }
        _ => Err(Error::new(format!("`{key}` cannot be set inside a single value"))),
    }
}

fn name(item: &Item) -> Option<&str> {
    item.get("name")?.as_text()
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
