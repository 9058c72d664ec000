//! The light that reaches a point in the air from all round.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use goldraster_core::math;
use goldraster_scene::{Harmonics, Probe};

use super::direct::{Beam, arriving};
use super::path::finite;
use super::tracer::PathTracer;
use crate::sobol::SobolSampler;
use crate::trace::Ray;

/// A probe that sees more backs than this is in a wall, or behind one.
const MOST_BACKS: f32 = 0.25;

/// Of directions that are spread evenly over the sphere.
const SPHERE_PDF: f32 = 1.0 / (4.0 * PI);

/// The shadow tests of a lamp that has a size.
const SOFT_TESTS: u32 = 16;

impl PathTracer<'_> {
    /// The mean of `passes` passes at the probe of this number, which stands at `position` in the
    /// scene and at `origin` here.
    pub fn probe(&mut self, number: u32, [position, origin]: [Vec3; 2], passes: u32) -> Probe {
        let Some(mut light) = self.surroundings(number, origin, passes) else {
            return Probe::new(position, None);
        };
        let [mut arrives, mut whole] = [Vec4::ZERO; 2];
        for lamp in self.world.lights.iter().filter(|_| !self.options.indirect_only) {
            let tests = if lamp.size > 0.0 { SOFT_TESTS } else { 1 };
            for test in 0..tests {
                let spot = SobolSampler::new(self.options.seed, !number, test).next_2d();
                let Some((ray, strength)) = arriving(lamp, origin, spot) else { continue };
                let strength = finite(strength) / tests as f32;
                let share = self.transmittance(&ray);
                light.add_beam(ray.direction, strength * share);
                arrives[usize::from(lamp.shadow_channel)] += strength.abs().element_sum() * share;
                whole[usize::from(lamp.shadow_channel)] += strength.abs().element_sum();
            }
        }
        let mut probe = Probe::new(position, Some(light));
        probe.shadow_mask = arrives / whole.max(Vec4::splat(f32::MIN_POSITIVE));
        let rays = (passes * self.options.probe_views).clamp(64, 256);
        let directions = (0..rays).map(|index| on_spiral(index, rays, Vec2::new(0.5, 0.1)));
        probe.occluders = self.occluders(origin, directions);
        probe
    }

    /// All but the lamps' direct light; `None` if the probe is invalid.
    fn surroundings(&mut self, number: u32, origin: Vec3, passes: u32) -> Option<Harmonics> {
        let views = self.options.probe_views;
        let share = 4.0 / views as f32;
        let mut backs = 0;
        let mut sum = Harmonics::default();
        let mut samples = Vec::new();
        for pass in 0..passes {
            // Texels count up from 0, and probes down.
            let turn = SobolSampler::new(!self.options.seed, !number, pass).next_2d();
            samples.clear();
            for index in 0..views {
                let mut sampler =
                    SobolSampler::new(self.options.seed, !number, pass * views + index);
                let add = |beam: Beam| sum.add_beam(beam.direction, finite(beam.light) * share);
                self.glowing(origin, |_| SPHERE_PDF, &mut sampler, add);
                let direction = on_spiral(index, views, turn);
                let seen = self.follow(Ray::along(origin, direction), SPHERE_PDF, &mut sampler);
                backs += u32::from(seen.is_back);
                samples.push(Beam { direction, light: finite(seen.light) });
            }
            // With the mean taken apart, even light stays even however few the views are.
            let mean = samples.iter().map(|beam| beam.light).sum::<Vec3>() / views as f32;
            sum.add_even(mean);
            for &Beam { direction, light } in &samples {
                sum.add_beam(direction, (light - mean) * share);
            }
        }
        let mut light = Harmonics::default();
        light.add_scaled(&sum, (passes as f32).recip());
        (backs as f32 <= MOST_BACKS * (passes * views) as f32).then_some(light)
    }
}

/// A point of Fibonacci's spiral on the sphere, slid and turned by `turn`.
fn on_spiral(index: u32, count: u32, turn: Vec2) -> Vec3 {
    let y = 1.0 - 2.0 * (index as f32 + turn.x) / count as f32;
    let angle = TAU * (index.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32 + turn.y);
    let radius = (1.0 - y * y).max(0.0).sqrt();
    Vec3::new(radius * math::cos(angle), y, radius * math::sin(angle))
}
