//! How a node differs from what it was, as keys of a scene file.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use glam::Mat4;
use toml_writer::ToTomlValue;

use super::patch::Entry;
use crate::{Level, LevelNode, Variable};

/// The keys that make the node `old` into `new`.
pub fn between(level: &Level, old: &LevelNode, new: &LevelNode) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut put = |has_changed: bool, path: &[&str], value: &dyn Fn() -> String| {
        entries
            .extend(has_changed.then(|| (path.iter().map(|&key| key.into()).collect(), value())));
    };
    for (key, old, new) in [("name", &old.name, &new.name), ("preset", &old.preset, &new.preset)] {
        put(old != new, &[key], &|| new.as_deref().unwrap_or_default().to_toml_value());
    }
    let has_moved = old.position != new.position;
    match new.matrix.as_deref() {
        Some(&matrix) => put(has_moved, &["matrix"], &|| {
            list(
                Mat4 { w_axis: new.position.extend(matrix.w_axis.w), ..matrix }
                    .as_ref()
                    .map(number),
            )
        }),
        None => put(has_moved, &["position"], &|| list(new.position.to_array().map(number))),
    }
    for (path, old, new) in [
        (&["visible"][..], old.is_visible, new.is_visible),
        (&["light", "active"], old.is_lit, new.is_lit),
        (&["solid"], old.is_solid, new.is_solid),
        (&["destroyed"], old.is_destroyed, new.is_destroyed),
    ] {
        put(old != new, path, &|| new.to_string());
    }
    // Only spilling changes it.
    put(old.touch != new.touch, &["touch"], &|| "collect".to_toml_value());
    put(old.links != new.links, &["links"], &|| {
        list(link_names(level, new).iter().map(ToTomlValue::to_toml_value))
    });
    for item in old.inventory.keys().chain(new.inventory.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [old, new].map(|node| node.inventory.get(item).copied().unwrap_or(0));
        put(old != new, &["inventory", item], &|| new.to_string());
    }
    for (name, value) in new.variables.iter().filter_map(|(name, it)| Some((name, it.as_ref()?))) {
        let written = old.variables.get(name).and_then(Option::as_ref).map(variable);
        put(written != Some(variable(value)), &["variables", name], &|| variable(value));
    }
    if let Some(data) = changed_data(level, old, new) {
        put(true, &["data"], &|| data.to_toml_value());
    }
    entries
}

pub fn link_names<'l>(level: &'l Level, node: &LevelNode) -> Vec<&'l str> {
    node.links.iter().filter_map(|&target| level.nodes[target].name.as_deref()).collect()
}

pub fn variable(value: &Variable) -> String {
    match value {
        Variable::Real(number) | Variable::Ratio(number) => number.to_toml_value(),
        Variable::Integer(whole) => whole.to_string(),
        Variable::Boolean(flag) => flag.to_string(),
        Variable::Text(text) | Variable::Preset(text) => text.to_toml_value(),
        Variable::Color(color) => match value.text() {
            Some(hex) => hex.to_toml_value(),
            None => list(color.to_array().map(number)),
        },
    }
}

fn changed_data(level: &Level, old: &LevelNode, new: &LevelNode) -> Option<String> {
    let (old, data) = (old.data.as_ref()?, new.data.as_ref()?);
    let save = level.objects.get(new.object.as_ref()?)?.save.as_ref()?;
    if Arc::ptr_eq(old, data) { None } else { save(data) }
}

/// As short as people write it, yet it reads back as the same float.
fn number(number: f32) -> String {
    let digits = format!("{number:?}");
    digits.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(&digits).into()
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
