//! Lets workgroups run before their turn. What they write is held back, and what they read of
//! written buffers is noted. If that still holds when their turn comes, they did just what they would
//! have done then.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, compiler_fence};

use goldraster_core::lanes::ones;
use goldraster_core::{Device, Ints, Vec4s};
use rustc_hash::FxHashMap;

use super::bindings::Binding;
use super::wide;
use crate::ir::{AtomicOp, Slot};

/// Words in a page: one for each bit of a mask.
pub(super) const PAGE: usize = 64;

/// A journal of more bytes is given up.
const LARGEST: usize = 16 << 20;

#[derive(Default)]
pub struct Journal {
    /// Whether each slot is written, and so goes through here.
    covered: Vec<bool>,
    /// As many are in use as have places. The rest are left from earlier tasks.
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
#[repr(C, align(64))]
struct Page {
    seen: [u32; PAGE],
    /// As the workgroups left them.
    new: [u32; PAGE],
    id: PageId,
    /// Whether `seen` has what the buffer held.
    is_loaded: bool,
    /// Read before they were written.
    read: u64,
    written: u64,
    /// Changed by one of the journal's `atomics`.
    pending: u64,
}

impl Page {
    const BLANK: Self = Self {
        id: PageId { slot: 0, number: 0 },
        is_loaded: false,
        read: 0,
        written: 0,
        pending: 0,
        seen: [0; PAGE],
        new: [0; PAGE],
    };

    #[inline(always)]
    fn load(&mut self, words: &[AtomicU32]) {
        self.is_loaded = true;
        match words.first_chunk() {
            Some(words) => self.seen = wide::load(words),
            None => {
                self.seen.iter_mut().zip(words).for_each(|(seen, word)| *seen = word.load(Relaxed))
            }
        }
        // The buffer may be changing, so the next copy must not be taken from there.
        compiler_fence(SeqCst);
        match self.written {
            0 => self.new = self.seen,
            written => ones(!written).for_each(|at| self.new[at] = self.seen[at]),
        }
    }

    /// Whether `words` still have what was read.
    #[inline(always)]
    fn holds(&self, words: &[AtomicU32]) -> bool {
        if self.read == 0 {
            return true;
        }
        let Some(whole) = words.first_chunk::<PAGE>() else { return self.each_holds(words) };
        let mut changes = 0;
        for (word, seen) in wide::load(whole).iter().zip(&self.seen) {
            changes |= word ^ seen;
        }
        changes == 0 || self.each_holds(words)
    }

    fn each_holds(&self, words: &[AtomicU32]) -> bool {
        ones(self.read).all(|at| words[at].load(Relaxed) == self.seen[at])
    }

    #[inline(always)]
    fn store(&self, words: &[AtomicU32]) {
        if let Some(words) = words.first_chunk().filter(|_| self.written == !0) {
            return wide::store(words, &self.new);
        }
        let mut left = self.written;
        for (at, (words, new)) in
            (0..).step_by(4).zip(words.as_chunks::<4>().0.iter().zip(self.new.as_chunks().0))
        {
            if left >> at & 15 == 15 {
                wide::store(words, new);
                left ^= 15 << at;
            }
        }
        ones(left).for_each(|at| words[at].store(self.new[at], Relaxed));
    }
}

/// A page, while some of its words are read or written.
pub(super) struct OpenPage<'a> {
    page: &'a mut Page,
    is_spoilt: &'a mut bool,
}

impl OpenPage<'_> {
    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32; PAGE] {
        &mut self.page.new
    }

    /// Each of these takes a bit for each word.
    #[inline(always)]
    pub fn note_read(self, bits: u64) {
        self.page.read |= bits & !self.page.written;
        *self.is_spoilt |= self.page.pending & bits != 0;
    }

    #[inline(always)]
    pub fn note_written(self, bits: u64) {
        self.page.written |= bits;
        *self.is_spoilt |= self.page.pending & bits != 0;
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
        let bytes = self.places.len() * size_of::<Page>() + size_of_val(&*self.atomics);
        self.is_spoilt || bytes + size_of_val(&*self.texels) > LARGEST
    }

    pub fn spoil(&mut self) {
        self.is_spoilt = true;
    }

    /// The page of the word at `index`. `words` are those of the buffer in `slot`.
    #[inline(always)]
    pub(super) fn open_to_read(
        &mut self,
        slot: Slot,
        index: usize,
        words: &[AtomicU32],
    ) -> OpenPage<'_> {
        let open = self.open_to_write(slot, index);
        if !open.page.is_loaded {
            open.page.load(&words[index - index % PAGE..]);
        }
        open
    }

    #[inline(always)]
    pub(super) fn open_to_write(&mut self, slot: Slot, index: usize) -> OpenPage<'_> {
        self.page(slot, index);
        OpenPage { page: &mut self.pages[self.last], is_spoilt: &mut self.is_spoilt }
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
        let pages = &self.pages[..self.places.len()];
        let is_right = !self.is_spoilt()
            && device.vectorize(
                #[inline(always)]
                || {
                    for page in pages {
                        if !page.holds(words(page.id)) {
                            return false;
                        }
                    }
                    for page in pages {
                        page.store(words(page.id));
                    }
                    true
                },
            );
        if is_right {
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
        self.places.clear();
        self.atomics.clear();
        self.texels.clear();
        self.is_spoilt = false;
        is_right
    }

    #[inline(always)]
    fn page(&mut self, slot: Slot, index: usize) -> &mut Page {
        let id = PageId { slot, number: (index / PAGE) as u32 };
        let used = &self.pages[..self.places.len()];
        let is_at = |place: usize| used.get(place).is_some_and(|page| page.id == id);
        if !is_at(self.last) {
            // An access mostly goes through the pages of the one before.
            self.last = if is_at(self.last + 1) { self.last + 1 } else { self.find(id) };
        }
        &mut self.pages[self.last]
    }

    #[inline(never)]
    fn find(&mut self, id: PageId) -> usize {
        let used = self.places.len();
        let place = *self.places.entry(id).or_insert(used);
        if place == self.pages.len() {
            self.pages.push(Page::BLANK);
        }
        if place == used {
            let page = &mut self.pages[place];
            page.id = id;
            page.is_loaded = false;
            [page.read, page.written, page.pending] = [0; 3];
        }
        place
    }
}
