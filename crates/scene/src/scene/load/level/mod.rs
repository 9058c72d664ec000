//! What makes a scene a level: `[level]`, `[objects]`, and the keys of nodes that draw nothing.

mod bodies;
mod steps;
mod variables;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use goldraster_base::{Error, Result, limits};

use super::lights;
use super::nodes::{Cast, Member};
use crate::description::{Description, Touch};
use crate::level::{Level, LevelNode, Object, too_many_lights};
use crate::scene::Content;
use crate::scene::file::Place;
use crate::scene::file::presets::INSTANCE_KEYS;
pub use steps::play;
use variables::Checker;
use warnings::Warnings;

struct Loader<'a> {
    content: &'a Content,
    level: Level,
    checker: Checker<'a>,
    warnings: Warnings,
}

/// The level of a loaded scene. Objects `from_rust` add to those of the file.
pub fn load(
    description: &Description,
    top: Place,
    cast: &Cast,
    content: &Content,
    from_rust: &BTreeMap<String, Object>,
    all_warnings: &mut Vec<Error>,
) -> Result<Level> {
    let mut level = Level::new(bodies::up(description.level.up, content)?);
    level.written = cast.nodes.len();
    for preset in &cast.presets {
        level.presets.insert(preset.at.key.into(), variables::record(preset));
    }
    level.objects = variables::objects(description, top, from_rust, &level)?;
    let checker = Checker::new(cast);
    let mut loader = Loader { content, level, checker, warnings: Warnings::default() };
    loader.add_nodes(cast)?;
    loader.add_presets(cast)?;

    let Loader { mut level, warnings, .. } = loader;
    if let Some(name) = top.at("level").name_if("player", &description.level.player) {
        level.player = Some(level.walker(name.text).map_err(|error| name.at.blame(error))?);
    }
    all_warnings.extend(warnings.finish());
    Ok(level)
}

impl Loader<'_> {
    fn add_nodes(&mut self, cast: &Cast) -> Result<()> {
        let mut lit = 0;
        for member in &cast.nodes {
            let node = self.node(member)?;
            lit += usize::from(node.is_lit && !node.is_destroyed);
            if lit > limits::LIGHTS {
                return Err(member.at.at("light").key_error(too_many_lights()));
            }
            if node.touch != Touch::None && node.body.is_none() {
                self.warnings.add("touch", "", || {
                    let message = "nothing can touch a node that has no box";
                    member
                        .at
                        .at("touch")
                        .key_error(message)
                        .help("give it a `mesh` or a `collider`")
                });
            }
            self.level.add(node)?;
        }
        for (number, member) in cast.nodes.iter().enumerate() {
            self.level.nodes[number].links = self.links(member)?;
        }
        Ok(())
    }

    fn add_presets(&mut self, cast: &Cast) -> Result<()> {
        let all = cast.nodes.iter().map(|it| it.keys).chain(cast.presets.iter().map(|it| it.keys));
        let used: BTreeSet<_> = all.filter_map(|keys| keys.preset.as_deref()).collect();
        for preset in &cast.presets {
            let name = preset.at.key;
            let model = preset.alone.as_ref().map_err(Error::clone).and_then(|it| self.model(it));
            // Nothing else would show a mistake in a preset that is only spilled, or not used at all.
            if let Some(error) = model.as_ref().err().filter(|_| !used.contains(name)) {
                self.warnings.add("preset", name, || error.clone());
            }
            self.level.presets.entry(name.into()).and_modify(|preset| preset.model = model);
        }
        for item in cast.carried() {
            if let Err(error) = self.level.item(item.key) {
                let message = format!("`{}` cannot be spilled: {}", item.key, error.message());
                self.warnings.add("item", item.key, || item.error(message));
            }
        }
        Ok(())
    }

    /// All but its links, which may name later nodes.
    fn node(&mut self, member: &Member) -> Result<LevelNode> {
        let &Member { keys, at, ref look } = member;
        let is_static = keys.is_static.unwrap_or(false);
        if is_static {
            at.forbid(INSTANCE_KEYS, "does not apply to a static node")?;
        }
        let lamp = keys.light.map(|light| lights::lamp(&light, at.at("light"), member.turn()));
        let touch = keys.touch.unwrap_or_default();
        Ok(LevelNode {
            name: keys.name.clone(),
            preset: keys.preset.clone(),
            object: keys.object.clone(),
            is_static,
            position: look.world.w_axis.truncate(),
            is_visible: look.visible,
            is_lit: keys.light.is_some_and(|light| light.active.unwrap_or(true)),
            is_solid: keys.solid.unwrap_or(!is_static && touch == Touch::None),
            is_destroyed: keys.destroyed.unwrap_or(false),
            links: Vec::new(),
            lamp: lamp.transpose()?.map(Box::new),
            inventory: self.inventory(member)?,
            body: if is_static { None } else { bodies::body(self.level.up, member, self.content)? },
            matrix: keys.matrix.map(|_| Box::new(look.world)),
            action: keys.action.unwrap_or_default(),
            touch,
            variables: variables::written(keys),
            data: self.checker.check(member, &self.level, &mut self.warnings),
        })
    }

    /// The node that a preset spawns.
    fn model(&mut self, preset: &Member) -> Result<LevelNode> {
        let node = self.node(preset)?;
        Ok(LevelNode {
            name: None,
            preset: Some(preset.at.key.into()),
            links: self.links(preset)?,
            variables: BTreeMap::new(),
            ..node
        })
    }

    fn links(&self, Member { keys, at, .. }: &Member) -> Result<Vec<usize>> {
        let names = at.names("links", keys.links.as_deref().unwrap_or_default());
        names.map(|name| self.level.instance(name.text).map_err(|it| name.at.blame(it))).collect()
    }

    fn inventory(&self, Member { keys, at, .. }: &Member) -> Result<BTreeMap<String, u32>> {
        let mut counts = BTreeMap::new();
        for (item, &count) in keys.inventory.iter().flatten() {
            self.level.preset(item).map_err(|error| at.at("inventory").at(item).blame(error))?;
            counts.extend((count > 0).then(|| (item.clone(), count)));
        }
        Ok(counts)
    }
}
