//! A camera as a scene file writes it.

use glam::{Mat4, Vec3};

use crate::Winding;
use goldraster_scene::scene::{Lens, Look};

/// A `[camera]` table that reads back as exactly this camera.
pub(super) fn to_toml(lens: &Lens) -> String {
    let (kind, keys) = match *lens {
        Lens::Pixel { position, size } => {
            let size = size.map(|size| key("size", size.as_ref())).unwrap_or_default();
            ("pixel", key("position", position.as_ref()) + &size)
        }
        Lens::Perspective { look, fov } => ("perspective", look_keys(look) + &key("fov", &[fov])),
        Lens::Orthographic { look, height } => {
            ("orthographic", look_keys(look) + &key("height", &[height]))
        }
        Lens::GameMaker { look, fov, aspect } => {
            let aspect = aspect.map(|aspect| key("aspect", &[aspect])).unwrap_or_default();
            ("gamemaker", look_keys(look) + &key("fov", &[fov]) + &aspect)
        }
        Lens::Fixed(camera) => {
            // Reading a GameMaker camera negates its y, so writing it must too.
            let is_gamemaker = camera.front == Winding::Clockwise;
            let (kind, y) = if is_gamemaker { ("gamemaker", -1.0) } else { ("matrices", 1.0) };
            let projection = Mat4::from_scale(Vec3::new(1.0, y, 1.0)) * camera.projection;
            (kind, key("view", camera.view.as_ref()) + &key("projection", projection.as_ref()))
        }
    };
    format!("[camera]\nkind = \"{kind}\"\n{keys}")
}

fn look_keys(Look { position, target, up, near, far }: Look) -> String {
    let points = [("position", position), ("target", target), ("up", up)];
    let points = points.map(|(name, point)| key(name, point.as_ref())).concat();
    points + &key("near", &[near]) + &key("far", &[far])
}

fn key(name: &str, numbers: &[f32]) -> String {
    match numbers {
        [number] => format!("{name} = {number:?}\n"),
        _ => format!("{name} = {numbers:?}\n"),
    }
}
