//! The light that reaches a point in the air from all round.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::path::{Gatherer, arriving, finite};
use crate::dice::Dice;
use crate::views::View;
use crate::{Harmonics, math};

/// A probe that sees more backs than this is in a wall, or behind one.
const MOST_BACKS: f32 = 0.25;

/// Of directions that are spread evenly over the sphere.
const DENSITY: f32 = 1.0 / (4.0 * PI);

impl Gatherer<'_> {
    /// The mean of `passes` passes at the probe of this number; `None` if it is invalid.
    pub fn probe(&mut self, number: u32, origin: Vec3, passes: u32) -> Option<Harmonics> {
        let (views, mut backs) = (self.options.probe_views, 0);
        let (mut sum, mut samples) = (Harmonics::default(), Vec::new());
        for pass in 0..passes {
            // Texels count up from 0, and probes down.
            let turn = Dice::new(!self.options.seed, !number, pass).throw();
            samples.clear();
            for view in 0..views {
                let mut dice = Dice::new(self.options.seed, !number, pass * views + view);
                let (towards, emitted) = self.emitted(origin, |_| DENSITY, &mut dice);
                sum.add_beam(towards, finite(emitted) * (4.0 / views as f32));
                let direction = on_spiral(view, views, turn);
                let seen = self.follow(View::along(origin, direction), DENSITY, &mut dice);
                backs += u32::from(seen.is_back);
                samples.push((direction, finite(seen.light)));
            }
            // With the mean taken apart, even light stays even however few the views are.
            let mean = samples.iter().map(|&(_, light)| light).sum::<Vec3>() / views as f32;
            sum.add_even(mean);
            for &(direction, light) in &samples {
                sum.add_beam(direction, (light - mean) * (4.0 / views as f32));
            }
        }
        let mut light = Harmonics::default();
        light.add_scaled(&sum, (passes as f32).recip());
        for lamp in self.world.lights.iter().filter(|_| !self.options.indirect_only) {
            if let Some((view, strength)) = arriving(lamp, origin)
                && self.eye.is_clear(&view)
            {
                light.add_beam(view.direction, finite(strength));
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
