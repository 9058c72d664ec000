//! Lays a chart flat, in as small a box as it can.

use glam::{DVec2, Vec2, Vec3};

use super::layout::Face;
use super::overlap;
use super::plane::{bounds, double_area};
use crate::world::{World, area, interpolate};

/// How many even turns of a quarter circle are tried for a chart's box.
const TURNS: u32 = 16;

/// The texels between two charts, with the usual padding.
const GAP: f64 = 5.0;

/// A chart that covers less of its box than this is cut, if the pieces need only that share of it.
const WELL_FILLED: f64 = 0.6;
const WORTH_A_SEAM: f64 = 0.9;

/// A face of the atlas, as unwrapping sees it.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub face: u32,
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    /// At its corners.
    pub normals: [Vec3; 3],
}

impl Facet {
    pub fn new(world: &World, faces: &[Face], face: u32) -> Self {
        let Face { triangle, piece, .. } = faces[face as usize];
        let triangle = &world.triangles[triangle as usize];
        let normals = world.attributes(triangle).map(|vertex| vertex.normal);
        Self {
            face,
            corners: faces[face as usize].corners(world),
            normal: triangle.normal,
            normals: piece.map_or(normals, |piece| piece.map(|at| interpolate(normals, at))),
        }
    }

    pub fn area(&self) -> f64 {
        area(self.corners)
    }
}

pub(super) struct Chart {
    pub faces: Vec<u32>,
    /// Of each face, from 0 to 1 across the chart's box.
    pub corners: Vec<[DVec2; 3]>,
    /// The box, scaled so that the chart has the area that it has in the world.
    pub size: DVec2,
    /// If it is all of a part, by the part's own coordinates: their box.
    pub own_box: Option<[DVec2; 2]>,
}

impl Chart {
    pub fn of_own(facets: Vec<Facet>, uvs: &[[Vec2; 3]]) -> Self {
        let corners: Vec<_> = uvs.iter().map(|uvs| uvs.map(|uv| uv.as_dvec2())).collect();
        let own_box = Some(bounds(corners.iter().flatten().copied()));
        Self { own_box, ..Self::new(facets, corners) }
    }

    fn new(facets: Vec<Facet>, corners: Vec<[DVec2; 3]>) -> Self {
        let area: f64 = facets.iter().map(Facet::area).sum();
        let flat: f64 = corners.iter().map(|&corners| double_area(corners).abs() / 2.0).sum();
        let mut chart = Self::boxed(facets.iter().map(|facet| facet.face).collect(), corners);
        chart.size *= if flat > 0.0 { (area / flat).sqrt() } else { 1.0 };
        chart
    }

    fn boxed(faces: Vec<u32>, mut corners: Vec<[DVec2; 3]>) -> Self {
        let [min, max] = bounds(corners.iter().flatten().copied());
        let size = (max - min).max(DVec2::splat(f64::MIN_POSITIVE));
        corners.iter_mut().flatten().for_each(|corner| *corner = (*corner - min) / size);
        Self { faces, corners, size, own_box: None }
    }

    /// Halves it until no piece is longer than this, or is one face.
    pub fn cut_to(self, longest: f64, pieces: &mut Vec<Self>) {
        if self.size.max_element() <= longest || self.faces.len() == 1 {
            return pieces.push(self);
        }
        let axis = self.size.max_position();
        let flat = self.corners.iter().map(|corners| corners.map(|corner| corner * self.size));
        let mut faces: Vec<(u32, [DVec2; 3])> = self.faces.iter().copied().zip(flat).collect();
        let place = |(_, corners): &(u32, [DVec2; 3])| corners.iter().sum::<DVec2>()[axis] / 3.0;
        faces.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let middle = faces.partition_point(|face| place(face) < self.size[axis] / 2.0);
        let upper = faces.split_off(middle.clamp(1, faces.len() - 1));
        for half in [faces, upper] {
            let (faces, corners) = half.into_iter().unzip();
            Self::boxed(faces, corners).cut_to(longest, pieces);
        }
    }
}

/// Projects triangles along `axis`. Where they wind over themselves, as a spiral ramp does, the
/// upper half is parted from the lower.
pub(super) fn flatten(mut triangles: Vec<Facet>, axis: Vec3, texel: f64, charts: &mut Vec<Chart>) {
    let (right, up) = axis.as_dvec3().normalize().any_orthonormal_pair();
    let places = |triangle: Facet| triangle.corners.map(|at| at.as_dvec3());
    let project =
        |&triangle: &Facet| places(triangle).map(|at| DVec2::new(at.dot(right), at.dot(up)));
    let corners: Vec<_> = triangles.iter().map(project).collect();
    let [min, max] = bounds(corners.iter().flatten().copied());
    if overlap::find(&corners, 2.0 * (max - min).max_element() / texel, |_, _| true).is_some() {
        let height = |at: Facet| places(at).iter().map(|at| at.dot(axis.as_dvec3())).sum::<f64>();
        triangles.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        let upper = triangles.split_off(triangles.len() / 2);
        flatten(triangles, axis, texel, charts);
        return flatten(upper, axis, texel, charts);
    }
    charts.extend(compact(triangles, corners, texel));
}

/// One chart; or, for a ring or a long curve whose box is mostly empty, the pieces that need less
/// of the atlas.
fn compact(triangles: Vec<Facet>, mut corners: Vec<[DVec2; 3]>, texel: f64) -> Vec<Chart> {
    let turn = best_turn(&corners);
    corners.iter_mut().flatten().for_each(|corner| *corner = turn.rotate(*corner));
    let room = |chart: &Chart| (chart.size + GAP * texel).element_product();
    let [min, max] = bounds(corners.iter().flatten().copied());
    let area: f64 = corners.iter().map(|&corners| double_area(corners).abs() / 2.0).sum();
    let mut halves = [(Vec::new(), Vec::new()), (Vec::new(), Vec::new())];
    if area < WELL_FILLED * (max - min).element_product() && max.x - min.x > 2.0 * GAP * texel {
        for (&triangle, &[a, b, c]) in triangles.iter().zip(&corners) {
            let is_right = (a.x + b.x + c.x) / 3.0 > min.x.midpoint(max.x);
            halves[usize::from(is_right)].extend([(triangle, [a, b, c])]);
        }
    }
    let whole = Chart::new(triangles, corners);
    if halves.iter().any(|(triangles, _)| triangles.is_empty()) {
        return vec![whole];
    }
    let pieces =
        halves.into_iter().flat_map(|(triangles, corners)| compact(triangles, corners, texel));
    let pieces: Vec<_> = pieces.collect();
    if pieces.iter().map(room).sum::<f64>() < WORTH_A_SEAM * room(&whole) {
        pieces
    } else {
        vec![whole]
    }
}

/// The turn that gives the smallest box, lying on its longer side.
fn best_turn(corners: &[[DVec2; 3]]) -> DVec2 {
    let size = |turn: DVec2| {
        let [min, max] = bounds(corners.iter().flatten().map(|&corner| turn.rotate(corner)));
        max - min
    };
    let area = |corners: &&[DVec2; 3]| double_area(**corners).abs();
    let largest = corners.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
    let edges = largest.into_iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]);
    let level = edges.filter_map(|edge| DVec2::new(edge.x, -edge.y).try_normalize());
    let even = (0..TURNS).map(|step| DVec2::new((TURNS - step).into(), step.into()).normalize());
    // The perimeter settles a lone triangle, whose three boxes have the same area.
    let cost = |size: DVec2| size.element_product() + 0.01 * size.length_squared();
    let turns = level.chain(even).map(|turn| (turn, size(turn)));
    let best = turns.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
    best.map_or(DVec2::X, |(turn, size)| if size.x < size.y { turn.perp() } else { turn })
}
