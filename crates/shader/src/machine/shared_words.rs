//! The words of a buffer or of workgroup memory, straight or through a journal. One that is out of
//! range reads as zero, and is not written.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use goldraster_core::lanes::{LANES, Windows, ones};

use super::journal::{Journal, PAGE};
use super::wide;
use crate::ir::Slot;

/// One memory, with offsets that count from its word `first`.
pub(super) struct Words<'a> {
    pub all: &'a [AtomicU32],
    pub first: usize,
    pub journal: Option<(&'a mut Journal, Slot)>,
}

impl<'a> Words<'a> {
    #[inline(always)]
    pub fn index(&self, offset: u32) -> usize {
        self.first.saturating_add(offset as usize)
    }

    /// The word so many `later` than `offset`.
    #[inline(always)]
    pub fn get_one(&mut self, offset: u32, later: usize) -> u32 {
        let index = self.index(offset).saturating_add(later);
        match (self.all.get(index), &mut self.journal) {
            (None, _) => 0,
            (Some(word), None) => word.load(Relaxed),
            (_, Some((journal, slot))) => read_one(journal, *slot, index, self.all),
        }
    }

    #[inline(never)]
    pub fn set_one(&mut self, offset: u32, later: usize, value: u32) {
        let index = self.index(offset).saturating_add(later);
        match (self.all.get(index), &mut self.journal) {
            (None, _) => {}
            (Some(word), None) => word.store(value, Relaxed),
            (_, Some((journal, slot))) => {
                let mut page = journal.open_to_write(*slot, index);
                page.words()[index % PAGE] = value;
                page.note_written(1 << (index % PAGE));
            }
        }
    }

    /// A word for each lane, from `offset` on.
    #[inline(always)]
    pub fn get_run(&mut self, offset: u32, out: &mut [u32; LANES]) {
        let index = self.index(offset);
        match (self.run(index), &mut self.journal) {
            (Some(run), None) => *out = wide::load(run),
            (Some(_), Some((journal, slot))) if index.is_multiple_of(PAGE) => {
                let mut page = journal.open_to_read(*slot, index, self.all);
                *out = *page.words();
                page.note_read(!0);
            }
            _ => self.get_slowly(offset, out),
        }
    }

    #[inline(always)]
    pub fn set_run(&mut self, offset: u32, values: &[u32; LANES]) {
        let index = self.index(offset);
        match (self.run(index), &mut self.journal) {
            (Some(run), None) => wide::store(run, values),
            (Some(_), Some((journal, slot))) if index.is_multiple_of(PAGE) => {
                let mut page = journal.open_to_write(*slot, index);
                *page.words() = *values;
                page.note_written(!0);
            }
            _ => self.set_slowly(offset, values),
        }
    }

    /// A word for every lane, if their `offsets` lie so that it is quick. Says whether they do.
    #[inline(always)]
    pub fn get_by_windows<S: Simd>(
        &self,
        simd: S,
        offsets: &[u32; LANES],
        out: &mut [u32; LANES],
    ) -> bool {
        let rest = self.all.get(self.first..).unwrap_or_default();
        let mut windows = Windows::new(simd);
        if self.journal.is_some() || !windows.fit(offsets, 4, size_of_val(rest)) {
            return false;
        }
        for (piece, out) in out.chunks_exact_mut(Windows::<S>::PIECE).enumerate() {
            let [first, second] = windows.starts(piece);
            let [a, b] = &mut [[0; 64]; 2];
            let [a, b] = [&mut a[..Windows::<S>::BYTES], &mut b[..Windows::<S>::BYTES]];
            wide::load_into(&rest[first / 4..], a);
            wide::load_into(&rest[second / 4..], b);
            windows.pick(piece, [a, b], 0).store_slice(out);
        }
        true
    }

    /// `N` words for each of `lanes`, from its offset on.
    #[inline(always)]
    pub fn gather<const N: usize, const ROOM: usize>(
        &mut self,
        offsets: &[u32; LANES],
        mut lanes: u64,
        found: &mut [[u32; ROOM]; LANES],
    ) {
        let rest = self.all.get(self.first..).unwrap_or_default();
        if self.journal.is_none() {
            return for_lanes(
                lanes,
                #[inline(always)]
                |lane| match run_at(rest, offsets[lane]) {
                    Some(run) => found[lane] = wide::load(run),
                    None => self.get_slowly(offsets[lane], &mut found[lane][..N]),
                },
            );
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let (Some(span), Some((journal, slot))) =
                (self.span::<N>(offsets[lane]), &mut self.journal)
            else {
                self.get_slowly(offsets[lane], &mut found[lane][..N]);
                lanes &= lanes - 1;
                continue;
            };
            let mut page = journal.open_to_read(*slot, span.start, self.all);
            let words = page.words();
            let bits = span.take::<N>(
                offsets,
                &mut lanes,
                #[inline(always)]
                |lane, at| found[lane][..N].copy_from_slice(&words[at..at + N]),
            );
            page.note_read(bits);
        }
    }

    /// The reverse of [`gather`](Self::gather), the lowest lane first.
    #[inline(always)]
    pub fn scatter<const N: usize, const ROOM: usize>(
        &mut self,
        offsets: &[u32; LANES],
        mut lanes: u64,
        values: &[[u32; ROOM]; LANES],
    ) {
        let rest = self.all.get(self.first..).unwrap_or_default();
        let own = |lane: usize| &values[lane].as_chunks::<N>().0[0];
        if self.journal.is_none() {
            return for_lanes(
                lanes,
                #[inline(always)]
                |lane| match run_at(rest, offsets[lane]) {
                    Some(run) => wide::store(run, own(lane)),
                    None => self.set_slowly(offsets[lane], own(lane)),
                },
            );
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let (Some(span), Some((journal, slot))) =
                (self.span::<N>(offsets[lane]), &mut self.journal)
            else {
                self.set_slowly(offsets[lane], own(lane));
                lanes &= lanes - 1;
                continue;
            };
            let mut page = journal.open_to_write(*slot, span.start);
            let words = page.words();
            let bits = span.take::<N>(
                offsets,
                &mut lanes,
                #[inline(always)]
                |lane, at| words[at..at + N].copy_from_slice(own(lane)),
            );
            page.note_written(bits);
        }
    }

    #[inline(always)]
    fn run<const N: usize>(&self, index: usize) -> Option<&'a [AtomicU32; N]> {
        self.all.get(index..)?.first_chunk()
    }

    /// The page of the `N` words from `offset` on, if they exist and lie in one.
    #[inline(always)]
    fn span<const N: usize>(&self, offset: u32) -> Option<Span> {
        let index = self.index(offset);
        let start = index - index % PAGE;
        let length = self.all.len().checked_sub(start)?.min(PAGE);
        (index % PAGE + N <= length).then(|| Span { start, first: self.first, last: length - N })
    }

    #[inline(never)]
    fn get_slowly(&mut self, offset: u32, out: &mut [u32]) {
        out.iter_mut().enumerate().for_each(|(later, word)| *word = self.get_one(offset, later));
    }

    #[inline(never)]
    fn set_slowly(&mut self, offset: u32, values: &[u32]) {
        values.iter().enumerate().for_each(|(later, &value)| self.set_one(offset, later, value));
    }
}

/// One page of a journal, for accesses of some length.
struct Span {
    /// The index of its first word, and of the word that offsets count from.
    start: usize,
    first: usize,
    /// The last place in it that an access may start at.
    last: usize,
}

impl Span {
    /// Takes the lowest `lanes` for as long as their words lie here, and gives a bit for each word.
    #[inline(always)]
    fn take<const N: usize>(
        &self,
        offsets: &[u32; LANES],
        lanes: &mut u64,
        mut visit: impl FnMut(usize, usize),
    ) -> u64 {
        let mut bits = 0;
        while *lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let at = (offsets[lane] as usize).wrapping_add(self.first.wrapping_sub(self.start));
            if at > self.last.min(PAGE - N) {
                break;
            }
            visit(lane, at);
            bits |= ((1 << N) - 1) << at;
            *lanes &= *lanes - 1;
        }
        bits
    }
}

#[inline(always)]
fn run_at<const N: usize>(words: &[AtomicU32], offset: u32) -> Option<&[AtomicU32; N]> {
    words.get(offset as usize..(offset as usize).checked_add(N)?)?.first_chunk()
}

#[inline(never)]
fn read_one(journal: &mut Journal, slot: Slot, index: usize, words: &[AtomicU32]) -> u32 {
    let mut page = journal.open_to_read(slot, index, words);
    let word = page.words()[index % PAGE];
    page.note_read(1 << (index % PAGE));
    word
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
