//! Interpolation: the varyings at each fragment of a batch. A row is written only
//! when it changes, and many stay the same for a primitive or for a whole chunk.

use std::cell::RefCell;

use fearless_simd::{dispatch, f32x8, prelude::*, u32x8};
use glam::IVec2;

use super::barycentrics::{Barycentrics, Places};
use super::batch::{Batch, Run};
use super::inputs::{Inputs, Kept};
use super::samples;
use crate::lanes::LANES;
use crate::pipeline::blocks::{STRIP, SUBPIXELS, place};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::geometry::primitive::Primitive;
use crate::pipeline::row::{PIECE, Row};

/// Fills rows for one batch after another.
pub(in crate::pipeline) struct Interpolator<'a> {
    /// The tile's top-left pixel.
    origin: IVec2,
    rows: Vec<Row>,
    kept: Kept,
    /// The chunk that had the last batch to itself, and the words that vary in that batch's chunks.
    chunk: Option<&'a Chunk<'a>>,
    varying: Words,
    /// The primitive that had the last batch as a whole block, and its words that are not constant.
    primitive: Option<(&'a Primitive, Barycentrics)>,
    changing: Words,
    gradients: Vec<Gradient>,
    /// Room for a batch of several runs.
    places: Places,
    barycentrics: [Row; 2],
}

/// Some of the words of the varyings, as bits and as a list.
#[derive(Default)]
struct Words {
    bits: u128,
    list: Vec<usize>,
}

impl Words {
    fn set(&mut self, bits: u128, count: usize) {
        self.bits = bits;
        self.list.clear();
        self.list.extend((0..count).filter(|word| bits >> word & 1 == 1));
    }
}

impl<'a> Interpolator<'a> {
    pub fn new(origin: IVec2) -> Self {
        Self {
            origin,
            rows: Vec::new(),
            kept: RefCell::new(Box::new(())),
            chunk: None,
            varying: Words::default(),
            primitive: None,
            changing: Words::default(),
            gradients: Vec::new(),
            places: Places::ZERO,
            barycentrics: [Row::ZERO; 2],
        }
    }

    /// The inputs for a padded batch.
    #[inline(never)]
    pub fn run<'b>(&'b mut self, batch: &'b Batch<'a>) -> Inputs<'b> {
        let (first, last) = (&batch.runs[0], &batch.runs[batch.runs.len() - 1]);
        let Chunk { draw, layout, .. } = first.chunk;
        let is_known = |run: &Run| self.chunk.is_some_and(|chunk| std::ptr::eq(chunk, run.chunk));
        let mut stale =
            if is_known(first) && is_known(last) { 0 } else { self.start_chunks(&batch.runs) };
        stale |= dispatch!(layout.device.level(), simd => match batch.block {
            Some(block) => {
                let corner = self.origin + IVec2::from(place(block * LANES));
                self.fill_block(simd, first, corner * SUBPIXELS + batch.place())
            }
            None => {
                self.primitive = None;
                self.places.set(batch, self.origin);
                fill_runs(simd, &mut self.rows, &self.varying.list, &batch.runs, &self.places, false, &mut self.barycentrics);
                self.varying.bits
            }
        });
        if draw.interface.centroid | draw.interface.linear != 0 {
            self.refill_special(batch);
        }
        Inputs { batch, tile_origin: self.origin, varyings: &self.rows, stale, kept: &self.kept }
    }

    /// Fills the rows that are the same throughout these runs' chunks, and makes all rows stale.
    #[inline(never)]
    fn start_chunks(&mut self, runs: &[Run<'a>]) -> u128 {
        let chunk = runs[0].chunk;
        let words = chunk.draw.interface.words;
        let values = &chunk.varyings[..words];
        let mut varying = chunk.varying_words;
        let mut others = runs.chunk_by(|a, b| std::ptr::eq(a.chunk, b.chunk)).skip(1).peekable();
        self.chunk = others.peek().is_none().then_some(chunk);
        self.primitive = None;
        for other in others.map(|runs| runs[0].chunk) {
            varying |= other.varying_words;
            for (word, (a, b)) in values.iter().zip(&other.varyings).enumerate() {
                varying |= u128::from(a.to_bits() != b.to_bits()) << word;
            }
        }
        self.varying.set(varying, words);
        self.rows.resize(self.rows.len().max(words), Row::ZERO);
        for (word, (row, &value)) in self.rows.iter_mut().zip(values).enumerate() {
            if varying >> word & 1 == 0 {
                row.0.fill(value);
            }
        }
        !0
    }

    /// A large triangle has many blocks in a row, and its set-up and constants serve them all.
    /// `first` is where the first lane is shaded. Gives the rows that it wrote.
    #[inline(always)]
    fn fill_block<S: Simd>(&mut self, simd: S, run: &Run<'a>, first: IVec2) -> u128 {
        let mut stale = self.changing.bits;
        if !self.primitive.as_ref().is_some_and(|(last, _)| std::ptr::eq(*last, run.primitive)) {
            self.start_primitive(run);
            stale = self.varying.bits;
        }
        let Some((_, planes)) = &self.primitive else { return stale };
        let [second, third] = planes.in_block(simd, first);
        for (&word, &gradient) in self.changing.list.iter().zip(&self.gradients) {
            let strips = self.rows[word].0.as_chunks_mut::<STRIP>().0;
            for (strip, values) in strips.iter_mut().enumerate() {
                gradient.at([second[strip], third[strip]]).store_array(values);
            }
        }
        stale
    }

    #[inline(always)]
    fn start_primitive(&mut self, run: &Run<'a>) {
        let vertices = Vertices::of(run);
        self.primitive = Some((run.primitive, Barycentrics::of(run)));
        self.changing.set(0, 0);
        self.gradients.clear();
        for &word in &self.varying.list {
            let gradient = vertices.gradient(word);
            if gradient.is_constant {
                self.rows[word].0.fill(gradient.first);
            } else {
                self.changing.bits |= 1 << word;
                self.changing.list.push(word);
                self.gradients.push(gradient);
            }
        }
    }

    /// Takes again the words that ask for no perspective, or for each pixel's centroid.
    #[inline(never)]
    fn refill_special(&mut self, batch: &Batch) {
        let Chunk { draw, layout, .. } = batch.chunk();
        let has_centroids = layout.samples.len() > 1 && batch.sample.is_none();
        let centroid = if has_centroids { draw.interface.centroid } else { 0 };
        let linear = draw.interface.linear;
        if centroid | linear == 0 {
            return;
        }
        self.places.set(batch, self.origin);
        self.refill(batch, linear & !centroid, true);
        if centroid != 0 {
            for (lane, offset) in samples::centroids(batch, self.origin) {
                self.places.0[0][lane] += f64::from(offset.x);
                self.places.0[1][lane] += f64::from(offset.y);
            }
            self.refill(batch, centroid & !linear, false);
            self.refill(batch, centroid & linear, true);
        }
    }

    /// Takes `words` at the places that are set.
    #[inline(never)]
    fn refill(&mut self, batch: &Batch, words: u128, is_linear: bool) {
        if words & self.varying.bits == 0 {
            return;
        }
        let Chunk { draw, layout, .. } = batch.chunk();
        let mut chosen = Words::default();
        chosen.set(words & self.varying.bits, draw.interface.words);
        dispatch!(layout.device.level(), simd => {
            fill_runs(simd, &mut self.rows, &chosen.list, &batch.runs, &self.places, is_linear, &mut self.barycentrics);
        });
    }
}

#[inline(always)]
fn fill_runs<S: Simd>(
    simd: S,
    rows: &mut [Row],
    words: &[usize],
    runs: &[Run],
    places: &Places,
    is_linear: bool,
    barycentrics: &mut [Row; 2],
) {
    // All the barycentrics come first, so that one run's long chain of divisions overlaps the next's.
    for run in runs {
        let planes = if is_linear { Barycentrics::on_screen(run) } else { Barycentrics::of(run) };
        let mut first_lane = run.start;
        while first_lane < run.end {
            let [second, third] = planes.at(places.piece(simd, first_lane, planes.origin));
            barycentrics[0].set_piece(first_lane, second);
            barycentrics[1].set_piece(first_lane, third);
            first_lane += PIECE;
        }
    }
    for run in runs {
        let vertices = Vertices::of(run);
        let [a, b, c] = vertices.values;
        // With lists of one length, a word needs only one bounds check.
        let (b, c) = (&b[..a.len()], &c[..a.len()]);
        let rows = &mut rows[..a.len()];
        if run.end - run.start <= PIECE && vertices.flat == 0 {
            // With so few lanes, a branch would cost more than the arithmetic.
            let (second, third) =
                (barycentrics[0].piece(simd, run.start), barycentrics[1].piece(simd, run.start));
            for &word in words {
                let (a, b, c) = (
                    f32x8::splat(simd, a[word]),
                    f32x8::splat(simd, b[word]),
                    f32x8::splat(simd, c[word]),
                );
                let bits = a.bitcast::<u32x8<S>>();
                let is_constant =
                    bits.simd_eq(b.bitcast::<u32x8<S>>()) & bits.simd_eq(c.bitcast::<u32x8<S>>());
                rows[word].set_piece(
                    run.start,
                    is_constant.select(a, second * (b - a) + third * (c - a) + a),
                );
            }
            continue;
        }
        for &word in words {
            let gradient = vertices.gradient(word);
            let row = &mut rows[word];
            let mut lane = run.start;
            while lane < run.end {
                let values = match gradient.is_constant {
                    true => f32x8::splat(simd, gradient.first),
                    false => gradient
                        .at([barycentrics[0].piece(simd, lane), barycentrics[1].piece(simd, lane)]),
                };
                row.set_piece(lane, values);
                lane += PIECE;
            }
        }
    }
}

/// The varyings of a primitive's three vertices.
struct Vertices<'a> {
    values: [&'a [f32]; 3],
    flat: u128,
    flat_from_last: bool,
}

impl<'a> Vertices<'a> {
    #[inline(always)]
    fn of(&Run { chunk, primitive, .. }: &Run<'a>) -> Self {
        let words = chunk.draw.interface.words;
        let [a, b, c] = primitive.parent.vertices;
        let of = |slot: u32| &chunk.varyings[slot as usize * words..][..words];
        Self {
            values: [of(a), of(b), of(c)],
            flat: chunk.draw.interface.flat & chunk.varying_words,
            flat_from_last: chunk.draw.state.flat_from_last,
        }
    }

    #[inline(always)]
    fn gradient(&self, word: usize) -> Gradient {
        let [a, b, c] = [self.values[0][word], self.values[1][word], self.values[2][word]];
        let differing = (a.to_bits() ^ b.to_bits()) | (a.to_bits() ^ c.to_bits());
        let is_flat = self.flat != 0 && self.flat >> word & 1 == 1;
        let first = if is_flat && self.flat_from_last { c } else { a };
        Gradient { first, changes: [b - a, c - a], is_constant: differing == 0 || is_flat }
    }
}

/// One word of a primitive's varyings: its value at the first vertex, and the changes to the others.
#[derive(Clone, Copy)]
struct Gradient {
    first: f32,
    changes: [f32; 2],
    is_constant: bool,
}

impl Gradient {
    #[inline(always)]
    fn at<S: Simd, V: SimdFloat<S, Element = f32>>(self, [second, third]: [V; 2]) -> V {
        second * self.changes[0] + third * self.changes[1] + self.first
    }
}
