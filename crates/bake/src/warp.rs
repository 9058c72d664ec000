//! Warps: they spread a sample of the unit square over a shape: a lobe of directions, a triangle or a list.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_4};
use std::hint::select_unpredictable as select;

use glam::{Vec2, Vec3};

/// Directions around a normal: the cosine distribution, cut off where the sine reaches `scatter`.
#[derive(Clone, Copy)]
pub(super) struct Lobe {
    pub normal: Vec3,
    pub scatter: f32,
}

pub(super) struct DirectionSample {
    pub direction: Vec3,
    /// By solid angle.
    pub pdf: f32,
}

impl Lobe {
    #[inline(always)]
    pub fn sample(self, sample: Vec2) -> DirectionSample {
        let aside = square_to_disc(sample) * self.scatter;
        let (right, up) = self.normal.any_orthonormal_pair();
        let cosine = (1.0 - aside.length_squared()).max(1e-8).sqrt();
        let direction = right * aside.x + up * aside.y + self.normal * cosine;
        DirectionSample { direction, pdf: cosine * self.peak() }
    }

    #[inline(always)]
    pub fn pdf(self, direction: Vec3) -> f32 {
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
pub(super) fn square_to_disc(sample: Vec2) -> Vec2 {
    // The nudge is half a step of a sample, and keeps the centre from being 0 / 0.
    let Vec2 { x, y } = sample * 2.0 - (1.0 - f32::EPSILON / 2.0);
    let is_wide = x.abs() > y.abs();
    let radius = select(is_wide, x, y);
    let other = select(is_wide, y, x);
    let angle = FRAC_PI_4 * other / radius;
    let square = angle * angle;
    let sin =
        angle * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 - square * (1.0 / 728.0)));
    Vec2::new(select(is_wide, cos, sin), select(is_wide, sin, cos)) * radius
}

/// Spreads the square evenly over a triangle's barycentrics.
#[inline(always)]
pub(super) fn square_to_triangle(sample: Vec2) -> Vec3 {
    let Vec2 { x, y } = sample - sample.min_element() / 2.0;
    Vec3::new(1.0 - x - y, x, y)
}

/// The running totals of weights, over their sum. All are 1 if that is 0.
pub(super) fn cdf(weights: impl IntoIterator<Item = f64>) -> Vec<f32> {
    let mut total = 0.0;
    let add = |weight| {
        total += weight;
        total
    };
    let totals: Vec<f64> = weights.into_iter().map(add).collect();
    totals
        .into_iter()
        .map(|so_far| if total > 0.0 { (so_far / total) as f32 } else { 1.0 })
        .collect()
}

/// Picks from a list of running totals that ends in 1. What is left of `sample` is as good as new.
#[inline(always)]
pub(super) fn sample_cdf(cdf: &[f32], sample: &mut f32) -> usize {
    let at = cdf.partition_point(|&total| total <= *sample).min(cdf.len() - 1);
    let start = cdf[at.saturating_sub(1)] * f32::from(at > 0);
    *sample = (*sample - start) / (cdf[at] - start);
    at
}
