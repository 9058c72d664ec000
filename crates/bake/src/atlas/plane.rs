//! Measures of flat triangles.

use std::ops::Range;

use glam::DVec2;

/// An edge that crosses into a texel by less than this has only been rounded there.
const GRAZE: f64 = 1e-3;

/// Each row of texels that a triangle covers any of, and the columns where it does.
pub(super) fn rows(corners: [DVec2; 3]) -> impl Iterator<Item = (u32, Range<u32>)> {
    let reached = |low: f64, high: f64| {
        let first = (low + GRAZE).min(low.midpoint(high)).floor();
        first as u32..(high - GRAZE).ceil().max(first + 1.0) as u32
    };
    let [min, max] = bounds(corners);
    reached(min.y, max.y).filter(move |_| double_area(corners) != 0.0).map(move |y| {
        let [left, right] = span(corners, f64::from(y), f64::from(y + 1));
        (y, reached(left, right))
    })
}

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
