//! A scene's level, as the user plays it and edits its links. Only the edits are ever saved.

mod chart;
mod roster;
mod walker;

use std::rc::Rc;

use goldraster_scene::scene::editing;

use crate::{Error, Event, Level, Result, Scene};
pub(super) use chart::Chart;
use roster::Roster;

/// No more events than this are told at once.
const MOST_TOLD: usize = 6;

pub(super) struct Game {
    pub scene: Scene,
    /// The level as it was opened.
    start: Level,
    /// Its nodes, once a link has needed them.
    roster: Option<Rc<Roster>>,
    edits: Vec<LinkEdit>,
    /// The node that the camera goes with.
    pub walker: Option<usize>,
    /// What loading it again has to tell the user.
    pub news: Vec<String>,
}

/// A link that was made or removed.
struct LinkEdit {
    /// The nodes of the last version of the file in which both ends were found.
    roster: Rc<Roster>,
    ends: [usize; 2],
    is_linked: bool,
    status: Status,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unsaved,
    Saved,
    /// The file has lost one of its ends. An undo or a paste may bring that back.
    SetAside,
}

impl LinkEdit {
    fn apply(&self, level: &mut Level) -> Result<()> {
        let [from, to] = self.ends;
        match self.status {
            Status::SetAside => Ok(()),
            _ if self.is_linked => level.link(from, to),
            _ => level.unlink(from, to),
        }
    }
}

impl Game {
    pub fn new(scene: Scene) -> Self {
        Self {
            start: scene.level().clone(),
            scene,
            roster: None,
            edits: Vec::new(),
            walker: None,
            news: Vec::new(),
        }
    }

    /// Starts again on the scene as it now is, with the edits that are not saved yet.
    pub fn reload(&mut self, scene: Scene) {
        let edits = std::mem::replace(self, Self::new(scene)).edits;
        for mut edit in edits.into_iter().filter(|edit| edit.status != Status::Saved) {
            let roster = self.roster();
            let find = |end| edit.roster.find(end, &roster).filter(|&it| self.can_link(it));
            if let [Some(from), Some(to)] = edit.ends.map(find) {
                edit = LinkEdit { roster, ends: [from, to], status: Status::Unsaved, ..edit };
            } else if std::mem::replace(&mut edit.status, Status::SetAside) != Status::SetAside {
                let [from, to] = edit.ends.map(|end| edit.roster.title(end));
                self.news.push(format!(
                    "the unsaved change to the link from {from} to {to} is set aside until the \
                     file has both nodes again"
                ));
            }
            self.edits.push(edit);
        }
        self.restart();
    }

    /// Undoes all that was played.
    pub fn restart(&mut self) {
        let mut level = self.start.clone();
        self.walker = None;
        // The edits are of instances, and a level that has opened is within every limit.
        let _ = self.edits.iter().try_for_each(|edit| edit.apply(&mut level));
        let _ = self.scene.play(|old| Ok(std::mem::replace(old, level)));
    }

    pub fn has_unsaved_links(&self) -> bool {
        self.edits.iter().any(|edit| edit.status == Status::Unsaved)
    }

    fn roster(&mut self) -> Rc<Roster> {
        self.roster.get_or_insert_with(|| Roster::of(&self.scene).into()).clone()
    }

    fn can_link(&self, node: usize) -> bool {
        self.check_linkable(node).is_ok()
    }

    /// Refuses a node that a link in the file could not name.
    pub fn check_linkable(&self, node: usize) -> Result<()> {
        let level = self.scene.level();
        editing::check_instance(level, node)?;
        if editing::is_written(level, node) {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} is not in the file, so it cannot be linked",
            editing::title(level, node)
        )))
    }

    /// Links two nodes, or unlinks them if they are linked. Says which.
    pub fn toggle_link(&mut self, ends: [usize; 2]) -> Result<String> {
        ends.into_iter().try_for_each(|end| self.check_linkable(end))?;
        let is_linked = !self.scene.level().nodes()[ends[0]].links.contains(&ends[1]);
        let edit = LinkEdit { roster: self.roster(), ends, is_linked, status: Status::Unsaved };
        self.scene.play(|level| edit.apply(level))?;
        self.edits.push(edit);
        let [from, to] = ends.map(|end| editing::title(self.scene.level(), end));
        let deed = if is_linked { "now sets off" } else { "no longer sets off" };
        Ok(format!("{from} {deed} {to}; Ctrl+S saves"))
    }

    pub fn save(&mut self) -> Result<String> {
        if !self.has_unsaved_links() {
            return Ok("no link has changed, so there is nothing to save".into());
        }
        let path = self.scene.files()[0].clone();
        let apply = |level: &mut Level| self.edits.iter().try_for_each(|edit| edit.apply(level));
        editing::save_edit(&mut self.scene, &path, apply)?;
        for edit in self.edits.iter_mut().filter(|edit| edit.status == Status::Unsaved) {
            edit.status = Status::Saved;
        }
        Ok(format!("saved {}", path.display()))
    }

    /// Does what touching a node does, or else fires it. `None` if that is nothing.
    pub fn set_off(&mut self, node: usize) -> Result<Option<String>> {
        let by = self.walker.or(self.scene.level().player());
        let events = self.scene.play(|level| match editing::touch(level, node, by)? {
            events if events.is_empty() && !level.nodes()[node].is_static => level.fire(node),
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
            format!("{verb} {}", editing::title(self.scene.level(), node))
        };
        let more =
            (events.len() > MOST_TOLD).then(|| format!("and {} more", events.len() - MOST_TOLD));
        let parts: Vec<_> = events.iter().take(MOST_TOLD).map(words).chain(more).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
