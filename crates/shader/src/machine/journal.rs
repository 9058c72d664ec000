//! Lets workgroups run before their turn. What they write is held back, and what they read of
//! written buffers is noted. If that still holds when their turn comes, they did just what they would
//! have done then.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use goldraster_core::lanes::ones;
use goldraster_core::{Device, Ints, Vec4s};
use rustc_hash::FxHashMap;

use super::bindings::Binding;
use crate::ir::{AtomicOp, Slot};

/// Words in a page: one for each bit of a mask.
const PAGE: usize = 64;

/// A journal of more bytes is given up.
const LARGEST: usize = 16 << 20;

#[derive(Default)]
pub struct Journal {
    /// Whether each slot is written, and so goes through here.
    covered: Vec<bool>,
    pages: Vec<Page>,
    places: FxHashMap<PageId, usize>,
    /// The place of the page that was used last.
    last: usize,
    atomics: Vec<Atomic>,
    texels: Vec<TexelWrite>,
    /// Whether something was read that only the turn itself can tell.
    is_spoilt: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PageId {
    slot: Slot,
    number: u32,
}

/// Each mask has a bit for each word.
struct Page {
    id: PageId,
    /// Whether `seen` has what the buffer held.
    is_loaded: bool,
    /// Read before they were written.
    read: u64,
    written: u64,
    /// Changed by one of the journal's `atomics`.
    pending: u64,
    seen: [u32; PAGE],
    /// As the workgroups left them.
    new: [u32; PAGE],
}

impl Page {
    #[inline(never)]
    fn load(&mut self, words: &[AtomicU32]) {
        self.is_loaded = true;
        self.seen.iter_mut().zip(words).for_each(|(seen, word)| *seen = word.load(Relaxed));
        let written = self.new;
        self.new = self.seen;
        ones(self.written).for_each(|at| self.new[at] = written[at]);
    }

    /// Whether `words` still have what was read.
    fn holds(&self, words: &[AtomicU32]) -> bool {
        let changes = || {
            words
                .iter()
                .zip(&self.seen)
                .fold(0, |all, (word, seen)| all | word.load(Relaxed) ^ seen)
        };
        self.read == 0
            || changes() == 0
            || ones(self.read).all(|at| words[at].load(Relaxed) == self.seen[at])
    }

    fn store(&self, words: &[AtomicU32]) {
        if self.written == !0 {
            words.iter().zip(self.new).for_each(|(word, new)| word.store(new, Relaxed));
        } else {
            ones(self.written).for_each(|at| words[at].store(self.new[at], Relaxed));
        }
    }
}

/// One whose result is not used, which therefore needs no read.
pub(super) struct Atomic {
    pub slot: Slot,
    pub index: u32,
    pub op: AtomicOp,
    pub value: u32,
    pub comparator: u32,
}

pub(super) struct TexelWrite {
    pub slot: Slot,
    pub at: [Ints; 3],
    pub lanes: u64,
    pub texels: Vec4s,
}

impl Journal {
    /// `covered` says of each slot whether it is written.
    pub fn new(covered: Vec<bool>) -> Self {
        Self { covered, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn covers(&self, slot: Slot) -> bool {
        self.covered[usize::from(slot)]
    }

    /// Whether running on is of no use.
    pub(super) fn is_spoilt(&self) -> bool {
        let bytes = size_of_val(&*self.pages) + size_of_val(&*self.atomics);
        self.is_spoilt || bytes + size_of_val(&*self.texels) > LARGEST
    }

    pub fn spoil(&mut self) {
        self.is_spoilt = true;
    }

    /// Whether so many words from `index` on may be read or written at once.
    #[inline(always)]
    pub(super) fn fits(index: usize, count: usize) -> bool {
        index % PAGE + count <= PAGE
    }

    /// `words` are those of the buffer in `slot`.
    #[inline(always)]
    pub(super) fn read<const N: usize>(
        &mut self,
        slot: Slot,
        index: usize,
        words: &[AtomicU32],
    ) -> [u32; N] {
        let page = self.page(slot, index);
        let bits = !0 >> (PAGE - N) << (index % PAGE);
        if !page.is_loaded {
            page.load(&words[index - index % PAGE..]);
        }
        page.read |= bits & !page.written;
        let found = std::array::from_fn(|later| page.new[index % PAGE + later]);
        self.is_spoilt |= page.pending & bits != 0;
        found
    }

    #[inline(always)]
    pub(super) fn write<const N: usize>(&mut self, slot: Slot, index: usize, values: &[u32; N]) {
        let page = self.page(slot, index);
        let bits = !0 >> (PAGE - N) << (index % PAGE);
        page.written |= bits;
        page.new[index % PAGE..][..N].copy_from_slice(values);
        self.is_spoilt |= page.pending & bits != 0;
    }

    #[inline(always)]
    pub(super) fn defer(&mut self, atomic: Atomic) {
        let index = atomic.index as usize;
        let page = self.page(atomic.slot, index);
        if page.written >> (index % PAGE) & 1 == 1 {
            let word = &mut page.new[index % PAGE];
            *word = atomic.op.apply(*word, atomic.value, atomic.comparator);
        } else {
            page.pending |= 1 << (index % PAGE);
            self.atomics.push(atomic);
        }
    }

    pub(super) fn write_texels(&mut self, write: TexelWrite) {
        self.texels.push(write);
    }

    /// Makes the writes if the reads still hold, and says whether they did. Then it is empty.
    pub fn commit(&mut self, device: &Device, bindings: &[Binding]) -> bool {
        let words =
            |id: PageId| &bindings[usize::from(id.slot)].words()[id.number as usize * PAGE..];
        let is_right =
            !self.is_spoilt() && self.pages.iter().all(|page| page.holds(words(page.id)));
        if is_right {
            self.pages.iter().for_each(|page| page.store(words(page.id)));
            for &Atomic { slot, index, op, value, comparator } in &self.atomics {
                let word = &bindings[usize::from(slot)].words()[index as usize];
                word.store(op.apply(word.load(Relaxed), value, comparator), Relaxed);
            }
            for write in &self.texels {
                if let Binding::Texels(image) = bindings[usize::from(write.slot)] {
                    image.write(device, &write.at, write.lanes, &write.texels);
                }
            }
        }
        self.pages.clear();
        self.places.clear();
        self.atomics.clear();
        self.texels.clear();
        self.is_spoilt = false;
        is_right
    }

    #[inline(always)]
    fn page(&mut self, slot: Slot, index: usize) -> &mut Page {
        let id = PageId { slot, number: (index / PAGE) as u32 };
        if self.pages.get(self.last).is_none_or(|page| page.id != id) {
            self.turn_to(id);
        }
        &mut self.pages[self.last]
    }

    #[inline(never)]
    fn turn_to(&mut self, id: PageId) {
        self.last = *self.places.entry(id).or_insert(self.pages.len());
        if self.last == self.pages.len() {
            let blank = [0; PAGE];
            self.pages.push(Page {
                id,
                is_loaded: false,
                read: 0,
                written: 0,
                pending: 0,
                seen: blank,
                new: blank,
            });
        }
    }
}
