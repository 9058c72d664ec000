//! Mistakes that do not stop a bake, but would leave its user puzzled.

use glam::Vec3;
use goldraster_base::{Error, limits};
use goldraster_scene::scene::baking;
use goldraster_scene::shaders::LightShape;

use crate::options::BakeMethod;
use crate::output::is_another_view;
use crate::sobol::SobolSampler;
use crate::state::Bake;

/// How many points are tried to learn whether light dies out.
const TRIALS: u32 = 64;

impl Bake<'_> {
    pub(super) fn advice(&self) -> Vec<Error> {
        let crowding =
            self.atlas().crowding(&self.parts, &self.scenery.world, &self.estimate.canvas.groups);
        let all = [
            crowding,
            self.made_up_lights(),
            self.own_shaders(),
            self.unlit_without_lamps(),
            self.lost_variants(),
            self.darkness(),
            self.shut_in_lamp(),
            self.endless_light(),
            self.no_probes(),
        ];
        all.into_iter().flatten().collect()
    }

    fn made_up_lights(&self) -> Option<Error> {
        let names = baking::made_up_lights(self.scene);
        (!names.is_empty()).then(|| {
            let names = names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
            Error::new(format!("the model has no lights, so these made-up ones are baked: {names}"))
                .help("export it with its lights, or place it in a scene that has yours")
        })
    }

    fn own_shaders(&self) -> Option<Error> {
        let node = &self.parts.iter().find(|part| !part.takes_light)?.label;
        let message = format!("{node} casts a shadow, but its shader cannot show a lightmap");
        Some(Error::new(message).help("give it a `lit` material, or `baked = false` for no shadow"))
    }

    fn unlit_without_lamps(&self) -> Option<Error> {
        let is_left_out = self.options.indirect_only && !self.scenery.world.lights.is_empty();
        let mut parts = self.parts.iter().filter(|_| is_left_out);
        let node = &parts.find(|part| part.is_unlit && part.lightmap_scale > 0.0)?.label;
        let error = Error::new(format!("{node} is `unlit`, so nothing adds its direct light"));
        Some(error.help("give it a `lit` material, or leave out --indirect-only"))
    }

    fn lost_variants(&self) -> Option<Error> {
        let lost = baking::variants(self.scene).into_iter().filter(|(_, it)| !is_another_view(it));
        let names: Vec<_> = lost.map(|(name, _)| format!("`{name}`")).collect();
        (!names.is_empty()).then(|| {
            let names = names.join(", ");
            Error::new(format!(
                "the baked scene leaves out the variants that change the level: {names}"
            ))
            .help("bake each into a folder of its own, with --variant")
        })
    }

    fn darkness(&self) -> Option<Error> {
        let world = &self.scenery.world;
        let glows = world.instances.iter().any(|instance| instance.emission != Vec3::ZERO);
        (world.lights.is_empty() && world.sky.color == Vec3::ZERO && !glows).then(|| {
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
        let mut glowing =
            world.instances.iter().filter(|it| it.emission != Vec3::ZERO && !it.is_decal);
        let mut is_shut_in =
            |&at: &Vec3| path_tracer.is_buried(at, Vec3::Y) && path_tracer.is_buried(at, -Vec3::Y);
        // Some faces of a glowing mesh may well lie in a wall.
        let place = places.find(&mut is_shut_in).or_else(|| {
            glowing.find_map(|instance| {
                let triangles = world.triangles[instance.triangles.clone()].iter();
                let mut points = triangles.map(|it| it.ray_origin(Vec3::ONE, it.normal));
                points.clone().all(|at| is_shut_in(&at)).then(|| points.next()).flatten()
            })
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
            let groups = &self.estimate.canvas.groups;
            let mut sampler = SobolSampler::new(0, trial, 0);
            groups.get(groups.len() * trial as usize / TRIALS as usize).is_some_and(|group| {
                let face = &self.atlas().faces[group[group.len() / 2].face as usize];
                let at = path_tracer.flat(face.point(Vec3::splat(1.0 / 3.0)));
                path_tracer.bounces(&at, &mut sampler) == limits::BAKE_BOUNCES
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
