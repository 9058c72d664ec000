//! What happens in one firing.

use std::collections::{HashSet, VecDeque};

/// Something that happened to the node of this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// It set off its links.
    Fired(usize),
    /// A link reached it, and it took its action.
    SetOff(usize),
    /// It went into an inventory.
    Collected(usize),
    /// It is gone, and has spilled what it carried.
    Destroyed(usize),
    /// It was added to the level.
    Spawned(usize),
}

#[derive(Clone, Default)]
pub(super) struct Wave {
    /// Nodes that have fired, whose links are yet to be followed.
    pub waiting: VecDeque<usize>,
    pub seen: HashSet<Event>,
    pub events: Vec<Event>,
}
