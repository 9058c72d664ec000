//! What a batch brings to a fragment closure.

use std::any::Any;
use std::cell::{RefCell, RefMut};

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::IVec2;

use super::Varyings;
use super::batch::Batch;
use super::depth::in_range;
use super::plane::Basis;
use super::viewport::SUBPIXELS;
use super::weights::{Centres, Planes};
use crate::lanes::{Floats, LANES, each, level};
use crate::limits;

/// The lanes that are worked out together where a batch has several primitives.
pub(super) const PIECE: usize = 8;

/// One number for each lane, and room after them. Runs are written a whole piece at a time, each
/// over the spill of the one before, which needs no masks.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub(super) [f32; LANES + PIECE]);

impl Row {
    pub(super) const ZERO: Self = Self([0.0; LANES + PIECE]);

    #[inline(always)]
    pub fn floats(&self) -> Floats {
        Floats(each!(i => self.0[i]))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    pub(super) fn piece<S: Simd>(&self, simd: S, first_lane: usize) -> f32x8<S> {
        f32x8::from_slice(simd, &self.0[first_lane % LANES..][..PIECE])
    }

    #[inline(always)]
    pub(super) fn set_piece<S: Simd>(&mut self, first_lane: usize, values: f32x8<S>) {
        values.store_slice(&mut self.0[first_lane % LANES..][..PIECE]);
    }
}

/// The last batch's varyings in the closure's own type. Most are the same in the next, and copying
/// them all would take longer than many a closure does.
pub(super) type Kept = RefCell<Box<dyn Any>>;

pub struct Inputs<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) tile_origin: IVec2,
    pub varyings: &'a [Row],
    /// A bit for each row that may have changed since the last batch.
    pub(super) stale: u128,
    pub(super) kept: &'a Kept,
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

    /// The varyings of every lane.
    #[inline(always)]
    pub(super) fn lanes<V: Varyings>(&self) -> RefMut<'_, V::Lanes> {
        let mut kept = self.kept.borrow_mut();
        if !kept.is::<V::Lanes>() {
            // Only a new draw changes the type, and then every row is stale.
            *kept = blank::<V>();
        }
        let mut lanes = RefMut::map(kept, |kept| kept.downcast_mut().expect("it has that type"));
        V::refresh(&mut lanes, &self.varyings[..V::WORDS], self.stale);
        lanes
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
        dispatch!(level(), simd => {
            let mut centres = Centres::ZERO;
            centres.set(self.batch, self.tile_origin);
            for (row, steps) in rows.iter_mut().zip(&centres.0) {
                row.0 = each!(i => steps[i] as f32 / SUBPIXELS as f32);
            }
            for run in &self.batch.runs {
                let (planes, basis) = (Planes::of(run), Basis::of(run.primitive));
                let depth = basis.depth(run.primitive, run.chunk.draw);
                for first_lane in (run.start..run.end).step_by(PIECE) {
                    let at = centres.piece(simd, first_lane, basis.origin);
                    let [second, third] = planes.weights(at);
                    let values = [in_range(at.on(&depth)), at.on(&planes.inverse_w), second, third];
                    rows[2..].iter_mut().zip(values).for_each(|(row, values)| row.set_piece(first_lane, values));
                }
            }
        });
        rows
    }
}

#[cold]
fn blank<V: Varyings>() -> Box<dyn Any> {
    Box::new(V::blank())
}
