//! Looking into a scene's picture: the diagrams of `show`, and what `verify` and `explain` ask for.

mod mistake;
mod show;
mod suspects;
mod trace;

use goldraster_base::Result;
use goldraster_core::Device;
use goldraster_judge::{Explanation, NodeLabel, Redraw, Replayable, Suspect, TracedPass};

use super::{Scene, Targets};
use mistake::Mistake;

pub use show::{Diagram, Show};

impl Scene {
    /// Draws a diagnostic view of the picture.
    pub fn show(&self, show: Show) -> Result<Diagram> {
        show.draw(self)
    }

    /// Follows one pixel, counted from the top left, through every draw on the picture since it was
    /// last cleared. A node that lies wholly outside the view has no fragments.
    pub fn explain(&self, x: u32, y: u32) -> Result<Explanation> {
        Explanation::new(self, &Device::current(), x, y)
    }
}

impl Replayable for Scene {
    fn redraw(&self) -> Redraw<'_> {
        suspects::redraw(self)
    }

    fn has_alpha(&self) -> bool {
        self.keeps_alpha()
    }

    fn nodes_seen(&self, device: &Device) -> Result<Vec<Option<usize>>> {
        device.run(|| show::nodes_seen(&self.stage(&mut Targets::new())?))
    }

    fn label(&self, node: usize) -> NodeLabel {
        Scene::label(self, node)
    }

    fn without(&self, node: usize) -> Option<Redraw<'_>> {
        Some(suspects::redraw(Mistake::NoNode(node).made_in(self)))
    }

    fn suspects(&self, blamed: &[usize]) -> Vec<Suspect<'_>> {
        suspects::all(self, blamed)
    }

    fn trace(&self, device: &Device, x: u32, y: u32) -> Result<Vec<TracedPass>> {
        device.run(|| trace::passes(self, x, y))
    }
}
