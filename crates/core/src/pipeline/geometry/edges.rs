//! A primitive's edges, as exact integer functions.

use glam::{I64Vec2, IVec2};

use super::primitive::{Primitive, double_area, major_axis};
use crate::device::Ties;
use crate::lanes::each;
use crate::pipeline::blocks::{SUBPIXEL_BITS, SUBPIXELS};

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
pub(in crate::pipeline) struct Edges([Edge; 3]);

impl Edges {
    #[inline(always)]
    pub fn of(primitive: &Primitive, ties: Ties) -> Self {
        let [a, b, c] = primitive.corners.map(|corner| corner.at);
        if primitive.is_thin_line {
            return Self::of_line(a, b);
        }
        let turn = if double_area(&primitive.corners) > 0 { 1 } else { -1 };
        let edge = |from: IVec2, to: IVec2| {
            let inwards = (to - from).perp() * turn;
            Edge::new(inwards, from, i64::from(ties.belongs_to(inwards)) - 1)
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

    /// Each edge's change from pixel to pixel.
    #[inline(always)]
    pub fn slopes(&self) -> [IVec2; 3] {
        self.0.map(|edge| edge.slope)
    }

    /// Each edge's value at a sample, in the units of its change from pixel to pixel. Samples are
    /// whole pixels apart, so the low bits never change a sign.
    #[inline(always)]
    pub fn in_pixels(&self, sample: IVec2) -> [i64; 3] {
        each!(i => self.0[i].at(sample) >> SUBPIXEL_BITS)
    }

    /// Whether a point, in subpixels, is inside.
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
