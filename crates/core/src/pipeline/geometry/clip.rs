//! Clipping to 0 ≤ z ≤ w, and to the guard band, which by itself implies w ≥ 0.

use glam::{DVec2, DVec4};

const PLANES: usize = 6;

/// The outcode of a position that drops its primitive: NaN, infinite, or the eye itself.
pub(super) const UNUSABLE: u8 = 1 << PLANES;

/// A vertex of a clipped primitive. Varyings are never clipped: its barycentrics in the whole
/// primitive, for the second and third vertices, find them later.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub position: DVec4,
    pub barycentrics: DVec2,
}

/// What is not clipped.
#[derive(Clone, Copy)]
pub(super) struct Volume {
    /// The guard band, as the greatest x / w and y / w.
    pub reach: DVec2,
    pub has_depth_planes: bool,
}

/// How far inside each plane a position is.
#[inline(always)]
fn distances(DVec4 { x, y, z, w }: DVec4, volume: Volume) -> [f64; PLANES] {
    let reach = volume.reach;
    let [near, far] = if volume.has_depth_planes { [z, w - z] } else { [0.0; 2] };
    [near, far, reach.x * w + x, reach.x * w - x, reach.y * w + y, reach.y * w - y]
}

/// A bit for each plane that the position is outside of; 0 if it needs no clipping.
#[inline(always)]
pub(super) fn outcode(position: DVec4, volume: Volume) -> u8 {
    let outside = distances(position, volume).map(|distance| u8::from(distance < 0.0));
    let code = (0..PLANES).fold(0, |code, plane| code | outside[plane] << plane);
    let is_usable = position.element_sum().is_finite() && (code != 0 || position.w > 0.0);
    if is_usable { code } else { UNUSABLE }
}

/// The part of a triangle that is inside, as a convex polygon.
pub(super) fn triangle(points: [Point; 3], volume: Volume) -> Vec<Point> {
    (0..PLANES).fold(points.to_vec(), |polygon, plane| {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (at, &from) in polygon.iter().enumerate() {
            let to = polygon[(at + 1) % polygon.len()];
            let [here, there] = [from, to].map(|point| distances(point.position, volume)[plane]);
            if here >= 0.0 {
                kept.push(from);
            }
            if (here < 0.0) != (there < 0.0) {
                kept.push(crossing(from, here, to, there));
            }
        }
        kept
    })
}

/// The part of a line that is inside.
pub(super) fn line(points: [Point; 2], volume: Volume) -> Option<[Point; 2]> {
    (0..PLANES).try_fold(points, |[from, to], plane| {
        let [here, there] = [from, to].map(|point| distances(point.position, volume)[plane]);
        match (here < 0.0, there < 0.0) {
            (false, false) => Some([from, to]),
            (false, true) => Some([from, crossing(from, here, to, there)]),
            (true, false) => Some([crossing(from, here, to, there), to]),
            (true, true) => None,
        }
    })
}

/// Where an edge meets a plane. Swapping its ends changes no bit, so two triangles that share the
/// edge still meet exactly.
fn crossing(a: Point, a_distance: f64, b: Point, b_distance: f64) -> Point {
    let total = a_distance.abs() + b_distance.abs();
    let (a_weight, b_weight) = (b_distance.abs() / total, a_distance.abs() / total);
    // A coordinate that both ends share, such as a flat layer's depth, stays exact.
    let between = |a: f64, b: f64| if a == b { a } else { a * a_weight + b * b_weight };
    Point {
        position: std::array::from_fn(|axis| between(a.position[axis], b.position[axis])).into(),
        barycentrics: a.barycentrics * a_weight + b.barycentrics * b_weight,
    }
}
