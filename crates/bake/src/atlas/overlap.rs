//! Finds flat triangles that lie on one another, by looking at a grid of points.

use glam::{DVec2, UVec2};

use super::plane::{bounds, span};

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
    let mut once = 0;
    let mut again = 0;
    let mut pair = None;
    for (number, triangle) in triangles.iter().enumerate() {
        // The odd offset keeps the points off the lines of a regular mesh.
        let corners = triangle.map(|corner| (corner - min) * scale + DVec2::new(0.37, 0.59));
        for_each_point(corners, |at| {
            let owner = &mut owners[(at.y * size.x + at.x) as usize];
            if *owner == u32::MAX {
                *owner = number as u32;
                once += 1;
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
