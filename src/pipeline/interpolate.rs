//! Interpolation: the varyings and position at the centre of each fragment of a batch.

use fearless_simd::{dispatch, f32x16, f64x8, prelude::*};
use glam::IVec2;

use super::Varyings;
use super::batch::{Batch, Run};
use super::blocks::{STRIP, STRIPS, place};
use super::depth::in_range;
use super::draw::Draw;
use super::plane::{Basis, Plane};
use super::setup::Primitive;
use super::store::Layout;
use super::viewport::SUBPIXELS;
use super::{centroid, varied};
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
    pub(crate) fn floats(&self) -> Floats {
        Floats(each!(i => self.0[i]))
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    fn set_strip<S: Simd>(&mut self, first_lane: usize, values: f32x16<S>) {
        values.store_slice(&mut self.0[first_lane % LANES..][..STRIP]);
    }
}

/// What a fragment closure is given.
pub(crate) struct Inputs<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub varyings: &'a [Row],
    centres: &'a Centres,
}

impl Inputs<'_> {
    /// The lanes that show a front.
    #[inline(always)]
    pub fn front(&self) -> u64 {
        self.batch.front()
    }

    /// The lanes that are drawn. The others only help with derivatives, or fill the batch.
    #[inline(always)]
    pub fn covered(&self) -> u64 {
        self.batch.samples.lanes()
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

    /// x, y, depth, 1 / w, and the shares of the second and third vertices. Few closures ask.
    #[inline(never)]
    pub fn places(&self) -> [Row; 6] {
        let mut rows = [Row::ZERO; 6];
        rows[..2].copy_from_slice(&self.centres.0);
        dispatch!(level(), simd => for run in &self.batch.runs {
            let (planes, basis) = (Planes::of(run), Basis::of(run.primitive));
            let depth = basis.depth(run.primitive, run.chunk.draw);
            for first_lane in (run.start..run.end).step_by(STRIP) {
                let at = self.centres.strip(simd, first_lane, basis.origin);
                let [second, third] = planes.weights(at);
                let values = [in_range(at.on(&depth)), at.on(&planes.inverse_w), second, third];
                rows[2..].iter_mut().zip(values).for_each(|(row, values)| row.set_strip(first_lane, values));
            }
        });
        rows
    }
}

/// Fills rows for one batch after another.
pub(super) struct Interpolator<'a> {
    /// The tile's top-left pixel, and where a pixel's samples lie.
    origin: IVec2,
    samples: &'static [[i32; 2]],
    centres: Centres,
    varyings: Vec<Row>,
    /// The primitive that had the last batch to itself, and its words that are not constant.
    last: Option<(&'a Primitive, Planes)>,
    changing: Vec<(usize, Slopes)>,
}

impl<'a> Interpolator<'a> {
    pub fn new(origin: IVec2, layout: &Layout) -> Self {
        Self {
            origin,
            samples: layout.samples,
            centres: Centres([Row::ZERO; 2]),
            varyings: Vec::new(),
            last: None,
            changing: Vec::new(),
        }
    }

    /// The inputs for a padded batch.
    #[inline(never)]
    pub fn run<'b>(&'b mut self, batch: &'b Batch<'a>) -> Inputs<'b> {
        let &Draw { words, centroid, .. } = batch.runs[0].chunk.draw;
        if self.varyings.len() < words {
            self.varyings.resize(words, Row::ZERO);
        }
        dispatch!(level(), simd => {
            self.centres.find(batch, self.origin);
            match &batch.runs[..] {
                [only] => self.fill_batch(simd, only),
                runs => self.fill_runs(simd, runs),
            }
        });
        if centroid != 0 && self.samples.len() > 1 {
            self.refill_centroids(batch, centroid);
        }
        Inputs { batch, varyings: &self.varyings, centres: &self.centres }
    }

    /// Takes the words that have a bit in `chosen` at each pixel's centroid.
    #[inline(never)]
    fn refill_centroids(&mut self, batch: &Batch, chosen: u128) {
        let mut moved = Centres(self.centres.0);
        for (lane, offset) in centroid::offsets(batch, self.origin, self.samples) {
            moved.0.iter_mut().zip(offset.to_array()).for_each(|(row, by)| row.0[lane] += by);
        }
        dispatch!(level(), simd => for run in &batch.runs {
            let planes = Planes::of(run);
            for first_lane in (run.start..run.end).step_by(STRIP) {
                let weights = planes.weights(moved.strip(simd, first_lane, planes.origin));
                let words = self.varyings.iter_mut().zip(Slopes::of(run)).enumerate();
                for (_, (row, slopes)) in words.filter(|(word, _)| chosen >> word & 1 == 1) {
                    row.set_strip(first_lane, slopes.at_or_constant(weights));
                }
            }
        });
    }

    /// A large triangle has many batches in a row, and its set-up and constants serve them all.
    #[inline(always)]
    fn fill_batch<S: Simd>(&mut self, simd: S, run: &Run<'a>) {
        if !self.last.as_ref().is_some_and(|(last, _)| std::ptr::eq(*last, run.primitive)) {
            self.last = None;
            self.changing.clear();
            for (word, (row, slopes)) in self.varyings.iter_mut().zip(Slopes::of(run)).enumerate() {
                if slopes.is_constant {
                    row.0[..LANES].fill(slopes.first);
                } else {
                    self.changing.push((word, slopes));
                }
            }
        }
        let (_, planes) = self.last.get_or_insert_with(|| (run.primitive, Planes::of(run)));
        let mut weights = [[f32x16::splat(simd, 0.0); 2]; STRIPS];
        for (strip, weights) in weights.iter_mut().enumerate() {
            *weights = planes.weights(self.centres.strip(simd, strip * STRIP, planes.origin));
        }
        for &(word, slopes) in &self.changing {
            let row = &mut self.varyings[word];
            for (strip, &weights) in weights.iter().enumerate() {
                row.set_strip(strip * STRIP, slopes.at(weights));
            }
        }
    }

    #[inline(always)]
    fn fill_runs<S: Simd>(&mut self, simd: S, runs: &[Run]) {
        self.last = None;
        for run in runs {
            let (planes, mut first_lane) = (Planes::of(run), run.start);
            while first_lane < run.end {
                let weights = planes.weights(self.centres.strip(simd, first_lane, planes.origin));
                for (row, slopes) in self.varyings.iter_mut().zip(Slopes::of(run)) {
                    row.set_strip(first_lane, slopes.at_or_constant(weights));
                }
                first_lane += STRIP;
            }
        }
    }
}

/// One word of a primitive's varyings: its value at the first vertex, and the changes to the others.
#[derive(Clone, Copy)]
struct Slopes {
    first: f32,
    changes: [f32; 2],
    is_constant: bool,
}

impl Slopes {
    #[inline(always)]
    fn of<'a>(&Run { chunk, primitive, .. }: &Run<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let (words, mut flat) = (chunk.draw.words, chunk.draw.flat);
        let [a, b, c] =
            primitive.source.vertices.map(|slot| &chunk.varyings[slot as usize * words..][..words]);
        a.iter().zip(b).zip(c).map(move |((&a, &b), &c)| {
            let differing = (a.to_bits() ^ b.to_bits()) | (a.to_bits() ^ c.to_bits());
            let is_constant = (differing == 0) | (flat & 1 == 1);
            flat >>= 1;
            Self { first: a, changes: [b - a, c - a], is_constant }
        })
    }

    #[inline(always)]
    fn at<S: Simd>(self, [second, third]: [f32x16<S>; 2]) -> f32x16<S> {
        second * self.changes[0] + third * self.changes[1] + self.first
    }

    #[inline(always)]
    fn at_or_constant<S: Simd>(self, weights: [f32x16<S>; 2]) -> f32x16<S> {
        if self.is_constant { f32x16::splat(weights[0].simd, self.first) } else { self.at(weights) }
    }
}

/// The x and y of each lane's centre, in pixels.
struct Centres([Row; 2]);

impl Centres {
    #[inline(always)]
    fn find(&mut self, batch: &Batch, origin: IVec2) {
        for (lane, &pixel) in batch.pixels.iter().enumerate() {
            let [x, y] = place(pixel.into());
            self.0[0].0[lane] = (origin.x + x) as f32 + 0.5;
            self.0[1].0[lane] = (origin.y + y) as f32 + 0.5;
        }
    }

    #[inline(always)]
    fn strip<S: Simd>(&self, simd: S, first_lane: usize, origin: IVec2) -> Offsets<S> {
        let x = f32x16::from_slice(simd, &self.0[0].0[first_lane % LANES..][..STRIP]);
        let y = f32x16::from_slice(simd, &self.0[1].0[first_lane % LANES..][..STRIP]);
        let (x, y, origin) =
            ((x * SUBPIXELS as f32).widen(), (y * SUBPIXELS as f32).widen(), origin.as_dvec2());
        Offsets([[x.0 - origin.x, y.0 - origin.y], [x.1 - origin.x, y.1 - origin.y]])
    }
}

/// The steps along x and y from a primitive's origin to the two halves of a strip.
#[derive(Clone, Copy)]
struct Offsets<S: Simd>([[f64x8<S>; 2]; 2]);

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    fn on(self, plane: &Plane) -> f32x16<S> {
        let [low, high] = self.0;
        plane.at(low[0], low[1]).narrow(plane.at(high[0], high[1]))
    }
}

/// 1 / w, and the shares of the second and third vertices over w, are linear on the screen.
struct Planes {
    inverse_w: Plane,
    shares: [Plane; 2],
    origin: IVec2,
}

impl Planes {
    #[inline(always)]
    fn of(Run { chunk, primitive, .. }: &Run) -> Self {
        let (basis, weights) = (Basis::of(primitive), primitive.weights(&chunk.cuts));
        let inverse_w = primitive.corners.map(|corner| f64::from(corner.inverse_w));
        let shares = [
            basis.plane(each!(corner => weights[corner].x * inverse_w[corner])),
            basis.plane(each!(corner => weights[corner].y * inverse_w[corner])),
        ];
        let origin = basis.origin - varied::centre_shift();
        Self { inverse_w: basis.plane(inverse_w), shares, origin }
    }

    #[inline(always)]
    fn weights<S: Simd>(&self, at: Offsets<S>) -> [f32x16<S>; 2] {
        let inverse_w = at.on(&self.inverse_w);
        let w = f32x16::splat(inverse_w.simd, 1.0) / inverse_w;
        [at.on(&self.shares[0]) * w, at.on(&self.shares[1]) * w]
    }
}
