//! Path guiding: a block's views go where its light comes from, such as a window or a patch of sun.
//!
//! A guide warps the unit square that the cosine distribution is made from, so it serves any normal.

use glam::Vec2;

use crate::warp::{cdf, sample_cdf};

/// The square is cut into so many bins along each side.
pub(crate) const SIDE: usize = 8;
pub(crate) const BINS: usize = SIDE * SIDE;

/// This share of the views is spread evenly, for the light that the trial missed.
const EVEN: f32 = 0.4;

/// A guide is used if it promises to leave at most this share of the variance.
const WORTHWHILE: f32 = 0.6;

pub(crate) struct Guide {
    rows: [f32; SIDE],
    columns: [[f32; SIDE]; SIDE],
    weights: [f32; BINS],
}

/// The brightness that trial views found, as many in each bin.
pub(crate) struct Trial {
    sum: f32,
    squares: [f32; BINS],
    count: f32,
}

impl Trial {
    pub fn new() -> Self {
        Self { sum: 0.0, squares: [0.0; BINS], count: 0.0 }
    }

    /// A point of a bin.
    pub fn way(bin: usize, sample: Vec2) -> Vec2 {
        (Vec2::new((bin % SIDE) as f32, (bin / SIDE) as f32) + sample) / SIDE as f32
    }

    pub fn add(&mut self, bin: usize, brightness: f32) {
        self.sum += brightness;
        self.squares[bin] += brightness * brightness;
        self.count += 1.0;
    }

    pub fn mean(&self) -> f32 {
        self.sum / self.count
    }

    /// The variance of a view that is not guided.
    pub fn variance(&self) -> f32 {
        self.variance_with(&[1.0; BINS])
    }

    /// A guide, if one helps, and the variance of a view with it.
    pub fn guide(&self) -> Option<(Guide, f32)> {
        // Each bin lends to its neighbours, since the light moves from texel to texel.
        let spread = |bin: usize| {
            let near = |at: usize| at.saturating_sub(1)..(at + 2).min(SIDE);
            let around = near(bin / SIDE).flat_map(|y| near(bin % SIDE).map(move |x| y * SIDE + x));
            (self.squares[bin] + around.map(|next| self.squares[next]).sum::<f32>() / 24.0).sqrt()
        };
        let wanted: [f32; BINS] = std::array::from_fn(spread);
        let mean = wanted.iter().sum::<f32>() / BINS as f32;
        let densities = wanted.map(|wanted| EVEN + (1.0 - EVEN) * wanted / mean);
        let weights = densities.map(f32::recip);
        let variance = self.variance_with(&weights);
        let rows = densities.as_chunks::<SIDE>().0;
        let totals = |weights: &[f32; SIDE]| {
            let totals = cdf(weights.map(f64::from));
            std::array::from_fn(|at| totals[at])
        };
        let guide = || Guide {
            rows: totals(&std::array::from_fn(|row| rows[row].iter().sum())),
            columns: std::array::from_fn(|row| totals(&rows[row])),
            weights,
        };
        // Light that is nearly even is left alone, and so stays exact.
        let is_uneven = self.variance() > 0.25 * self.mean() * self.mean();
        (is_uneven && variance < WORTHWHILE * self.variance()).then(|| (guide(), variance))
    }

    fn variance_with(&self, weights: &[f32; BINS]) -> f32 {
        let squares = self.squares.iter().zip(weights).map(|(square, weight)| square * weight);
        (squares.sum::<f32>() / self.count - self.mean() * self.mean()).abs()
    }
}

impl Guide {
    /// Another point of the square, and what its light is multiplied by.
    #[inline(always)]
    pub fn warp(&self, mut sample: Vec2) -> (Vec2, f32) {
        let row = sample_cdf(&self.rows, &mut sample.y);
        let bin = row * SIDE + sample_cdf(&self.columns[row], &mut sample.x);
        (Trial::way(bin, sample), self.weights[bin])
    }
}
