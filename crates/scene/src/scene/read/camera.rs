//! `[camera]`, and a surface's `camera`.

use glam::{UVec2, Vec2, Vec3};

use crate::scene::lens::{Lens, Look};
use crate::scene::syntax::{Kinds, Table, Value};
use crate::{Camera, Result};

pub const CAMERAS: Kinds = Kinds {
    selector: "kind",
    shared: &[],
    kinds: &[
        ("pixel", &["position", "size"]),
        ("perspective", &["position", "target", "up", "fov", "near", "far"]),
        ("orthographic", &["position", "target", "up", "height", "near", "far"]),
        ("matrices", &["view", "projection"]),
        (
            "gamemaker",
            &["view", "projection", "position", "target", "up", "fov", "aspect", "near", "far"],
        ),
    ],
};

pub fn lens(value: Value) -> Result<Lens> {
    let table = value.table("a camera")?;
    let lens = match table.kind(&CAMERAS)? {
        "pixel" => Lens::Pixel {
            position: table.read("position", Value::vec2)?.unwrap_or(Vec2::ZERO),
            size: table.read("size", extent)?,
        },
        "perspective" => Lens::Perspective {
            look: look(table, [0.1, 1000.0], Value::positive)?,
            fov: table.read("fov", fov)?.unwrap_or(60.0),
        },
        "orthographic" => Lens::Orthographic {
            look: look(table, [0.1, 1000.0], Value::number)?,
            height: table.need("height", Value::not_zero)?,
        },
        "matrices" => Lens::Fixed(Camera::from_matrices(
            table.need("view", Value::matrix)?,
            table.need("projection", Value::matrix)?,
        )),
        _ => gamemaker(table)?,
    };
    lens.camera(UVec2::ONE, UVec2::ONE).map_err(|error| value.blame(error))?;
    Ok(lens)
}

fn gamemaker(table: Table) -> Result<Lens> {
    if table.has("view") || table.has("projection") {
        let arguments = ["position", "target", "up", "fov", "aspect", "near", "far"];
        table.forbid(&arguments, "cannot go with `view` and `projection`, which say it all")?;
        return Ok(Lens::Fixed(Camera::gamemaker(
            table.need("view", Value::matrix)?,
            table.need("projection", Value::matrix)?,
        )));
    }
    Ok(Lens::GameMaker {
        look: look(table, [1.0, 32_000.0], Value::number)?,
        fov: table.read("fov", signed_fov)?.unwrap_or(60.0),
        aspect: table.read("aspect", Value::not_zero)?,
    })
}

fn look<'a>(
    table: Table<'a>,
    [near, far]: [f32; 2],
    distance: fn(Value<'a>) -> Result<f32>,
) -> Result<Look> {
    let look = Look {
        position: table.need("position", Value::vec3)?,
        target: table.need("target", Value::vec3)?,
        up: table.read("up", Value::direction)?.unwrap_or(Vec3::Y),
        near: table.read("near", distance)?.unwrap_or(near),
        far: table.read("far", distance)?.unwrap_or(far),
    };
    if look.position == look.target {
        return Err(table.error_in(&["position", "target"], "`position` and `target` must differ"));
    }
    if look.near == look.far {
        return Err(table.error_in(&["near", "far"], "`near` and `far` must differ"));
    }
    Ok(look)
}

fn extent(value: Value) -> Result<Vec2> {
    let [width, height] = value.array("a width and a height")?;
    Ok(Vec2::new(width.not_zero()?, height.not_zero()?))
}

fn fov(value: Value) -> Result<f32> {
    value.number_if(|fov| fov > 0.0 && fov < 180.0, "an angle between 0 and 180 degrees")
}

fn signed_fov(value: Value) -> Result<f32> {
    value.number_if(|fov| fov != 0.0 && fov.abs() < 180.0, "an angle within ±180 degrees but 0")
}
