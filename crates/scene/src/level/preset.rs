//! What a level keeps of a preset.

use std::collections::BTreeSet;

use goldraster_base::Result;

use super::node::{LevelNode, Written};

/// A record that nodes share.
#[derive(Clone)]
pub(crate) struct Preset {
    pub parent: Option<String>,
    pub object: Option<String>,
    pub variables: Written,
    /// The variables that have been set since it was loaded.
    pub edited: BTreeSet<String>,
    /// The node that it makes, or why it is too little for one.
    pub model: Result<LevelNode>,
}
