//! From a scene file's tree to its description: the type and range of every key. What a key means,
//! and its default, are in `load`.

mod camera;
mod level;
mod materials;
mod meshes;
mod nodes;
mod room;
mod state;
mod targets;
mod textures;
pub(super) mod values;

use std::collections::BTreeMap;

use goldraster_base::{Error, Result, limits};
use indexmap::IndexMap;

use super::file::{Keys, Kinds, Place, Tree};
use crate::description::{Description, FORMAT, Lighting};
use crate::level::too_many_nodes;
pub(super) use level::PlayStep;
pub(super) use room::room;
use values::{color, list, not_negative, numbers, section, string, table, whole};

/// All that a tree says.
pub(super) struct Reading {
    pub description: Description,
    /// A variant's or a setting's `play`.
    pub steps: Vec<PlayStep>,
    /// The first mistake in each preset that has one. It matters only if the preset is used.
    pub faults: BTreeMap<String, Error>,
}

pub(super) fn read(tree: &Tree) -> Result<Reading> {
    check_format(tree)?;
    let mut faults = BTreeMap::new();
    let preset = |at: Place| {
        let (preset, fault) = Keys::read_leniently(at, "a preset", nodes::node)?;
        faults.extend(fault.map(|fault| (at.key.into(), fault)));
        Ok(preset)
    };
    let (description, steps) = Keys::read(tree.top(), "a scene", |keys| {
        keys.has("format");
        let description = Description {
            comment: None,
            room: keys.get("room", room),
            output: keys.get("output", targets::output).unwrap_or_default(),
            camera: keys.get("camera", camera::camera),
            lighting: keys.get("lighting", lighting).unwrap_or_default(),
            textures: named(keys, "textures", textures::texture),
            surfaces: named(keys, "surfaces", targets::surface),
            meshes: named(keys, "meshes", meshes::mesh),
            materials: named(keys, "materials", materials::material),
            nodes: keys.get("nodes", nodes).unwrap_or_default(),
            passes: keys.get("passes", targets::passes).unwrap_or_default(),
            variants: named(keys, "variants", table),
            presets: named(keys, "presets", preset),
            objects: named(keys, "objects", level::object),
            level: keys.get("level", level::level).unwrap_or_default(),
        };
        (description, keys.get("play", |at| list(at, level::step)).unwrap_or_default())
    })?;
    Ok(Reading { description, steps, faults })
}

/// A camera or a material that changes its kind loses the keys that only its old kind has.
pub(super) fn outdated(key: &str, old: Option<&str>, new: &str) -> Vec<&'static str> {
    fn lost<T>(kinds: &Kinds<T>, old: Option<&str>, new: &str) -> Vec<&'static str> {
        let mut keys = kinds.keys_of(old.unwrap_or(kinds.kinds[0].0));
        let kept = kinds.keys_of(new);
        keys.retain(|key| !kept.contains(key));
        keys
    }
    match key {
        _ if key == camera::KINDS.selector => lost(&camera::KINDS, old, new),
        _ if key == materials::SHADERS.selector => lost(&materials::SHADERS, old, new),
        _ => Vec::new(),
    }
}

/// This comes first, since a newer format may have keys that would only confuse.
pub(super) fn check_format(tree: &Tree) -> Result<()> {
    let Some(at) = tree.top().get("format") else { return Ok(()) };
    let format = whole(at, 1..=u32::MAX).map_err(|_| at.mismatch(&FORMAT.to_string()))?;
    if format <= FORMAT {
        return Ok(());
    }
    let message = format!("this scene is in format {format}, which is newer than {FORMAT}");
    Err(at.error(message).help("update goldraster"))
}

fn named<'a, T>(
    keys: &mut Keys<'a>,
    key: &'static str,
    read: impl FnMut(Place<'a>) -> Result<T>,
) -> IndexMap<String, T> {
    keys.get(key, |at| section(at, read)).unwrap_or_default()
}

fn lighting(at: Place) -> Result<Lighting> {
    Keys::read(at, "`lighting`", |keys| Lighting {
        ambient: keys.get("ambient", color),
        bounce: keys.get("bounce", not_negative),
        sky: keys.get("sky", color),
        sky_map: keys.get("sky_map", string),
        sky_rotation: keys.get("sky_rotation", numbers),
        probes: keys.get("probes", string),
    })
}

fn nodes(at: Place) -> Result<Vec<crate::description::Node>> {
    match at.item.as_list().map(<[_]>::len) {
        None => Err(at.must_be("a list of tables").help("start each node with [[nodes]]")),
        Some(count) if count > limits::NODES => Err(at.blame(too_many_nodes())),
        Some(_) => list(at, |node| Keys::read(node, "a node", nodes::node)),
    }
}
