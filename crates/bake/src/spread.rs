//! Spreads a throw of the dice over a shape: a lobe of directions, a triangle or a list.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_4};
use std::hint::select_unpredictable as select;

use glam::{Vec2, Vec3};

/// Directions around a normal: the cosine distribution, cut off where the sine reaches `scatter`.
#[derive(Clone, Copy)]
pub(super) struct Lobe {
    pub normal: Vec3,
    pub scatter: f32,
}

impl Lobe {
    /// A direction, and its density.
    #[inline(always)]
    pub fn pick(self, throw: Vec2) -> (Vec3, f32) {
        let (aside, (right, up)) =
            (on_disc(throw) * self.scatter, self.normal.any_orthonormal_pair());
        let cosine = (1.0 - aside.length_squared()).max(1e-8).sqrt();
        (right * aside.x + up * aside.y + self.normal * cosine, cosine * self.peak())
    }

    #[inline(always)]
    pub fn density(self, direction: Vec3) -> f32 {
        let cosine = self.normal.dot(direction);
        let is_within = (cosine > 0.0) & (1.0 - cosine * cosine < self.scatter * self.scatter);
        if is_within { cosine * self.peak() } else { 0.0 }
    }

    #[inline(always)]
    fn peak(self) -> f32 {
        FRAC_1_PI / (self.scatter * self.scatter).max(1e-12)
    }
}

/// Spreads the square evenly over the unit disc, ring by ring.
#[inline(always)]
fn on_disc(throw: Vec2) -> Vec2 {
    // The nudge is half a step of a throw, and keeps the centre from being 0 / 0.
    let Vec2 { x, y } = throw * 2.0 - (1.0 - f32::EPSILON / 2.0);
    let is_wide = x.abs() > y.abs();
    let (radius, other) = (select(is_wide, x, y), select(is_wide, y, x));
    let angle = FRAC_PI_4 * other / radius;
    let square = angle * angle;
    let sin =
        angle * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 - square * (1.0 / 728.0)));
    Vec2::new(select(is_wide, cos, sin), select(is_wide, sin, cos)) * radius
}

/// Spreads the square evenly over a triangle's weights.
#[inline(always)]
pub(super) fn on_triangle(throw: Vec2) -> Vec3 {
    let Vec2 { x, y } = throw - throw.min_element() / 2.0;
    Vec3::new(1.0 - x - y, x, y)
}

/// Picks from a list of running totals that ends in 1. What is left of `throw` is as good as new.
#[inline(always)]
pub(super) fn pick(totals: &[f32], throw: &mut f32) -> usize {
    let at = totals.partition_point(|&total| total <= *throw).min(totals.len() - 1);
    let start = totals[at.saturating_sub(1)] * f32::from(at > 0);
    *throw = (*throw - start) / (totals[at] - start);
    at
}
