//! A path tracer, with next event estimation for lamps and emitters, and Russian roulette.

use glam::Vec3;
use goldraster_base::limits;
use goldraster_scene::scene::baking::Sides;
use goldraster_scene::{Incidence, Light};

use super::emitters::Emitters;
use crate::options::BakeOptions;
use crate::sobol::SobolSampler;
use crate::trace::{Hit, Ray, Tracer};
use crate::warp::Lobe;
use crate::world::World;

/// A path surely goes on while it carries this share of the light, and then ever less often.
const ROULETTE_THROUGHPUT: f32 = 0.4;

/// Only surfaces that give back more than they get can make a path carry this much.
const MAX_THROUGHPUT: f32 = 1e6;

/// No sample counts for more, so that every mean stays finite.
const BRIGHTEST: f32 = 1e30;

pub(crate) struct PathTracer<'a> {
    pub(super) world: &'a World,
    pub(super) emitters: &'a Emitters,
    pub(super) options: &'a BakeOptions,
    pub tracer: Tracer<'a>,
}

pub(super) struct PathSample {
    pub light: Vec3,
    /// Whether the first ray hit the back of a triangle.
    pub is_back: bool,
    pub reached_sky: bool,
    pub bounces: u32,
}

/// Light that arrives from one direction.
pub(super) struct Beam {
    pub direction: Vec3,
    pub light: Vec3,
}

impl PathTracer<'_> {
    /// The light along a ray whose direction was sampled with `pdf`. Of an emitter that it hits,
    /// it holds only the share that [`Self::emitted`] leaves.
    pub(super) fn follow(
        &mut self,
        mut ray: Ray,
        mut pdf: f32,
        sampler: &mut SobolSampler,
    ) -> PathSample {
        // One sample settles the path's whole length, so that lengths are stratified too.
        let roulette = sampler.next_2d().x;
        let mut survival = 1.0_f32;
        let mut light = Vec3::ZERO;
        let mut throughput = Vec3::ONE;
        let mut is_back = false;
        let mut bounces = 0;
        while bounces < limits::BAKE_BOUNCES {
            let Some(hit) = self.tracer.closest_hit(&ray) else {
                light += throughput / survival * self.world.sky;
                return PathSample { light, is_back, reached_sky: true, bounces };
            };
            let triangle = &self.world.triangles[hit.triangle as usize];
            let instance = self.world.instance(triangle);
            let slant = triangle.normal.dot(ray.direction);
            if slant > 0.0 && instance.sides != Sides::Leaf {
                is_back |= bounces == 0;
                if instance.sides == Sides::One {
                    break;
                }
            }
            bounces += 1;
            let normal = if slant > 0.0 { -triangle.normal } else { triangle.normal };
            let origin = triangle.ray_origin(hit.barycentrics, normal);
            let lobe = Lobe { normal, scatter: 1.0 };
            if instance.emission != Vec3::ZERO {
                let light_pdf =
                    self.emitters.pdf(instance, origin.distance(ray.origin), slant.abs());
                let pdf_ratio = light_pdf / pdf;
                light += throughput * self.world.emission(triangle, hit.barycentrics)
                    / (survival * (1.0 + pdf_ratio * pdf_ratio));
            }
            throughput *= self.world.base(triangle, hit.barycentrics).truncate();
            let strongest = throughput.abs().max_element();
            if strongest == 0.0 || strongest > MAX_THROUGHPUT {
                break;
            }
            let emitted = self.emitted(origin, |direction| lobe.pdf(direction), sampler).light;
            light +=
                throughput * survival.recip() * (emitted + self.one_lamp(origin, normal, sampler));
            survival = survival.min(strongest / ROULETTE_THROUGHPUT);
            if survival <= roulette {
                break;
            }
            let next = lobe.sample(sampler.next_2d());
            ray = Ray::along(origin, next.direction);
            pdf = next.pdf;
        }
        PathSample { light, is_back, reached_sky: false, bounces }
    }

    /// Aims a ray at an emitter. The light is weighted by the power heuristic, against rays that
    /// are sampled with `pdf`.
    #[inline(always)]
    pub(super) fn emitted(
        &mut self,
        origin: Vec3,
        pdf: impl Fn(Vec3) -> f32,
        sampler: &mut SobolSampler,
    ) -> Beam {
        if self.emitters.is_empty() {
            return Beam { direction: Vec3::Z, light: Vec3::ZERO };
        }
        let Hit { triangle: number, barycentrics } = self.emitters.sample(sampler.next_2d());
        let triangle = &self.world.triangles[number as usize];
        let instance = self.world.instance(triangle);
        let turns =
            instance.sides != Sides::One && triangle.normal.dot(origin - triangle.corners[0]) < 0.0;
        let normal = if turns { -triangle.normal } else { triangle.normal };
        let ray = Ray::between(origin, triangle.ray_origin(barycentrics, normal));
        let cosine = -normal.dot(ray.direction);
        let pdf = pdf(ray.direction);
        let is_seen = (cosine > 0.0) & (pdf > 0.0)
            && !(instance.alpha_test.is_some() && self.world.is_cut_out(number, barycentrics))
            && self.tracer.is_unoccluded(&ray);
        if !is_seen {
            return Beam { direction: ray.direction, light: Vec3::ZERO };
        }
        let pdf_ratio = self.emitters.pdf(instance, ray.t_max, cosine) / pdf;
        let light =
            self.world.emission(triangle, barycentrics) * (pdf_ratio + pdf_ratio.recip()).recip();
        Beam { direction: ray.direction, light }
    }

    /// The light of all lamps from one shadow test, for a lamp that is picked by what it would add.
    #[inline(always)]
    fn one_lamp(&mut self, origin: Vec3, normal: Vec3, sampler: &mut SobolSampler) -> Vec3 {
        if self.world.lights.is_empty() {
            return Vec3::ZERO;
        }
        let mut sample = sampler.next_2d().x;
        let mut total = 0.0;
        let mut picked = None;
        for (ray, light) in self.world.lights.iter().filter_map(|lamp| facing(lamp, origin, normal))
        {
            let strength = light.abs().element_sum();
            total += strength;
            let chance = strength / total;
            if sample <= chance {
                sample /= chance;
                picked = Some((ray, light / strength));
            } else {
                sample = (sample - chance) / (1.0 - chance);
            }
        }
        picked
            .filter(|(ray, _)| self.tracer.is_unoccluded(ray))
            .map_or(Vec3::ZERO, |(_, hue)| hue * total)
    }
}

/// The ray from a point to a lamp that reaches it, and the lamp's strength there.
#[inline(always)]
pub(super) fn arriving(lamp: &Light, origin: Vec3) -> Option<(Ray, Vec3)> {
    let Incidence { direction, distance, attenuation } = lamp.incidence(origin)?;
    Some((Ray { origin, direction, t_max: distance * 0.9999 }, lamp.color * attenuation))
}

/// Like [`arriving`], with the light that a surface would get.
#[inline(always)]
pub(super) fn facing(lamp: &Light, origin: Vec3, normal: Vec3) -> Option<(Ray, Vec3)> {
    let (ray, strength) = arriving(lamp, origin)?;
    let light = strength * ray.direction.dot(normal).max(0.0);
    (light != Vec3::ZERO).then_some((ray, light))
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
