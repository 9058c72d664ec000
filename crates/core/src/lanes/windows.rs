//! Loading items where each vector's lanes read along two rows, as they do in a pass over a whole
//! picture. A window on each row is one load, and one shuffle hands every lane its own.

use fearless_simd::prelude::*;

use super::LANES;
use super::shuffle::pick_of_two;

/// With narrower vectors, a load for each lane is as quick.
const FEWEST_LANES: usize = 8;

/// Two windows for each piece of a batch. Each piece and each window fills a vector.
#[repr(C, align(64))]
pub struct Windows<S> {
    /// Each lane's first byte in its piece's windows, which count as one after the other.
    offsets: [u32; LANES],
    starts: [[usize; 2]; LANES / FEWEST_LANES],
    simd: S,
}

impl<S: Simd> Windows<S> {
    /// The lanes in a piece.
    pub const PIECE: usize = S::u32s::LEN;

    /// The bytes in a window.
    pub const BYTES: usize = 4 * Self::PIECE;

    /// They are of no use until they are [fitted](Self::fit).
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { offsets: [0; _], starts: [[0; 2]; _], simd }
    }

    /// Says whether they can hold the items at `places`, and lie within `length` bytes. An item has a
    /// power of two bytes, up to 16.
    #[inline(always)]
    pub fn fit(&mut self, places: &[u32; LANES], item_bytes: usize, length: usize) -> bool {
        if Self::PIECE < FEWEST_LANES {
            return false;
        }
        let shift = item_bytes.trailing_zeros() % 8;
        let room = Self::BYTES as u32 >> shift;
        let mut worst = S::u32s::splat(self.simd, 0);
        let mut farthest = 0;
        for piece in 0..LANES / Self::PIECE {
            let places = &places[piece * Self::PIECE..][..Self::PIECE];
            let first = places[0];
            let second = places[Self::PIECE - 1].saturating_sub(room - 1);
            let places = S::u32s::from_slice(self.simd, places);
            let in_first = places - first;
            let in_second = places - second;
            worst = worst.max(in_first.min(in_second));
            if piece == 0 && !worst.simd_lt(room).all_true() {
                return false;
            }
            let items = in_first.simd_lt(room).select(in_first, in_second + room);
            (items << shift).store_slice(&mut self.offsets[piece * Self::PIECE..][..Self::PIECE]);
            self.starts[piece] = [(first as usize) << shift, (second as usize) << shift];
            farthest = farthest.max(first).max(second);
        }
        worst.simd_lt(room).all_true()
            && (u64::from(farthest) << shift) + Self::BYTES as u64 <= length as u64
    }

    /// The bytes that a piece's windows start at.
    #[inline(always)]
    pub fn starts(&self, piece: usize) -> [usize; 2] {
        self.starts[piece]
    }

    /// One `word` of each of a piece's items, from what its windows show.
    #[inline(always)]
    pub fn pick(&self, piece: usize, shown: [&[u8]; 2], word: usize) -> S::u32s {
        pick_of_two(self.simd, shown, (self.offsets_of(piece) >> 2) + word as u32)
    }

    /// [`pick`](Self::pick) from `bytes`.
    #[inline(always)]
    pub fn load(&self, piece: usize, bytes: &[u8], word: usize) -> S::u32s {
        let [a, b] = self.starts(piece);
        self.pick(piece, [&bytes[a..a + Self::BYTES], &bytes[b..b + Self::BYTES]], word)
    }

    /// Moves items of less than a word to the low end of their `words`. Other items may follow them.
    #[inline(always)]
    pub fn align(&self, piece: usize, words: S::u32s) -> S::u32s {
        words >> ((self.offsets_of(piece) & 3) << 3)
    }

    /// One `word` of every lane's item.
    #[inline(always)]
    pub fn load_all(&self, bytes: &[u8], word: usize, out: &mut [u32; LANES]) {
        for piece in 0..LANES / Self::PIECE {
            let words = self.align(piece, self.load(piece, bytes, word));
            words.store_slice(&mut out[piece * Self::PIECE..][..Self::PIECE]);
        }
    }

    #[inline(always)]
    fn offsets_of(&self, piece: usize) -> S::u32s {
        S::u32s::from_slice(self.simd, &self.offsets[piece * Self::PIECE..][..Self::PIECE])
    }
}
