//! Lays a chart flat, in as small a box as it can.

use glam::{DVec2, Vec2, Vec3};

use super::overlap;
use super::plane::{bounds, double_area};
use crate::world::{Instance, World};

/// How many even turns of a quarter circle are tried for a chart's box.
const TURNS: u32 = 16;

/// The texels between two charts, with the usual padding.
const GAP: f64 = 5.0;

/// A chart that covers less of its box than this is cut, if the pieces need only that share of it.
const WELL_FILLED: f64 = 0.6;
const WORTH_A_SEAM: f64 = 0.9;

pub(super) struct Chart {
    pub triangles: Vec<u32>,
    /// Of each triangle, from 0 to 1 across the chart's box.
    pub corners: Vec<[DVec2; 3]>,
    /// The box, scaled so that the chart has the area that it has in the world.
    pub size: DVec2,
}

impl Chart {
    /// All of a surface, by its own coordinates.
    pub fn of_own(world: &World, instance: &Instance, uvs: &[[Vec2; 3]]) -> Self {
        let triangles = instance.triangles.clone().map(|at| at as u32).collect();
        Self::new(world, triangles, uvs.iter().map(|uvs| uvs.map(|uv| uv.as_dvec2())).collect())
    }

    fn new(world: &World, triangles: Vec<u32>, mut corners: Vec<[DVec2; 3]>) -> Self {
        let area: f64 = triangles.iter().map(|&at| world.triangles[at as usize].area()).sum();
        let flat: f64 = corners.iter().map(|&corners| double_area(corners).abs() / 2.0).sum();
        let [min, max] = bounds(corners.iter().flatten().copied());
        let extent = (max - min).max(DVec2::splat(f64::MIN_POSITIVE));
        corners.iter_mut().flatten().for_each(|corner| *corner = (*corner - min) / extent);
        let scale = if flat > 0.0 { (area / flat).sqrt() } else { 1.0 };
        Self { triangles, corners, size: extent * scale }
    }
}

/// Projects triangles along `axis`. Where they wind over themselves, as a spiral ramp does, the
/// upper half is parted from the lower.
pub(super) fn flatten(
    world: &World,
    mut triangles: Vec<u32>,
    axis: Vec3,
    texel: f64,
    charts: &mut Vec<Chart>,
) {
    let (right, up) = axis.as_dvec3().normalize().any_orthonormal_pair();
    let places = |triangle: u32| world.triangles[triangle as usize].corners.map(|at| at.as_dvec3());
    let project =
        |&triangle: &u32| places(triangle).map(|at| DVec2::new(at.dot(right), at.dot(up)));
    let corners: Vec<_> = triangles.iter().map(project).collect();
    let [min, max] = bounds(corners.iter().flatten().copied());
    if overlap::find(&corners, 2.0 * (max - min).max_element() / texel, |_, _| true).is_some() {
        let height = |at: u32| places(at).iter().map(|at| at.dot(axis.as_dvec3())).sum::<f64>();
        triangles.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        let upper = triangles.split_off(triangles.len() / 2);
        flatten(world, triangles, axis, texel, charts);
        return flatten(world, upper, axis, texel, charts);
    }
    charts.extend(compact(world, triangles, corners, texel));
}

/// One chart; or, for a ring or a long curve whose box is mostly empty, the pieces that need less
/// of the atlas.
fn compact(
    world: &World,
    triangles: Vec<u32>,
    mut corners: Vec<[DVec2; 3]>,
    texel: f64,
) -> Vec<Chart> {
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
    let whole = Chart::new(world, triangles, corners);
    if halves.iter().any(|(triangles, _)| triangles.is_empty()) {
        return vec![whole];
    }
    let pieces = halves
        .into_iter()
        .flat_map(|(triangles, corners)| compact(world, triangles, corners, texel));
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
