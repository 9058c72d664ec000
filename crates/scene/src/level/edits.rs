//! Changes to a level that set nothing off.

use glam::Vec3;
use goldraster_base::{Error, Result, limits};

use super::node::{LevelNode, NodeKey};
use super::state::Level;
use super::too_many::too_many_values;
use super::wave::Event;

impl Level {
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
        let from = self.instance(from)?;
        let to = self.instance(to)?;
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
        let from = self.find(from)?;
        let to = self.find(to)?;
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

    /// Sets how many of a preset an instance carries.
    pub fn set_inventory<'k>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        preset: &str,
        count: u32,
    ) -> Result<()> {
        let node = self.instance(node)?;
        self.item(preset)?;
        let inventory = &mut self.change(node).inventory;
        inventory.insert(preset.into(), count);
        inventory.retain(|_, count| *count > 0);
        Ok(())
    }

    /// The level before anything happened to its nodes.
    pub(crate) fn as_written(&self) -> Self {
        let original = |number| self.originals.get(&number).unwrap_or(&self.nodes[number]).clone();
        let nodes: Vec<_> = (0..self.written).map(original).collect();
        let names =
            (0..).zip(&nodes).filter_map(|(number, node)| Some((node.name.clone()?, number)));
        Self { names: names.collect(), nodes, written: self.written, ..Self::new(self.up) }
    }

    /// The first of `stem-first`, `stem-(first + 1)`... that no node has, with its number.
    fn free_name(&self, stem: &str, first: usize) -> (usize, String) {
        let mut names = (first..).map(|number| (number, format!("{stem}-{number}")));
        names.find(|(_, name)| !self.names.contains_key(name)).unwrap_or_default()
    }
}

pub(super) fn finite(point: Vec3) -> Result<Vec3> {
    let error = || Error::new(format!("a position must be finite, and {point} is not"));
    point.is_finite().then_some(point).ok_or_else(error)
}
