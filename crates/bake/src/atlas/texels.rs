//! The texels that triangles cover, and the part of a texel that they do.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::layout::Atlas;
use super::plane::{double_area, rows};
use crate::warp::{sample_cdf, square_to_triangle};
use crate::world::{SurfacePoint, interpolate};

/// The texels along a side of a tile, which is worked on as one.
const TILE: u32 = 8;

/// The first layout was worked on in runs of this many texels.
const FIRST_RUN: usize = 64;

/// A face that covers some of a texel, however little.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cover {
    /// Counted in rows from the top of the first page.
    pub texel: u32,
    pub face: u32,
}

/// The covers of each texel.
pub(crate) fn by_texel(covers: &[Cover]) -> impl Iterator<Item = &[Cover]> {
    covers.chunk_by(|a, b| a.texel == b.texel)
}

impl Atlas {
    /// Every cover, in groups of texels that lie close together. Each texel's are side by side.
    pub fn covers(&self) -> Vec<Vec<Cover>> {
        let width = self.size.x;
        let covers = (0..self.faces.len() as u32).into_par_iter().flat_map_iter(|face| {
            let bottom = self.top_of(self.faces[face as usize].page) + self.size.y;
            let rows = rows(self.corners(face)).filter(move |(y, _)| *y < bottom);
            rows.flat_map(move |(y, columns)| {
                (columns.start..columns.end.min(width))
                    .map(move |x| Cover { texel: y * width + x, face })
            })
        });
        let mut covers: Vec<Cover> = covers.collect();
        if self.is_first_layout {
            covers.par_sort_unstable();
            let texels: Vec<_> = by_texel(&covers).collect();
            return texels.chunks(FIRST_RUN).map(<[_]>::concat).collect();
        }
        let tile = |cover: &Cover| [cover.texel / width / TILE, cover.texel % width / TILE];
        covers.par_sort_by_cached_key(|cover| (tile(cover), *cover));
        covers.chunk_by(|a, b| tile(a) == tile(b)).map(Vec::from).collect()
    }

    /// The column and the row of a texel.
    pub fn place_of(&self, texel: u32) -> UVec2 {
        UVec2::new(texel % self.size.x, texel / self.size.x)
    }
}

/// The covered part of one texel, cut into triangular pieces.
#[derive(Default)]
pub(crate) struct CoveredArea {
    pieces: Vec<Piece>,
    cdf: Vec<f32>,
    polygons: [Vec<DVec3>; 2],
    /// The share of the texel that it is.
    pub share: f32,
}

#[derive(Clone, Copy)]
struct Piece {
    triangle: u32,
    is_back: bool,
    /// The barycentrics of its corners in that triangle.
    corners: [Vec3; 3],
    /// Its corners in the texel.
    flat: [Vec2; 3],
}

impl Piece {
    #[inline(always)]
    fn point(&self, within: Vec3) -> SurfacePoint {
        let barycentrics = interpolate(self.corners, within);
        SurfacePoint { triangle: self.triangle, barycentrics, is_back: self.is_back }
    }
}

impl CoveredArea {
    /// Becomes that of the texel that all these cover. False if it has no area after all.
    pub fn cut(&mut self, atlas: &Atlas, covers: &[Cover]) -> bool {
        let texel = atlas.place_of(covers[0].texel).as_dvec2();
        self.pieces.clear();
        self.cdf.clear();
        let mut total = 0.0;
        for cover in covers {
            let face = &atlas.faces[cover.face as usize];
            let corners = atlas.corners(cover.face).map(|at| at - texel);
            let flat = corners.map(|corner| corner.as_vec2());
            self.clip(corners);
            let polygon = &self.polygons[0];
            for last in 2..polygon.len() {
                let piece = [polygon[0], polygon[last - 1], polygon[last]];
                total += (double_area(piece.map(|at| at.truncate())) * double_area(corners)).abs();
                self.pieces.push(Piece {
                    triangle: face.triangle,
                    is_back: face.is_back,
                    corners: piece.map(|at| face.in_triangle(at.as_vec3())),
                    flat: piece.map(|at| interpolate(flat, at.as_vec3())),
                });
                self.cdf.push(total as f32);
            }
        }
        self.cdf.iter_mut().for_each(|so_far| *so_far /= total as f32);
        self.share = total as f32 / 2.0;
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
    pub fn sample(&self, mut sample: Vec2) -> SurfacePoint {
        self.pieces[sample_cdf(&self.cdf, &mut sample.x)].point(square_to_triangle(sample))
    }

    /// A point that is well within it.
    pub fn middle(&self) -> SurfacePoint {
        self.pieces[sample_cdf(&self.cdf, &mut 0.49)].point(Vec3::splat(1.0 / 3.0))
    }

    /// Just within its farthest point towards each corner of the texel.
    pub fn extremes(&self) -> impl Iterator<Item = SurfacePoint> {
        let ways = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        ways.into_iter().filter_map(|way| {
            let corners = self.pieces.iter().flat_map(|piece| (0..3).map(move |at| (piece, at)));
            let reach = |&(piece, at): &(&Piece, usize)| piece.flat[at].dot(way);
            let (piece, at) = corners.max_by(|a, b| reach(a).total_cmp(&reach(b)))?;
            Some(piece.point(Vec3::AXES[at] * 0.97 + 0.01))
        })
    }
}
