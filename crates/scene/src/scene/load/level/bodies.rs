//! A node's `collider`, and the ground that it stands on.

use glam::{Affine3, Mat4, Vec3, Vec4};
use goldraster_base::Result;

use crate::Bounds;
use crate::description::Collider;
use crate::level::Up;
use crate::scene::Content;
use crate::scene::load::nodes::Member;
use crate::scene::node::Node;
use crate::scene::render_target::OUTPUT;

/// Where the file does not say what is up, the camera does.
pub fn up(written: Option<[f32; 3]>, content: &Content) -> Result<Up> {
    let camera = content.camera_of(OUTPUT, None)?;
    let to_clip = camera.projection * camera.view;
    let [right, rising, _, away] = [0, 1, 2, 3].map(|row| to_clip.row(row).truncate());
    let is_room = away == Vec3::ZERO && right.z == 0.0 && rising.z == 0.0;
    Ok(match (written, content.camera.look().map(|look| Vec3::from(look.up))) {
        (Some(up), _) => Up::nearest(up.into()),
        // A GameMaker camera may stand on its head.
        (None, Some(up)) => Up::nearest(up * up.dot(rising).signum()),
        (None, None) if is_room => Up::ROOM,
        (None, None) => Up::nearest(rising),
    })
}

/// A node's box, measured from its position. What the file leaves out is its mesh's.
pub fn body(up: Up, node: &Member, content: &Content) -> Result<Option<Bounds>> {
    let mesh =
        extent(&node.look, content).filter(|mesh| mesh.min.is_finite() && mesh.max.is_finite());
    let mesh = mesh.map(|mesh| up.upright_box(mesh));
    let mut ground = mesh.map(|Bounds { min, max }| [min.x, min.y, max.x, max.y]);
    let mut height = up.room_height().or(mesh.map(|mesh| [mesh.min.z, mesh.max.z]));
    match node.keys.collider {
        Some(Collider::Mesh(false)) => return Ok(None),
        Some(Collider::Box { ground: own_ground, height: own_height }) => {
            let lacks = |key| node.at.at("collider").lacks("a collider", key);
            ground = Some(own_ground.or(ground).ok_or_else(|| lacks("box"))?);
            height = Some(own_height.or(height).ok_or_else(|| lacks("height"))?);
        }
        Some(Collider::Mesh(true)) | None => {}
    }
    Ok(ground.zip(height).map(|([left, near, right, far], [low, high])| {
        up.world_box(Bounds { min: Vec3::new(left, near, low), max: Vec3::new(right, far, high) })
    }))
}

/// The box around what a node draws in the world, measured from its position.
fn extent(node: &Node, content: &Content) -> Option<Bounds> {
    let mesh = &content.assets.meshes[node.mesh.filter(|mesh| !mesh.is_screen)?.index];
    let turned = Affine3::from_mat4(Mat4 { w_axis: Vec4::W, ..node.world });
    Some(Bounds::around(mesh.bounds().corners().map(|corner| turned.transform_point3(corner))))
}
