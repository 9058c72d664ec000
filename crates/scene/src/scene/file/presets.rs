//! `[presets.NAME]`: fills in what each node and preset inherits, before anything is read.

use std::collections::BTreeMap;

use goldraster_base::{Result, limits};

use super::item::{Data, Item};
use super::place::{Name, Place, Tree};
use crate::level::too_many_values;

pub const PLACEMENT: &[&str] = &["position", "rotation", "scale"];

/// The keys that a static node cannot have.
pub const INSTANCE_KEYS: &[&str] = &["links", "action", "touch", "collider", "solid", "inventory"];

type Presets<'a> = BTreeMap<&'a str, Place<'a>>;

/// Gives every node and preset of `tree` the keys that it inherits. `variables` stay where they are
/// written, since a level looks them up as it runs.
pub fn expand(tree: &mut Tree) -> Result<()> {
    let complete = complete(tree.top())?;
    if let Some(Data::List(nodes)) = tree.root.get_mut("nodes").map(|nodes| &mut nodes.data) {
        for node in nodes {
            let name = node.get("preset").and_then(Item::as_text);
            if let Some(preset) = name.and_then(|name| complete.get(name)) {
                inherit(node, preset, None);
            }
        }
    }
    for (name, preset) in complete {
        if let Some(slot) = tree.root.get_mut("presets").and_then(|all| all.get_mut(&name)) {
            *slot = preset;
        }
    }
    Ok(())
}

/// Each preset with what it inherits. Refuses an unknown name, a cycle, and more copying than the
/// limit allows.
fn complete(top: Place) -> Result<BTreeMap<String, Item>> {
    let presets = top.get("presets").into_iter().flat_map(Place::entries);
    let presets: Presets = presets.map(|preset| (preset.key, preset)).collect();
    if let Some(extra) = presets.values().nth(limits::PRESETS) {
        return Err(extra.error(format!("a scene can have at most {} presets", limits::PRESETS)));
    }
    let own_weights: BTreeMap<_, _> =
        presets.iter().map(|(&name, preset)| (name, weight(preset.item))).collect();

    let mut total = 0;
    let mut count = |weight: usize, cause: Place| {
        total += weight;
        (total <= limits::INHERITED_VALUES)
            .then_some(())
            .ok_or_else(|| cause.blame(too_many_values()))
    };
    let mut complete = BTreeMap::new();
    let mut weights = BTreeMap::new();
    for (&name, &preset) in &presets {
        let lineage = lineage(name, &presets)?;
        weights.insert(name, lineage.iter().map(|name| own_weights[name]).sum());
        count(weights[name], preset)?;
        let mut keys = preset.item.clone();
        lineage[1..].iter().for_each(|ancestor| inherit(&mut keys, presets[ancestor].item, None));
        complete.insert(name.into(), keys);
    }
    let nodes = top.get("nodes").into_iter().flat_map(Place::items);
    for name in nodes.filter_map(|node| node.get("preset")) {
        count(weights[known(name, &presets)?], name)?;
    }
    Ok(complete)
}

/// A preset's own name, and then its ancestors'.
fn lineage<'a>(first: &'a str, presets: &Presets<'a>) -> Result<Vec<&'a str>> {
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

fn known<'a>(at: Place<'a>, presets: &Presets) -> Result<&'a str> {
    let text = at.text()?;
    Name { text, at }.look_up(presets, "preset").map(|_| text)
}

/// What a copy costs, counted in values. Long text counts as several.
fn weight(item: &Item) -> usize {
    let texts = item.as_text().into_iter().chain(item.entries().map(|(key, _)| key));
    1 + texts.map(|text| text.len() / 64).sum::<usize>()
        + item.children().map(weight).sum::<usize>()
}

/// Fills in `own` from `base`, table by table. `within` is the node's key that holds them.
fn inherit(own: &mut Item, base: &Item, within: Option<&str>) {
    let passed: Vec<_> = base.entries().filter(|(key, _)| !is_barred(key, own, within)).collect();
    let Data::Table(own) = &mut own.data else { return };
    for (key, item) in passed {
        match own.get_mut(key) {
            Some(own) => inherit(own, item, Some(within.unwrap_or(key))),
            None => _ = own.insert(key.into(), item.clone()),
        }
    }
}

/// Whether a key is kept from an heir, chiefly because it could not go with the heir's `own`.
fn is_barred(key: &str, own: &Item, within: Option<&str>) -> bool {
    let is_on = |key| own.get(key).and_then(Item::as_flag) == Some(true);
    match (within, key) {
        (None, "variables") => true,
        (None, "matrix") => PLACEMENT.iter().any(|key| own.get(key).is_some()),
        (None, _) if PLACEMENT.contains(&key) => own.get("matrix").is_some(),
        (None, _) => is_on("static") && INSTANCE_KEYS.contains(&key),
        (Some("light"), "radius" | "falloff" | "cone" | "size") => is_on("sun"),
        _ => false,
    }
}
