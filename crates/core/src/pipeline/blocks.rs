//! How pixels are numbered. A tile is 8×8 blocks in rows; a block is 4×4 quads in rows; a quad is
//! 2×2 pixels in rows. So a block has one lane a pixel, and a `u64` holds one bit for each. A strip
//! is two of its rows.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use crate::lanes::{LANES, each};

/// Sides, in pixels.
pub(super) const TILE: i32 = 64;
pub(super) const BLOCK: i32 = 8;

/// Places on the screen are whole numbers of subpixels. A pixel has so many each way.
pub(super) const SUBPIXEL_BITS: u32 = 8;
pub(super) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// The middle of a pixel, in subpixels.
pub(super) const CENTRE: IVec2 = IVec2::splat(SUBPIXELS / 2);

/// Blocks in a tile.
pub(super) const BLOCKS: usize = 64;

/// Lanes in a strip, and strips in a block or a batch.
pub(super) const STRIP: usize = 16;
pub(super) const STRIPS: usize = LANES / STRIP;

pub(super) const MOST_SAMPLES: usize = 8;

/// The pixels from `min` up to, but without, `max`.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    #[inline(always)]
    pub fn of_tile(origin: IVec2) -> Self {
        Self { min: origin, max: origin + TILE }
    }

    #[inline(always)]
    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }
}

/// A 32-bit word for each pixel of a block: part of a colour, a depth or a stencil value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [u32; LANES]);

/// The column and row in its tile of pixel `block * 64 + lane`.
#[inline(always)]
pub(super) const fn place(pixel: usize) -> [i32; 2] {
    let (block, lane) = (pixel as i32 >> 6, pixel as i32 & 63);
    [
        (block & 7) * BLOCK + (lane >> 1 & 6) + (lane & 1),
        (block & 56) + (lane >> 3 & 6) + (lane >> 1 & 1),
    ]
}

/// The inverse of [`place`], for a pixel anywhere in the target.
#[inline(always)]
pub(super) const fn pixel_at(x: i32, y: i32) -> usize {
    ((y & 56) << 6 | (x & 56) << 3 | (y & 6) << 3 | (x & 6) << 1 | (y & 1) << 1 | x & 1) as usize
}

/// The number and top-left pixel of each block that has part of `area`, which lies in one tile.
#[inline(always)]
pub(super) fn blocks_of(area: Area) -> impl Iterator<Item = (usize, IVec2)> {
    let first = area.min & -BLOCK;
    let end = area.max;
    let mut next = first;
    std::iter::from_fn(move || {
        let corner = next;
        next.x += BLOCK;
        if next.x >= end.x {
            next = IVec2::new(first.x, next.y + BLOCK);
        }
        (corner.y < end.y).then(|| (pixel_at(corner.x, corner.y) / LANES, corner))
    })
}

/// The lanes that lie in `area`, of the block whose top-left pixel is `corner`.
#[inline(always)]
pub(super) fn lanes_in(area: Area, corner: IVec2) -> u64 {
    let (start, end) = (area.min - corner, area.max - corner);
    lanes_between(0, start.x, end.x) & lanes_between(1, start.y, end.y)
}

/// The lanes of a block whose column (axis 0) or row (axis 1) is from `start` up to `end`.
#[inline(always)]
pub(super) fn lanes_between(axis: usize, start: i32, end: i32) -> u64 {
    const BEFORE: [[u64; 9]; 2] = [lanes_before(0), lanes_before(1)];
    BEFORE[axis][end.clamp(0, BLOCK) as usize] & !BEFORE[axis][start.clamp(0, BLOCK) as usize]
}

const fn lanes_before(axis: usize) -> [u64; 9] {
    let mut before = [0; 9];
    let mut at = 0;
    while at < 9 * LANES {
        let (limit, lane) = (at / LANES, at % LANES);
        before[limit] |= ((place(lane)[axis] < limit as i32) as u64) << lane;
        at += 1;
    }
    before
}

/// All four lanes of every quad that has one of `lanes`.
#[inline(always)]
pub fn whole_quads(lanes: u64) -> u64 {
    let pairs = lanes | lanes >> 1;
    ((pairs | pairs >> 2) & 0x1111_1111_1111_1111) * 15
}

/// For each sample number, a bit for each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Samples(pub [u64; MOST_SAMPLES]);

impl Samples {
    /// The lanes with any sample.
    #[inline(always)]
    pub fn lanes(&self) -> u64 {
        self.0.iter().fold(0, BitOr::bitor)
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|lanes| u64::from(lanes.count_ones())).sum()
    }

    /// Only the samples whose numbers have a bit in `mask`.
    #[inline(always)]
    pub fn numbered(&self, mask: u32) -> Self {
        Self(each!(i => if mask >> i & 1 == 1 { self.0[i] } else { 0 }))
    }

    /// Only the samples of these lanes.
    #[inline(always)]
    pub fn of_lanes(&self, lanes: u64) -> Self {
        *self & Self([lanes; MOST_SAMPLES])
    }
}

impl BitAnd for Samples {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(each!(i => self.0[i] & other.0[i]))
    }
}

impl BitOr for Samples {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(each!(i => self.0[i] | other.0[i]))
    }
}

impl Not for Samples {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each!(i => !self.0[i]))
    }
}
