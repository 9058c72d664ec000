//! Loads texels that lie anywhere in shared memory onto lanes.

use std::sync::atomic::Ordering::Relaxed;

use goldraster_core::{LANES, Words};

use crate::model::Shared;

/// The place of a texel that does not exist, and reads as zeros.
pub const NOWHERE: usize = isize::MAX as usize & !3;

/// The words of texels of `length` bytes, which start at the byte `places` of `memory`. Bits past
/// a texel's end are whatever follows it, and lanes past the last place are 0.
#[inline]
pub fn gather(memory: Shared, places: &[usize], length: usize) -> Words<LANES> {
    match memory {
        Shared::Words(words) => {
            gather_with(|at| words.get(at).map_or(0, |word| word.load(Relaxed)), places, length)
        }
        Shared::Bytes(bytes) => {
            let byte = |at: usize| bytes.get(at).map_or(0, |byte| byte.load(Relaxed));
            let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|next| byte(4 * at + next)));
            gather_with(word, places, length)
        }
    }
}

#[inline(always)]
fn gather_with(word: impl Fn(usize) -> u32, places: &[usize], length: usize) -> Words<LANES> {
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
