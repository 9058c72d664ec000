//! What a frame tells `explain` about one of its passes.

use goldraster_core::{Format, Topology, Trace};

use crate::label::NodeLabel;

/// One pass's part in the history of a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct TracedPass {
    /// What it does to the pixel.
    pub trace: Trace,
    /// Whether it clears the picture first, so that earlier passes leave no trace.
    pub clears: bool,
    /// The picture's format.
    pub format: Format,
    /// How many samples its pixels have.
    pub samples: u32,
    /// One for each of the pass's draws.
    pub draws: Vec<DrawLabel>,
}

/// Where a draw came from, and what it is like.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawLabel {
    /// The node that it belongs to.
    pub node: NodeLabel,
    /// The name of its material.
    pub material: Option<String>,
    /// The names of the render targets that it samples.
    pub surfaces: Vec<String>,
    /// What it draws.
    pub topology: Topology,
    /// Whether it tests or changes the stencil.
    pub uses_stencil: bool,
}
