//! Cutting a polygon into triangles.

use glam::{DVec2, DVec3};

/// Triangles that cover a polygon and are wound as it is, as numbers of its corners. It may be
/// concave, not quite flat, or have corners in a line.
pub(super) fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    let fan = || (2..corners.len()).map(|i| [0, i - 1, i]).collect();
    let Some(flat) = flatten(corners) else { return fan() };
    let turn = |[a, b, c]: [usize; 3]| (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]);
    if (0..flat.len()).all(|i| turn([i, i + 1, i + 2].map(|at| at % flat.len())) > 0.0) {
        return fan();
    }
    let mut ears: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat.iter().map(DVec2::to_array), &[], &mut ears);
    let wound = |&[a, b, c]: &[usize; 3]| if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
    ears.as_chunks().0.iter().map(wound).collect()
}

/// The corners seen along the axis that the polygon faces most, so that they run
/// counter-clockwise. `None` if it has no area.
fn flatten(corners: &[DVec3]) -> Option<Vec<DVec2>> {
    let first = *corners.first()?;
    let area: DVec3 = corners.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
    let axis = area.abs().max_position();
    let project =
        |p: &DVec3| DVec2::new(p[(axis + 1) % 3] * area[axis].signum(), p[(axis + 2) % 3]);
    (area[axis] != 0.0).then(|| corners.iter().map(project).collect())
}
