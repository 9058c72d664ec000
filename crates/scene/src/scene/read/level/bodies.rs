//! A node's `collider`, and the ground that it stands on.

use glam::{Vec2, Vec3};

use crate::level::Up;
use crate::scene::syntax::{Table, Value};
use crate::scene::{Lens, Scene};
use crate::{Bounds, Result};

/// Where the file does not say what is up, the camera does.
pub fn up(written: Option<Vec3>, scene: &Scene) -> Result<Up> {
    let camera = scene.camera()?;
    let to_clip = camera.projection * camera.view;
    let [right, rising, _, away] = [0, 1, 2, 3].map(|row| to_clip.row(row).truncate());
    let is_room = away == Vec3::ZERO && right.z == 0.0 && rising.z == 0.0;
    Ok(match (written, scene.lens) {
        (Some(up), _) => Up::nearest(up),
        (None, Lens::Pixel { .. } | Lens::Fixed(_)) if is_room => Up::ROOM,
        (None, Lens::Pixel { .. } | Lens::Fixed(_)) => Up::nearest(rising),
        // A GameMaker camera may stand on its head.
        (
            None,
            Lens::Perspective { look, .. }
            | Lens::Orthographic { look, .. }
            | Lens::GameMaker { look, .. },
        ) => Up::nearest(look.up * look.up.dot(rising).signum()),
    })
}

/// A node's box, measured from its position. What the file leaves out is the `mesh`'s.
pub fn body(up: Up, node: Table, mesh: Option<Bounds>) -> Result<Option<Bounds>> {
    let mesh = mesh.filter(|mesh| mesh.min.is_finite() && mesh.max.is_finite());
    let mesh = mesh.map(|mesh| up.upright_box(mesh));
    let mut area = mesh.map(|mesh| [mesh.min, mesh.max].map(Vec3::truncate));
    let mut height = up.room_height().or(mesh.map(|mesh| [mesh.min.z, mesh.max.z]));
    match node.get("collider") {
        Some(flag) if flag.item.get_ref().as_bool() == Some(false) => return Ok(None),
        Some(flag) if flag.item.get_ref().is_bool() => {}
        Some(value) => {
            let table = value.table("a collider")?.only(&["box", "height"])?;
            if area.is_none() || table.has("box") {
                area = Some(table.need("box", corners)?);
            }
            if height.is_none() || table.has("height") {
                height = Some(table.need("height", range)?);
            }
        }
        None => {}
    }
    Ok(area.zip(height).map(|([min, max], [low, high])| {
        up.world_box(Bounds { min: min.extend(low), max: max.extend(high) })
    }))
}

fn corners(value: Value) -> Result<[Vec2; 2]> {
    let [a, b, c, d] = value.numbers()?;
    let error = || value.must_be("two corners on the ground, with the lower numbers first");
    (a <= c && b <= d).then_some([Vec2::new(a, b), Vec2::new(c, d)]).ok_or_else(error)
}

fn range(value: Value) -> Result<[f32; 2]> {
    let [low, high] = value.numbers()?;
    (low <= high).then_some([low, high]).ok_or_else(|| value.must_be("[bottom, top]"))
}
