//! Reads, writes and atomics in buffers and in workgroup memory. Lanes take turns, the lowest first.

use std::array::from_fn;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{dispatch, prelude::*, u32x16};
use goldraster_core::lanes::{LANES, ones};

use super::accessor::Accessor;
use super::journal::{Atomic, Journal};
use crate::ir::kernels::STRIP;
use crate::ir::{AtomicOp, Memory, Slot};

/// The operand after the mask.
const OFFSET: usize = 1;

impl<'a> Accessor<'a> {
    pub(super) fn read(&mut self, memory: Memory, word: u32) {
        let mut words = self.words(memory, word);
        let count = self.step.channels.iter().rposition(Option::is_some).map_or(1, |last| last + 1);
        match self.pattern() {
            Pattern::Same(offset) => {
                let found =
                    from_fn(
                        |channel| if channel < count { words.get_one(offset, channel) } else { 0 },
                    );
                self.device.vectorize(
                    #[inline(always)]
                    || self.give_all(found),
                );
            }
            Pattern::Consecutive(offset) if count == 1 => {
                self.channel(0).into_iter().for_each(|out| *out = words.get(offset));
            }
            _ if words.journal.is_none() => self.gather_directly(words.rest()),
            _ if count == 1 => self.gather::<1>(&mut words),
            _ if count == 2 => self.gather::<2>(&mut words),
            _ if count == 3 => self.gather::<3>(&mut words),
            _ => self.gather::<4>(&mut words),
        }
        self.put_back(words);
    }

    fn gather_directly(&mut self, words: &[AtomicU32]) {
        let offsets = *self.bits(OFFSET);
        let lanes = self.lanes;
        for channel in 0..4 {
            let Some(out) = self.channel(channel) else { continue };
            let words = words.get(channel..).unwrap_or_default();
            for_lanes(
                lanes,
                #[inline(always)]
                |lane| {
                    out[lane] =
                        words.get(offsets[lane] as usize).map_or(0, |word| word.load(Relaxed))
                },
            );
        }
    }

    fn gather<const N: usize>(&mut self, words: &mut Words) {
        let offsets: &[u32; LANES] =
            bytemuck::cast_ref(&self.rows[usize::from(self.step.operands[OFFSET])]);
        let channels = self.texel.lists_mut();
        for_lanes(
            self.lanes,
            #[inline(always)]
            |lane| {
                for (channel, word) in channels.iter_mut().zip(words.get::<N>(offsets[lane])) {
                    channel[lane] = f32::from_bits(word);
                }
            },
        );
        self.give_texel();
    }

    pub(super) fn write(&mut self, memory: Memory, word: u32, count: usize) {
        let mut words = self.words(memory, word);
        match (count, self.pattern()) {
            (1, Pattern::Consecutive(offset)) => words.set(offset, self.bits(OFFSET + 1)),
            (1, _) => self.scatter::<1>(&mut words),
            (2, _) => self.scatter::<2>(&mut words),
            (3, _) => self.scatter::<3>(&mut words),
            _ => self.scatter::<4>(&mut words),
        }
        self.put_back(words);
    }

    fn scatter<const N: usize>(&self, words: &mut Words) {
        let offsets = self.bits(OFFSET);
        let values: [_; N] = from_fn(|channel| self.bits(OFFSET + 1 + channel));
        if N == 1 && words.journal.is_none() {
            let rest = words.rest();
            return for_lanes(
                self.lanes,
                #[inline(always)]
                |lane| {
                    rest.get(offsets[lane] as usize)
                        .into_iter()
                        .for_each(|word| word.store(values[0][lane], Relaxed))
                },
            );
        }
        for_lanes(
            self.lanes,
            #[inline(always)]
            |lane| words.set::<N>(offsets[lane], &from_fn(|channel| values[channel][lane])),
        );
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
                    [olds[lane]] = words.get(offsets[lane]);
                    words.set(offsets[lane], &[op.apply(olds[lane], value, comparator)]);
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
    fn pattern(&self) -> Pattern {
        let offsets = self.bits(OFFSET);
        let first = offsets[self.lanes.trailing_zeros() as usize % LANES];
        let last = offsets[self.lanes.ilog2() as usize];
        // The ends tell which pattern is worth a look.
        let step = u32::from(first < last);
        let mut fitting = 0;
        if first == last || (self.lanes == !0 && first.checked_add(LANES as u32 - 1) == Some(last))
        {
            dispatch!(self.device.level(), simd => {
                let expected = u32x16::from_fn(simd, |lane| lane as u32) * step + first;
                for (lane, strip) in (0..).step_by(STRIP).zip(offsets.as_chunks::<STRIP>().0) {
                    let fits = u32x16::from_slice(simd, strip).simd_eq(expected + lane * step);
                    fitting |= fits.to_bitmask() << lane;
                }
            });
        }
        match self.lanes & !fitting {
            0 if first == last => Pattern::Same(first),
            0 => Pattern::Consecutive(first),
            _ => Pattern::Scattered,
        }
    }
}

/// What the offsets are like. The first two have the first lane's.
enum Pattern {
    Same(u32),
    /// In all lanes, and all take part.
    Consecutive(u32),
    Scattered,
}

/// One memory, with offsets that count from its word `first`.
struct Words<'a> {
    all: &'a [AtomicU32],
    first: usize,
    journal: Option<(&'a mut Journal, Slot)>,
}

impl<'a> Words<'a> {
    #[inline(always)]
    fn rest(&self) -> &'a [AtomicU32] {
        self.all.get(self.first..).unwrap_or_default()
    }

    #[inline(always)]
    fn index(&self, offset: u32) -> usize {
        self.first.saturating_add(offset as usize)
    }

    #[inline(always)]
    fn get<const N: usize>(&mut self, offset: u32) -> [u32; N] {
        let index = self.index(offset);
        match (self.all.get(index..).and_then(<[_]>::first_chunk::<N>), &mut self.journal) {
            (Some(run), None) => from_fn(|later| run[later].load(Relaxed)),
            (Some(_), Some((journal, slot))) if Journal::fits(index, N) => {
                journal.read(*slot, index, self.all)
            }
            _ => from_fn(|later| self.get_one(offset, later)),
        }
    }

    #[inline(never)]
    fn get_one(&mut self, offset: u32, later: usize) -> u32 {
        let index = self.index(offset).saturating_add(later);
        match (self.all.get(index), &mut self.journal) {
            (None, _) => 0,
            (Some(word), None) => word.load(Relaxed),
            (_, Some((journal, slot))) => journal.read::<1>(*slot, index, self.all)[0],
        }
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, offset: u32, values: &[u32; N]) {
        let index = self.index(offset);
        match (self.all.get(index..).and_then(<[_]>::first_chunk::<N>), &mut self.journal) {
            (Some(run), None) => (0..N).for_each(|later| run[later].store(values[later], Relaxed)),
            (Some(_), Some((journal, slot))) if Journal::fits(index, N) => {
                journal.write(*slot, index, values)
            }
            _ => (0..N).for_each(|later| self.set_one(index.saturating_add(later), values[later])),
        }
    }

    #[inline(never)]
    fn set_one(&mut self, index: usize, value: u32) {
        match (self.all.get(index), &mut self.journal) {
            (None, _) => {}
            (Some(word), None) => word.store(value, Relaxed),
            (_, Some((journal, slot))) => journal.write(*slot, index, &[value]),
        }
    }
}

#[inline(always)]
fn for_lanes(lanes: u64, mut work: impl FnMut(usize)) {
    if lanes == !0 {
        for lane in 0..LANES {
            work(lane);
        }
    } else {
        for lane in ones(lanes) {
            work(lane % LANES);
        }
    }
}
