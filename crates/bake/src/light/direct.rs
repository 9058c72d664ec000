//! Next event estimation: rays aimed at lamps, at emitters and at the bright parts of the sky.

use glam::{Vec2, Vec3};
use goldraster_scene::scene::baking::Sides;
use goldraster_scene::shaders::LightShape;
use goldraster_scene::{Incidence, Light};

use super::tracer::PathTracer;
use crate::sobol::SobolSampler;
use crate::trace::Ray;
use crate::warp::square_to_disc;

/// Light that arrives from one direction.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub direction: Vec3,
    pub light: Vec3,
}

impl PathTracer<'_> {
    /// Aims one ray at an emitter and one at the sky. Their light is weighted by the power
    /// heuristic, against rays that are sampled with `pdf`.
    #[inline(always)]
    pub(super) fn glowing(
        &mut self,
        origin: Vec3,
        pdf: impl Fn(Vec3) -> f32,
        sampler: &mut SobolSampler,
        mut add: impl FnMut(Beam),
    ) {
        if !self.emitters.is_empty()
            && let Some(beam) = self.emitter(origin, &pdf, sampler.next_2d())
        {
            add(beam);
        }
        if self.world.sky.is_uneven()
            && let Some((aim, light)) = self.world.sky.sample(sampler.next_2d())
            && pdf(aim.direction) > 0.0
        {
            let share = self.transmittance(&Ray::along(origin, aim.direction));
            let light = light * (share * aimed_weight(aim.pdf / pdf(aim.direction)));
            add(Beam { direction: aim.direction, light });
        }
    }

    #[inline(always)]
    fn emitter(&mut self, origin: Vec3, pdf: impl Fn(Vec3) -> f32, sample: Vec2) -> Option<Beam> {
        let (point, density) = self.emitters.sample(sample);
        let triangle = &self.world.triangles[point.triangle as usize];
        let instance = self.world.instance(triangle);
        let turns =
            instance.sides != Sides::One && triangle.normal.dot(origin - triangle.corners[0]) < 0.0;
        let normal = if turns { -triangle.normal } else { triangle.normal };
        let ray = Ray::between(origin, triangle.ray_origin(point.barycentrics, normal));
        let cosine = -normal.dot(ray.direction);
        let pdf = pdf(ray.direction);
        let is_facing = (cosine > 0.0) & (pdf > 0.0);
        if !is_facing || self.world.is_cut_out(point.triangle, point.barycentrics) {
            return None;
        }
        let share = Some(self.transmittance(&ray)).filter(|&share| share > 0.0)?;
        let weight = share * aimed_weight(density * (ray.t_max * ray.t_max) / (cosine * pdf));
        let light = self.world.emission(triangle, point.barycentrics) * weight;
        Some(Beam { direction: ray.direction, light })
    }

    /// Tests the shadows of up to `most` lamps. Where more reach the point, they are picked by what
    /// they would add, and stand for the rest. `add` gets each one's light without a shadow, and
    /// the share of that which arrives.
    #[inline(always)]
    pub(super) fn lamps(
        &mut self,
        [origin, normal]: [Vec3; 2],
        most: usize,
        sampler: &mut SobolSampler,
        mut add: impl FnMut(&Light, Beam, f32),
    ) {
        let lights = &self.world.lights;
        if lights.is_empty() {
            return;
        }
        let spot = sampler.next_2d();
        let reaching = || {
            lights.iter().filter_map(|lamp| {
                let (ray, strength) = arriving(lamp, origin, spot)?;
                let light = strength * ray.direction.dot(normal).max(0.0);
                (light != Vec3::ZERO).then_some((lamp, ray, light))
            })
        };
        let (count, total) = match lights.len() > most {
            true => reaching().fold((0, 0.0), |(count, total), (.., light)| {
                (count + 1, total + light.abs().element_sum())
            }),
            false => (0, 0.0),
        };
        // A comb with a tooth for each test, laid over the lamps' chances.
        let mut next_tooth = if lights.len() > most { sampler.next_2d().x } else { 0.0 };
        for (lamp, ray, mut light) in reaching() {
            if count > most {
                let chance = (most as f32 * light.abs().element_sum() / total).min(1.0);
                next_tooth -= chance;
                if next_tooth >= 0.0 {
                    continue;
                }
                next_tooth += 1.0;
                light /= chance;
            }
            add(lamp, Beam { direction: ray.direction, light }, self.transmittance(&ray));
        }
    }
}

/// The ray from a point to a `spot` on a lamp that reaches it, and the lamp's strength there.
#[inline(always)]
pub(super) fn arriving(lamp: &Light, origin: Vec3, spot: Vec2) -> Option<(Ray, Vec3)> {
    let Incidence { mut direction, distance, attenuation } = lamp.incidence(origin)?;
    if lamp.size > 0.0 {
        let is_sun = matches!(lamp.shape, LightShape::Sun { .. });
        let aside = square_to_disc(spot) * if is_sun { lamp.size } else { lamp.size / distance };
        let (right, up) = direction.any_orthonormal_pair();
        direction = (direction + right * aside.x + up * aside.y).normalize_or(direction);
    }
    Some((Ray { origin, direction, t_max: distance * 0.9999 }, lamp.color * attenuation))
}

/// The power heuristic over the aimed ray's density, from that density over the other one.
#[inline(always)]
fn aimed_weight(pdf_ratio: f32) -> f32 {
    (pdf_ratio + pdf_ratio.recip()).recip()
}

/// The power heuristic for a ray that met the light by chance, from the same ratio.
#[inline(always)]
pub(super) fn chance_weight(pdf_ratio: f32) -> f32 {
    (1.0 + pdf_ratio * pdf_ratio).recip()
}
