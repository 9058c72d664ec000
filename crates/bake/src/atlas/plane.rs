//! Measures of flat triangles.

use glam::DVec2;

/// The least and the greatest x of the part of a triangle from `top` to `bottom`.
pub(super) fn span([a, b, c]: [DVec2; 3], top: f64, bottom: f64) -> [f64; 2] {
    let [mut left, mut right] = [f64::INFINITY, f64::NEG_INFINITY];
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let high = from.y.min(to.y).max(top);
        let low = from.y.max(to.y).min(bottom);
        for y in [high, low].into_iter().filter(|_| high <= low && from.y != to.y) {
            let x = from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            [left, right] = [left.min(x), right.max(x)];
        }
    }
    [left, right]
}

/// The least and the greatest corner of their box.
pub(super) fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let nowhere = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.into_iter().fold(nowhere, |[min, max], point| [min.min(point), max.max(point)])
}

/// Its sign is the winding.
pub(super) fn double_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a)
}
