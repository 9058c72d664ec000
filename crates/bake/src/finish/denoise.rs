//! An edge-avoiding à-trous filter that is steered by each texel's variance, and follows only links.
//!
//! Each step has pairs of texels trade light, the less the more they differ by more than their
//! noise. What one gives the other gets, so a bright speck is spread out and never lost.

use glam::Vec4;
use rayon::prelude::*;

use crate::canvas::NONE;
use crate::links::Links;

/// How hard one kind of light is filtered.
pub(super) struct Strength {
    /// For each distance of 1, 2, 4 and so on: how many times the variance of two texels their
    /// squared difference may be.
    tolerances: &'static [f32],
    /// How often the variance itself is smoothed first.
    smoothings: usize,
}

/// Direct light has edges that are as sharp as a texel.
pub(super) const DIRECT: Strength = Strength { tolerances: &[3.0, 3.0], smoothings: 0 };
pub(super) const INDIRECT: Strength =
    Strength { tolerances: &[32.0, 16.0, 8.0, 4.0, 2.0], smoothings: 1 };

/// One kind of light.
pub(super) struct Layer {
    /// For each texel: its light, and the variance of that.
    pub lights: Vec<Vec4>,
    /// Empty unless the bake is directional.
    pub bearings: Vec<Vec4>,
}

impl Layer {
    /// Texels that are not `sampled` neither give nor take.
    pub fn denoise(&mut self, links: &Links, sampled: &[bool], strength: &Strength) {
        let mut axes = links.axes.each_ref().map(|axis| {
            let keep = |(pair, &is_sampled): (&[u32; 2], &bool)| {
                pair.map(|next| {
                    if is_sampled && sampled.get(next as usize) == Some(&true) {
                        next
                    } else {
                        NONE
                    }
                })
            };
            axis.par_iter().zip(sampled).map(keep).collect::<Vec<_>>()
        });
        for axis in std::iter::repeat_n(&axes, strength.smoothings).flatten() {
            self.smooth_variance(axis);
        }
        for &tolerance in strength.tolerances {
            for axis in &mut axes {
                self.trade(axis, tolerance);
                let beyond =
                    |next: u32, side: usize| axis.get(next as usize).map_or(NONE, |it| it[side]);
                *axis = axis.par_iter().map(|&[a, b]| [beyond(a, 0), beyond(b, 1)]).collect();
            }
        }
    }

    fn smooth_variance(&mut self, axis: &[[u32; 2]]) {
        let smooth = |(own, pair): (&Vec4, &[u32; 2])| {
            let [a, b] = pair.map(|next| self.lights.get(next as usize).unwrap_or(own).w);
            own.with_w(0.5 * own.w + 0.25 * (a + b))
        };
        self.lights = self.lights.par_iter().zip(axis).map(smooth).collect();
    }

    fn trade(&mut self, axis: &[[u32; 2]], tolerance: f32) {
        let lights = &self.lights;
        // For the texel on each side: its number, and how much of it this one takes.
        let shares = |at: usize| {
            axis[at].map(|next| {
                let Some(other) = lights.get(next as usize) else { return (at, 0.0) };
                let difference = lights[at].truncate().distance_squared(other.truncate());
                let allowed = tolerance * (lights[at].w + other.w);
                let likeness = if difference < allowed { 1.0 - difference / allowed } else { 0.0 };
                (next as usize, 0.25 * likeness * likeness)
            })
        };
        let mix = |values: &[Vec4], at: usize, [(a, of_a), (b, of_b)]: [(usize, f32); 2]| {
            values[at] + (values[a] - values[at]) * of_a + (values[b] - values[at]) * of_b
        };
        let light = |at: usize| {
            let shares @ [(a, of_a), (b, of_b)] = shares(at);
            // Earlier steps have made neighbours' noise alike, so it falls by less than the squares say.
            let kept = 1.0 - of_a - of_b;
            let variance =
                kept * lights[at].w + of_a * of_a * lights[a].w + of_b * of_b * lights[b].w;
            mix(lights, at, shares).with_w(variance)
        };
        let bearings = (0..self.bearings.len()).into_par_iter();
        self.bearings = bearings.map(|at| mix(&self.bearings, at, shares(at))).collect();
        self.lights = (0..lights.len()).into_par_iter().map(light).collect();
    }
}
