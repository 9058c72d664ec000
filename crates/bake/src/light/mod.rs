//! The light that reaches a point, gathered from views.

mod buried;
mod emitters;
mod path;
mod probe;
mod texel;

use super::views::{Eye, Hierarchy};
use super::world::World;
use super::{BakeMethod, BakeOptions};
use crate::{Lighting, Result};
use emitters::Emitters;
use goldraster_scene::scene::Part;
pub(super) use path::Gatherer;

/// A world that is ready to be looked at.
pub(super) struct Scenery {
    pub world: World,
    hierarchy: Hierarchy,
    emitters: Emitters,
}

impl Scenery {
    pub fn new(parts: &[Part], lighting: &Lighting) -> Result<Self> {
        let world = World::new(parts, lighting)?;
        Ok(Self { hierarchy: Hierarchy::new(&world), emitters: Emitters::new(&world), world })
    }

    pub fn eye(&self, method: BakeMethod) -> Eye<'_> {
        Eye::new(&self.world, &self.hierarchy, method)
    }

    pub fn gatherer<'a>(&'a self, options: &'a BakeOptions) -> Gatherer<'a> {
        let eye = self.eye(options.method);
        Gatherer { world: &self.world, emitters: &self.emitters, options, eye }
    }
}
