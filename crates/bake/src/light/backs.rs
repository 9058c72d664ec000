//! Finds out what lies behind each triangle, and so whether its back needs light of its own.

use glam::Vec3;
use goldraster_core::Cull;
use goldraster_scene::Bounds;
use goldraster_scene::scene::baking::Sides;
use rayon::prelude::*;

use super::tracer::PathTracer;
use crate::components::{Components, edge_keys};
use crate::sobol::SobolSampler;
use crate::trace::Ray;
use crate::warp::{cdf, sample_cdf, square_to_triangle};
use crate::world::{Back, Instance, SurfacePoint, World, interpolate};

/// Triangles whose normals have at least this cosine are judged together, as a patch.
const FLAT: f32 = 0.95;

/// A patch is looked out from at so many points: more, the more of the level it is.
const FEWEST_LOOKS: f64 = 4.0;
const MOST_LOOKS: f64 = 128.0;

/// A shell is solid where it is dark, unless light gets behind this share of it.
const HOLLOW: f64 = 0.25;

/// Or unless it may be a sealed room: this share of the level's width, and of few triangles.
const ROOM_WIDTH: f32 = 0.125;
const ROOM_TRIANGLES: usize = 2000;

/// Each triangle's.
pub(super) fn classify<'a>(world: &World, tracer: impl Fn() -> PathTracer<'a> + Sync) -> Vec<Back> {
    let mut backs = vec![Back::Solid; world.triangles.len()];
    let of_instances = |is_wanted: fn(&Instance) -> bool| {
        let instances = world.instances.iter().filter(move |&it| is_wanted(it));
        instances.flat_map(|instance| instance.triangles.clone()).map(|at| at as u32)
    };

    let two_sided = || of_instances(|it| it.sides != Sides::One && !it.is_decal);
    let triangle = |at: u32| &world.triangles[at as usize];
    let edges = || two_sided().flat_map(|at| edge_keys(triangle(at).corners).map(|key| (key, at)));
    let is_flat = |a: u32, b: u32| triangle(a).normal.dot(triangle(b).normal) >= FLAT;
    let patches = Components::new(backs.len(), edges(), is_flat).groups(two_sided());
    let area: f64 = two_sided().map(|at| triangle(at).area()).sum();
    let found: Vec<_> =
        patches.par_iter().map_init(&tracer, |it, patch| it.look_behind(patch, area)).collect();
    for (patch, back) in patches.iter().zip(found) {
        patch.iter().for_each(|&at| backs[at as usize] = back);
    }
    let width = |bounds: Bounds| bounds.min.distance(bounds.max);
    let level = width(Bounds::around(world.triangles.iter().flat_map(|it| it.corners)));
    for shell in Components::new(backs.len(), edges(), |_, _| true).groups(two_sided()) {
        let area = |at: &u32| triangle(*at).area();
        let dark: Vec<_> =
            shell.iter().copied().filter(|&at| backs[at as usize] == Back::Dark).collect();
        let is_hollow = dark.iter().map(area).sum::<f64>()
            < (1.0 - HOLLOW) * shell.iter().map(area).sum::<f64>();
        let bounds = Bounds::around(shell.iter().flat_map(|&at| triangle(at).corners));
        let is_room = width(bounds) >= ROOM_WIDTH * level && shell.len() <= ROOM_TRIANGLES;
        if !is_hollow && !is_room {
            dark.into_iter().for_each(|at| backs[at as usize] = Back::Solid);
        }
    }

    let one_sided = of_instances(|it| it.sides == Sides::One && it.cull == Cull::None);
    let one_sided: Vec<_> = one_sided.collect();
    let twins = one_sided.par_iter().map_init(&tracer, |it, &at| it.has_twin(at).then_some(at));
    for at in twins.flatten().collect::<Vec<_>>() {
        backs[at as usize] = Back::Twin;
    }
    backs
}

impl PathTracer<'_> {
    fn look_behind(&mut self, patch: &[u32], level_area: f64) -> Back {
        let areas = || patch.iter().map(|&at| self.world.triangles[at as usize].area());
        let looks = (areas().sum::<f64>() / level_area * 32_768.0).clamp(FEWEST_LOOKS, MOST_LOOKS);
        let cdf = cdf(areas());
        let mut is_lit = false;
        let mut is_only_sky = true;
        for look in 0..looks as u32 {
            let mut sampler = SobolSampler::new(0, patch[0], look);
            let mut spot = sampler.next_2d();
            let triangle = patch[sample_cdf(&cdf, &mut spot.x)];
            let barycentrics = square_to_triangle(spot);
            let at = self.flat(SurfacePoint { triangle, barycentrics, is_back: true });
            let outlook = self.outlook(&at, &mut sampler);
            is_lit |= outlook.is_lit;
            is_only_sky &= outlook.is_only_sky;
            if is_lit && !is_only_sky {
                return Back::Open;
            }
        }
        if is_lit { Back::Sky } else { Back::Dark }
    }

    /// Whether other triangles lie back to back with all of this one, and both sides are in the open.
    fn has_twin(&mut self, number: u32) -> bool {
        let triangle = &self.world.triangles[number as usize];
        if self.world.instance(triangle).is_decal {
            return false;
        }
        let size = triangle.area().sqrt() as f32;
        let points = Vec3::AXES.map(|corner| corner * 0.55 + 0.15);
        let is_paired = points.iter().all(|&point| {
            let origin =
                triangle.ray_origin(point, -triangle.normal) - triangle.normal * size * 1e-3;
            let depth = origin.distance(interpolate(triangle.corners, point));
            let ray = Ray { origin, direction: triangle.normal, t_max: 1.1 * depth };
            self.tracer.closest_hit(&ray).is_some_and(|hit| {
                let other = &self.world.triangles[hit.triangle as usize];
                let is_there = interpolate(other.corners, hit.barycentrics).distance(origin);
                other.normal.dot(triangle.normal) < -0.9999 && is_there > 0.9 * depth
            })
        });
        is_paired
            && [triangle.normal, -triangle.normal].into_iter().all(|side| {
                let origin = triangle.ray_origin(Vec3::ONE, side);
                !self.leaves_a_solid(Ray::along(origin, side)) && !self.is_buried(origin, side)
            })
    }
}
