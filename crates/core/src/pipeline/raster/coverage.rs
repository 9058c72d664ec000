//! Coverage: which samples of a block lie inside a primitive's edges.

use fearless_simd::{i32x8, i32x16, prelude::*};
use glam::{I64Vec2, IVec2};

use crate::lanes::each;
use crate::pipeline::blocks::{Area, BLOCK, CENTRE, MOST_SAMPLES, STRIP, STRIPS, SUBPIXELS, place};
use crate::pipeline::geometry::edges::Edges;

/// More than an edge changes across a block, so holding its value within this changes no sign.
const FAR: i64 = 1 << 30;

/// Which pixels of `area`, at most 8 each way, have their centre inside: a byte for each row.
#[inline(always)]
pub(super) fn in_window<S: Simd>(simd: S, edges: &Edges, area: Area) -> u64 {
    let size = area.max - area.min;
    let columns = i32x8::load_array(simd, each!(x => x as i32));
    let [a, b, c] = edges.slopes();
    let firsts = edges.in_pixels(area.min * SUBPIXELS + CENTRE);
    let firsts: [i32; 3] = each!(i => firsts[i].clamp(-FAR, FAR) as i32);
    let mut rows =
        [columns * a.x + firsts[0], columns * b.x + firsts[1], columns * c.x + firsts[2]];
    let row = (1 << size.x) - 1;
    let mut inside = 0;
    for y in 0..size.y {
        let outside = (rows[0] | rows[1] | rows[2]).simd_lt(0).to_bitmask();
        inside |= (row & !outside) << (y * BLOCK);
        rows = [rows[0] + a.y, rows[1] + b.y, rows[2] + c.y];
    }
    inside
}

/// Finds one primitive's samples, a block at a time. They count only within its area.
pub(in crate::pipeline) struct Coverage<S: Simd> {
    slopes: [I64Vec2; 3],
    /// Each edge's change from a block's first pixel to each pixel of its first strip.
    steps: [i32x16<S>; 3],
    /// Each edge's least and greatest change within a block.
    reach: [[i64; 3]; 2],
    /// For each sample, the edges' values in the pixel (0, 0).
    starts: [[i64; 3]; MOST_SAMPLES],
}

impl<S: Simd> Coverage<S> {
    #[inline(always)]
    pub fn new(simd: S, edges: &Edges, samples: &[IVec2]) -> Self {
        let x = i32x16::load_array(simd, each!(lane => place(lane)[0]));
        let y = i32x16::load_array(simd, each!(lane => place(lane)[1]));
        let [a, b, c] = edges.slopes();
        let steps = [x * a.x + y * a.y, x * b.x + y * b.y, x * c.x + y * c.y];
        let slopes = [a, b, c].map(I64Vec2::from);
        let across = i64::from(BLOCK - 1);
        let reach = [
            each!(i => slopes[i].min(I64Vec2::ZERO).element_sum() * across),
            each!(i => slopes[i].max(I64Vec2::ZERO).element_sum() * across),
        ];
        let mut starts = [[0; 3]; MOST_SAMPLES];
        for (start, &offset) in starts.iter_mut().zip(samples) {
            *start = edges.in_pixels(offset);
        }
        Self { slopes, steps, reach, starts }
    }

    /// The lanes whose `sample` is covered, in the block whose top-left pixel is `corner`.
    #[inline(always)]
    pub fn lanes(&self, simd: S, corner: IVec2, sample: usize) -> u64 {
        let start = &self.starts[sample % MOST_SAMPLES];
        let firsts: [i64; 3] = each!(i => start[i] + self.slopes[i].dot(corner.into()));
        let signs = |reach: &[i64; 3]| {
            (firsts[0] + reach[0]) | (firsts[1] + reach[1]) | (firsts[2] + reach[2])
        };
        if signs(&self.reach[0]) >= 0 {
            return !0;
        } else if signs(&self.reach[1]) < 0 {
            return 0;
        }
        let firsts: [i32; 3] = each!(i => firsts[i].min(FAR) as i32);
        let [mut a, mut b, mut c] =
            [self.steps[0] + firsts[0], self.steps[1] + firsts[1], self.steps[2] + firsts[2]];
        let [down_a, down_b, down_c] = self.slopes.map(|slope| 2 * slope.y as i32);
        let mut outside = 0;
        for strip in 0..STRIPS {
            outside |= (a | b | c).simd_lt(i32x16::splat(simd, 0)).to_bitmask() << (strip * STRIP);
            (a, b, c) = (a + down_a, b + down_b, c + down_c);
        }
        !outside
    }
}
