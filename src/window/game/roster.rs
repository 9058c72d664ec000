//! Finds a node again after an editor has added, removed, renamed, moved or changed nodes.

use std::collections::HashSet;

use goldraster_scene::scene::editing::written_nodes;

use crate::Scene;
use crate::description::{Node, Table};

/// The nodes of one version of a scene file.
pub struct Roster {
    nodes: Vec<NodeKeys>,
    names: HashSet<String>,
}

struct NodeKeys {
    name: Option<String>,
    /// All but `name` and `links`, which saving writes.
    keys: Table,
}

impl Roster {
    pub fn of(scene: &Scene) -> Self {
        let entry = |mut node: Node| {
            let name = node.name.take();
            NodeKeys {
                name,
                keys: Table::try_from(Node { links: None, ..node }).unwrap_or_default(),
            }
        };
        let nodes: Vec<_> = written_nodes(scene).into_iter().map(entry).collect();
        Self { names: nodes.iter().filter_map(|node| node.name.clone()).collect(), nodes }
    }

    pub fn title(&self, node: usize) -> String {
        self.nodes[node].name.as_ref().map_or(format!("node {node}"), |name| format!("`{name}`"))
    }

    /// The number that `node` has in a `newer` version. It gives none sooner than a wrong one.
    pub fn find(&self, node: usize, newer: &Self) -> Option<usize> {
        self.find_unchanged(node, newer).or_else(|| self.find_changed(node, newer))
    }

    /// By its name, or else by its keys.
    fn find_unchanged(&self, node: usize, newer: &Self) -> Option<usize> {
        let NodeKeys { name, keys } = &self.nodes[node];
        if name.as_ref().is_some_and(|name| newer.names.contains(name)) {
            return newer.nodes.iter().position(|other| other.name == *name);
        }
        let twins = |own: &Self, other: &Self| -> Vec<usize> {
            own.strangers_to(other).filter(|&at| own.nodes[at].keys == *keys).collect()
        };
        let before = twins(self, newer);
        let after = twins(newer, self);
        let rank = before.iter().position(|&twin| twin == node)?;
        // Nodes with the same keys do the same, but if one has gone, it may be this one.
        (after.len() >= before.len()).then(|| after[rank])
    }

    /// One that has no name, has one key changed, and still lies between the same neighbours.
    fn find_changed(&self, node: usize, newer: &Self) -> Option<usize> {
        let found = match node.checked_sub(1) {
            Some(previous) => self.find_unchanged(previous, newer)? + 1,
            None => 0,
        };
        let next = match node + 1 < self.nodes.len() {
            true => self.find_unchanged(node + 1, newer)?,
            false => newer.nodes.len(),
        };
        let old = &self.nodes[node];
        let new = newer.nodes.get(found).filter(|_| next == found + 1)?;
        let shared = old.keys.iter().filter(|&(key, it)| new.keys.get(key) == Some(it)).count();
        let is_near = shared > 0 && shared + 1 >= old.keys.len().max(new.keys.len());
        let is_new = self.nodes.iter().all(|other| other.keys != new.keys);
        (is_near && is_new && old.name.is_none() && new.name.is_none()).then_some(found)
    }

    /// The nodes that `other` has no node of the same name for.
    fn strangers_to(&self, other: &Self) -> impl Iterator<Item = usize> {
        let is_known =
            |node: &NodeKeys| node.name.as_ref().is_some_and(|it| other.names.contains(it));
        (0..self.nodes.len()).filter(move |&at| !is_known(&self.nodes[at]))
    }
}
