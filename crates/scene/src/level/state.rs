//! A level, and the objects whose actions change it.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result, limits};

use super::boxes::Boxes;
use super::node::{LevelNode, NodeData, NodeKey};
use super::preset::Preset;
use super::too_many::too_many_nodes;
use super::up::Up;
use super::variable::Variable;
use super::wave::{Event, Wave};
use crate::{Bounds, Light};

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
    pub(crate) nodes: Vec<LevelNode>,
    /// How many of them come from the file.
    pub(crate) written: usize,
    pub(crate) names: HashMap<String, usize>,
    /// Each node that may have changed, as it was at first.
    pub(crate) originals: BTreeMap<usize, LevelNode>,
    pub(crate) presets: BTreeMap<String, Preset>,
    pub(crate) objects: BTreeMap<String, Object>,
    pub(crate) up: Up,
    pub(crate) player: Option<usize>,
    /// For each preset, the number in the name of its latest node.
    pub(super) serials: BTreeMap<String, usize>,
    /// How many values spawned nodes have taken from their presets.
    pub(super) inherited: u64,
    pub(super) boxes: Boxes,
    pub(super) wave: Option<Wave>,
}

type OwnAction = dyn Fn(&mut Level, usize) -> Result<()> + Send + Sync;
pub(super) type Load = dyn Fn(&str) -> Result<NodeData, String> + Send + Sync;
pub(super) type Save = dyn Fn(&NodeData) -> Option<String> + Send + Sync;

/// A kind of node, defined in Rust. [`Overrides::object`](crate::Overrides::object) gives it to a
/// scene, whose nodes choose it with `object = "NAME"`.
///
/// ```
/// use goldraster::{Object, Variable, glam::Vec3};
///
/// let lift = Object::new().variable("rise", Variable::Real(2.0)).action(|level, lift| {
///     let Variable::Real(rise) = level.variable(lift, "rise")? else { return Ok(()) };
///     level.move_to(lift, level.node(lift)?.position + Vec3::Y * rise as f32)?;
///     level.fire(lift).map(drop)
/// });
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Object {
    pub(crate) defaults: BTreeMap<String, Variable>,
    pub(super) action: Option<Arc<OwnAction>>,
    pub(crate) load: Option<Arc<Load>>,
    pub(crate) save: Option<Arc<Save>>,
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

    /// The numbers, in order, of the instances whose boxes overlap or touch `bounds`. Hidden and
    /// destroyed ones are left out.
    pub fn overlapping(&self, bounds: Bounds) -> Vec<usize> {
        self.boxes.overlapping(&self.nodes, bounds)
    }

    /// Every pair of instances that are [`overlapping`](Self::overlapping), once and in order.
    pub fn collisions(&self) -> Vec<[usize; 2]> {
        let present = self.nodes.iter().enumerate().filter(|(_, node)| node.is_present());
        let pairs = |(first, node): (usize, &LevelNode)| {
            let met = node.bounds().into_iter().flat_map(|bounds| self.overlapping(bounds));
            met.filter(move |&second| second > first).map(move |second| [first, second])
        };
        present.flat_map(pairs).collect()
    }

    pub(crate) fn add(&mut self, node: LevelNode) -> Result<usize> {
        let number = self.nodes.len();
        if number == limits::NODES {
            return Err(too_many_nodes());
        }
        self.names.extend(node.name.clone().map(|name| (name, number)));
        self.boxes.insert(number, &node);
        self.nodes.push(node);
        Ok(number)
    }

    /// Like [`find`](Self::find), for what only an instance can do.
    pub(crate) fn instance<'k>(&self, node: impl Into<NodeKey<'k>>) -> Result<usize> {
        let node = self.find(node)?;
        if !self.nodes[node].is_static {
            return Ok(node);
        }
        let message = format!("{} is static, so it has only data and looks", self.title(node));
        Err(Error::new(message).help("set `static = false` to let it move, collide and be linked"))
    }

    pub(crate) fn preset(&self, name: &str) -> Result<&Preset> {
        self.presets.get(name).ok_or_else(|| {
            Error::new(format!("no preset is named `{name}`"))
                .help(suggest(name, self.presets.keys().map(String::as_str)))
        })
    }

    /// The node that an inventory's item is spilled as.
    pub(crate) fn item(&self, preset: &str) -> Result<&LevelNode> {
        match self.preset(preset)?.model.as_ref().map_err(Error::clone)? {
            model if model.is_static => Err(Error::new(format!("the preset `{preset}` is static"))
                .help("only an instance can be collected")),
            model => Ok(model),
        }
    }

    /// Records an event, and says whether it is the first of its kind for its node in this wave.
    pub(super) fn note(&mut self, event: Event) -> bool {
        let Some(wave) = &mut self.wave else { return true };
        let is_new = wave.seen.insert(event);
        wave.events.extend(is_new.then_some(event));
        is_new
    }

    /// A node as messages call it.
    pub(crate) fn title(&self, node: usize) -> String {
        match &self.nodes[node].name {
            Some(name) => format!("`{name}`"),
            None => format!("node {node}"),
        }
    }

    /// The only way to a node for changing it, so that saving knows where to look.
    pub(super) fn change(&mut self, node: usize) -> &mut LevelNode {
        self.originals.entry(node).or_insert_with(|| self.nodes[node].clone());
        &mut self.nodes[node]
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object").field("variables", &self.defaults).finish_non_exhaustive()
    }
}
