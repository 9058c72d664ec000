//! What one pass draws, and where.

use std::collections::BTreeSet;

use crate::description::Camera;

/// One of `[[passes]]`. Render targets and nodes are known by their place in the scene's lists.
#[derive(Clone, Debug)]
pub(crate) struct PassPlan {
    pub targets: Vec<usize>,
    /// In drawing order; `None` is those whose render target is the target.
    pub nodes: Option<Vec<usize>>,
    /// It goes on to draw the nodes that are spawned from these.
    pub presets: BTreeSet<String>,
    pub camera: Option<Camera>,
    pub clears: bool,
}

impl PassPlan {
    /// One that clears a render target, and draws `nodes` on it.
    pub fn of_render_target(render_target: usize, nodes: Option<Vec<usize>>) -> Self {
        Self {
            targets: vec![render_target],
            nodes,
            presets: BTreeSet::new(),
            camera: None,
            clears: true,
        }
    }
}
