//! `[camera]`, and the `camera` of a surface or a pass.

use glam::UVec2;
use goldraster_base::Result;

use super::values::{array, direction, not_zero, number, number_if, numbers, positive};
use crate::description::{Camera, Look};
use crate::scene::file::{Keys, Kinds, Place};

pub const KINDS: Kinds<Camera> = Kinds {
    selector: "kind",
    kinds: &[
        ("pixel", pixel),
        ("perspective", perspective),
        ("orthographic", orthographic),
        ("matrices", matrices),
        ("gamemaker", gamemaker),
    ],
};

const USUAL: Look = Look::new([0.0; 3], [0.0; 3]);

pub fn camera(at: Place) -> Result<Camera> {
    let camera = Keys::read(at, "a camera", |keys| keys.kind(&KINDS))?;
    camera.fit(UVec2::ONE, UVec2::ONE).map_err(|error| at.blame(error))?;
    Ok(camera)
}

fn pixel(keys: &mut Keys) -> Camera {
    Camera::Pixel {
        position: keys.get("position", numbers).unwrap_or_default(),
        size: keys.get("size", |at| array(at, "a width and a height", not_zero)),
    }
}

fn perspective(keys: &mut Keys) -> Camera {
    let is_angle = |fov| fov > 0.0 && fov < 180.0;
    let fov = |at| number_if(at, is_angle, "an angle between 0 and 180 degrees");
    Camera::Perspective {
        look: look(keys, USUAL, positive),
        fov: keys.get("fov", fov).unwrap_or(Camera::FOV),
    }
}

fn orthographic(keys: &mut Keys) -> Camera {
    Camera::Orthographic { look: look(keys, USUAL, number), height: keys.need("height", not_zero) }
}

fn matrices(keys: &mut Keys) -> Camera {
    Camera::Matrices {
        view: keys.need("view", numbers),
        projection: keys.need("projection", numbers),
    }
}

fn gamemaker(keys: &mut Keys) -> Camera {
    if keys.has("view") | keys.has("projection") {
        let arguments = ["position", "target", "up", "fov", "aspect", "near", "far"];
        keys.forbid(&arguments, "cannot go with `view` and `projection`, which say it all");
        return Camera::GameMakerMatrices {
            view: keys.need("view", numbers),
            projection: keys.need("projection", numbers),
        };
    }
    let is_angle = |fov: f32| fov != 0.0 && fov.abs() < 180.0;
    let fov = |at| number_if(at, is_angle, "an angle within ±180 degrees but 0");
    Camera::GameMaker {
        look: look(keys, Look { near: 1.0, far: 32_000.0, ..USUAL }, number),
        fov: keys.get("fov", fov).unwrap_or(Camera::FOV),
        aspect: keys.get("aspect", not_zero),
    }
}

fn look(keys: &mut Keys, usual: Look, distance: fn(Place) -> Result<f32>) -> Look {
    let look = Look {
        position: keys.need("position", numbers),
        target: keys.need("target", numbers),
        up: keys.get("up", direction).unwrap_or(usual.up),
        near: keys.get("near", distance).unwrap_or(usual.near),
        far: keys.get("far", distance).unwrap_or(usual.far),
    };
    keys.refuse(look.position == look.target, &["position", "target"], "must differ");
    keys.refuse(look.near == look.far, &["near", "far"], "must differ");
    look
}
