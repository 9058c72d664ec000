//! Firing, and all that follows from it.
//!
//! One call starts one wave, which spreads breadth first. Within it a node fires at most once and
//! is set off at most once, so that every loop ends.

use goldraster_base::Result;

use super::node::NodeKey;
use super::state::Level;
use super::wave::{Event, Wave};
use crate::description::{Action, Touch};

impl Level {
    /// Sets off a node's links, and theirs in turn. Returns all that happened, in order.
    ///
    /// Called from an [action](super::Object::action), this and its like join the firing that is
    /// under way, and leave the events to that.
    pub fn fire<'k>(&mut self, node: impl Into<NodeKey<'k>>) -> Result<Vec<Event>> {
        self.happen(node, |level, node| {
            level.release(node);
            Ok(())
        })
    }

    /// Removes a node, spills its inventory around it as collectable nodes, and fires it.
    pub fn destroy<'k>(&mut self, node: impl Into<NodeKey<'k>>) -> Result<Vec<Event>> {
        self.happen(node, |level, node| {
            level.check_spill(node)?;
            level.remove(node, Event::Destroyed(node));
            level.spill(node)
        })
    }

    /// Removes a node and fires it. The instance `by` gains one of its preset, and all it carried.
    pub fn collect<'k>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        by: impl Into<NodeKey<'k>>,
    ) -> Result<Vec<Event>> {
        let by = self.instance(by)?;
        self.collect_for(self.find(node)?, Some(by))
    }

    /// Does to a node what its `touch` says.
    pub(crate) fn touch(&mut self, node: usize, by: Option<usize>) -> Result<Vec<Event>> {
        match self.nodes[node].touch {
            Touch::None => Ok(Vec::new()),
            Touch::Fire => self.fire(node),
            Touch::Collect => self.collect_for(node, by),
            Touch::Destroy => self.destroy(node),
        }
    }

    fn collect_for(&mut self, node: usize, by: Option<usize>) -> Result<Vec<Event>> {
        self.happen(node, |level, node| {
            let carried = std::mem::take(&mut level.change(node).inventory);
            let itself = level.nodes[node].preset.clone().map(|preset| (preset, 1));
            if let Some(by) = by {
                for (preset, count) in carried.into_iter().chain(itself) {
                    let held = level.change(by).inventory.entry(preset).or_default();
                    *held = held.saturating_add(count);
                }
            }
            level.remove(node, Event::Collected(node));
            Ok(())
        })
    }

    /// Does `first` to a node that is not destroyed, and follows the links that this fires.
    fn happen<'k>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        first: impl FnOnce(&mut Self, usize) -> Result<()>,
    ) -> Result<Vec<Event>> {
        let node = self.instance(node)?;
        if self.nodes[node].is_destroyed {
            return Ok(Vec::new());
        }
        if self.wave.is_some() {
            return first(self, node).map(|()| Vec::new());
        }
        self.wave = Some(Wave::default());
        let spread = first(self, node).and_then(|()| self.spread());
        let events = self.wave.take().unwrap_or_default().events;
        spread.map(|()| events)
    }

    fn spread(&mut self) -> Result<()> {
        while let Some(node) = self.wave.as_mut().and_then(|wave| wave.waiting.pop_front()) {
            for target in self.nodes[node].links.clone() {
                if !self.nodes[target].is_destroyed && self.note(Event::SetOff(target)) {
                    self.set_off(target)?;
                }
            }
        }
        Ok(())
    }

    fn set_off(&mut self, number: usize) -> Result<()> {
        let node = &self.nodes[number];
        let object = node.object.as_ref().and_then(|name| self.objects.get(name));
        if let Some(own) = object.and_then(|object| object.action.clone()) {
            return own(self, number);
        }
        match node.action {
            Action::Destroy => return self.destroy(number).map(drop),
            Action::None => {}
            action => {
                let node = self.change(number);
                let is_on =
                    if node.lamp.is_some() { &mut node.is_lit } else { &mut node.is_visible };
                *is_on = if action == Action::Toggle { !*is_on } else { action == Action::On };
            }
        }
        self.release(number);
        Ok(())
    }

    fn remove(&mut self, node: usize, event: Event) {
        self.change(node).is_destroyed = true;
        self.note(event);
        self.release(node);
    }

    /// Has the wave follow a node's links, if it has any and they have not been followed yet.
    fn release(&mut self, node: usize) {
        if !self.nodes[node].links.is_empty()
            && self.note(Event::Fired(node))
            && let Some(wave) = &mut self.wave
        {
            wave.waiting.push_back(node);
        }
    }
}
