//! What makes a scene a level: `[level]`, `[objects]`, and the keys of nodes that draw nothing.

mod bodies;
mod steps;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3, Mat4, Vec4};

use super::{lights, named_entries, nodes};
use crate::level::{Preset, Touch};
use crate::scene::Scene;
use crate::scene::node::Node;
use crate::scene::syntax::{Table, Value};
use crate::{Bounds, Error, Level, LevelNode, Object, Result, limits};

pub(super) use steps::play;

/// The keys that a static node cannot have.
pub const INSTANCE_KEYS: &[&str] = &["links", "action", "touch", "collider", "solid", "inventory"];

/// The level's other keys of a node.
pub(super) const KEYS: &[&str] = &["preset", "static", "destroyed", "object", "variables", "data"];

/// Finding a warning's line takes a pass over the file, so only this many get one.
const MOST_WARNINGS: usize = 100;

/// Each preset, with what a node made from it alone would draw.
pub(super) type PresetLooks<'a> = Vec<(Table<'a>, Result<Node>)>;

struct LevelReader<'s> {
    scene: &'s Scene,
    level: Level,
    warnings: Vec<Error>,
    /// What has been warned of: a topic and a name.
    warned: BTreeSet<[String; 2]>,
    /// The presets whose variables have been held against an object.
    checked: BTreeSet<[String; 2]>,
}

/// Gives a loaded scene its level. Objects `from_rust` add to those of the file.
pub(super) fn read(
    scene: &mut Scene,
    root: Table,
    presets: PresetLooks,
    from_rust: &BTreeMap<String, Object>,
) -> Result<()> {
    let settings = root.read("level", |level| level.table("`level`")?.only(&["up", "player"]))?;
    let up = settings.map(|table| table.read("up", Value::direction)).transpose()?.flatten();
    let mut level = Level::new(bodies::up(up, scene)?);
    for (table, _) in &presets {
        level.presets.insert(table.value.key.into(), variables::record(*table)?);
    }
    level.objects = variables::objects(root, from_rust, &level)?;
    level.written = scene.nodes.len();
    let (warned, checked) = Default::default();
    let mut reader = LevelReader { scene, level, warnings: Vec::new(), warned, checked };
    reader.nodes(root, &presets)?;

    let LevelReader { mut level, warnings, .. } = reader;
    if let Some(name) = settings.and_then(|table| table.get("player")) {
        level.player = Some(level.walker(name.text()?).map_err(|error| name.blame(error))?);
    }
    let looks =
        presets.into_iter().filter_map(|(at, look)| Some((at.value.key.into(), look.ok()?)));
    scene.preset_looks = looks.collect();
    scene.warnings.extend(warnings);
    scene.level = level;
    scene.play(|_| Ok(()))
}

impl LevelReader<'_> {
    fn nodes(&mut self, root: Table, presets: &PresetLooks) -> Result<()> {
        let tables = root.read("nodes", |list| list.list(|node| node.table("a node")))?;
        let tables = tables.unwrap_or_default();
        let mut lit = 0;
        for (&table, look) in tables.iter().zip(&self.scene.nodes) {
            let node = self.node(table, look, root)?;
            lit += usize::from(node.is_lit && !node.is_destroyed);
            if lit > limits::LIGHTS {
                return Err(table.error_at("light", too_many_lights()));
            }
            if node.touch != Touch::None && node.body.is_none() {
                let error = || table.error_at("touch", "nothing can touch a node that has no box");
                self.warn("touch", "", || error().help("give it a `mesh` or a `collider`"));
            }
            self.level.add(node)?;
        }
        for (number, &table) in tables.iter().enumerate() {
            self.level.nodes[number].links = self.links(table)?;
        }
        for (table, look) in presets {
            let model = look.clone().and_then(|look| self.model(*table, &look, root));
            if let Some(Preset { model: slot, .. }) = self.level.presets.get_mut(table.value.key) {
                *slot = model;
            }
        }
        self.check_presets(&tables, root)
    }

    /// All but its links, which may name later nodes.
    fn node(&mut self, table: Table, look: &Node, root: Table) -> Result<LevelNode> {
        let is_static = table.switch("static")?;
        if is_static {
            table.forbid(INSTANCE_KEYS, "does not apply to a static node")?;
        }
        let light =
            table.read("light", |light| lights::light(light, nodes::placement(table)?.1))?;
        let touch = table.read("touch", Value::variant)?.unwrap_or_default();
        let text = |key| table.read(key, |value| value.text().map(String::from));
        let mut node = LevelNode {
            name: look.name.clone(),
            preset: text("preset")?,
            object: text("object")?,
            is_static,
            position: look.world.w_axis.truncate(),
            is_visible: look.visible,
            is_lit: light.as_ref().is_some_and(|&(_, is_active)| is_active),
            is_solid: table
                .read("solid", Value::flag)?
                .unwrap_or(!is_static && touch == Touch::None),
            is_destroyed: table.switch("destroyed")?,
            links: Vec::new(),
            inventory: table.read("inventory", |items| self.inventory(items))?.unwrap_or_default(),
            body: if is_static {
                None
            } else {
                bodies::body(self.level.up, table, self.extent(look))?
            },
            lamp: light.map(|(lamp, _)| Box::new(lamp)),
            matrix: table.has("matrix").then(|| Box::new(look.world)),
            action: table.read("action", Value::variant)?.unwrap_or_default(),
            touch,
            variables: variables::written(table)?,
            data: None,
        };
        self.check_object(table, &mut node, root)?;
        Ok(node)
    }

    /// The node that a preset spawns.
    fn model(&mut self, table: Table, look: &Node, root: Table) -> Result<LevelNode> {
        let node = self.node(table, look, root)?;
        let (preset, links) = (Some(table.value.key.into()), self.links(table)?);
        Ok(LevelNode { name: None, preset, links, variables: BTreeMap::new(), ..node })
    }

    /// The box around what a node draws, measured from its position.
    fn extent(&self, look: &Node) -> Option<Bounds> {
        let turned = Mat4 { w_axis: Vec4::W, ..look.world };
        let corners = self.scene.solid_bounds(look)?.corners();
        Some(Bounds::around(
            corners.map(|corner| Affine3::from_mat4(turned).transform_point3(corner)),
        ))
    }

    fn links(&self, table: Table) -> Result<Vec<usize>> {
        let Some(list) = table.get("links") else { return Ok(Vec::new()) };
        if !list.is_list() {
            return Err(list.mismatch("a list of names").help(r#"write links = ["NAME"]"#));
        }
        list.list(|name| self.level.instance(name.text()?).map_err(|error| name.blame(error)))
    }

    fn inventory(&self, items: Value) -> Result<BTreeMap<String, u32>> {
        let items = items.table("an inventory")?;
        let mut counts = BTreeMap::new();
        for item in items.values() {
            self.level.preset(item.key).map_err(|error| item.blame(error))?;
            counts.insert(item.key.into(), item.whole(0..=u32::MAX)?);
        }
        counts.retain(|_, count| *count > 0);
        Ok(counts)
    }

    /// Nothing else would show a mistake in a preset that is only spilled, or not used at all.
    fn check_presets(&mut self, tables: &[Table], root: Table) -> Result<()> {
        let Level { nodes, presets, .. } = &self.level;
        let parents = presets.values().filter_map(|preset| preset.parent.clone());
        let used: BTreeSet<_> =
            nodes.iter().filter_map(|n| n.preset.clone()).chain(parents).collect();
        for preset in named_entries(root.get("presets"))?.filter(|at| !used.contains(at.key)) {
            if let Err(error) = self.level.preset(preset.key)?.model.clone() {
                self.warn("preset", preset.key, || error);
            }
        }
        let inventories = tables.iter().filter_map(|table| table.get("inventory")?.table("").ok());
        for item in inventories.flat_map(Table::values) {
            if let Err(error) = self.level.item(item.key) {
                let message = format!("`{}` cannot be spilled: {}", item.key, error.message());
                self.warn("item", item.key, || item.error(message));
            }
        }
        Ok(())
    }

    /// Warns once of each topic and name.
    fn warn(&mut self, topic: &str, name: &str, warning: impl FnOnce() -> Error) {
        let count = self.warnings.len();
        if count <= MOST_WARNINGS && self.warned.insert([topic, name].map(String::from)) {
            self.warnings.push(match count {
                MOST_WARNINGS => Error::new("further warnings about the level are left out"),
                _ => warning(),
            });
        }
    }
}

pub fn too_many_lights() -> String {
    format!("a scene can have at most {} active lights", limits::LIGHTS)
}
