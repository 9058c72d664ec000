//! A scene's own keys, over those of its room.

use std::collections::{HashMap, HashSet};

use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};

use crate::scene::file::presets::PLACEMENT;
use crate::scene::file::{Data, Item, Place, Tree};

/// A node with none of these is nothing by itself, and so is meant to change one of the room's.
const SUBSTANCE: [&str; 8] =
    ["mesh", "light", "preset", "object", "collider", "links", "probe", "inventory"];

/// Refuses a change to a node that the room no longer has, and warns of one to such a layer.
pub(super) fn check(tree: &Tree, room: &Item) -> Result<Vec<Error>> {
    let nodes = || room.get("nodes").into_iter().flat_map(Item::children).filter_map(name);
    let known: HashSet<_> = nodes().collect();
    for node in tree.top().at("nodes").items() {
        let is_change = SUBSTANCE.iter().all(|key| node.get(key).is_none());
        if let Some(name) = name(node.item).filter(|name| is_change && !known.contains(name)) {
            let error = node.at("name").error(format!("the room has nothing named `{name}`"));
            return Err(error.help(suggest(name, nodes())));
        }
    }
    let written = tree.document.written()?;
    let mut used = Vec::new();
    [&written, &tree.root].into_iter().for_each(|root| root.names(&mut used));
    let used: HashSet<_> = used.into_iter().collect();
    let layers = || room.get("materials").into_iter().flat_map(Item::entries).map(|(key, _)| key);
    let materials = tree.top().get("materials").into_iter().flat_map(|all| all.entries());
    let idle = materials
        .filter(|it| room.find(&["materials", it.key]).is_none() && !used.contains(it.key));
    let warn = |it: Place| {
        it.key_error(format!("the room has no layer `{}`, and nothing uses this material", it.key))
            .help(suggest(it.key, layers()))
    };
    Ok(idle.map(warn).collect())
}

fn name(node: &Item) -> Option<&str> {
    node.get("name")?.as_text()
}

/// Tables merge, and so do nodes of one name. The scene's other nodes come after the room's.
pub(super) fn lay_under(own: &mut Item, mut room: Item) {
    if own.find(&["camera", "kind"]).is_some() {
        room.remove("camera");
    }
    if let (Some(own), Some(room)) = (own.get_mut("nodes"), room.get_mut("nodes"))
        && let (Data::List(own), Data::List(room)) = (&mut own.data, &mut room.data)
    {
        *own = nodes(std::mem::take(own), std::mem::take(room));
    }
    fill(own, room);
}

fn nodes(own: Vec<Item>, mut all: Vec<Item>) -> Vec<Item> {
    let named = all.iter().enumerate().filter_map(|(at, node)| Some((name(node)?.to_owned(), at)));
    let mut places: HashMap<_, _> = named.collect();
    for node in own {
        match name(&node).and_then(|name| places.remove(name)) {
            Some(at) => {
                let room = std::mem::replace(&mut all[at], node);
                fill(&mut all[at], room);
            }
            None => all.push(node),
        }
    }
    all
}

/// Gives a table the keys that it lacks, at every depth, but for those that its own rule out.
fn fill(own: &mut Item, room: Item) {
    let (Data::Table(own), Data::Table(room)) = (&mut own.data, room.data) else { return };
    let has_matrix = own.contains_key("matrix");
    let has_file = own.contains_key("file");
    for (key, item) in *room {
        match own.get_mut(&key) {
            Some(own) => fill(own, item),
            None if has_matrix && PLACEMENT.contains(&&*key) || has_file && key == "part" => {}
            None => _ = own.insert(key, item),
        }
    }
}
