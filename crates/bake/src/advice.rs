//! Mistakes that do not stop a bake, but would leave its user puzzled.

use glam::Vec3;
use goldraster_base::{Error, limits};
use goldraster_scene::scene::baking;
use goldraster_scene::shaders::LightShape;

use crate::options::BakeMethod;
use crate::sobol::SobolSampler;
use crate::state::Bake;

/// How many points are tried to learn whether light dies out.
const TRIALS: u32 = 64;

impl Bake<'_> {
    pub(super) fn advice(&self) -> Vec<Error> {
        let crowding = self.atlas.crowding(&self.parts, &self.scenery.world, &self.covers);
        let all = [
            crowding,
            self.darkness(),
            self.shut_in_lamp(),
            self.endless_light(),
            self.no_probes(),
        ];
        all.into_iter().flatten().collect()
    }

    fn darkness(&self) -> Option<Error> {
        let world = &self.scenery.world;
        let glows = world.instances.iter().any(|instance| instance.emission != Vec3::ZERO);
        (world.lights.is_empty() && world.sky == Vec3::ZERO && !glows).then(|| {
            Error::new("nothing gives light, so the lightmap is black")
                .help("add a light, an `emission` or a `lighting.sky`; `ambient` plays no part")
        })
    }

    fn shut_in_lamp(&self) -> Option<Error> {
        let world = &self.scenery.world;
        let options = self.options.clone().method(BakeMethod::Batched);
        let mut path_tracer = self.scenery.path_tracer(&options);
        let mut places = world.lights.iter().filter_map(|light| match light.shape {
            LightShape::Lamp { position, .. } => Some(position),
            LightShape::Sun { .. } => None,
        });
        let place = places.find(|&at| {
            path_tracer.is_buried(at, Vec3::Y) && path_tracer.is_buried(at, -Vec3::Y)
        })?;
        let place = place.as_dvec3() + world.centre;
        let error =
            Error::new(format!("the light at {place:.2} is shut in behind the faces of a mesh"));
        Some(error.help("give a bulb or a shade `baked = false`; turn a room's normals inwards"))
    }

    fn endless_light(&self) -> Option<Error> {
        let options = self.options.clone().method(BakeMethod::Batched);
        let mut path_tracer = self.scenery.path_tracer(&options);
        let is_endless = |&trial: &u32| {
            let cover = self.covers.get(self.covers.len() * trial as usize / TRIALS as usize);
            let mut sampler = SobolSampler::new(0, trial, 0);
            cover.is_some_and(|cover| {
                path_tracer.bounces(cover.triangle, &mut sampler) == limits::BAKE_BOUNCES
            })
        };
        ((0..TRIALS).filter(is_endless).count() > TRIALS as usize / 4).then(|| {
            Error::new(
                "light never dies out between these surfaces, so the bake is slow and too bright",
            )
            .help("darken their colours: white paint gives back about 0.8")
        })
    }

    fn no_probes(&self) -> Option<Error> {
        (self.probe_places.is_empty() && baking::has_moving_nodes(self.scene)).then(|| {
            Error::new("there are no probes, so `moving` nodes get no baked light")
                .help("add a node with `probe = true`, or a grid such as --probes 4x2x4")
        })
    }
}
