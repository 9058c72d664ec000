//! The lightmap coordinates that meshes bring with them.

use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};
use goldraster_base::{Error, Result};
use goldraster_scene::scene::baking::Part;

use super::overlap;
use super::plane::{bounds, double_area};
use crate::world::{Instance, World};

/// Unwrapping tools fold a sliver here and there. More overlap than this is a mistake.
const SLIGHT_OVERLAP: f64 = 0.002;

/// The part's own coordinates for each of its triangles, if it has any.
pub(super) fn own_uvs(
    part: &Part,
    instance: &Instance,
    world: &World,
) -> Result<Option<Vec<[Vec2; 3]>>> {
    let uv =
        |vertex: u32| part.mesh.vertices()[(vertex - instance.first_vertex) as usize].lightmap_uv;
    let triangles = &world.triangles[instance.triangles.clone()];
    let uvs: Vec<_> = triangles.iter().map(|triangle| triangle.vertices.map(uv)).collect();
    let flat: Vec<_> = uvs.iter().map(|corners| corners.map(|uv| uv.as_dvec2())).collect();
    if flat.iter().all(|&corners| double_area(corners) == 0.0) {
        return Ok(None);
    }
    let found = overlap::find(&flat, 64.0 + 4.0 * (flat.len() as f64).sqrt(), |_, _| true);
    let Some(found) = found.filter(|found| found.share > SLIGHT_OVERLAP) else {
        return Ok(Some(uvs));
    };
    let node = &part.label;
    let percent = found.share * 100.0;
    let DVec2 { x, y } = flat[found.pair[1]].iter().sum::<DVec2>() / 3.0;
    let message = format!(
        "the lightmap coordinates of {node} overlap, over {percent:.1}% of their area and first \
         near ({x:.2}, {y:.2})"
    );
    Err(Error::new(message)
        .help("give each face a place of its own, or let the bake do it with --unwrap"))
}

/// Whether every part has coordinates of its `own`, and they keep apart and within the atlas.
pub(super) fn form_one_atlas(
    parts: &[Part],
    world: &World,
    own: &[Option<Vec<[Vec2; 3]>>],
) -> bool {
    let mut triangles = Vec::new();
    let mut owners = Vec::new();
    for (number, (part, instance)) in parts.iter().zip(&world.instances).enumerate() {
        if part.is_decal || instance.triangles.is_empty() {
            continue;
        }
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
