//! Reads, writes and atomics in buffers and in workgroup memory. Lanes take turns, the lowest first.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{dispatch, prelude::*, u32x16};
use goldraster_core::lanes::{LANES, ones};

use super::accessor::Accessor;
use super::journal::Atomic;
use crate::ir::kernels::STRIP;
use crate::ir::{AtomicOp, Memory, Slot};

/// The operand after the mask.
const OFFSET: usize = 1;

impl<'a> Accessor<'a> {
    pub(super) fn read(&mut self, memory: Memory, word: u32) {
        let words = self.words(memory);
        if let Some(slot) = self.journalled(memory) {
            return self.read_journal(slot, words, word as usize);
        }
        let lanes = self.lanes;
        dispatch!(self.device.level(), simd => {
            let offsets = *self.bits(OFFSET);
            let first = offsets[lanes.trailing_zeros() as usize % LANES];
            let is_common = lanes & !lanes_with(simd, &offsets, first) == 0;
            for channel in 0..4 {
                let Some(out) = self.channel(channel) else { continue };
                let words = words.get(word as usize + channel..).unwrap_or_default();
                let load = |offset: u32| words.get(offset as usize).map_or(0, |it| it.load(Relaxed));
                if is_common {
                    *out = [load(first); LANES];
                } else if lanes == !0 {
                    out.iter_mut().zip(&offsets).for_each(|(out, &offset)| *out = load(offset));
                } else {
                    ones(lanes).for_each(|lane| out[lane] = load(offsets[lane]));
                }
            }
        });
    }

    fn read_journal(&mut self, slot: Slot, words: &[AtomicU32], word: usize) {
        let offsets = *self.bits(OFFSET);
        let Some(journal) = self.journal.as_deref_mut() else { return };
        for lane in ones(self.lanes) {
            for (channel, out) in self.step.channels.iter().enumerate() {
                let Some(out) = *out else { continue };
                let index = (offsets[lane] as usize).saturating_add(word + channel);
                let bits = words.get(index).map_or(0, |word| journal.read(slot, index, word));
                self.rows[usize::from(out)].0[lane] = f32::from_bits(bits);
            }
        }
    }

    pub(super) fn write(&mut self, memory: Memory, word: u32, count: usize) {
        let words = self.words(memory);
        let slot = self.journalled(memory);
        let mut journal = self.journal.take();
        let offsets = self.bits(OFFSET);
        let values = [0, 1, 2, 3].map(|channel| self.bits(OFFSET + 1 + channel));
        for lane in ones(self.lanes) {
            let first = (offsets[lane] as usize).saturating_add(word as usize);
            let places = words.get(first..).unwrap_or_default().iter().zip(&values[..count]);
            for (later, (place, values)) in places.enumerate() {
                match (&mut journal, slot) {
                    (Some(journal), Some(slot)) => journal.write(slot, first + later, values[lane]),
                    _ => place.store(values[lane], Relaxed),
                }
            }
        }
        self.journal = journal;
    }

    /// Only one thread at a time writes to any memory, so a load and a store are enough.
    pub(super) fn atomic(&mut self, memory: Memory, word: u32, op: AtomicOp) {
        let words = self.words(memory);
        let slot = self.journalled(memory);
        let mut journal = self.journal.take();
        let [offsets, values, comparators] = [0, 1, 2].map(|later| self.bits(OFFSET + later));
        let mut olds = [0; LANES];
        for lane in ones(self.lanes) {
            let index = (offsets[lane] as usize).saturating_add(word as usize);
            let Some(place) = words.get(index) else { continue };
            let value = values[lane];
            let comparator = comparators[lane];
            match (&mut journal, slot) {
                (Some(journal), Some(slot)) if self.step.channels[0].is_none() => {
                    journal.defer(Atomic { slot, index: index as u32, op, value, comparator });
                }
                (Some(journal), Some(slot)) => {
                    olds[lane] = journal.read(slot, index, place);
                    journal.write(slot, index, op.apply(olds[lane], value, comparator));
                }
                _ => {
                    olds[lane] = place.load(Relaxed);
                    place.store(op.apply(olds[lane], value, comparator), Relaxed);
                }
            }
        }
        self.journal = journal;
        if let Some(out) = self.channel(0) {
            *out = olds;
        }
    }

    #[inline(always)]
    fn words(&self, memory: Memory) -> &'a [AtomicU32] {
        match memory {
            Memory::Buffer(slot) => self.binding(slot).words(),
            Memory::Workgroup => self.workgroup,
        }
    }

    /// Its slot, if it is reached through the journal.
    #[inline(always)]
    fn journalled(&self, memory: Memory) -> Option<Slot> {
        let Memory::Buffer(slot) = memory else { return None };
        self.journal.as_ref()?.covers(slot).then_some(slot)
    }
}

/// The lanes of `row` that hold `word`.
#[inline(always)]
fn lanes_with<S: Simd>(simd: S, row: &[u32; LANES], word: u32) -> u64 {
    let mut lanes = 0;
    for (strip, words) in row.as_chunks::<STRIP>().0.iter().enumerate() {
        lanes |= u32x16::from_slice(simd, words).simd_eq(word).to_bitmask() << (strip * STRIP);
    }
    lanes
}
