//! A world that is ready for rays.

use goldraster_base::Result;
use goldraster_scene::Lighting;
use goldraster_scene::scene::baking::Part;

use super::backs;
use super::emitters::Emitters;
use super::tracer::PathTracer;
use crate::options::{BakeMethod, BakeOptions};
use crate::trace::{Bvh, Tracer};
use crate::world::World;

pub(crate) struct Scenery {
    pub world: World,
    opaque: Bvh,
    blended: Option<Bvh>,
    emitters: Emitters,
}

impl Scenery {
    pub fn new(parts: &[Part], lighting: &Lighting) -> Result<Self> {
        let world = World::new(parts, lighting)?;
        let bvh =
            |is_blended| Bvh::new(&world, |it| !it.is_decal && it.blending.is_some() == is_blended);
        let has_blended = world.instances.iter().any(|instance| instance.blending.is_some());
        let mut scenery = Self {
            opaque: bvh(false),
            blended: has_blended.then(|| bvh(true)),
            emitters: Emitters::new(&world),
            world,
        };
        let options = BakeOptions::new();
        let backs = backs::classify(&scenery.world, || scenery.path_tracer(&options));
        scenery.world.triangles.iter_mut().zip(backs).for_each(|(it, back)| it.back = back);
        Ok(scenery)
    }

    /// Among the opaque surfaces.
    pub fn tracer(&self, method: BakeMethod) -> Tracer<'_> {
        Tracer::new(&self.world, &self.opaque, method)
    }

    pub fn path_tracer<'a>(&'a self, options: &'a BakeOptions) -> PathTracer<'a> {
        PathTracer {
            world: &self.world,
            emitters: &self.emitters,
            options,
            cache: None,
            tracer: self.tracer(options.method),
            panes: self.blended.as_ref().map(|bvh| Tracer::new(&self.world, bvh, options.method)),
        }
    }
}
