//! The lightmap coordinates that meshes bring with them.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};
use goldraster_base::Error;
use goldraster_scene::scene::baking::Part;

use super::overlap;
use super::plane::{bounds, double_area};
use crate::world::{Instance, Triangle, World};

/// Unwrapping tools fold a sliver here and there. More overlap than this is a mistake.
const SLIGHT_OVERLAP: f64 = 0.002;

/// A face that has less than this share of its due of texels has lost its coordinates, and that
/// matters if it is more than this share of the part.
const COLLAPSED: f64 = 1e-4;

/// A part's coordinates, for each of its triangles.
pub(super) type OwnUvs = Vec<[Vec2; 3]>;

/// `None` if it has none.
pub(super) fn own_uvs(part: &Part, instance: &Instance, world: &World) -> Option<OwnUvs> {
    let uv =
        |vertex: u32| part.mesh.vertices()[(vertex - instance.first_vertex) as usize].lightmap_uv;
    let triangles = &world.triangles[instance.triangles.clone()];
    let uvs: OwnUvs = triangles.iter().map(|triangle| triangle.vertices.map(uv)).collect();
    let has_area = |corners: &[Vec2; 3]| double_area(corners.map(|uv| uv.as_dvec2())) != 0.0;
    uvs.iter().any(has_area).then_some(uvs)
}

/// Why a part's coordinates cannot hold its light, if they cannot.
pub(super) fn flaw(part: &Part, triangles: &[Triangle], uvs: &OwnUvs) -> Option<Error> {
    let flat: Vec<_> = uvs.iter().map(|corners| corners.map(|uv| uv.as_dvec2())).collect();
    let overlap = overlap::find(&flat, 64.0 + 4.0 * (flat.len() as f64).sqrt(), |_, _| true);
    let area: f64 = triangles.iter().map(Triangle::area).sum();
    let flat_area: f64 = flat.iter().map(|&corners| double_area(corners).abs()).sum();
    let is_collapsed = |(triangle, &corners): (&Triangle, &[DVec2; 3])| {
        let share = triangle.area() / area;
        share > COLLAPSED && double_area(corners).abs() / flat_area < COLLAPSED * share
    };
    let (fault, at) = match overlap.filter(|found| found.share > SLIGHT_OVERLAP) {
        Some(found) => {
            (format!("overlap, over {:.1}% of their area", found.share * 100.0), found.pair[1])
        }
        None => {
            ("leave some faces no area".into(), triangles.iter().zip(&flat).position(is_collapsed)?)
        }
    };
    let node = &part.label;
    let DVec2 { x, y } = flat[at].iter().sum::<DVec2>() / 3.0;
    let message = format!(
        "the lightmap coordinates of {node} {fault}, first near ({x:.2}, {y:.2}), so the bake \
         unwraps it"
    );
    Some(Error::new(message).help("give each face a place of its own, or say --unwrap"))
}

/// Whether every part that `needs` texels has coordinates of its `own`, and they keep apart and
/// within the atlas.
pub(super) fn form_one_atlas(
    parts: &[Part],
    own: &[Option<OwnUvs>],
    needs: impl Fn(usize) -> bool,
) -> bool {
    let mut triangles = Vec::new();
    let mut owners = Vec::new();
    for (number, part) in parts.iter().enumerate().filter(|&(number, _)| needs(number)) {
        let Some(uvs) = &own[number] else { return false };
        let place = |uv| within(part.lightmap_rect, uv).as_dvec2();
        triangles.extend(uvs.iter().map(|corners| corners.map(place)));
        owners.resize(triangles.len(), number);
    }
    let [min, max] = bounds(triangles.iter().flatten().copied());
    triangles.iter().any(|&corners| double_area(corners) != 0.0)
        && min.min_element() > -1e-3
        && max.max_element() < 1.0 + 1e-3
        && overlap::find(&triangles, 512.0, |a, b| owners[a] != owners[b]).is_none()
}

/// Whether they are worth packing as they are. The scattered share that one material has of a
/// model's coordinates is not.
pub(super) fn fill_their_box(uvs: &[[Vec2; 3]]) -> bool {
    let flat = || uvs.iter().map(|corners| corners.map(|uv| uv.as_dvec2()));
    let [min, max] = bounds(flat().flatten());
    flat().map(|corners| double_area(corners).abs() / 2.0).sum::<f64>()
        >= 0.25 * (max - min).element_product()
}

/// As the shaders place a coordinate in a node's `lightmap_rect`.
pub(super) fn within(rect: Vec4, uv: Vec2) -> Vec2 {
    rect.xy() + (rect.zw() - rect.xy()) * uv
}
