//! Coverage: which samples lie inside a primitive, by exact integer edge functions.

use fearless_simd::{i32x8, i32x16, prelude::*};
use glam::{I64Vec2, IVec2};

use super::blocks::{BLOCK, MOST_SAMPLES, STRIP, STRIPS, place};
use super::setup::{Primitive, double_area, major_axis};
use super::varied;
use super::viewport::{Area, SUBPIXEL_BITS, SUBPIXELS};
use crate::lanes::{each, is_varied};

/// More than an edge changes across a block, so holding its value within this changes no sign.
const FAR: i64 = 1 << 30;

/// A half plane: the points where `slope · point + offset ≥ 0`.
#[derive(Clone, Copy, Default)]
struct Edge {
    slope: IVec2,
    offset: i64,
}

impl Edge {
    /// The half plane that has the value `there` at `point`.
    #[inline(always)]
    fn new(slope: IVec2, point: IVec2, there: i64) -> Self {
        Self { slope, offset: there - slope.as_i64vec2().dot(point.as_i64vec2()) }
    }

    #[inline(always)]
    fn at(&self, point: IVec2) -> i64 {
        self.slope.as_i64vec2().dot(I64Vec2::from(point)) + self.offset
    }
}

/// The half planes that a primitive is the overlap of, within its area.
pub(super) struct Edges([Edge; 3]);

impl Edges {
    #[inline(always)]
    pub fn of(primitive: &Primitive) -> Self {
        let [a, b, c] = primitive.corners.map(|corner| corner.at);
        if primitive.is_thin_line {
            return Self::of_line(a, b);
        }
        let turn = if double_area(&primitive.corners) > 0 { 1 } else { -1 };
        let edge = |from: IVec2, to: IVec2| {
            let inwards = (to - from).perp() * turn;
            // A sample on the edge belongs to the triangle only if that is a left or a top edge.
            let is_top_left = (inwards.x > 0) | ((inwards.x == 0) & (inwards.y > 0));
            let owns_tie = if is_varied() { varied::owns_tie(inwards) } else { is_top_left };
            Edge::new(inwards, from, i64::from(owns_tie) - 1)
        };
        Self([edge(a, b), edge(b, c), edge(c, a)])
    }

    /// The pixel centres that the line passes by at most half a pixel along its minor axis. Exactly
    /// half counts only below or to the right, where a diamond owns its corner.
    fn of_line(from: IVec2, to: IVec2) -> Self {
        let minor = 1 - major_axis(to - from);
        let normal = (to - from).perp();
        let normal = normal * normal[minor].signum();
        let half = i64::from(normal[minor]) * i64::from(SUBPIXELS / 2);
        Self([Edge::new(normal, from, half), Edge::new(-normal, from, half - 1), Edge::default()])
    }

    /// Which pixels of `area`, at most 8 each way, have their centre inside: a byte for each row.
    #[inline(always)]
    pub fn in_window<S: Simd>(&self, simd: S, area: Area) -> u64 {
        let (size, columns) = (area.max - area.min, i32x8::load_array(simd, each!(x => x as i32)));
        let [a, b, c] = self.0.map(|edge| edge.slope);
        let firsts = self.in_pixels(area.min * SUBPIXELS + SUBPIXELS / 2);
        let firsts: [i32; 3] = each!(i => firsts[i].clamp(-FAR, FAR) as i32);
        let mut rows =
            [columns * a.x + firsts[0], columns * b.x + firsts[1], columns * c.x + firsts[2]];
        let (mut inside, row) = (0, (1 << size.x) - 1);
        for y in 0..size.y {
            let outside = (rows[0] | rows[1] | rows[2]).simd_lt(0).to_bitmask();
            inside |= (row & !outside) << (y * BLOCK);
            rows = [rows[0] + a.y, rows[1] + b.y, rows[2] + c.y];
        }
        inside
    }

    /// Each edge's value at a sample, in the units of its change from pixel to pixel. Samples are
    /// whole pixels apart, so the low bits never change a sign.
    #[inline(always)]
    fn in_pixels(&self, sample: IVec2) -> [i64; 3] {
        each!(i => self.0[i].at(sample) >> SUBPIXEL_BITS)
    }

    /// Whether a point, in steps, is inside.
    pub fn hold(&self, point: IVec2) -> bool {
        self.0.iter().all(|edge| edge.at(point) >= 0)
    }

    /// False only if the square of pixels at `origin` is wholly outside.
    #[inline(always)]
    pub fn may_reach(&self, origin: IVec2, side: i32) -> bool {
        self.0.iter().all(|edge| {
            let innermost = IVec2::select(edge.slope.cmpgt(IVec2::ZERO), origin + side, origin);
            edge.at(innermost * SUBPIXELS) >= 0
        })
    }
}

/// Finds one primitive's samples, a block at a time. They count only within its area.
pub(super) struct Coverage<S: Simd> {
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
    pub fn new(simd: S, edges: &Edges, samples: &[[i32; 2]]) -> Self {
        let x = i32x16::load_array(simd, each!(lane => place(lane)[0]));
        let y = i32x16::load_array(simd, each!(lane => place(lane)[1]));
        let [a, b, c] = edges.0.map(|edge| edge.slope);
        let steps = [x * a.x + y * a.y, x * b.x + y * b.y, x * c.x + y * c.y];
        let (slopes, across) = ([a, b, c].map(I64Vec2::from), i64::from(BLOCK - 1));
        let reach = [
            each!(i => slopes[i].min(I64Vec2::ZERO).element_sum() * across),
            each!(i => slopes[i].max(I64Vec2::ZERO).element_sum() * across),
        ];
        let mut starts = [[0; 3]; MOST_SAMPLES];
        for (start, &offset) in starts.iter_mut().zip(samples) {
            *start = edges.in_pixels(offset.into());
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
        let (mut outside, [down_a, down_b, down_c]) =
            (0, self.slopes.map(|slope| 2 * slope.y as i32));
        for strip in 0..STRIPS {
            outside |= (a | b | c).simd_lt(i32x16::splat(simd, 0)).to_bitmask() << (strip * STRIP);
            (a, b, c) = (a + down_a, b + down_b, c + down_c);
        }
        !outside
    }
}
