//! Reads, writes and atomics in buffers and in workgroup memory. Lanes take turns, the lowest first.

use fearless_simd::{dispatch, prelude::*, u32x16};
use goldraster_core::lanes::{Aligned, LANES, each};

use super::accessor::Accessor;
use super::journal::Atomic;
use super::shared_words::Words;
use crate::ir::meaning::STRIP;
use crate::ir::{AtomicOp, Memory};

/// The operands after the mask.
const OFFSET: usize = 1;
const VALUE: usize = 2;

impl<'a> Accessor<'a> {
    pub(super) fn read(&mut self, memory: Memory, word: u32) {
        let mut words = self.words(memory, word);
        let count = self.step.channels.iter().rposition(Option::is_some).map_or(1, |last| last + 1);
        dispatch!(self.device.level(), simd => match (count, self.pattern(simd)) {
            (_, Pattern::Same(offset)) => {
                let mut found = [0; 4];
                for (later, found) in found.iter_mut().enumerate().take(count) {
                    *found = words.get_one(offset, later);
                }
                self.give_all(found);
            }
            (1, Pattern::Consecutive(offset)) if self.lanes == !0 || words.journal.is_none() => {
                if let Some(out) = self.channel(0) {
                    words.get_run(offset, out);
                }
            }
            (1, _) => {
                let offsets = &Aligned(*self.bits(OFFSET)).0;
                let lanes = self.lanes;
                if let Some(out) = self.channel(0)
                    && !words.get_by_windows(simd, offsets, out)
                {
                    words.gather::<1, 1>(offsets, lanes, bytemuck::cast_mut(out));
                }
            }
            (2, _) => self.gather::<_, 2, 2>(simd, &mut words),
            (3, _) => self.gather::<_, 3, 4>(simd, &mut words),
            _ => self.gather::<_, 4, 4>(simd, &mut words),
        });
        self.put_back(words);
    }

    /// `N` words for each lane, which has `ROOM` for the next power of two.
    #[inline(always)]
    fn gather<S: Simd, const N: usize, const ROOM: usize>(&mut self, simd: S, words: &mut Words) {
        let found = &mut Aligned([[1; ROOM]; LANES]).0;
        words.gather::<N, ROOM>(self.bits(OFFSET), self.lanes, found);
        let width = S::u32s::LEN;
        for (piece, found) in found.as_flattened().chunks_exact(ROOM * width).enumerate() {
            let mut vectors = [S::u32s::splat(simd, 0); ROOM];
            for (vector, found) in vectors.iter_mut().zip(found.chunks_exact(width)) {
                *vector = S::u32s::from_slice(simd, found);
            }
            for _ in 0..ROOM.ilog2() {
                let before = vectors;
                for at in 0..ROOM / 2 {
                    (vectors[at], vectors[at + ROOM / 2]) =
                        before[2 * at].deinterleave(before[2 * at + 1]);
                }
            }
            for (channel, vector) in vectors.iter().enumerate().take(N) {
                if let Some(out) = self.channel(channel) {
                    vector.store_slice(&mut out[piece * width..][..width]);
                }
            }
        }
    }

    pub(super) fn write(&mut self, memory: Memory, word: u32, count: usize) {
        let mut words = self.words(memory, word);
        dispatch!(self.device.level(), simd => match count {
            1 => match self.pattern(simd) {
                Pattern::Consecutive(offset) if self.lanes == !0 => words.set_run(offset, self.bits(VALUE)),
                _ => words.scatter::<1, 1>(self.bits(OFFSET), self.lanes, bytemuck::cast_ref(self.bits(VALUE))),
            },
            2 => self.scatter::<_, 2, 2>(simd, &mut words),
            3 => self.scatter::<_, 3, 4>(simd, &mut words),
            _ => self.scatter::<_, 4, 4>(simd, &mut words),
        });
        self.put_back(words);
    }

    /// The reverse of [`gather`](Self::gather).
    #[inline(always)]
    fn scatter<S: Simd, const N: usize, const ROOM: usize>(&self, simd: S, words: &mut Words) {
        let values = &mut Aligned([[0; ROOM]; LANES]).0;
        let width = S::u32s::LEN;
        for (piece, values) in values.as_flattened_mut().chunks_exact_mut(ROOM * width).enumerate()
        {
            let mut vectors = [S::u32s::splat(simd, 0); ROOM];
            for (channel, vector) in vectors.iter_mut().enumerate().take(N) {
                *vector = S::u32s::from_slice(
                    simd,
                    &self.bits(VALUE + channel)[piece * width..][..width],
                );
            }
            for _ in 0..ROOM.ilog2() {
                let before = vectors;
                for at in 0..ROOM / 2 {
                    (vectors[2 * at], vectors[2 * at + 1]) =
                        before[at].interleave(before[at + ROOM / 2]);
                }
            }
            for (vector, values) in vectors.iter().zip(values.chunks_exact_mut(width)) {
                vector.store_slice(values);
            }
        }
        words.scatter::<N, ROOM>(self.bits(OFFSET), self.lanes, values);
    }

    /// Only one thread at a time writes to any memory, so a read and a write are enough.
    pub(super) fn atomic(&mut self, memory: Memory, word: u32, op: AtomicOp) {
        let mut words = self.words(memory, word);
        let [offsets, values, comparators] = [0, 1, 2].map(|later| self.bits(OFFSET + later));
        let mut olds = [0; LANES];
        for lane in self.turns(self.lanes, op) {
            let value = values[lane];
            let comparator = comparators[lane];
            let index = words.index(offsets[lane]);
            match &mut words.journal {
                _ if index >= words.all.len() => {}
                Some((journal, slot)) if self.step.channels[0].is_none() => {
                    journal.defer(Atomic {
                        slot: *slot,
                        index: index as u32,
                        op,
                        value,
                        comparator,
                    });
                }
                _ => {
                    olds[lane] = words.get_one(offsets[lane], 0);
                    words.set_one(offsets[lane], 0, op.apply(olds[lane], value, comparator));
                }
            }
        }
        self.put_back(words);
        if let Some(out) = self.channel(0) {
            *out = olds;
        }
    }

    /// It borrows the journal, if that covers the memory, until it is [put back](Self::put_back).
    #[inline(always)]
    fn words(&mut self, memory: Memory, word: u32) -> Words<'a> {
        let first = word as usize;
        let Memory::Buffer(slot) = memory else {
            return Words { all: self.workgroup, first, journal: None };
        };
        let journal = self.journal.take_if(|journal| journal.covers(slot));
        Words {
            all: self.binding(slot).words(),
            first,
            journal: journal.map(|journal| (journal, slot)),
        }
    }

    #[inline(always)]
    fn put_back(&mut self, words: Words<'a>) {
        if let Some((journal, _)) = words.journal {
            self.journal = Some(journal);
        }
    }

    #[inline(always)]
    fn pattern<S: Simd>(&self, simd: S) -> Pattern {
        let offsets = self.bits(OFFSET);
        let lowest = self.lanes.trailing_zeros() % LANES as u32;
        let highest = self.lanes.ilog2();
        let first = offsets[lowest as usize];
        let last = offsets[highest as usize];
        // The ends tell which pattern is worth a look.
        let (start, step) = match first.checked_sub(lowest) {
            _ if first == last => (first, 0),
            Some(start) if start.checked_add(highest) == Some(last) => (start, !0),
            _ => return Pattern::Scattered,
        };
        let mut fitting = 0;
        for (lane, strip) in (0..).step_by(STRIP).zip(offsets.as_chunks::<STRIP>().0) {
            let lanes = u32x16::load_array(simd, each!(i => i as u32)) + lane;
            fitting |= u32x16::from_slice(simd, strip).simd_eq((lanes & step) + start).to_bitmask()
                << lane;
        }
        match self.lanes & !fitting {
            0 if step == 0 => Pattern::Same(start),
            0 => Pattern::Consecutive(start),
            _ => Pattern::Scattered,
        }
    }
}

/// What the offsets of the lanes that take part are like.
enum Pattern {
    Same(u32),
    /// Lane 0 has this one, or would have.
    Consecutive(u32),
    Scattered,
}
