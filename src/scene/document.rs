//! A scene's keys as plain data, to be changed and written to another folder.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use super::save::{Origin, changed_keys};
use super::writer::Toml;
use super::{Scene, overrides};
use crate::assets::locate;
use crate::import::resolved;
use crate::{Error, Result};

/// Sections whose entries each have a name and a table.
const NAMED: [&str; 7] =
    ["textures", "surfaces", "meshes", "materials", "presets", "objects", "variants"];

/// Keys whose text is never a file's name.
const NOT_PATHS: [&str; 7] = ["name", "material", "part", "preset", "links", "nodes", "variables"];

pub(crate) struct Document(pub Value);

impl Scene {
    /// The scene with its overrides and its level's state, and with paths that start from `folder`. Of its variants,
    /// only those are kept that show the same level another way.
    pub(crate) fn document(&self, folder: &Path) -> Result<Document> {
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
        let names =
            NAMED.iter().filter_map(|section| root[section].as_object()).flat_map(Map::keys);
        let mover = Mover {
            scene: &source.path,
            folder: resolved(folder),
            files: self.files.iter().map(|file| resolved(&locate(file))).collect(),
            names: names.cloned().collect(),
        };
        mover.visit("", &mut root);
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

    pub fn text(&self, title: &str) -> String {
        let (mut head, mut body) = (format!("# {title}\n"), String::new());
        let mut section = |header: String, table: &Value| {
            _ = writeln!(body, "\n{header}");
            pairs(table).for_each(|pair| _ = writeln!(body, "{pair}"));
        };
        for (name, value) in self.0.as_object().into_iter().flatten() {
            match value {
                Value::Object(entries) if NAMED.contains(&name.as_str()) => {
                    entries.iter().for_each(|(entry, table)| {
                        section(format!("[{name}.{}]", key(entry)), table)
                    });
                }
                Value::Object(_) => section(format!("[{name}]"), value),
                Value::Array(tables)
                    if !tables.is_empty() && tables.iter().all(Value::is_object) =>
                {
                    tables.iter().for_each(|table| section(format!("[[{name}]]"), table));
                }
                _ => _ = writeln!(head, "{name} = {}", inline(value)),
            }
        }
        head + &body
    }
}

/// A float that is written with no more digits than it needs.
pub(crate) fn number(number: f32) -> Value {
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

fn inline(value: &Value) -> String {
    match value {
        Value::Null => "nan".into(),
        Value::String(text) => text.toml(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => format!("{{ {} }}", pairs(value).collect::<Vec<_>>().join(", ")),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// A table's keys and values, with its name first.
fn pairs(table: &Value) -> impl Iterator<Item = String> {
    let entries = table.as_object().into_iter().flatten();
    let named = entries.clone().filter(|(name, _)| *name == "name");
    let entries = named.chain(entries.filter(|(name, _)| *name != "name"));
    entries.map(|(name, value)| format!("{} = {}", key(name), inline(value)))
}

fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    if !name.is_empty() && name.chars().all(is_bare) { name.into() } else { name.toml() }
}

/// Rewrites each text that names one of the scene's files.
struct Mover<'a> {
    scene: &'a Path,
    folder: PathBuf,
    files: HashSet<PathBuf>,
    /// What the scene declares, which wins over a file.
    names: HashSet<String>,
}

impl Mover<'_> {
    fn visit(&self, key: &str, value: &mut Value) {
        match value {
            Value::Object(table) => {
                table.iter_mut().for_each(|(key, value)| self.visit(key, value))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(key, item)),
            Value::String(text)
                if NOT_PATHS.contains(&key) || (key != "file" && self.names.contains(text)) => {}
            Value::String(text) => {
                let path = self.scene.with_file_name(&*text);
                // Only a name with an ending is worth a search in other letter cases.
                let path = if text.contains('.') { locate(&path) } else { path };
                if path.is_file() && self.files.contains(&resolved(&path)) {
                    *text = relative(&resolved(&path), &self.folder);
                }
            }
            _ => {}
        }
    }
}

/// The way from `folder` to `file`, or all of `file` if they are on different drives.
fn relative(file: &Path, folder: &Path) -> String {
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps =
        up.chain(file.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}
