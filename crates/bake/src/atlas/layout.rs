//! An atlas that has been laid out.

use std::ops::Range;

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4};

use super::given;
use super::plane::double_area;
use crate::world::{SurfacePoint, World, area, interpolate};

/// The pages lie one below the other, with so many empty rows between them.
const PAGE_GAP: u32 = 8;

pub(crate) struct Atlas {
    /// Of each page.
    pub size: UVec2,
    pub pages: u32,
    /// In the order of their triangles. Each piece's front comes before its back.
    pub faces: Vec<Face>,
    /// Where each triangle's faces start, and where the last one's end.
    starts: Vec<u32>,
    /// One for each part.
    pub places: Vec<Place>,
    pub is_first_layout: bool,
}

/// One side of a triangle, or of a piece of one.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub triangle: u32,
    pub is_back: bool,
    /// If the triangle was cut: the barycentrics of this piece's corners.
    pub piece: Option<[Vec3; 3]>,
    /// How many texels it gets along a length, where the usual is 1.
    pub scale: f32,
    pub page: u32,
    /// From 0 to 1 across its page. All are 0 if it has no texels.
    pub uvs: [Vec2; 3],
}

/// How a part came by its texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// Its own lightmap coordinates, within this rectangle.
    Own(Vec4),
    Unwrapped,
    /// It has none.
    Nowhere,
}

impl Face {
    /// The front of a triangle.
    pub fn whole(triangle: u32) -> Self {
        Self { triangle, is_back: false, piece: None, scale: 1.0, page: 0, uvs: [Vec2::ZERO; 3] }
    }

    /// From barycentrics in the face to those in its triangle.
    #[inline(always)]
    pub fn in_triangle(&self, barycentrics: Vec3) -> Vec3 {
        self.piece.map_or(barycentrics, |piece| interpolate(piece, barycentrics))
    }

    pub fn point(&self, barycentrics: Vec3) -> SurfacePoint {
        let barycentrics = self.in_triangle(barycentrics);
        SurfacePoint { triangle: self.triangle, barycentrics, is_back: self.is_back }
    }

    /// In the world.
    pub fn corners(&self, world: &World) -> [Vec3; 3] {
        let corners = world.triangles[self.triangle as usize].corners;
        self.piece.map_or(corners, |piece| piece.map(|at| interpolate(corners, at)))
    }

    pub fn part(&self, world: &World) -> usize {
        world.triangles[self.triangle as usize].instance as usize
    }

    /// Its area in the world, times the square of its scale.
    pub fn need(&self, world: &World) -> f64 {
        area(self.corners(world)) * f64::from(self.scale) * f64::from(self.scale)
    }
}

impl Atlas {
    /// One page, on which no face has a place yet.
    pub(super) fn blank(size: UVec2, faces: Vec<Face>, parts: usize) -> Self {
        let is_first = |&at: &usize| at == 0 || faces[at - 1].triangle != faces[at].triangle;
        let starts = (0..faces.len()).filter(is_first).chain([faces.len()]).map(|at| at as u32);
        let starts = starts.collect();
        let places = vec![Place::Nowhere; parts];
        Self { size, pages: 1, faces, starts, places, is_first_layout: false }
    }

    /// Gives the fronts of a part its `own` coordinates, within a rectangle.
    pub(super) fn keep(&mut self, world: &World, part: usize, own: &[[Vec2; 3]], rect: Vec4) {
        self.places[part] = Place::Own(rect);
        for (triangle, own) in world.instances[part].triangles.clone().zip(own) {
            self.faces[self.starts[triangle] as usize].uvs = own.map(|uv| given::within(rect, uv));
        }
    }

    /// The numbers of the faces of some triangles.
    pub fn faces_of(&self, triangles: Range<usize>) -> Range<u32> {
        self.starts[triangles.start]..self.starts[triangles.end]
    }

    /// The width and height of all the pages together.
    pub fn extent(&self) -> UVec2 {
        self.size.with_y(self.top_of(self.pages - 1) + self.size.y)
    }

    /// The first row of a page.
    pub fn top_of(&self, page: u32) -> u32 {
        page * (self.size.y + PAGE_GAP)
    }

    /// A face's corners, in texels from the top of the first page.
    pub fn corners(&self, face: u32) -> [DVec2; 3] {
        let Face { uvs, page, .. } = self.faces[face as usize];
        uvs.map(|uv| uv.as_dvec2() * self.size.as_dvec2() + DVec2::Y * f64::from(self.top_of(page)))
    }

    /// A face's area, in texels.
    pub fn texels_of(&self, face: u32) -> f64 {
        double_area(self.corners(face)).abs() / 2.0
    }

    /// How wide a face's texels are in the world.
    pub fn texel_size(&self, world: &World, face: u32) -> f32 {
        (area(self.faces[face as usize].corners(world)) / self.texels_of(face)).sqrt() as f32
    }

    /// The face that holds a point, if that side has texels.
    pub fn face_at(&self, point: SurfacePoint) -> Option<u32> {
        let depth = |&face: &u32| {
            let Some(piece) = self.faces[face as usize].piece else { return 0.0 };
            let [a, b, c] = piece.map(|corner| (corner - point.barycentrics).truncate());
            a.perp_dot(b).min(b.perp_dot(c)).min(c.perp_dot(a))
        };
        let faces = self.faces_of(point.triangle as usize..point.triangle as usize + 1);
        let faces = faces.filter(|&face| self.faces[face as usize].is_back == point.is_back);
        faces
            .max_by(|a, b| depth(a).total_cmp(&depth(b)))
            .filter(|&face| self.texels_of(face) > 0.0)
    }
}
