//! Writes each of a level's changes where the file gives that key its value. Nothing that an
//! override did is written with it.

use std::collections::BTreeSet;

use glam::Mat4;
use goldraster_base::{Error, Result};
use toml_writer::ToTomlValue;

use super::changes::{self, Change};
use super::scopes::{Scope, Scopes};
use crate::scene::file::{Assignment, Document, Item, Patch, Tree};
use crate::scene::read::values::numbers;
use crate::{Level, LevelNode};

pub struct Edit<'a> {
    pub document: &'a Document,
    /// The file as it is written.
    pub root: &'a Item,
    pub scopes: &'a Scopes,
    pub level: &'a Level,
    /// Where a change goes if the variant leaves its key alone.
    pub usual: Scope,
}

/// What a changed key is to hold.
enum New<'a> {
    Toml(String),
    Links(Vec<&'a str>),
}

impl<'a> Edit<'a> {
    pub fn write(&self, patch: &mut Patch) -> Result<()> {
        self.scopes.check_own(&["nodes"])?;
        let level = self.level;
        // The nodes that links lead to. The file may have no name for them.
        let mut targets = BTreeSet::new();
        for (&number, old) in level.originals.range(..level.written) {
            for change in changes::between(level, old, &level.nodes[number]) {
                self.change_node(patch, number, change, &mut targets)?;
            }
        }
        let spawned = level.nodes[level.written..].iter();
        let spawned = spawned.map(|node| self.spawned(node, &mut targets));
        let spawned = spawned.collect::<Result<Vec<_>>>()?;
        for &target in targets.range(..level.written) {
            let node = ["nodes", &target.to_string()];
            self.scopes.check_own(&node)?;
            if let Some(name) = &level.nodes[target].name
                && self.written_name(Scope::Base, target).is_none()
            {
                self.set(patch, &node, &["name"], New::Toml(name.to_toml_value()))?;
            }
        }
        for (keys, value) in changes::preset_variables(level) {
            let keys = texts(&keys);
            let start = self.start_of(self.scope_of(&[&keys]));
            self.set(patch, &[], &[start, keys].concat(), New::Toml(value))?;
        }
        patch.push_tables(self.root, "nodes", &spawned);
        Ok(())
    }

    fn change_node(
        &self,
        patch: &mut Patch,
        number: usize,
        change: Change,
        targets: &mut BTreeSet<usize>,
    ) -> Result<()> {
        let node = ["nodes", &number.to_string()];
        self.scopes.check_own(&node)?;
        let within = |key| [node[0], node[1], key];
        let scope = match &change {
            Change::Name(_) => {
                targets.insert(number);
                return Ok(());
            }
            Change::Position(_) => self.scope_of(&[&within("position"), &within("matrix")]),
            Change::Links { .. } => self.scope_of(&[&within("links")]),
            Change::Key(keys, _) => self.scope_of(&[&[&node[..], &texts(keys)].concat()]),
        };
        let Some((keys, new)) = self.spell(change, scope, &node, targets) else { return Ok(()) };
        if scope == Scope::Base {
            return self.set(patch, &node, &texts(&keys), new);
        }
        let start = [&self.start_of(scope)[..], &["nodes"]].concat();
        let key = self.key_in_variant(&start, number, &keys[0]);
        self.set(patch, &[], &[&start[..], &[&key], &texts(&keys)].concat(), new)
    }

    /// The keys of a node that is not in the file yet.
    fn spawned(&self, node: &LevelNode, targets: &mut BTreeSet<usize>) -> Result<Vec<Assignment>> {
        let preset = ["presets", node.preset.as_deref().unwrap_or_default()];
        let changes = changes::since_spawned(self.level, node)?.into_iter();
        let entries = changes.filter_map(|it| self.spell(it, Scope::Base, &preset, targets));
        Ok(entries.map(|(keys, new)| (keys, new.toml())).collect())
    }

    /// A change as a key of the node or preset at `owner`, on top of what `scope` says there.
    fn spell(
        &self,
        change: Change,
        scope: Scope,
        owner: &[&str; 2],
        targets: &mut BTreeSet<usize>,
    ) -> Option<(Vec<String>, New<'a>)> {
        let written = |key| self.scopes.get(scope, &[owner[0], owner[1], key]);
        let Change::Links { old, new } = change else {
            let read =
                |item: &Item| numbers(Tree { document: self.document, root: item.clone() }.top());
            let matrix =
                written("matrix").and_then(|it| read(it).ok()).map(|it| Mat4::from_cols_array(&it));
            let (keys, value) = change.entry(self.level, matrix);
            return Some((keys, New::Toml(value)));
        };
        let names = |nodes: &[usize]| -> Vec<&'a str> {
            let name = |&node: &usize| {
                self.written_name(scope, node).or(self.level.nodes[node].name.as_deref())
            };
            nodes.iter().filter_map(name).collect()
        };
        let listed: Vec<_> = written("links")
            .into_iter()
            .flat_map(Item::children)
            .filter_map(Item::as_text)
            .collect();
        let links = merged(&listed, &names(&old), names(&new));
        targets.extend(new.iter().filter(|target| !old.contains(target)));
        (links != listed).then(|| (vec!["links".into()], New::Links(links)))
    }

    fn set(&self, patch: &mut Patch, table: &[&str], keys: &[&str], new: New) -> Result<()> {
        let table = self.root.find(table).unwrap_or(self.root);
        match (table.find(keys), new) {
            (Some(old), _) if old.as_table().is_some() && keys.first() == Some(&"variants") => {
                let key = keys[keys.len() - 1];
                let message = format!("`{key}` cannot be saved, as the variant sets it by parts");
                let error = Error::new(message).help("give it there as one whole list");
                return Err(self.document.blame(error, old.origin));
            }
            (Some(list), New::Links(names)) if list.as_list().is_some() => {
                patch.set_texts(list, &names, str::to_toml_value);
            }
            (_, new) => patch.set(table, keys, &new.toml()),
        }
        Ok(())
    }

    fn scope_of(&self, paths: &[&[&str]]) -> Scope {
        let is_varied = paths.iter().any(|path| self.scopes.is_varied(path));
        if is_varied { Scope::Variant } else { self.usual }
    }

    /// The path to a scope's table.
    fn start_of(&self, scope: Scope) -> Vec<&'a str> {
        let variant = self.document.variant.as_deref().filter(|_| scope == Scope::Variant);
        variant.map_or(Vec::new(), |name| vec!["variants", name])
    }

    /// How the variant's table of `nodes` calls a node where it sets `key`, or else how it can.
    fn key_in_variant(&self, nodes: &[&str], node: usize, key: &str) -> String {
        let number = node.to_string();
        let names = [Scope::Base, Scope::Variant].map(|scope| self.written_name(scope, node));
        let sets_key = |name: &&str| self.root.find(&[nodes, &[name, key]].concat()).is_some();
        let used = names.into_iter().flatten().chain([&*number]).find(sets_key);
        used.or(names[0].filter(|_| names[0] == names[1])).unwrap_or(&number).into()
    }

    fn written_name(&self, scope: Scope, node: usize) -> Option<&'a str> {
        self.scopes.get(scope, &["nodes", &node.to_string(), "name"])?.as_text()
    }
}

impl New<'_> {
    fn toml(self) -> String {
        match self {
            Self::Toml(text) => text,
            Self::Links(names) => changes::list(names.iter().map(ToTomlValue::to_toml_value)),
        }
    }
}

/// The file's links, with the step from `old` to `new` taken. An override may have given `old`.
fn merged<'a>(listed: &[&'a str], old: &[&str], new: Vec<&'a str>) -> Vec<&'a str> {
    if listed == old {
        return new;
    }
    let kept = listed.iter().filter(|name| new.contains(name) || !old.contains(name));
    let added = new.iter().filter(|name| !old.contains(name) && !listed.contains(name));
    kept.chain(added).copied().collect()
}

fn texts(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}
