//! Finds flat triangles that lie on one another, by looking at a grid of points.

use glam::{DVec2, UVec2};

/// A point this close to an edge, as a share of the grid's step, is not inside: charts may touch.
const TOUCHING: f64 = 0.01;

/// The most points along each side.
const MOST_POINTS: f64 = 2048.0;

pub(super) struct Overlap {
    /// The share of the covered points that are covered again.
    pub share: f64,
    /// Two triangles that cover one point, by their place in the list.
    pub pair: [usize; 2],
}

/// Looks at about `points` points along the longer side of the triangles' box. A pair only counts
/// if `are_rivals`.
pub(super) fn find(
    triangles: &[[DVec2; 3]],
    points: f64,
    are_rivals: impl Fn(usize, usize) -> bool,
) -> Option<Overlap> {
    let [min, max] = bounds(triangles.iter().flatten().copied());
    let scale = points.clamp(8.0, MOST_POINTS) / (max - min).max_element();
    if triangles.len() < 2 || !scale.is_finite() {
        return None;
    }
    let size = ((max - min) * scale).as_uvec2() + 2;
    let mut owners = vec![u32::MAX; size.element_product() as usize];
    let (mut once, mut again, mut pair) = (0, 0, None);
    for (number, triangle) in triangles.iter().enumerate() {
        // The odd offset keeps the points off the lines of a regular mesh.
        let corners = triangle.map(|corner| (corner - min) * scale + DVec2::new(0.37, 0.59));
        for_each_point(corners, |at| {
            let owner = &mut owners[(at.y * size.x + at.x) as usize];
            if *owner == u32::MAX {
                (*owner, once) = (number as u32, once + 1);
            } else if are_rivals(*owner as usize, number) {
                pair.get_or_insert([*owner as usize, number]);
                again += 1;
            }
        });
        // A texture that repeats has every face on the whole grid, and need not be drawn out.
        if again > owners.len() {
            break;
        }
    }
    pair.map(|pair| Overlap { share: (again as f64 / f64::from(once)).min(1.0), pair })
}

/// Visits the points with whole coordinates that are well inside a triangle.
fn for_each_point(corners: [DVec2; 3], mut visit: impl FnMut(UVec2)) {
    let [min, max] = bounds(corners);
    for y in (min.y + TOUCHING).ceil() as u32..(max.y - TOUCHING).ceil() as u32 {
        let [left, right] = span(corners, f64::from(y), f64::from(y));
        for x in (left + TOUCHING).ceil() as u32..(right - TOUCHING).ceil() as u32 {
            visit(UVec2::new(x, y));
        }
    }
}

/// The least and the greatest x of the part of a triangle from `top` to `bottom`.
pub(super) fn span([a, b, c]: [DVec2; 3], top: f64, bottom: f64) -> [f64; 2] {
    let [mut left, mut right] = [f64::INFINITY, f64::NEG_INFINITY];
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (high, low) = (from.y.min(to.y).max(top), from.y.max(to.y).min(bottom));
        for y in [high, low].into_iter().filter(|_| high <= low && from.y != to.y) {
            let x = from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            [left, right] = [left.min(x), right.max(x)];
        }
    }
    [left, right]
}

pub(super) fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let nowhere = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.into_iter().fold(nowhere, |[min, max], point| [min.min(point), max.max(point)])
}

pub(super) fn double_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a)
}
