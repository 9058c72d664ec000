//! One page of an atlas while it is packed: a bit for each texel that is taken.

use std::collections::BTreeMap;

use glam::UVec2;

use super::footprint::{Footprint, Run};

pub(super) struct Page {
    size: UVec2,
    /// Words in a row.
    stride: usize,
    taken: Vec<u64>,
    /// For footprints of about one size, the row above which the last found no room.
    cursors: BTreeMap<[u32; 2], u32>,
}

impl Page {
    pub fn new(size: UVec2) -> Self {
        let stride = size.x as usize / 64 + 1;
        Self { size, stride, taken: vec![0; stride * size.y as usize], cursors: BTreeMap::new() }
    }

    /// The highest place that has room, and the leftmost of those.
    pub fn find(&mut self, footprint: &Footprint) -> Option<UVec2> {
        let last = self.size.checked_sub(footprint.size)?;
        let class = footprint.size.to_array().map(about);
        let first = self.cursors.get(&class).copied().unwrap_or(0);
        let mut blocker = 0;
        let found = (first..=last.y).find_map(|y| {
            let mut x = 0;
            while x <= last.x {
                // The run that was in the way last is the likeliest to be again.
                let mut order = (blocker..footprint.runs.len()).chain(0..blocker);
                let Some((run, next)) =
                    order.find_map(|at| Some((at, self.next_chance(footprint.runs[at], x, y)?)))
                else {
                    return Some(UVec2::new(x, y));
                };
                blocker = run;
                x = next;
            }
            None
        });
        self.cursors.insert(class, found.map_or(last.y + 1, |place| place.y));
        found
    }

    /// Looks everywhere again, from now on.
    pub fn forget(&mut self) {
        self.cursors.clear();
    }

    pub fn take(&mut self, footprint: &Footprint, place: UVec2) {
        for run in &footprint.runs {
            let row = &mut self.taken[(place.y + run.y) as usize * self.stride..];
            for (word, mask) in words(place.x + run.start, place.x + run.end) {
                row[word] |= mask;
            }
        }
    }

    /// If a run meets taken texels with its footprint at x and y: the next x at which it may not.
    #[inline(always)]
    fn next_chance(&self, run: Run, x: u32, y: u32) -> Option<u32> {
        let row = &self.taken[(y + run.y) as usize * self.stride..][..self.stride];
        let mut words = words(x + run.start, x + run.end).rev();
        let (mut word, met) =
            words.find_map(|(at, mask)| Some((at, (row[at] & mask).checked_ilog2()?)))?;
        let mut free = !row[word] & u64::MAX << met;
        // The last word of a row has a bit to spare.
        while free == 0 {
            word += 1;
            free = !row[word];
        }
        Some(word as u32 * 64 + free.trailing_zeros() - run.start)
    }
}

/// The words that hold the bits from `start` up to `end`, each with its mask.
#[inline(always)]
fn words(start: u32, end: u32) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    (start / 64..end.div_ceil(64)).map(move |word| {
        let below = start.saturating_sub(word * 64);
        let above = (word * 64 + 64).saturating_sub(end);
        (word as usize, u64::MAX << below & u64::MAX >> above)
    })
}

/// A length, to three binary digits.
fn about(length: u32) -> u32 {
    let dropped = length.ilog2().saturating_sub(2);
    length >> dropped << dropped
}
