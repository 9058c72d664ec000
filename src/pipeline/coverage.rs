//! Coverage: which samples lie inside a primitive, by exact integer edge functions.

use fearless_simd::{i32x16, prelude::*};
use glam::{I64Vec2, IVec2};

use super::blocks::{BLOCK, STRIP, STRIPS, Samples, TILE, blocks_of, lanes_between, place};
use super::setup::{Primitive, double_area, major_axis};
use super::store::Layout;
use super::varied;
use super::viewport::{Area, SUBPIXEL_BITS, SUBPIXELS};
use crate::lanes::{each, is_varied};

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

/// Finds one primitive's samples in the blocks of one tile.
pub(super) struct Coverage<S: Simd> {
    edges: Edges,
    /// Each edge's change from a block's first pixel to each pixel of its first strip.
    steps: [i32x16<S>; 3],
    area: Area,
    /// Whether whole blocks may lie inside or outside, and each edge's least and greatest change
    /// within one.
    is_large: bool,
    reach: [[i32; 3]; 2],
}

impl<S: Simd> Coverage<S> {
    #[inline(always)]
    pub fn new(simd: S, primitive: &Primitive, tile_origin: IVec2) -> Self {
        let edges = Edges::of(primitive);
        let x = i32x16::load_array(simd, each!(lane => place(lane)[0]));
        let y = i32x16::load_array(simd, each!(lane => place(lane)[1]));
        let [a, b, c] = edges.0.map(|edge| edge.slope);
        let steps = [x * a.x + y * a.y, x * b.x + y * b.y, x * c.x + y * c.y];
        let area = primitive.area().intersect(Area { min: tile_origin, max: tile_origin + TILE });
        let is_large = (area.max - area.min).max_element() > BLOCK;
        let mut reach = [[0; 3]; 2];
        if is_large {
            reach[0] = each!(i => edges.0[i].slope.min(IVec2::ZERO).element_sum() * (BLOCK - 1));
            reach[1] = each!(i => edges.0[i].slope.max(IVec2::ZERO).element_sum() * (BLOCK - 1));
        }
        Self { edges, steps, area, is_large, reach }
    }

    /// The number and top-left pixel of each block that may have samples.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (usize, IVec2)> + use<S> {
        blocks_of(self.area)
    }

    /// The covered samples of the block whose top-left pixel is `corner`.
    #[inline(always)]
    pub fn samples(&self, simd: S, corner: IVec2, layout: &Layout) -> Samples {
        let mut covered = Samples::default();
        for (lanes, &offset) in covered.0.iter_mut().zip(layout.samples) {
            *lanes = self.lanes(simd, corner, offset);
        }
        covered
    }

    /// The lanes of that block whose sample at `offset` is covered.
    #[inline(always)]
    pub fn lanes(&self, simd: S, corner: IVec2, offset: [i32; 2]) -> u64 {
        let (start, end) = (self.area.min - corner, self.area.max - corner);
        let in_area = lanes_between(0, start.x, end.x) & lanes_between(1, start.y, end.y);
        let first_sample = corner * SUBPIXELS + IVec2::from(offset);
        // Samples are whole pixels apart, so the low bits never change a sign; nor does clamping to
        // more than a block can add.
        let firsts: [i32; 3] = each!(i => (self.edges.0[i].at(first_sample) >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32);
        if self.is_large {
            let signs = |reach: &[i32; 3]| {
                (firsts[0] + reach[0]) | (firsts[1] + reach[1]) | (firsts[2] + reach[2])
            };
            if signs(&self.reach[0]) >= 0 {
                return in_area;
            } else if signs(&self.reach[1]) < 0 {
                return 0;
            }
        }
        let [mut a, mut b, mut c] =
            [self.steps[0] + firsts[0], self.steps[1] + firsts[1], self.steps[2] + firsts[2]];
        let (mut outside, [down_a, down_b, down_c]) =
            (0, self.edges.0.map(|edge| 2 * edge.slope.y));
        for strip in 0..STRIPS {
            outside |= (a | b | c).simd_lt(i32x16::splat(simd, 0)).to_bitmask() << (strip * STRIP);
            (a, b, c) = (a + down_a, b + down_b, c + down_c);
        }
        in_area & !outside
    }
}
