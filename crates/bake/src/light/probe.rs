//! The light that reaches a point in the air from all round.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use goldraster_core::math;
use goldraster_scene::Harmonics;

use super::path::{Beam, PathTracer, arriving, finite};
use crate::sobol::SobolSampler;
use crate::trace::Ray;

/// A probe that sees more backs than this is in a wall, or behind one.
const MOST_BACKS: f32 = 0.25;

/// Of directions that are spread evenly over the sphere.
const SPHERE_PDF: f32 = 1.0 / (4.0 * PI);

impl PathTracer<'_> {
    /// The mean of `passes` passes at the probe of this number; `None` if it is invalid.
    pub fn probe(&mut self, number: u32, origin: Vec3, passes: u32) -> Option<Harmonics> {
        let views = self.options.probe_views;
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
                let emitted = self.emitted(origin, |_| SPHERE_PDF, &mut sampler);
                sum.add_beam(emitted.direction, finite(emitted.light) * (4.0 / views as f32));
                let direction = on_spiral(index, views, turn);
                let seen = self.follow(Ray::along(origin, direction), SPHERE_PDF, &mut sampler);
                backs += u32::from(seen.is_back);
                samples.push(Beam { direction, light: finite(seen.light) });
            }
            // With the mean taken apart, even light stays even however few the views are.
            let mean = samples.iter().map(|beam| beam.light).sum::<Vec3>() / views as f32;
            sum.add_even(mean);
            for &Beam { direction, light } in &samples {
                sum.add_beam(direction, (light - mean) * (4.0 / views as f32));
            }
        }
        let mut light = Harmonics::default();
        light.add_scaled(&sum, (passes as f32).recip());
        for lamp in self.world.lights.iter().filter(|_| !self.options.indirect_only) {
            if let Some((ray, strength)) = arriving(lamp, origin)
                && self.tracer.is_unoccluded(&ray)
            {
                light.add_beam(ray.direction, finite(strength));
            }
        }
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
