//! The passes of a frame: the file's own, or one for each canvas in the order that they need.

use std::collections::BTreeSet;

use super::Scene;
use super::canvas::drawing_order;
use crate::description::Camera;

/// One of `[[passes]]`. Canvases and nodes are known by their place in the scene's lists.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub targets: Vec<usize>,
    /// In drawing order; `None` is those whose canvas is the target.
    pub nodes: Option<Vec<usize>>,
    /// It goes on to draw the nodes that are spawned from these.
    pub presets: BTreeSet<String>,
    pub camera: Option<Camera>,
    pub clears: bool,
}

impl Step {
    fn of_canvas(canvas: usize, nodes: Option<Vec<usize>>) -> Self {
        Self { targets: vec![canvas], nodes, presets: BTreeSet::new(), camera: None, clears: true }
    }
}

impl Scene {
    /// What must be drawn to finish `canvas`. There is at least one, and the last draws on it.
    pub(super) fn steps(&self, canvas: usize) -> Vec<Step> {
        if self.passes.is_empty() {
            let order = drawing_order(&self.canvases, [canvas]).unwrap_or_else(|_| vec![canvas]);
            return order.into_iter().map(|canvas| Step::of_canvas(canvas, None)).collect();
        }
        let last = self.passes.iter().rposition(|step| step.targets.contains(&canvas));
        let written = last.map_or(&[][..], |last| &self.passes[..=last]);
        // Every canvas starts as its clear colour, whatever first samples it or draws over it.
        let is_needed_blank = |&blank: &usize| {
            let first = written.iter().find(|step| self.involves(step, blank));
            first.map_or(blank == canvas, |step| !step.clears || !step.targets.contains(&blank))
        };
        let blanks = (0..self.canvases.len()).filter(is_needed_blank);
        blanks
            .map(|blank| Step::of_canvas(blank, Some(Vec::new())))
            .chain(written.to_vec())
            .collect()
    }

    /// The nodes that a pass draws, in order, hidden ones included.
    pub(super) fn nodes_of(&self, step: &Step) -> Vec<usize> {
        let Some(named) = &step.nodes else {
            let is_its = |&at: &usize| self.nodes[at].canvas == step.targets[0];
            return (0..self.nodes.len()).filter(is_its).collect();
        };
        let spawned = self.level.nodes.iter().enumerate().skip(self.written);
        let spawned = spawned.take_while(|_| !step.presets.is_empty()).filter(|(_, node)| {
            node.preset.as_ref().is_some_and(|preset| step.presets.contains(preset))
        });
        named.iter().copied().chain(spawned.map(|(at, _)| at)).collect()
    }

    fn involves(&self, step: &Step, canvas: usize) -> bool {
        let named = step.nodes.iter().flatten().map(|&node| &self.nodes[node]);
        let looks = named.chain(step.presets.iter().filter_map(|name| self.preset_looks.get(name)));
        let mut materials = looks.map(|look| &self.materials[look.material]);
        step.targets.contains(&canvas)
            || materials.any(|material| material.surfaces().any(|at| at == canvas))
    }
}
