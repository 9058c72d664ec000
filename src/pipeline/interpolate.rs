//! Interpolation: the position and varyings at the centre of each fragment of a batch.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::IVec2;

use super::Varyings;
use super::batch::{Batch, Run};
use super::blocks::{STRIP, place};
use super::depth::in_range;
use super::plane::{Basis, Plane};
use super::viewport::SUBPIXELS;
use crate::lanes::{Floats, LANES, each, level};
use crate::limits;

/// One number for each lane, and room after them. Runs are written a whole strip at a time, each
/// over the spill of the one before, which needs no masks.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row([f32; LANES + STRIP]);

impl Row {
    const ZERO: Self = Self([0.0; LANES + STRIP]);

    #[inline(always)]
    pub(super) fn floats(&self) -> Floats {
        Floats(each!(i => self.0[i]))
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    fn strip(&mut self, first_lane: usize) -> &mut [f32] {
        &mut self.0[first_lane..first_lane + STRIP]
    }
}

/// What a fragment closure is given.
pub(super) struct Inputs {
    /// x, y, depth and 1 / w.
    pub position: [Row; 4],
    /// The shares of the second and third vertices.
    pub weights: [Row; 2],
    pub varyings: Vec<Row>,
    /// A bit for each lane that shows a front, and for each that has a sample to draw.
    pub front: u64,
    pub live: u64,
}

impl Inputs {
    pub fn new() -> Self {
        let (position, weights) = ([Row::ZERO; 4], [Row::ZERO; 2]);
        Self { position, weights, varyings: Vec::new(), front: 0, live: 0 }
    }

    /// One set of varyings, from the number that `pick` makes of each word's row.
    #[inline(always)]
    pub fn load<V: Varyings>(&self, pick: impl Fn(usize, &Row) -> f32) -> V {
        let mut words = [0.0; limits::VARYING_WORDS];
        for (word, row) in self.varyings[..V::WORDS].iter().enumerate() {
            words[word] = pick(word, row);
        }
        V::load(&words)
    }

    /// Fills the rows for a padded batch of the tile at `origin`.
    #[inline(never)]
    pub fn interpolate(&mut self, batch: &Batch, origin: IVec2) {
        let words = batch.runs[0].chunk.draw.words;
        if self.varyings.len() < words {
            self.varyings.resize(words, Row::ZERO);
        }
        (self.front, self.live) = (0, batch.samples.lanes());
        dispatch!(level(), simd => self.fill(simd, batch, origin));
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, batch: &Batch, origin: IVec2) {
        for (lane, &pixel) in batch.pixels.iter().enumerate() {
            let [x, y] = place(pixel.into());
            self.position[0].0[lane] = (origin.x + x) as f32 + 0.5;
            self.position[1].0[lane] = (origin.y + y) as f32 + 0.5;
        }
        let mut start = 0;
        for run in &batch.runs {
            let planes = Planes::of(run);
            if batch.runs.len() == 1 {
                self.fill_strips::<S, { LANES / STRIP }>(simd, run, &planes, 0);
            } else {
                for first_lane in (start..run.end).step_by(STRIP) {
                    self.fill_strips::<S, 1>(simd, run, &planes, first_lane);
                }
            }
            let from_here = !0 << start;
            self.front =
                self.front & !from_here | if run.primitive.is_front { from_here } else { 0 };
            start = run.end;
        }
    }

    #[inline(always)]
    fn fill_strips<S: Simd, const STRIPS: usize>(
        &mut self,
        simd: S,
        run: &Run,
        planes: &Planes,
        first_lane: usize,
    ) {
        let first_lane = first_lane % LANES;
        let mut weights = [[f32x16::splat(simd, 0.0); 2]; STRIPS];
        for (strip, weights) in weights.iter_mut().enumerate() {
            *weights = self.fill_position(simd, planes, first_lane + strip * STRIP);
        }
        let draw = run.chunk.draw;
        let [a, b, c] = run.primitive.source.vertices.map(|slot| slot as usize * draw.words);
        let vertex = |start: usize| &run.chunk.varyings[start..start + draw.words];
        let values = vertex(a).iter().zip(vertex(b)).zip(vertex(c));
        for (word, (row, ((&a, &b), &c))) in self.varyings.iter_mut().zip(values).enumerate() {
            let is_constant = a.to_bits() == b.to_bits() && a.to_bits() == c.to_bits();
            let is_flat = draw.flat >> word & 1 == 1;
            for (strip, &[second, third]) in weights.iter().enumerate() {
                let value = if is_constant || is_flat {
                    f32x16::splat(simd, a)
                } else {
                    second * (b - a) + third * (c - a) + a
                };
                value.store_slice(row.strip(first_lane + strip * STRIP));
            }
        }
    }

    /// Fills one strip of depth, 1 / w and the weights, and returns the weights.
    #[inline(always)]
    fn fill_position<S: Simd>(&mut self, simd: S, planes: &Planes, at: usize) -> [f32x16<S>; 2] {
        let origin = planes.origin.as_dvec2();
        let x = (f32x16::from_slice(simd, self.position[0].strip(at)) * SUBPIXELS as f32).widen();
        let y = (f32x16::from_slice(simd, self.position[1].strip(at)) * SUBPIXELS as f32).widen();
        let (low, high) = ((x.0 - origin.x, y.0 - origin.y), (x.1 - origin.x, y.1 - origin.y));
        let mut values = [f32x16::splat(simd, 0.0); 4];
        for (value, plane) in values.iter_mut().zip(&planes.planes) {
            *value = plane.at(low.0, low.1).narrow(plane.at(high.0, high.1));
        }
        let [depth, inverse_w, second, third] = values;
        let w = f32x16::splat(simd, 1.0) / inverse_w;
        let weights = [second * w, third * w];
        in_range(depth).store_slice(self.position[2].strip(at));
        inverse_w.store_slice(self.position[3].strip(at));
        weights[0].store_slice(self.weights[0].strip(at));
        weights[1].store_slice(self.weights[1].strip(at));
        weights
    }
}

/// Depth, 1 / w, and the two weights over w: the four values that are linear on the screen.
struct Planes {
    planes: [Plane; 4],
    origin: IVec2,
}

impl Planes {
    #[inline(always)]
    fn of(Run { chunk, primitive, .. }: &Run) -> Self {
        let basis = Basis::of(primitive);
        let inverse_w = primitive.corners.map(|corner| f64::from(corner.inverse_w));
        let weights = primitive.weights(&chunk.cuts);
        let planes = [
            basis.depth(primitive, chunk.draw),
            basis.plane(inverse_w),
            basis.plane(each!(corner => weights[corner].x * inverse_w[corner])),
            basis.plane(each!(corner => weights[corner].y * inverse_w[corner])),
        ];
        Self { planes, origin: basis.origin }
    }
}
