//! `[lighting]`, and a node's `light`.

use glam::{Mat3, Vec3};

use crate::level::Lamp;
use crate::scene::syntax::{Table, Value};
use crate::{Light, Lighting, Result};

/// The lighting, as yet without lights.
pub fn lighting(value: Option<Value>) -> Result<Lighting> {
    let mut lighting = Lighting::default();
    if let Some(value) = value {
        let table = value.table("`lighting`")?.only(&["ambient", "bounce", "sky", "probes"])?;
        table.fill(&mut lighting.ambient, "ambient", Value::rgb)?;
        table.fill(&mut lighting.bounce, "bounce", Value::not_negative)?;
        table.fill(&mut lighting.sky, "sky", Value::rgb)?;
    }
    Ok(lighting)
}

/// The light of a node that is turned by `turn`, and whether it is active.
pub fn light(value: Value, turn: Mat3) -> Result<(Lamp, bool)> {
    let keys =
        ["color", "brightness", "radius", "offset", "direction", "cone", "sun", "active", "baked"];
    let table = value.table("a light")?.only(&keys)?;
    let color = table.read("color", Value::rgb)?.unwrap_or(Vec3::ONE)
        * table.read("brightness", Value::number)?.unwrap_or(1.0);
    if !color.is_finite() {
        return Err(table.error_in(&["color", "brightness"], "the light is too bright for a float"));
    }
    let offset = table.read("offset", Value::point)?.unwrap_or(Vec3::ZERO);
    let mut light = if table.switch("sun")? {
        table.forbid(&["radius", "cone"], "does not apply to a sun")?;
        Light::sun(turn * table.need("direction", Value::direction)?, color)
    } else {
        lamp(table, offset, turn, color)?
    };
    table.fill(&mut light.baked, "baked", Value::flag)?;
    Ok((Lamp { light, offset }, table.read("active", Value::flag)?.unwrap_or(true)))
}

fn lamp(table: Table, position: Vec3, turn: Mat3, color: Vec3) -> Result<Light> {
    let cone = table.read("cone", cone)?;
    if cone.is_none() {
        table.forbid(&["direction"], "needs a `cone` for a flashlight, or `sun = true`")?;
    }
    let radius = table.need("radius", Value::positive)?;
    let Some(cone) = cone else { return Ok(Light::point(position, radius, color)) };
    let direction = turn * table.need("direction", Value::direction)?;
    Ok(Light::flashlight(position, radius, color, direction, cone))
}

fn cone(value: Value) -> Result<[f32; 2]> {
    let [inner, outer] = value.numbers()?;
    if 0.0 <= inner && inner <= outer && outer <= 180.0 {
        return Ok([inner, outer]);
    }
    Err(value.must_be("[inner, outer], with 0 ≤ inner ≤ outer ≤ 180 degrees"))
}
