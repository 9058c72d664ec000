//! A world that is ready for rays.

use goldraster_base::Result;
use goldraster_scene::Lighting;
use goldraster_scene::scene::baking::Part;

use super::emitters::Emitters;
use super::path::PathTracer;
use crate::options::{BakeMethod, BakeOptions};
use crate::trace::{Bvh, Tracer};
use crate::world::World;

pub(crate) struct Scenery {
    pub world: World,
    bvh: Bvh,
    emitters: Emitters,
}

impl Scenery {
    pub fn new(parts: &[Part], lighting: &Lighting) -> Result<Self> {
        let world = World::new(parts, lighting)?;
        Ok(Self { bvh: Bvh::new(&world), emitters: Emitters::new(&world), world })
    }

    pub fn tracer(&self, method: BakeMethod) -> Tracer<'_> {
        Tracer::new(&self.world, &self.bvh, method)
    }

    pub fn path_tracer<'a>(&'a self, options: &'a BakeOptions) -> PathTracer<'a> {
        let tracer = self.tracer(options.method);
        PathTracer { world: &self.world, emitters: &self.emitters, options, tracer }
    }
}
