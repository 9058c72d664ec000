//! What the parts of a frame are called.

use std::fmt;

use goldraster_base::printable;

/// Which node of a frame is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeLabel {
    /// Its number, from 0. In a scene, that is its place among the file's nodes.
    pub index: usize,
    /// Its name, if it has one.
    pub name: Option<String>,
}

impl NodeLabel {
    /// The label of the node with this number.
    pub fn new(index: usize, name: Option<String>) -> Self {
        Self { index, name }
    }
}

impl fmt::Display for NodeLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "node `{}`", printable(name)),
            None => write!(f, "node {}", self.index),
        }
    }
}
