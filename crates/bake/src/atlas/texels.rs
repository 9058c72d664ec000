//! The texels that triangles cover, and the part of a texel that they do.

use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::layout::Atlas;
use super::plane::{bounds, double_area, span};
use crate::trace::Hit;
use crate::warp::{sample_cdf, square_to_triangle};
use crate::world::interpolate;

/// An edge that crosses into a texel by less than this has only been rounded there.
const GRAZE: f64 = 1e-3;

/// A triangle that covers some of a texel, however little.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cover {
    /// Counted in rows from the top.
    pub texel: u32,
    pub triangle: u32,
}

/// The covers of each texel.
pub(crate) fn by_texel(covers: &[Cover]) -> impl Iterator<Item = &[Cover]> {
    covers.chunk_by(|a, b| a.texel == b.texel)
}

impl Atlas {
    /// Every cover, in order.
    pub fn covers(&self) -> Vec<Cover> {
        let reached = |low: f64, high: f64, size: u32| {
            let first = (low + GRAZE).min(low.midpoint(high)).floor();
            first as u32..((high - GRAZE).ceil().max(first + 1.0) as u32).min(size)
        };
        let mut covers = Vec::new();
        for triangle in 0..self.uvs.len() as u32 {
            let corners = self.corners(triangle);
            let [min, max] = bounds(corners);
            for y in reached(min.y, max.y, self.size.y).filter(|_| double_area(corners) != 0.0) {
                let [left, right] = span(corners, f64::from(y), f64::from(y + 1));
                let texels = reached(left, right, self.size.x).map(|x| y * self.size.x + x);
                covers.extend(texels.map(|texel| Cover { texel, triangle }));
            }
        }
        covers.par_sort_unstable();
        covers
    }
}

/// The covered part of one texel, cut into triangular pieces.
#[derive(Default)]
pub(crate) struct CoveredArea {
    pieces: Vec<Piece>,
    cdf: Vec<f32>,
    polygons: [Vec<DVec3>; 2],
}

#[derive(Clone, Copy)]
struct Piece {
    triangle: u32,
    /// The barycentrics of its corners in that triangle.
    corners: [Vec3; 3],
}

impl CoveredArea {
    /// Becomes that of the texel that all these cover. False if it has no area after all.
    pub fn cut(&mut self, atlas: &Atlas, covers: &[Cover]) -> bool {
        let x = covers[0].texel % atlas.size.x;
        let y = covers[0].texel / atlas.size.x;
        self.pieces.clear();
        self.cdf.clear();
        let mut total = 0.0;
        for cover in covers {
            let corners =
                atlas.corners(cover.triangle).map(|at| at - DVec2::new(x.into(), y.into()));
            self.clip(corners);
            let polygon = &self.polygons[0];
            for last in 2..polygon.len() {
                let piece = [polygon[0], polygon[last - 1], polygon[last]];
                total += (double_area(piece.map(|at| at.truncate())) * double_area(corners)).abs();
                self.pieces.push(Piece {
                    triangle: cover.triangle,
                    corners: piece.map(|at| at.as_vec3()),
                });
                self.cdf.push(total as f32);
            }
        }
        self.cdf.iter_mut().for_each(|so_far| *so_far /= total as f32);
        total as f32 > 0.0
    }

    /// Leaves the barycentrics of the corners of what the unit square has of a triangle.
    fn clip(&mut self, corners: [DVec2; 3]) {
        let area = double_area(corners);
        let [polygon, kept] = &mut self.polygons;
        let barycentrics = |at: DVec2| {
            let [a, b, c] = corners.map(|corner| corner - at);
            DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area
        };
        polygon.clear();
        polygon.extend([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(barycentrics));
        for edge in 0..3 {
            if polygon.iter().all(|barycentrics| barycentrics[edge] >= 0.0) {
                continue;
            }
            kept.clear();
            for (at, &from) in polygon.iter().enumerate() {
                let to = polygon[(at + 1) % polygon.len()];
                kept.extend((from[edge] >= 0.0).then_some(from));
                if (from[edge] < 0.0) != (to[edge] < 0.0) {
                    kept.push(from.lerp(to, from[edge] / (from[edge] - to[edge])));
                }
            }
            std::mem::swap(polygon, kept);
        }
    }

    /// A point of the world, spread evenly over the area.
    #[inline(always)]
    pub fn sample(&self, mut sample: Vec2) -> Hit {
        let Piece { triangle, corners } = self.pieces[sample_cdf(&self.cdf, &mut sample.x)];
        Hit { triangle, barycentrics: interpolate(corners, square_to_triangle(sample)) }
    }
}
