//! A path tracer, with next event estimation and Russian roulette.

use glam::Vec3;
use goldraster_base::limits;
use goldraster_scene::scene::baking::Sides;

use super::direct::chance_weight;
use super::tracer::PathTracer;
use crate::sobol::SobolSampler;
use crate::trace::{Hit, Ray};
use crate::warp::Lobe;
use crate::world::interpolate;

/// A path surely goes on while it carries this share of the light, and then ever less often.
const ROULETTE_THROUGHPUT: f32 = 0.4;

/// Only surfaces that give back more than they get can make a path carry this much.
const MAX_THROUGHPUT: f32 = 1e6;

/// No sample counts for more, so that every mean stays finite.
const BRIGHTEST: f32 = 1e30;

#[derive(Default)]
pub(super) struct PathSample {
    pub light: Vec3,
    /// Whether the first ray hit a back that is no second front.
    pub is_back: bool,
    pub reached_sky: bool,
    pub bounces: u32,
}

impl PathTracer<'_> {
    /// The light along a ray whose direction was sampled with `pdf`. Of an emitter or a sky that it
    /// meets, it holds only the share that [`Self::glowing`] leaves.
    pub(super) fn follow(
        &mut self,
        mut ray: Ray,
        mut pdf: f32,
        sampler: &mut SobolSampler,
    ) -> PathSample {
        // One sample settles the path's whole length, so that lengths are stratified too.
        let roulette = sampler.next_2d().x;
        let mut survival = 1.0_f32;
        let mut throughput = Vec3::ONE;
        let mut path = PathSample::default();
        while path.bounces < limits::BAKE_BOUNCES {
            let (hit, glow) = self.meet(&ray, pdf, sampler);
            path.light += throughput * glow / survival;
            let Some(hit) = hit else {
                path.reached_sky = true;
                break;
            };
            let triangle = &self.world.triangles[hit.triangle as usize];
            let is_back = triangle.normal.dot(ray.direction) > 0.0;
            if is_back {
                path.is_back |= path.bounces == 0 && self.world.has_inside(triangle);
                if self.world.instance(triangle).sides == Sides::One {
                    break;
                }
            }
            path.bounces += 1;
            throughput *= self.world.base(triangle, hit.barycentrics).truncate();
            let strongest = throughput.abs().max_element();
            if strongest == 0.0 || strongest > MAX_THROUGHPUT {
                break;
            }
            let normal = if is_back { -triangle.normal } else { triangle.normal };
            let origin = triangle.ray_origin(hit.barycentrics, normal);
            let cached = self
                .cache
                .and_then(|cache| cache.at(hit, is_back, origin - ray.origin, path.bounces == 1));
            if let Some(light) = cached {
                path.light += throughput * light / survival;
                break;
            }
            let lobe = Lobe { normal, scatter: 1.0 };
            let mut direct = Vec3::ZERO;
            self.glowing(origin, |way| lobe.pdf(way), sampler, |beam| direct += beam.light);
            self.lamps([origin, normal], 1, sampler, |_, beam, share| direct += beam.light * share);
            path.light += throughput * direct / survival;
            survival = survival.min(strongest / ROULETTE_THROUGHPUT);
            if survival <= roulette {
                break;
            }
            let next = lobe.sample(sampler.next_2d());
            ray = Ray::along(origin, next.direction);
            pdf = next.pdf;
        }
        path
    }

    /// The surface that stops a ray, and all the light that is given off up to there. A blended
    /// surface stops it by chance.
    #[inline(always)]
    fn meet(&mut self, ray: &Ray, pdf: f32, sampler: &mut SobolSampler) -> (Option<Hit>, Vec3) {
        let (world, emitters) = (self.world, self.emitters);
        let distance = |hit: Hit| {
            let corners = world.triangles[hit.triangle as usize].corners;
            interpolate(corners, hit.barycentrics).distance(ray.origin)
        };
        let glow_of = |hit: Hit| {
            let triangle = &world.triangles[hit.triangle as usize];
            let instance = world.instance(triangle);
            let slant = triangle.normal.dot(ray.direction);
            if instance.emission == Vec3::ZERO || (slant > 0.0 && instance.sides == Sides::One) {
                return Vec3::ZERO;
            }
            let spread = distance(hit) * distance(hit) / (slant.abs() * pdf);
            let weight = chance_weight(emitters.density(triangle, hit) * spread);
            world.emission(triangle, hit.barycentrics) * weight
        };
        let opaque = self.tracer.closest_hit(ray);
        let mut glow = Vec3::ZERO;
        if self.panes.is_some() {
            let mut chance = sampler.next_2d().x;
            let mut pane = None;
            let t_max = opaque.map_or(ray.t_max, |hit| distance(hit) * 0.9999);
            self.pass_panes(Ray { t_max, ..*ray }, |hit, opacity| {
                glow += glow_of(hit);
                pane = (chance < opacity).then_some(hit);
                chance = (chance - opacity) / (1.0 - opacity);
                pane.is_none()
            });
            if pane.is_some() {
                return (pane, glow);
            }
        }
        let last = match opaque {
            Some(hit) => glow_of(hit),
            None => {
                let (light, density) = world.sky.at(ray.direction);
                light * chance_weight(density / pdf)
            }
        };
        (opaque, glow + last)
    }
}

/// Absurd colours can overflow. NaN becomes black.
#[inline(always)]
pub(super) fn finite(light: Vec3) -> Vec3 {
    if light.is_nan() {
        Vec3::ZERO
    } else {
        light.clamp(Vec3::splat(-BRIGHTEST), Vec3::splat(BRIGHTEST))
    }
}
