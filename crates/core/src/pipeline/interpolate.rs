//! Interpolation: the varyings at the centre of each fragment of a batch. A row is written only
//! when it changes, and many stay the same for a primitive or for a whole chunk.

use std::cell::RefCell;

use fearless_simd::{dispatch, f32x8, prelude::*, u32x8};
use glam::IVec2;

use super::batch::{Batch, Run};
use super::blocks::{STRIP, place};
use super::centroid;
use super::inputs::{Inputs, Kept, PIECE, Row};
use super::setup::Primitive;
use super::store::Layout;
use super::vertices::Chunk;
use super::viewport::SUBPIXELS;
use super::weights::{Centres, Planes};
use crate::lanes::{LANES, level};

/// Fills rows for one batch after another.
pub(super) struct Interpolator<'a> {
    /// The tile's top-left pixel, and where a pixel's samples lie.
    origin: IVec2,
    samples: &'static [[i32; 2]],
    rows: Vec<Row>,
    kept: Kept,
    /// The chunk that had the last batch to itself, and the words that vary in that batch's chunks.
    chunk: Option<&'a Chunk<'a>>,
    varying: Words,
    /// The primitive that had the last batch as a whole block, and its words that are not constant.
    primitive: Option<(&'a Primitive, Planes)>,
    changing: Words,
    slopes: Vec<Slopes>,
    /// Room for a batch of several runs.
    centres: Centres,
    weights: [Row; 2],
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
    pub fn new(origin: IVec2, layout: &Layout) -> Self {
        Self {
            origin,
            samples: layout.samples,
            rows: Vec::new(),
            kept: RefCell::new(Box::new(())),
            chunk: None,
            varying: Words::default(),
            primitive: None,
            changing: Words::default(),
            slopes: Vec::new(),
            centres: Centres::ZERO,
            weights: [Row::ZERO; 2],
        }
    }

    /// The inputs for a padded batch.
    #[inline(never)]
    pub fn run<'b>(&'b mut self, batch: &'b Batch<'a>) -> Inputs<'b> {
        let (first, last) = (&batch.runs[0], &batch.runs[batch.runs.len() - 1]);
        let is_known = |run: &Run| self.chunk.is_some_and(|chunk| std::ptr::eq(chunk, run.chunk));
        let mut stale =
            if is_known(first) && is_known(last) { 0 } else { self.start_chunks(&batch.runs) };
        stale |= dispatch!(level(), simd => match batch.block {
            Some(block) => self.fill_block(simd, first, block),
            None => {
                self.primitive = None;
                self.centres.set(batch, self.origin);
                fill_runs(simd, &mut self.rows, &self.varying.list, &batch.runs, &self.centres, &mut self.weights);
                self.varying.bits
            }
        });
        if first.chunk.draw.centroid != 0 && self.samples.len() > 1 {
            self.refill_centroids(batch);
        }
        Inputs { batch, tile_origin: self.origin, varyings: &self.rows, stale, kept: &self.kept }
    }

    /// Fills the rows that are the same throughout these runs' chunks, and makes all rows stale.
    #[inline(never)]
    fn start_chunks(&mut self, runs: &[Run<'a>]) -> u128 {
        let (chunk, words) = (runs[0].chunk, runs[0].chunk.draw.words);
        let (mut varying, values) = (chunk.varying_words, &chunk.varyings[..words]);
        let mut others = runs.chunk_by(|a, b| std::ptr::eq(a.chunk, b.chunk)).skip(1).peekable();
        (self.chunk, self.primitive) = (others.peek().is_none().then_some(chunk), None);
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
    /// Gives the rows that it wrote.
    #[inline(always)]
    fn fill_block<S: Simd>(&mut self, simd: S, run: &Run<'a>, block: usize) -> u128 {
        let mut stale = self.changing.bits;
        if !self.primitive.as_ref().is_some_and(|(last, _)| std::ptr::eq(*last, run.primitive)) {
            self.start_primitive(run);
            stale = self.varying.bits;
        }
        let Some((_, planes)) = &self.primitive else { return stale };
        let [second, third] =
            planes.in_block(simd, self.origin + IVec2::from(place(block * LANES)));
        for (&word, &slopes) in self.changing.list.iter().zip(&self.slopes) {
            let strips = self.rows[word].0.as_chunks_mut::<STRIP>().0;
            for (strip, values) in strips.iter_mut().enumerate() {
                slopes.at([second[strip], third[strip]]).store_array(values);
            }
        }
        stale
    }

    #[inline(always)]
    fn start_primitive(&mut self, run: &Run<'a>) {
        let vertices = Vertices::of(run);
        self.primitive = Some((run.primitive, Planes::of(run)));
        self.changing.set(0, 0);
        self.slopes.clear();
        for &word in &self.varying.list {
            let slopes = vertices.slopes(word);
            if slopes.is_constant {
                self.rows[word].0.fill(slopes.first);
            } else {
                self.changing.bits |= 1 << word;
                self.changing.list.push(word);
                self.slopes.push(slopes);
            }
        }
    }

    /// Takes the words that ask for it at each pixel's centroid.
    #[inline(never)]
    fn refill_centroids(&mut self, batch: &Batch) {
        let (moved, mut chosen) = (&mut self.centres, Words::default());
        moved.set(batch, self.origin);
        for (lane, offset) in centroid::offsets(batch, self.origin, self.samples) {
            moved
                .0
                .iter_mut()
                .zip(offset.to_array())
                .for_each(|(row, by)| row[lane] += f64::from(by * SUBPIXELS as f32));
        }
        let draw = batch.runs[0].chunk.draw;
        chosen.set(draw.centroid & self.varying.bits, draw.words);
        dispatch!(level(), simd => fill_runs(simd, &mut self.rows, &chosen.list, &batch.runs, moved, &mut self.weights));
    }
}

#[inline(always)]
fn fill_runs<S: Simd>(
    simd: S,
    rows: &mut [Row],
    words: &[usize],
    runs: &[Run],
    centres: &Centres,
    weights: &mut [Row; 2],
) {
    // All the weights come first, so that one run's long chain of divisions overlaps the next's.
    for run in runs {
        let (planes, mut first_lane) = (Planes::of(run), run.start);
        while first_lane < run.end {
            let [second, third] = planes.weights(centres.piece(simd, first_lane, planes.origin));
            weights[0].set_piece(first_lane, second);
            weights[1].set_piece(first_lane, third);
            first_lane += PIECE;
        }
    }
    for run in runs {
        let vertices = Vertices::of(run);
        let [a, b, c] = vertices.values;
        let (b, c, rows) = (&b[..a.len()], &c[..a.len()], &mut rows[..a.len()]);
        if run.end - run.start <= PIECE && vertices.flat == 0 {
            // With so few lanes, a branch would cost more than the arithmetic.
            let (second, third) =
                (weights[0].piece(simd, run.start), weights[1].piece(simd, run.start));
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
            let (slopes, row, mut lane) = (vertices.slopes(word), &mut rows[word], run.start);
            while lane < run.end {
                let values = match slopes.is_constant {
                    true => f32x8::splat(simd, slopes.first),
                    false => {
                        slopes.at([weights[0].piece(simd, lane), weights[1].piece(simd, lane)])
                    }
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
}

impl<'a> Vertices<'a> {
    #[inline(always)]
    fn of(&Run { chunk, primitive, .. }: &Run<'a>) -> Self {
        let (words, [a, b, c]) = (chunk.draw.words, primitive.source.vertices);
        let of = |slot: u32| &chunk.varyings[slot as usize * words..][..words];
        Self { values: [of(a), of(b), of(c)], flat: chunk.draw.flat & chunk.varying_words }
    }

    #[inline(always)]
    fn slopes(&self, word: usize) -> Slopes {
        let [a, b, c] = [self.values[0][word], self.values[1][word], self.values[2][word]];
        let differing = (a.to_bits() ^ b.to_bits()) | (a.to_bits() ^ c.to_bits());
        let is_constant = differing == 0 || (self.flat != 0 && self.flat >> word & 1 == 1);
        Slopes { first: a, changes: [b - a, c - a], is_constant }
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
    fn at<S: Simd, V: SimdFloat<S, Element = f32>>(self, [second, third]: [V; 2]) -> V {
        second * self.changes[0] + third * self.changes[1] + self.first
    }
}
