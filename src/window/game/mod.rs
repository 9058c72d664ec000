//! A scene's level, as the user plays it and edits its links. Only the edits are ever saved.

mod chart;
mod walker;

use crate::{Error, Event, Level, NodeLabel, Result, Scene};

pub(super) use chart::Chart;

/// No more events than this are told at once.
const MOST_TOLD: usize = 6;

pub(super) struct Game {
    pub scene: Scene,
    /// The level as it was opened.
    start: Level,
    edits: Vec<Edit>,
    /// How many of the edits are in the file.
    saved: usize,
    /// The node that the camera goes with.
    pub walker: Option<usize>,
}

struct Edit {
    ends: [NodeLabel; 2],
    is_linked: bool,
}

impl Edit {
    /// Goes by names where it can, since the file may have gained nodes.
    fn apply(&self, level: &mut Level) -> Result<()> {
        let [from, to] = self.ends.each_ref().map(|end| match &end.name {
            Some(name) => level.find(name.as_str()),
            None => level.find(end.index),
        });
        if self.is_linked { level.link(from?, to?) } else { level.unlink(from?, to?) }
    }
}

impl Game {
    pub fn new(scene: Scene) -> Self {
        Self { start: scene.level().clone(), scene, edits: Vec::new(), saved: 0, walker: None }
    }

    /// Starts again on the scene as it now is, with the edits that are not saved yet.
    pub fn reload(&mut self, scene: Scene) {
        *self = Self { edits: self.edits.split_off(self.saved), ..Self::new(scene) };
        self.restart();
    }

    /// Undoes all that was played, and drops the edits whose nodes have gone.
    pub fn restart(&mut self) {
        let mut level = self.start.clone();
        self.edits.retain(|edit| edit.apply(&mut level).is_ok());
        self.walker = None;
        // A level that has opened is within every limit.
        let _ = self.scene.play(|old| Ok(std::mem::replace(old, level)));
    }

    pub fn has_unsaved_links(&self) -> bool {
        self.edits.len() > self.saved
    }

    /// Refuses a node that a link in the file could not name.
    pub fn check_linkable(&self, node: usize) -> Result<()> {
        let level = self.scene.level();
        if level.instance(node)? < level.written {
            return Ok(());
        }
        Err(Error::new(format!("{} is not in the file, so it cannot be linked", level.title(node))))
    }

    /// Links two nodes, or unlinks them if they are linked. Says which.
    pub fn toggle_link(&mut self, ends: [usize; 2]) -> Result<String> {
        ends.into_iter().try_for_each(|end| self.check_linkable(end))?;
        let is_linked = !self.scene.level().nodes[ends[0]].links.contains(&ends[1]);
        let label = |index: usize| NodeLabel { index, name: self.start.nodes[index].name.clone() };
        let edit = Edit { ends: ends.map(label), is_linked };
        self.scene.play(|level| edit.apply(level))?;
        self.edits.push(edit);
        let [from, to] = ends.map(|end| self.scene.level().title(end));
        let deed = if is_linked { "now sets off" } else { "no longer sets off" };
        Ok(format!("{from} {deed} {to}; Ctrl+S saves"))
    }

    pub fn save(&mut self) -> Result<String> {
        if !self.has_unsaved_links() {
            return Ok("no link has changed, so there is nothing to save".into());
        }
        let (mut level, path) = (self.start.as_written(), self.scene.files()[0].clone());
        self.edits.iter().try_for_each(|edit| edit.apply(&mut level))?;
        self.scene.save_level(&level, &path)?;
        self.saved = self.edits.len();
        Ok(format!("saved {}", path.display()))
    }

    /// Does what touching a node does, or else fires it. `None` if that is nothing.
    pub fn set_off(&mut self, node: usize) -> Result<Option<String>> {
        let by = self.walker.or(self.scene.level().player());
        let events = self.scene.play(|level| match level.touch(node, by)? {
            events if events.is_empty() && !level.nodes[node].is_static => level.fire(node),
            events => Ok(events),
        })?;
        Ok(self.tell(&events))
    }

    fn tell(&self, events: &[Event]) -> Option<String> {
        let words = |event: &Event| {
            let (verb, node) = match *event {
                Event::Fired(node) => ("fired", node),
                Event::SetOff(node) => ("set off", node),
                Event::Collected(node) => ("collected", node),
                Event::Destroyed(node) => ("destroyed", node),
                Event::Spawned(node) => ("spilled", node),
            };
            format!("{verb} {}", self.scene.level().title(node))
        };
        let more =
            (events.len() > MOST_TOLD).then(|| format!("and {} more", events.len() - MOST_TOLD));
        let parts: Vec<_> = events.iter().take(MOST_TOLD).map(words).chain(more).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
