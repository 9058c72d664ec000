//! Set-up: culls what cannot be seen, and makes everything else a triangle or a thin line with the
//! area of pixels that it may touch.

use glam::{DVec2, IVec2};

use super::Winding;
use super::blocks::TILE;
use super::clip::Point;
use super::store::Layout;
use super::viewport::{Area, Corner, SUBPIXEL_BITS, SUBPIXELS, Viewport, snap};
use super::{State, varied};
use crate::lanes::is_varied;

/// The triangle, line or point of a draw that a primitive is, or is a piece of.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// Its vertices, as slots in the chunk.
    pub vertices: [u32; 3],
    pub number: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Primitive {
    /// A thin line uses the first two.
    pub corners: [Corner; 3],
    pub source: Source,
    area: [u16; 4],
    /// For a piece, its place in the chunk's list of cuts.
    cut: u32,
    pub is_thin_line: bool,
    pub is_front: bool,
}

const WHOLE: u32 = u32::MAX;

impl Primitive {
    /// No pixel outside this is drawn.
    #[inline(always)]
    pub fn area(&self) -> Area {
        let [left, top, right, bottom] = self.area.map(i32::from);
        Area { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }

    /// The part of that in the tile at `origin`.
    #[inline(always)]
    pub fn area_in(&self, origin: IVec2) -> Area {
        self.area().intersect(Area { min: origin, max: origin + TILE })
    }

    /// The shares of the source's second and third vertices at each corner.
    #[inline(always)]
    pub fn weights(&self, cuts: &[[DVec2; 3]]) -> [DVec2; 3] {
        *cuts.get(self.cut as usize).unwrap_or(&[DVec2::ZERO, DVec2::X, DVec2::Y])
    }
}

/// Twice a triangle's area in square steps, positive if it is clockwise.
#[inline(always)]
pub(super) fn double_area([a, b, c]: &[Corner; 3]) -> i64 {
    (b.at - a.at).as_i64vec2().perp_dot((c.at - a.at).as_i64vec2())
}

pub(super) struct Setup<'a> {
    state: &'a State,
    viewport: &'a Viewport,
    is_multisampled: bool,
    /// How far into a pixel its first and last samples lie, along either axis.
    sample_range: [i32; 2],
    primitives: Vec<Primitive>,
    cuts: Vec<[DVec2; 3]>,
}

impl<'a> Setup<'a> {
    pub fn new(state: &'a State, viewport: &'a Viewport, layout: &Layout, expected: usize) -> Self {
        let first =
            layout.samples.as_flattened().iter().fold(SUBPIXELS, |least, &at| least.min(at));
        Self {
            state,
            viewport,
            is_multisampled: layout.samples.len() > 1,
            sample_range: [first, SUBPIXELS - first],
            primitives: Vec::with_capacity(expected),
            cuts: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Vec<Primitive>, Vec<[DVec2; 3]>) {
        self.primitives.shrink_to_fit();
        (self.primitives, self.cuts)
    }

    #[inline(always)]
    pub fn triangle(&mut self, source: Source, corners: [Corner; 3]) {
        if let Some(is_front) = self.facing(double_area(&corners)) {
            self.push(source, corners, self.area_of(&corners), WHOLE, false, is_front);
        }
    }

    /// What clipping left of a triangle.
    pub fn polygon(&mut self, source: Source, points: &[Point]) {
        if !points.iter().all(|point| point.position.w > 0.0) {
            return;
        }
        let corners: Vec<_> = points.iter().map(|at| self.viewport.project(at.position)).collect();
        let fan = || (2..points.len()).map(|last| [0, last - 1, last]);
        let area_of = |piece: [usize; 3]| double_area(&piece.map(|at| corners[at]));
        let total: i64 = fan().map(area_of).sum();
        let Some(is_front) = self.facing(total) else { return };
        // Snapping can turn a sliver of the fan inside out.
        for piece in fan().filter(|&piece| area_of(piece).signum() == total.signum()) {
            self.piece(source, piece.map(|at| (corners[at], points[at].weights)), is_front);
        }
    }

    /// A square one pixel wide.
    pub fn point(&mut self, source: Source, centre: Corner) {
        let (centre, half) = (varied::point(centre), SUBPIXELS / 2);
        let ends = [-half, half].map(|x| Corner { at: centre.at + IVec2::new(x, 0), ..centre });
        self.strip(source, ends.map(|end| (end, DVec2::ZERO)), IVec2::new(0, half));
    }

    /// A thin line, or under multisampling a strip 1.4 pixels wide.
    pub fn line(&mut self, source: Source, mut ends: [Point; 2]) {
        let mut corners = ends.map(|end| self.viewport.project(end.position));
        if is_varied() {
            varied::line(&mut corners, ends.each_mut().map(|end| &mut end.weights));
        }
        let [from, to] = corners;
        if from.at == to.at || !ends.iter().all(|end| end.position.w > 0.0) {
            return;
        }
        if self.is_multisampled {
            let side =
                (to.at - from.at).as_dvec2().normalize().perp() * (0.7 * f64::from(SUBPIXELS));
            let side = varied::line_side(IVec2::new(snap(side.x), snap(side.y)));
            self.strip(source, [(from, ends[0].weights), (to, ends[1].weights)], side);
        } else {
            let cut = self.cut([ends[0].weights, ends[1].weights, ends[0].weights]);
            self.push(source, [from, to, from], diamonds_left(from.at, to.at), cut, true, true);
        }
    }

    fn strip(&mut self, source: Source, ends: [(Corner, DVec2); 2], side: IVec2) {
        let [[a, b], [c, d]] = ends.map(|(end, weights)| {
            [-side, side].map(|offset| (Corner { at: end.at + offset, ..end }, weights))
        });
        self.piece(source, [a, b, c], true);
        self.piece(source, [c, b, d], true);
    }

    fn piece(&mut self, source: Source, piece: [(Corner, DVec2); 3], is_front: bool) {
        let (corners, cut) = (piece.map(|(corner, _)| corner), self.cut(piece.map(|(_, at)| at)));
        self.push(source, corners, self.area_of(&corners), cut, false, is_front);
    }

    fn cut(&mut self, weights: [DVec2; 3]) -> u32 {
        if self.cuts.last() != Some(&weights) {
            self.cuts.push(weights);
        }
        self.cuts.len() as u32 - 1
    }

    /// Whether a triangle of this signed area shows its front; `None` if it is not drawn.
    #[inline(always)]
    fn facing(&self, area: i64) -> Option<bool> {
        let is_front = (area > 0) == (self.state.front == Winding::Clockwise);
        (area != 0 && !self.state.cull.removes(is_front)).then_some(is_front)
    }

    /// The pixels that have a sample in the triangle's box.
    #[inline(always)]
    fn area_of(&self, [a, b, c]: &[Corner; 3]) -> Area {
        let [first, last] = self.sample_range;
        Area {
            min: (a.at.min(b.at).min(c.at) + (SUBPIXELS - 1 - last)) >> SUBPIXEL_BITS,
            max: (a.at.max(b.at).max(c.at) + (SUBPIXELS - first)) >> SUBPIXEL_BITS,
        }
    }

    #[inline(always)]
    fn push(
        &mut self,
        source: Source,
        corners: [Corner; 3],
        area: Area,
        cut: u32,
        is_thin_line: bool,
        is_front: bool,
    ) {
        let area = area.intersect(self.viewport.area);
        if !area.is_empty() {
            let area = [area.min.x, area.min.y, area.max.x, area.max.y].map(|side| side as u16);
            self.primitives.push(Primitive { corners, source, area, cut, is_thin_line, is_front });
        }
    }
}

/// The axis along which a line moves most; x on a tie.
#[inline(always)]
pub(super) fn major_axis(along: IVec2) -> usize {
    usize::from(along.y.abs() > along.x.abs())
}

/// A thin line covers the pixels whose diamond it leaves. It meets one diamond in each step of its
/// major axis, so this is the run of steps from the first that the start has not left, to the
/// first that the end has not.
fn diamonds_left(from: IVec2, to: IVec2) -> Area {
    let axis = major_axis(to - from);
    let direction = (to - from)[axis].signum();
    let [start, end] = [from, to].map(|point| {
        let pixel = (point - 1) >> SUBPIXEL_BITS;
        let offset = point - (pixel * SUBPIXELS + SUBPIXELS / 2);
        // A diamond owns its lower edges and bottom corner and, for a steep line, its right corner.
        let owns_border = offset.y > 0 || (axis == 1 && offset.x > 0 && offset.y == 0);
        let is_inside = offset.abs().element_sum() < SUBPIXELS / 2 + i32::from(owns_border);
        let has_left = !is_inside && offset[axis] * direction > 0;
        pixel[axis] + if has_left { direction } else { 0 }
    });
    let mut area =
        Area { min: (from.min(to) >> SUBPIXEL_BITS) - 1, max: (from.max(to) >> SUBPIXEL_BITS) + 2 };
    (area.min[axis], area.max[axis]) =
        if direction > 0 { (start, end) } else { (end + 1, start + 1) };
    area
}
