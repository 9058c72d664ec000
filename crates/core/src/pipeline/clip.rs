//! Clipping to 0 ≤ z ≤ w and the guard band, which together imply w ≥ 0.

use glam::{DVec2, DVec4};

const PLANES: usize = 6;

/// The outcode of a position that drops its primitive: NaN, infinite, or the eye itself.
pub(super) const UNUSABLE: u8 = 1 << PLANES;

/// A vertex of a clipped primitive. Varyings are never clipped: `weights`, the shares of the whole
/// primitive's second and third vertices, find them later.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub position: DVec4,
    pub weights: DVec2,
}

/// How far inside each plane a position is.
#[inline(always)]
fn distances(DVec4 { x, y, z, w }: DVec4, reach: DVec2) -> [f64; PLANES] {
    [z, w - z, reach.x * w + x, reach.x * w - x, reach.y * w + y, reach.y * w - y]
}

/// A bit for each plane that the position is outside of; 0 if it needs no clipping.
#[inline(always)]
pub(super) fn outcode(position: DVec4, reach: DVec2) -> u8 {
    let outside = distances(position, reach).map(|distance| u8::from(distance < 0.0));
    let code = (0..PLANES).fold(0, |code, plane| code | outside[plane] << plane);
    let is_usable = position.element_sum().is_finite() && (code != 0 || position.w > 0.0);
    if is_usable { code } else { UNUSABLE }
}

/// The part of a triangle that is inside, as a convex polygon.
pub(super) fn triangle(points: [Point; 3], reach: DVec2) -> Vec<Point> {
    (0..PLANES).fold(points.to_vec(), |polygon, plane| {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (at, &from) in polygon.iter().enumerate() {
            let to = polygon[(at + 1) % polygon.len()];
            let [here, there] = [from, to].map(|point| distances(point.position, reach)[plane]);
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
pub(super) fn line(points: [Point; 2], reach: DVec2) -> Option<[Point; 2]> {
    (0..PLANES).try_fold(points, |[from, to], plane| {
        let [here, there] = [from, to].map(|point| distances(point.position, reach)[plane]);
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
    let (a_share, b_share) = (b_distance.abs() / total, a_distance.abs() / total);
    // A coordinate that both ends share, such as a flat layer's depth, stays exact.
    let between = |a: f64, b: f64| if a == b { a } else { a * a_share + b * b_share };
    Point {
        position: std::array::from_fn(|axis| between(a.position[axis], b.position[axis])).into(),
        weights: a.weights * a_share + b.weights * b_share,
    }
}
