//! A scene as a game level: what its nodes are, and what happens to them. Nothing here draws, or
//! knows a file format.

mod node;
mod object;
mod records;
mod space;
mod spill;
mod variable;
mod walk;
mod wave;

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use glam::Vec3;

use crate::suggest::suggest;
use crate::{Error, Light, Result, limits};
use space::Boxes;
use wave::Wave;

use crate::description::{Action, Touch};
pub(crate) use node::Lamp;
pub use node::{LevelNode, NodeKey};
pub(crate) use object::Data;
pub use object::Object;
pub(crate) use records::{Preset, Written};
pub(crate) use space::Up;
pub use variable::Variable;
pub use wave::Event;

/// The state of a scene's nodes as a game: where they are, what they carry, and what is on.
///
/// [`Scene::level`](crate::Scene::level) reads it and [`Scene::play`](crate::Scene::play) changes
/// it. The same calls give the same state on every machine, and a clone is a snapshot.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let mut scene = goldraster::Scene::open("scenes/level.toml")?;
/// scene.play(|level| level.fire("switch"))?;
/// assert!(!scene.level().node("door")?.is_visible);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone)]
pub struct Level {
    pub nodes: Vec<LevelNode>,
    /// How many of them come from the file.
    pub written: usize,
    pub(crate) names: HashMap<String, usize>,
    /// Each node that may have changed, as it was at first.
    pub(crate) originals: BTreeMap<usize, LevelNode>,
    pub(crate) presets: BTreeMap<String, Preset>,
    pub(crate) objects: BTreeMap<String, Object>,
    pub up: Up,
    pub(crate) player: Option<usize>,
    /// For each preset, the number in the name of its latest node.
    serials: BTreeMap<String, usize>,
    /// How many values spawned nodes have taken from their presets.
    inherited: u64,
    boxes: Boxes,
    wave: Option<Wave>,
}

impl Level {
    pub(crate) fn new(up: Up) -> Self {
        Self {
            nodes: Vec::new(),
            written: 0,
            names: HashMap::new(),
            originals: BTreeMap::new(),
            presets: BTreeMap::new(),
            objects: BTreeMap::new(),
            up,
            player: None,
            serials: BTreeMap::new(),
            inherited: 0,
            boxes: Boxes::default(),
            wave: None,
        }
    }

    /// The file's nodes in order, and then those that were spawned. Destroyed ones keep their place.
    pub fn nodes(&self) -> &[LevelNode] {
        &self.nodes
    }

    /// The node with this name or number.
    pub fn node<'k>(&self, node: impl Into<NodeKey<'k>>) -> Result<&LevelNode> {
        self.find(node).map(|node| &self.nodes[node])
    }

    /// A node's number: its place in [`nodes`](Self::nodes).
    pub fn find<'k>(&self, node: impl Into<NodeKey<'k>>) -> Result<usize> {
        let count = self.nodes.len();
        match node.into() {
            NodeKey::Number(number) if number < count => Ok(number),
            NodeKey::Number(number) => {
                Err(Error::new(format!("a level of {count} nodes has no node {number}"))
                    .help("nodes are numbered from 0"))
            }
            NodeKey::Name(name) => self.names.get(name).copied().ok_or_else(|| {
                let names = self.nodes.iter().filter_map(|node| node.name.as_deref());
                Error::new(format!("no node is named `{name}`")).help(match self.names.len() {
                    0 => "give the node a `name`".into(),
                    _ => suggest(name, names),
                })
            }),
        }
    }

    /// The number of the node that `[level]` names as the `player`.
    pub fn player(&self) -> Option<usize> {
        self.player
    }

    /// The lights that are on, each where its node is now.
    pub fn lights(&self) -> Vec<Light> {
        self.nodes.iter().filter_map(LevelNode::shining).collect()
    }

    /// Puts an instance at `position`, touching nothing. Its light and its box follow.
    pub fn move_to<'k>(&mut self, node: impl Into<NodeKey<'k>>, position: Vec3) -> Result<()> {
        let node = self.instance(node)?;
        let position = finite(position)?;
        self.boxes.remove(node, &self.nodes[node]);
        self.change(node).position = position;
        self.boxes.insert(node, &self.nodes[node]);
        Ok(())
    }

    /// Shows or hides an instance. While hidden it neither blocks nor is touched.
    pub fn set_visible<'k>(&mut self, node: impl Into<NodeKey<'k>>, is_on: bool) -> Result<()> {
        self.instance(node).map(|node| self.change(node).is_visible = is_on)
    }

    /// Turns an instance's light on or off.
    pub fn set_lit<'k>(&mut self, node: impl Into<NodeKey<'k>>, is_on: bool) -> Result<()> {
        let node = self.instance(node)?;
        if self.nodes[node].lamp.is_none() {
            return Err(Error::new(format!("{} has no light", self.title(node))));
        }
        self.change(node).is_lit = is_on;
        Ok(())
    }

    /// Makes `from` set off `to`, which is given a name if it has none.
    pub fn link<'k>(
        &mut self,
        from: impl Into<NodeKey<'k>>,
        to: impl Into<NodeKey<'k>>,
    ) -> Result<()> {
        let (from, to) = (self.instance(from)?, self.instance(to)?);
        if self.nodes[to].name.is_none() {
            let name = self.free_name("node", to).1;
            self.names.insert(name.clone(), to);
            self.change(to).name = Some(name);
        }
        if !self.nodes[from].links.contains(&to) {
            self.change(from).links.push(to);
        }
        Ok(())
    }

    /// Removes the link from `from` to `to`, if there is one.
    pub fn unlink<'k>(
        &mut self,
        from: impl Into<NodeKey<'k>>,
        to: impl Into<NodeKey<'k>>,
    ) -> Result<()> {
        let (from, to) = (self.find(from)?, self.find(to)?);
        self.change(from).links.retain(|&target| target != to);
        Ok(())
    }

    /// Adds a node made from a preset, named after it: `gem-1`. Returns its number.
    pub fn spawn(&mut self, preset: &str, position: Vec3) -> Result<usize> {
        let model = self.preset(preset)?.model.clone()?;
        let position = finite(position)?;
        if self.inherited + model.weight() > limits::INHERITED_VALUES as u64 {
            return Err(too_many_values());
        }
        self.inherited += model.weight();
        let (serial, name) = self.free_name(preset, self.serials.get(preset).map_or(1, |n| n + 1));
        self.serials.insert(preset.into(), serial);
        let node = self.add(LevelNode { name: Some(name), position, ..model })?;
        self.note(Event::Spawned(node));
        Ok(node)
    }

    pub fn add(&mut self, node: LevelNode) -> Result<usize> {
        let number = self.nodes.len();
        if number == limits::NODES {
            return Err(too_many_nodes());
        }
        self.names.extend(node.name.clone().map(|name| (name, number)));
        self.boxes.insert(number, &node);
        self.nodes.push(node);
        Ok(number)
    }

    /// The level before anything happened to its nodes.
    pub fn as_written(&self) -> Self {
        let original = |number| self.originals.get(&number).unwrap_or(&self.nodes[number]).clone();
        let nodes: Vec<_> = (0..self.written).map(original).collect();
        let names =
            (0..).zip(&nodes).filter_map(|(number, node)| Some((node.name.clone()?, number)));
        Self { names: names.collect(), nodes, written: self.written, ..Self::new(self.up) }
    }

    /// Like [`find`](Self::find), for what only an instance can do.
    pub fn instance<'k>(&self, node: impl Into<NodeKey<'k>>) -> Result<usize> {
        let node = self.find(node)?;
        if !self.nodes[node].is_static {
            return Ok(node);
        }
        let message = format!("{} is static, so it has only data and looks", self.title(node));
        Err(Error::new(message).help("set `static = false` to let it move, collide and be linked"))
    }

    /// A node as messages call it.
    pub fn title(&self, node: usize) -> String {
        match &self.nodes[node].name {
            Some(name) => format!("`{name}`"),
            None => format!("node {node}"),
        }
    }

    /// The only way to a node for changing it, so that saving knows where to look.
    fn change(&mut self, node: usize) -> &mut LevelNode {
        self.originals.entry(node).or_insert_with(|| self.nodes[node].clone());
        &mut self.nodes[node]
    }

    /// The first of `stem-first`, `stem-(first + 1)`... that no node has, with its number.
    fn free_name(&self, stem: &str, first: usize) -> (usize, String) {
        let mut names = (first..).map(|number| (number, format!("{stem}-{number}")));
        names.find(|(_, name)| !self.names.contains_key(name)).unwrap_or_default()
    }
}

pub(crate) fn too_many_nodes() -> Error {
    Error::new(format!("a scene can have at most {} nodes", limits::NODES))
}

pub(crate) fn too_many_lights() -> String {
    format!("a scene can have at most {} active lights", limits::LIGHTS)
}

pub(crate) fn too_many_values() -> Error {
    Error::new(format!("presets can pass on at most {} values in all", limits::INHERITED_VALUES))
}

fn finite(point: Vec3) -> Result<Vec3> {
    let error = || Error::new(format!("a position must be finite, and {point} is not"));
    point.is_finite().then_some(point).ok_or_else(error)
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
