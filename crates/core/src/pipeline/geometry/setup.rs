//! Set-up: culls what cannot be seen, and makes everything else a triangle or a thin line with the
//! area of pixels that it may touch.

use glam::{DVec2, IVec2};

use super::clip::Point;
use super::model;
use super::primitive::{
    Corner, Cut, Parent, Primitive, WHOLE, double_area, greatest_depth, major_axis, snap,
};
use super::viewport::Viewport;
use crate::device::{Bug, Device, Feature};
use crate::lanes::math;
use crate::limits;
use crate::pipeline::blocks::{Area, SUBPIXEL_BITS, SUBPIXELS};
use crate::pipeline::layout::Layout;
use crate::pipeline::state::State;
use crate::pipeline::topology::Winding;

pub(super) struct Setup<'a> {
    device: &'a Device,
    state: &'a State,
    viewport: &'a Viewport<'a>,
    is_multisampled: bool,
    /// How far into a pixel its first and last samples lie, along either axis.
    sample_range: [i32; 2],
    primitives: Vec<Primitive>,
    cuts: Vec<Cut>,
}

impl<'a> Setup<'a> {
    pub fn new(
        state: &'a State,
        viewport: &'a Viewport<'a>,
        layout: &Layout<'a>,
        expected: usize,
    ) -> Self {
        let first = layout.samples.iter().fold(SUBPIXELS, |least, at| least.min(at.min_element()));
        Self {
            device: layout.device,
            state,
            viewport,
            is_multisampled: layout.samples.len() > 1,
            sample_range: [first, SUBPIXELS - first],
            primitives: Vec::with_capacity(expected),
            cuts: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Vec<Primitive>, Vec<Cut>) {
        self.primitives.shrink_to_fit();
        (self.primitives, self.cuts)
    }

    #[inline(always)]
    pub fn triangle(&mut self, parent: Parent, corners: [Corner; 3]) {
        if let Some(is_front) = self.facing(double_area(&corners)) {
            self.push(parent, corners, self.area_of(&corners), WHOLE, false, is_front);
        }
    }

    /// What clipping left of a triangle.
    pub fn polygon(&mut self, parent: Parent, points: &[Point]) {
        if !points.iter().all(|point| point.position.w > 0.0) {
            return;
        }
        let corners: Vec<_> = points.iter().map(|at| self.viewport.project(at.position)).collect();
        let fan = || (2..points.len()).map(|last| [0, last - 1, last]);
        let area_of = |piece: [usize; 3]| double_area(&piece.map(|at| corners[at]));
        let total: i64 = fan().map(area_of).sum();
        let Some(is_front) = self.facing(total) else { return };
        let greatest_depth = greatest_depth(&corners);
        // Snapping can turn a sliver of the fan inside out.
        for piece in fan().filter(|&piece| area_of(piece).signum() == total.signum()) {
            let piece = piece.map(|at| (corners[at], points[at].barycentrics));
            self.piece(parent, piece, greatest_depth, is_front);
        }
    }

    /// A square one pixel wide.
    pub fn point(&mut self, parent: Parent, centre: Corner) {
        let at = centre.at + self.device.model().map_or(IVec2::ZERO, |gpu| gpu.point_shift);
        let half = SUBPIXELS / 2;
        let ends = [-half, half].map(|x| Corner { at: at + IVec2::new(x, 0), ..centre });
        self.strip(parent, ends.map(|end| (end, DVec2::ZERO)), IVec2::new(0, half));
    }

    /// A square of any size, whose barycentrics go from 0 to 1 across and down.
    pub fn sized_point(&mut self, parent: Parent, centre: Corner, size: f32) {
        let size = math::min(math::max(size, 1.0), limits::POINT_SIDE as f32);
        let half = snap(f64::from(size) * f64::from(SUBPIXELS / 2));
        let [a, b, c, d] = [IVec2::ZERO, IVec2::Y, IVec2::X, IVec2::ONE].map(|place| {
            (Corner { at: centre.at + (2 * place - 1) * half, ..centre }, place.as_dvec2())
        });
        self.piece(parent, [a, b, c], 0.0, true);
        self.piece(parent, [c, b, d], 0.0, true);
    }

    /// A thin line, or under multisampling a strip 1.4 pixels wide.
    pub fn line(&mut self, parent: Parent, mut ends: [Point; 2]) {
        let mut corners = ends.map(|end| self.viewport.project(end.position));
        self.device.usage().note(Feature::Lines);
        if let Some(gpu) = self.device.model() {
            model::line(gpu, &mut corners, ends.each_mut().map(|end| &mut end.barycentrics));
        }
        let [from, to] = corners;
        let is_seen = from.at != to.at && ends.iter().all(|end| end.position.w > 0.0);
        if !is_seen || self.device.bug() == Some(Bug::NoLines) {
            return;
        }
        if self.is_multisampled || self.device.model().is_some_and(|gpu| gpu.draws_strips) {
            let half_width =
                if self.is_multisampled && !self.state.narrow_lines { 0.7 } else { 0.5 };
            let side = (to.at - from.at).as_dvec2().normalize().perp()
                * (half_width * f64::from(SUBPIXELS));
            let side = IVec2::new(snap(side.x), snap(side.y));
            let side = self.device.model().map_or(side, |gpu| model::line_side(gpu, side));
            self.strip(parent, [(from, ends[0].barycentrics), (to, ends[1].barycentrics)], side);
        } else {
            let cut =
                self.cut([ends[0].barycentrics, ends[1].barycentrics, ends[0].barycentrics], 0.0);
            self.push(parent, [from, to, from], diamonds_left(from.at, to.at), cut, true, true);
        }
    }

    fn strip(&mut self, parent: Parent, ends: [(Corner, DVec2); 2], side: IVec2) {
        let [[a, b], [c, d]] = ends.map(|(end, barycentrics)| {
            [-side, side].map(|offset| (Corner { at: end.at + offset, ..end }, barycentrics))
        });
        self.piece(parent, [a, b, c], 0.0, true);
        self.piece(parent, [c, b, d], 0.0, true);
    }

    fn piece(
        &mut self,
        parent: Parent,
        piece: [(Corner, DVec2); 3],
        greatest_depth: f32,
        is_front: bool,
    ) {
        let corners = piece.map(|(corner, _)| corner);
        let cut = self.cut(piece.map(|(_, at)| at), greatest_depth);
        self.push(parent, corners, self.area_of(&corners), cut, false, is_front);
    }

    fn cut(&mut self, barycentrics: [DVec2; 3], greatest_depth: f32) -> u32 {
        let cut = Cut { barycentrics, greatest_depth };
        if self.cuts.last() != Some(&cut) {
            self.cuts.push(cut);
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
        parent: Parent,
        corners: [Corner; 3],
        area: Area,
        cut: u32,
        is_thin_line: bool,
        is_front: bool,
    ) {
        let area = area.intersect(self.viewport.area);
        if !area.is_empty() {
            let area = [area.min.x, area.min.y, area.max.x, area.max.y].map(|side| side as u16);
            self.primitives.push(Primitive { corners, parent, area, cut, is_thin_line, is_front });
        }
    }
}

/// A thin line covers the pixels whose diamond it leaves. It meets one diamond in each pixel along its
/// major axis, so this is the run of pixels from the first that the start has not left, to the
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
