//! The running mean and variance of a texel's samples.

use glam::{Vec3, Vec4};

/// Keeps the squares of absurd colours finite.
const MOST_VARIANCE: f32 = 1e36;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub mean: Vec3,
    /// Of one sample, summed over red, green and blue.
    pub variance: f32,
    pub count: f32,
}

/// One estimate of the light at a point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub light: Vec3,
    /// The sum of each beam's direction times its brightness, and the sum of the brightnesses.
    pub bearing: Vec4,
}

impl Sample {
    /// Adds what a beam gives a surface with this normal.
    #[inline(always)]
    pub fn add(&mut self, light: Vec3, direction: Vec3, normal: Vec3) {
        self.light += light;
        // The floor keeps a grazing beam from drowning all others.
        let brightness = light.abs().element_sum() / direction.dot(normal).max(0.1);
        self.bearing += direction.extend(1.0) * brightness;
    }
}

impl Tally {
    /// `bearing` is the mean of the samples', if the bake is directional.
    #[inline(always)]
    pub fn add(&mut self, sample: Sample, bearing: Option<&mut Vec4>) {
        // Unlike a sum, a running mean of equal samples stays exact.
        self.count += 1.0;
        let share = self.count.recip();
        let before = sample.light - self.mean;
        self.mean += before * share;
        let square = before.dot(sample.light - self.mean).min(MOST_VARIANCE);
        self.variance += (square - self.variance) * share;
        if let Some(bearing) = bearing {
            *bearing += (sample.bearing - *bearing) * share;
        }
    }

    pub fn to_array(self) -> [f32; 5] {
        [self.mean.x, self.mean.y, self.mean.z, self.variance, self.count]
    }

    pub fn from_array([r, g, b, variance, count]: [f32; 5]) -> Self {
        Self { mean: Vec3::new(r, g, b), variance, count }
    }
}
