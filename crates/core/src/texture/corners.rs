//! Loading the four texels that each lane of a batch mixes, where they mostly lie side by side.
//!
//! The loads are plain ones, a lane at a time: the gather instructions are slower on most CPUs.

use fearless_simd::{prelude::*, u32x4, u32x16, u64x2};

use super::address::{InnerTaps, Taps};
use super::texels::Texels;
use crate::device::{Device, FastPath};
use crate::lanes::{LANES, Windows, ones};

/// Lanes that are placed together.
const PART: usize = 16;

/// With more lanes than this whose texels lie apart, it is quicker to load every texel by itself.
const MOST_APART: u32 = 24;

/// One word of the texels at the top left, top right, bottom left and bottom right.
pub(super) type Corners<const N: usize> = [[u32; N]; 4];

/// The squares of 2×2 texels that the lanes read.
#[repr(align(64))]
pub(super) struct Squares<'a, S> {
    /// The number of each one's top-left texel.
    places: [u32; LANES],
    simd: S,
    level: &'a Texels,
    /// The lanes that read something else, across an edge, and their taps. Their place is 0.
    apart: u64,
    taps: Option<[&'a Taps<LANES>; 2]>,
}

impl<'a, S: Simd> Squares<'a, S> {
    #[inline(always)]
    pub fn of(simd: S, level: &'a Texels, x: &'a Taps<LANES>, y: &'a Taps<LANES>) -> Self {
        let mut places = [0; LANES];
        let mut together = 0;
        for (part, places) in places.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let [left, right] = [part_of(simd, &x.before, part), part_of(simd, &x.after, part)];
            let [top, bottom] = [part_of(simd, &y.before, part), part_of(simd, &y.after, part)];
            let is_square = right.simd_eq(left + 1) & bottom.simd_eq(top + 1);
            is_square.select(top * level.size.x + left, u32x16::splat(simd, 0)).store_array(places);
            together |= is_square.to_bitmask() << (part * PART);
        }
        Self { places, simd, level, taps: Some([x, y]), apart: !together }
    }

    /// For taps that all lie side by side, in the slice that starts at `first_row`.
    #[inline(always)]
    pub fn inside(simd: S, level: &'a Texels, [x, y]: [&InnerTaps; 2], first_row: u32) -> Self {
        let mut places = [0; LANES];
        for (part, places) in places.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let (left, top) = (part_of(simd, &x.before, part), part_of(simd, &y.before, part));
            ((top + first_row) * level.size.x + left).store_array(places);
        }
        Self { places, simd, level, taps: None, apart: 0 }
    }

    /// Whether [`load`](Self::load) may be called. If any lane reads a square, place 0 is one too.
    #[inline(always)]
    pub fn are_usual(&self) -> bool {
        self.apart.count_ones() <= MOST_APART
    }

    /// Asks for what the next batches are likely to read.
    #[inline(always)]
    pub fn prefetch_ahead(&self) {
        self.level.prefetch_ahead(&self.places);
    }

    /// If `windows` can show the squares, the bytes to lay them on for each corner.
    #[inline(always)]
    pub fn fit(&self, device: &Device, windows: &mut Windows<S>) -> Option<[&'a [u8]; 4]> {
        let Texels { texel_bytes, size, .. } = *self.level;
        let pitch = size.x as usize * texel_bytes;
        let bytes = self.level.bytes();
        let last = bytes.get(pitch + texel_bytes..)?;
        // With lists of one length, a window needs only one bounds check.
        let length = last.len();
        let fits = self.apart == 0 && windows.fit(&self.places, texel_bytes, length);
        if !(fits && device.takes(FastPath::Windows)) {
            return None;
        }
        Some([&bytes[..length], &bytes[texel_bytes..][..length], &bytes[pitch..][..length], last])
    }

    /// Fills a set of corners for each of a texel's `WORDS` words.
    #[inline(always)]
    pub fn load<const WORDS: usize>(&self, corners: &mut [Corners<LANES>; WORDS]) {
        match corners.as_mut_slice() {
            [corners] => self.load_pairs(corners),
            corners => self.load_wide::<WORDS>(corners),
        }
        let Some([x, y]) = self.taps else { return };
        let texels = self.level.bytes().as_chunks::<4>().0.as_chunks::<WORDS>().0;
        for lane in ones(self.apart).map(|lane| lane % LANES) {
            for corner in 0..4 {
                let column = [x.before[lane], x.after[lane]][corner % 2];
                let row = [y.before[lane], y.after[lane]][corner / 2];
                let texel = &texels[(row * self.level.size.x + column) as usize];
                for (corners, &word) in corners.iter_mut().zip(texel) {
                    corners[corner][lane] = u32::from_le_bytes(word);
                }
            }
        }
    }

    /// One load brings a texel of one word, and the one after it.
    #[inline(always)]
    fn load_pairs(&self, corners: &mut Corners<LANES>) {
        let simd = self.simd;
        // With lists of one length, a lane needs only one bounds check.
        let lower = &self.level.bytes()[self.level.size.x as usize * 4..];
        let upper = &self.level.bytes()[..lower.len()];
        let pair = |row: &[u8], place: u32| {
            let start = place as usize * 4;
            u64::from_le(bytemuck::pod_read_unaligned(&row[start..start + 8]))
        };
        for (quad, &[a, b, c, d]) in self.places.as_chunks().0.iter().enumerate() {
            for (row, [left, right]) in [upper, lower].into_iter().zip(corners.as_chunks_mut().0) {
                let low: u32x4<S> = u64x2::load_array(simd, [pair(row, a), pair(row, b)]).bitcast();
                let high: u32x4<S> =
                    u64x2::load_array(simd, [pair(row, c), pair(row, d)]).bitcast();
                low.unzip_low(high).store_array(&mut left.as_chunks_mut().0[quad]);
                low.unzip_high(high).store_array(&mut right.as_chunks_mut().0[quad]);
            }
        }
    }

    /// One load brings four words: a texel of four, or two of two.
    #[inline(always)]
    fn load_wide<const WORDS: usize>(&self, corners: &mut [Corners<LANES>]) {
        let words = self.level.bytes().as_chunks::<4>().0;
        for first in (0..4).step_by(4 / WORDS) {
            let words = &words[(first / 2 * self.level.size.x as usize + first % 2) * WORDS..];
            for (quad, places) in self.places.as_chunks::<4>().0.iter().enumerate() {
                let mut texels = [u32x4::splat(self.simd, 0); 4];
                for (texel, &place) in texels.iter_mut().zip(places) {
                    *texel = four_of(self.simd, &words[place as usize * WORDS..]);
                }
                let ((a, b), (c, d)) =
                    (texels[0].interleave(texels[2]), texels[1].interleave(texels[3]));
                let ((a, c), (b, d)) = (a.interleave(c), b.interleave(d));
                for (at, lanes) in [a, c, b, d].into_iter().enumerate() {
                    let list = &mut corners[at % WORDS][first + at / WORDS];
                    lanes.store_array(&mut list.as_chunks_mut().0[quad]);
                }
            }
        }
    }
}

#[inline(always)]
fn part_of<S: Simd>(simd: S, list: &[u32; LANES], part: usize) -> u32x16<S> {
    u32x16::load_array_ref(simd, &list.as_chunks().0[part])
}

/// The first four words.
#[inline(always)]
pub(super) fn four_of<S: Simd>(simd: S, words: &[[u8; 4]]) -> u32x4<S> {
    u32x4::load_array(simd, bytemuck::pod_read_unaligned(words[..4].as_flattened()))
}
