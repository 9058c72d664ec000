//! `[presets.NAME]`: fills in what each node and preset inherits, before anything is read.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::read::{INSTANCE_KEYS, named_entries};
use super::syntax::{Source, Table, Value};
use crate::level::too_many_values;
use crate::{Result, limits};

const PLACEMENT: &[&str] = &["position", "rotation", "scale"];

/// Gives every node and preset of `tree` the keys that it inherits. `variables` stay where they are
/// written, since a level looks them up as it runs.
pub(super) fn expand<'a>(source: &Source, tree: &mut DeTable<'a>) -> Result<()> {
    let lineages = lineages(source, tree)?;
    let Some(DeValue::Table(presets)) = tree.get_mut("presets").map(|item| item.get_mut()) else {
        return Ok(());
    };
    let written = presets.clone();
    let keys_of = |name: &String| written.get(name.as_str())?.get_ref().as_table();
    let mut complete = BTreeMap::new();
    for (name, preset) in presets.iter_mut() {
        let DeValue::Table(preset) = preset.get_mut() else { continue };
        let ancestors = lineages[&**name.get_ref()].iter().skip(1);
        ancestors.filter_map(keys_of).for_each(|ancestor| inherit(preset, ancestor, None));
        complete.insert(name.to_string(), preset.clone());
    }
    if let Some(DeValue::Array(nodes)) = tree.get_mut("nodes").map(|item| item.get_mut()) {
        for node in nodes.iter_mut() {
            let DeValue::Table(node) = node.get_mut() else { continue };
            let name = node.get("preset").and_then(|name| name.get_ref().as_str());
            if let Some(preset) = name.and_then(|name| complete.get(name)) {
                inherit(node, preset, None);
            }
        }
    }
    Ok(())
}

/// For each preset, its own name and then its ancestors'. Refuses an unknown name, a cycle, and
/// more copying than the limit allows.
fn lineages(source: &Source, tree: &DeTable) -> Result<BTreeMap<String, Vec<String>>> {
    let section = |key| tree.get(key).map(|item| Value { source, key, item });
    let presets = named_entries(section("presets"))?;
    let presets = presets.map(|preset| Ok((preset.key, preset.table("a preset")?)));
    let presets: BTreeMap<_, _> = presets.collect::<Result<_>>()?;
    if let Some(extra) = presets.values().nth(limits::PRESETS) {
        let most = limits::PRESETS;
        return Err(extra.value.error(format!("a scene can have at most {most} presets")));
    }
    let own_weights: BTreeMap<_, _> =
        presets.iter().map(|(&name, preset)| (name, weight(preset.value.item.get_ref()))).collect();

    let mut total = 0;
    let mut count = |weight: usize, cause: Value| {
        total += weight;
        (total <= limits::INHERITED_VALUES)
            .then_some(())
            .ok_or_else(|| cause.blame(too_many_values()))
    };
    let (mut lineages, mut weights) = (BTreeMap::new(), BTreeMap::new());
    for (&name, preset) in &presets {
        let lineage = lineage(name, &presets)?;
        weights.insert(name, lineage.iter().map(|name| own_weights[name]).sum());
        count(weights[name], preset.value)?;
        lineages.insert(name.into(), lineage.into_iter().map(String::from).collect());
    }
    let nodes = section("nodes").and_then(|nodes| nodes.items().ok()).into_iter().flatten();
    for name in nodes.filter_map(|node| node.table("a node").ok()?.get("preset")) {
        count(weights[known(name, &presets)?], name)?;
    }
    Ok(lineages)
}

fn lineage<'a>(first: &'a str, presets: &BTreeMap<&str, Table<'a>>) -> Result<Vec<&'a str>> {
    let mut names = vec![first];
    while let Some(parent) = presets[names[names.len() - 1]].get("preset") {
        let name = known(parent, presets)?;
        if let Some(start) = names.iter().position(|&earlier| earlier == name) {
            let round = names[start..].iter().chain([&name]).map(|name| format!("`{name}`"));
            let round = round.collect::<Vec<_>>().join(" starts from ");
            let error = parent.error(format!("presets form a cycle: {round}"));
            return Err(error.help("remove the `preset` key from one of them"));
        }
        if names.len() == limits::PRESET_DEPTH {
            let most = limits::PRESET_DEPTH;
            return Err(parent.error(format!("a chain of presets can have at most {most}")));
        }
        names.push(name);
    }
    Ok(names)
}

fn known<'a>(name: Value<'a>, presets: &BTreeMap<&str, Table>) -> Result<&'a str> {
    name.look_up(presets, "preset").and_then(|_| name.text())
}

/// What a copy costs, counted in values. Long text counts as several.
fn weight(value: &DeValue) -> usize {
    let of_text = |text: &str| text.len() / 64;
    1 + match value {
        DeValue::String(text) => of_text(text),
        DeValue::Array(items) => items.iter().map(|item| weight(item.get_ref())).sum(),
        DeValue::Table(table) => {
            table.iter().map(|(key, item)| of_text(key.get_ref()) + weight(item.get_ref())).sum()
        }
        _ => 0,
    }
}

/// Fills in `own` from `base`, table by table. `within` is the node's key that holds them.
fn inherit<'a>(own: &mut DeTable<'a>, base: &DeTable<'a>, within: Option<&str>) {
    let passed: Vec<_> =
        base.iter().filter(|(key, _)| !is_barred(key.get_ref(), own, within)).collect();
    for (key, item) in passed {
        match (own.get_mut(&**key.get_ref()).map(|own| own.get_mut()), item.get_ref()) {
            (Some(DeValue::Table(own)), DeValue::Table(base)) => {
                inherit(own, base, Some(within.unwrap_or(key.get_ref())));
            }
            (Some(_), _) => {}
            (None, _) => drop(own.insert(key.clone(), item.clone())),
        }
    }
}

/// Whether a key is kept from an heir, chiefly because it could not go with the heir's `own`.
fn is_barred(key: &str, own: &DeTable, within: Option<&str>) -> bool {
    let is_on = |key| own.get(key).and_then(|flag| flag.get_ref().as_bool()) == Some(true);
    match (within, key) {
        (None, "variables") => true,
        (None, "matrix") => PLACEMENT.iter().any(|&key| own.contains_key(key)),
        (None, _) if PLACEMENT.contains(&key) => own.contains_key("matrix"),
        (None, _) => is_on("static") && INSTANCE_KEYS.contains(&key),
        (Some("light"), "radius" | "cone") => is_on("sun"),
        _ => false,
    }
}
