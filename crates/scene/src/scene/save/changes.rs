//! How a node differs from what it was, as keys of a scene file.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use goldraster_base::Result;
use toml_writer::ToTomlValue;

use crate::scene::file::Assignment;
use crate::{Level, LevelNode, Variable};

pub enum Change {
    Name(String),
    Position(Vec3),
    Links {
        old: Vec<usize>,
        new: Vec<usize>,
    },
    /// Any other, with its value as TOML.
    Key(Vec<String>, String),
}

impl Change {
    /// As a key of a node that is placed by `matrix`, or else by a position.
    pub fn entry(self, level: &Level, matrix: Option<Mat4>) -> Assignment {
        let (key, value) = match (self, matrix) {
            (Self::Key(keys, value), _) => return (keys, value),
            (Self::Name(name), _) => ("name", name.to_toml_value()),
            (Self::Position(position), None) => ("position", list(position.to_array().map(number))),
            (Self::Position(position), Some(matrix)) => {
                let moved = Mat4 { w_axis: position.extend(matrix.w_axis.w), ..matrix };
                ("matrix", list(moved.as_ref().map(number)))
            }
            (Self::Links { new, .. }, _) => {
                let names = new.iter().filter_map(|&target| level.nodes[target].name.as_ref());
                ("links", list(names.map(ToTomlValue::to_toml_value)))
            }
        };
        (vec![key.into()], value)
    }
}

/// Each key that has changed since a node was read or spawned, from the top of the file.
pub fn changed_keys(level: &Level) -> Result<Vec<Assignment>> {
    let mut keys = Vec::new();
    for number in level
        .originals
        .range(..level.written)
        .map(|(&it, _)| it)
        .chain(level.written..level.nodes.len())
    {
        let node = &level.nodes[number];
        let changes = match level.originals.get(&number).filter(|_| number < level.written) {
            Some(old) => between(level, old, node),
            None => since_spawned(level, node)?,
        };
        for change in changes {
            let (path, value) = change.entry(level, node.matrix.as_deref().copied());
            keys.push(([vec!["nodes".into(), number.to_string()], path].concat(), value));
        }
    }
    keys.extend(preset_variables(level));
    Ok(keys)
}

/// The variables of presets that have been set, from the top of the file.
pub fn preset_variables(level: &Level) -> impl Iterator<Item = Assignment> {
    level.presets.iter().flat_map(|(preset_name, preset)| {
        preset.edited.iter().filter_map(move |name| {
            let path = ["presets", preset_name, "variables", name].map(String::from);
            Some((path.into(), variable(preset.variables[name].as_ref()?)))
        })
    })
}

/// What makes a spawned node of its preset.
pub fn since_spawned(level: &Level, node: &LevelNode) -> Result<Vec<Change>> {
    let preset = level.preset(node.preset.as_deref().unwrap_or_default())?;
    Ok(between(level, &LevelNode { preset: None, ..preset.model.clone()? }, node))
}

/// What makes the node `old` into `new`.
pub fn between(level: &Level, old: &LevelNode, new: &LevelNode) -> Vec<Change> {
    let key = |keys: &[&str], value| Change::Key(keys.iter().map(|&it| it.into()).collect(), value);
    let mut changes = Vec::new();
    if old.name != new.name {
        changes.extend(new.name.clone().map(Change::Name));
    }
    if old.preset != new.preset {
        changes.extend(new.preset.as_ref().map(|name| key(&["preset"], name.to_toml_value())));
    }
    if old.position != new.position {
        changes.push(Change::Position(new.position));
    }
    for (keys, old, new) in [
        (&["visible"][..], old.is_visible, new.is_visible),
        (&["light", "active"], old.is_lit, new.is_lit),
        (&["solid"], old.is_solid, new.is_solid),
        (&["destroyed"], old.is_destroyed, new.is_destroyed),
    ] {
        changes.extend((old != new).then(|| key(keys, new.to_string())));
    }
    // Only spilling changes it.
    if old.touch != new.touch {
        changes.push(key(&["touch"], "collect".to_toml_value()));
    }
    if old.links != new.links {
        changes.push(Change::Links { old: old.links.clone(), new: new.links.clone() });
    }
    for item in old.inventory.keys().chain(new.inventory.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [old, new].map(|node| node.inventory.get(item).copied().unwrap_or(0));
        changes.extend((old != new).then(|| key(&["inventory", item], new.to_string())));
    }
    for (name, value) in new.variables.iter().filter_map(|(name, it)| Some((name, it.as_ref()?))) {
        if old.variables.get(name).and_then(Option::as_ref).map(variable) != Some(variable(value)) {
            changes.push(key(&["variables", name], variable(value)));
        }
    }
    changes.extend(changed_data(level, old, new).map(|data| key(&["data"], data.to_toml_value())));
    changes
}

fn variable(value: &Variable) -> String {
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
    let old = old.data.as_ref()?;
    let data = new.data.as_ref()?;
    let save = level.objects.get(new.object.as_ref()?)?.save.as_ref()?;
    if Arc::ptr_eq(old, data) { None } else { save(data) }
}

/// As short as people write it, yet it reads back as the same float.
fn number(number: f32) -> String {
    let digits = format!("{number:?}");
    digits.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(&digits).into()
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}
