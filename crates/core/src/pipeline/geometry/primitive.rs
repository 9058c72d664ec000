//! A primitive on the screen, where coordinates are whole numbers of subpixels, y down.

use glam::{DVec2, IVec2};

use crate::pipeline::blocks::Area;

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub(in crate::pipeline) struct Corner {
    pub at: IVec2,
    pub z: f32,
    pub inverse_w: f32,
}

/// The triangle, line or point of a draw that a primitive is, or is a piece of.
#[derive(Clone, Copy)]
pub(in crate::pipeline) struct Parent {
    /// Its vertices, as slots in the chunk.
    pub vertices: [u32; 3],
    pub number: u32,
}

/// How a piece lies in its parent.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::pipeline) struct Cut {
    /// At each corner, those of the parent's second and third vertices.
    pub barycentrics: [DVec2; 3],
    /// Of all that clipping left of the parent, which has one depth bias.
    pub greatest_depth: f32,
}

/// A triangle or a thin line.
#[derive(Clone, Copy)]
pub(in crate::pipeline) struct Primitive {
    /// A thin line uses the first two.
    pub corners: [Corner; 3],
    pub parent: Parent,
    /// Left, top, right and bottom.
    pub(super) area: [u16; 4],
    /// For a piece, its place in the chunk's list of cuts.
    pub(super) cut: u32,
    pub is_thin_line: bool,
    pub is_front: bool,
}

/// The cut of a primitive that is no piece.
pub(super) const WHOLE: u32 = u32::MAX;

impl Primitive {
    /// No pixel outside this is drawn.
    #[inline(always)]
    pub fn area(&self) -> Area {
        let [left, top, right, bottom] = self.area.map(i32::from);
        Area { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }

    /// See [`Cut::barycentrics`].
    #[inline(always)]
    pub fn barycentrics(&self, cuts: &[Cut]) -> [DVec2; 3] {
        *cuts
            .get(self.cut as usize)
            .map_or(&[DVec2::ZERO, DVec2::X, DVec2::Y], |cut| &cut.barycentrics)
    }

    /// See [`Cut::greatest_depth`].
    pub fn greatest_depth(&self, cuts: &[Cut]) -> f32 {
        cuts.get(self.cut as usize)
            .map_or_else(|| greatest_depth(&self.corners), |cut| cut.greatest_depth)
    }
}

pub(super) fn greatest_depth(corners: &[Corner]) -> f32 {
    corners.iter().fold(0.0, |greatest, corner| greatest.max(corner.z.abs()))
}

/// Twice a triangle's area in square subpixels, positive if it is clockwise.
#[inline(always)]
pub(super) fn double_area([a, b, c]: &[Corner; 3]) -> i64 {
    (b.at - a.at).as_i64vec2().perp_dot((c.at - a.at).as_i64vec2())
}

/// The axis along which a line moves most; x on a tie.
#[inline(always)]
pub(super) fn major_axis(along: IVec2) -> usize {
    usize::from(along.y.abs() > along.x.abs())
}

/// The nearest subpixel, ties to even. Adding 1.5·2⁵² leaves it in the low bits of the mantissa.
#[inline(always)]
pub(super) fn snap(subpixels: f64) -> i32 {
    (subpixels + 6_755_399_441_055_744.0).to_bits() as i32
}
