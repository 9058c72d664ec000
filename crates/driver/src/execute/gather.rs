//! Loads texels that lie anywhere in shared memory onto lanes.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use goldraster_core::{LANES, Words};

/// The place of a texel that does not exist, and reads as zeros.
pub const NOWHERE: usize = usize::MAX & !3;

/// The words of texels of `length` bytes, which start at the byte `places` of `memory`. Bits past
/// a texel's end are whatever follows it, and lanes past the last place are 0.
#[inline]
pub fn gather(memory: &[AtomicU32], places: &[usize], length: usize) -> Words<LANES> {
    let word = |at: usize| memory.get(at).map_or(0, |word| word.load(Relaxed));
    let are_aligned = places.iter().fold(0, |bits, place| bits | place) % 4 == 0;
    let mut words = [[0; LANES]; 4];
    for (number, list) in words.iter_mut().enumerate().take(length.div_ceil(4)) {
        let lanes = list.iter_mut().zip(places);
        if are_aligned {
            lanes.for_each(|(value, place)| *value = word(place / 4 + number));
            continue;
        }
        for (value, place) in lanes {
            let [low, high] = [0, 1].map(|next| u64::from(word(place / 4 + number + next)));
            *value = ((high << 32 | low) >> (place % 4 * 8)) as u32;
        }
    }
    words
}
