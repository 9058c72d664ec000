//! A scene's keys as plain data, to be changed and written to another folder.

mod paths;
mod text;

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use super::save::{Origin, changed_keys};
use super::writer::Toml;
use super::{Scene, overrides};
use crate::{Error, Result};

/// Sections whose entries each have a name and a table.
const NAMED: [&str; 7] =
    ["textures", "surfaces", "meshes", "materials", "presets", "objects", "variants"];

pub struct Document(pub Value);

impl Scene {
    /// The keys that each node was read with, each value as text.
    #[doc(hidden)]
    pub fn node_keys(&self) -> Vec<std::collections::BTreeMap<String, String>> {
        let read = |Origin { source, variant, .. }: &Origin| {
            let mut tree = source.parse().ok()?;
            overrides::apply(source, &mut tree, variant.as_deref()).ok()?;
            Some(plain(tree.get("nodes")?.get_ref()))
        };
        let nodes = self.origin.as_ref().and_then(read).unwrap_or_default();
        let keys = |node: &Value| {
            let entries = node.as_object().into_iter().flatten();
            entries.map(|(key, value)| (key.clone(), value.to_string())).collect()
        };
        nodes.as_array().into_iter().flatten().map(keys).collect()
    }

    /// The scene with its overrides and its level's state, and with paths that start from `folder`.
    /// Of its variants, only those are kept that show the same level another way.
    pub fn document(&self, folder: &Path) -> Result<Document> {
        let unwritten = || Error::new("only a scene that was read from a file can be written");
        let Origin { source, variant, .. } = self.origin.as_ref().ok_or_else(unwritten)?;
        let mut tree = source.parse()?;
        let variants = tree.get("variants").map(|variants| plain(variants.get_ref()));
        overrides::apply(source, &mut tree, variant.as_deref())?;
        // What its steps did is among the level's changes.
        tree.remove("play");
        let mut document = Document(table(&tree));
        for (node, entries) in changed_keys(&self.level)? {
            for (path, text) in entries {
                let slot = path.iter().fold(document.node(node), |table, key| &mut table[key]);
                *slot = DeValue::parse(&text).map_or(Value::Null, |value| plain(value.get_ref()));
            }
        }
        let mut root = document.0;
        let is_view =
            |changes: &Map<_, _>| changes.keys().all(|key| key == "camera" || key == "output");
        if let Some(Value::Object(mut variants)) = variants {
            variants.retain(|_, changes| changes.as_object().is_some_and(is_view));
            root["variants"] = variants.into();
        }
        paths::rebase(&mut root, &source.path, &self.files, folder);
        Ok(Document(root))
    }
}

impl Document {
    pub fn node(&mut self, number: usize) -> &mut Value {
        if let Value::Array(nodes) = &mut self.0["nodes"] {
            nodes.resize(nodes.len().max(number + 1), Map::new().into());
        }
        &mut self.0["nodes"][number]
    }

    /// Adds an entry to a section, and gives its name: `wish`, with a number if that is taken.
    pub fn declare(&mut self, section: &str, wish: &str, entry: Value) -> String {
        // Textures and surfaces share their names.
        let is_free =
            |name: &String| [section, "surfaces"].iter().all(|of| self.0[of][name].is_null());
        let mut names =
            [wish.into()].into_iter().chain((2_u32..).map(|number| format!("{wish}_{number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.0[section][&name] = entry;
        name
    }

    /// Removes the meshes that nothing names, which would be loaded all the same.
    pub fn drop_unused_meshes(&mut self) {
        let mut used = HashSet::new();
        list_meshes(&self.0, &mut used);
        if let Some(Value::Object(meshes)) = self.0.get_mut("meshes") {
            meshes.retain(|name, _| used.contains(name));
        }
    }
}

/// A float that is written with no more digits than it needs.
pub fn number(number: f32) -> Value {
    number.toml().parse().unwrap_or_default()
}

fn list_meshes(value: &Value, names: &mut HashSet<String>) {
    names.extend(value["mesh"].as_str().map(String::from));
    let entries = value.as_object().into_iter().flat_map(Map::values);
    entries.chain(value.as_array().into_iter().flatten()).for_each(|it| list_meshes(it, names));
}

fn table(table: &DeTable) -> Value {
    table.iter().map(|(key, item)| (key.to_string(), plain(item.get_ref()))).collect()
}

fn plain(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().into(),
        DeValue::Float(real) => real.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| plain(item.get_ref())).collect(),
        DeValue::Table(entries) => table(entries),
    }
}
