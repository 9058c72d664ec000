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
    /// If it is a draw of a program's frame, the number of its pass, from 0.
    pub pass: Option<usize>,
}

impl NodeLabel {
    /// The label of the node with this number.
    pub fn new(index: usize, name: Option<String>) -> Self {
        Self { index, name, pass: None }
    }

    /// The label of the draw with this number, in a frame that has only draws and passes.
    pub fn of_draw(index: usize, name: Option<String>, pass: usize) -> Self {
        Self { index, name, pass: Some(pass) }
    }
}

impl fmt::Display for NodeLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = self.index;
        match (self.name.as_deref().map(printable), self.pass) {
            (Some(name), None) => write!(f, "node `{name}`"),
            (None, None) => write!(f, "node {index}"),
            (Some(name), Some(pass)) => write!(f, "draw {index} `{name}` of pass {pass}"),
            (None, Some(pass)) => write!(f, "draw {index} of pass {pass}"),
        }
    }
}
