//! The passes of a frame: the file's own, or one for each canvas in the order that they need.

use super::Scene;
use super::canvas::drawing_order;
use super::lens::Lens;

/// One of `[[passes]]`. Canvases and nodes are known by their place in the scene's lists.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub targets: Vec<usize>,
    /// In drawing order; `None` is those whose canvas is the target.
    pub nodes: Option<Vec<usize>>,
    pub lens: Option<Lens>,
    pub clears: bool,
}

impl Step {
    fn of_canvas(canvas: usize, nodes: Option<Vec<usize>>) -> Self {
        Self { targets: vec![canvas], nodes, lens: None, clears: true }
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

    fn involves(&self, step: &Step, canvas: usize) -> bool {
        let mut materials =
            step.nodes.iter().flatten().map(|&node| &self.materials[self.nodes[node].material]);
        step.targets.contains(&canvas)
            || materials.any(|material| material.surfaces().any(|at| at == canvas))
    }
}
