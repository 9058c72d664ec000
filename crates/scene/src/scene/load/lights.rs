//! The lighting, and a node's light.

use std::path::PathBuf;

use glam::{Mat3, Vec3};
use goldraster_base::{Image, Result};
use goldraster_core::math;

use crate::description::{self, Color};
use crate::geometry::world_matrix;
use crate::level::Lamp;
use crate::scene::file::Place;
use crate::shaders::{Falloff, Light, Lighting, Probes, SkyMap};

/// The lighting, as yet without lights. Its files are added to `files`, even if it fails.
pub fn lighting(
    keys: &description::Lighting,
    at: Place,
    files: &mut Vec<PathBuf>,
) -> Result<Lighting> {
    let mut lighting = Lighting::default();
    lighting.ambient = keys.ambient.map_or(lighting.ambient, Color::rgb);
    lighting.bounce = keys.bounce.unwrap_or(lighting.bounce);
    if let Some(file) = at.name_if("sky_map", &keys.sky_map) {
        files.push(file.path()?);
        let image = Image::open(file.path()?).map_err(|error| file.at.blame(error))?;
        let rotation = keys.sky_rotation.map_or(Vec3::ZERO, Vec3::from);
        let turn = Mat3::from_mat4(world_matrix(Vec3::ZERO, rotation, Vec3::ONE));
        lighting.sky_map = Some(SkyMap { image, turn });
        lighting.sky = Vec3::ONE;
    }
    lighting.sky = keys.sky.map_or(lighting.sky, Color::rgb);
    if let Some(file) = at.name_if("probes", &keys.probes) {
        files.push(file.path()?);
        lighting.probes = Probes::open(file.path()?).map_err(|error| file.at.blame(error))?;
    }
    Ok(lighting)
}

/// The light of a node that is turned by `turn`.
pub fn lamp(keys: &description::Light, at: Place, turn: Mat3) -> Result<Lamp> {
    let color = keys.color.map_or(Vec3::ONE, Color::rgb) * keys.brightness.unwrap_or(1.0);
    if !color.is_finite() {
        return Err(at.error_in(&["color", "brightness"], "the light is too bright for a float"));
    }
    let offset = keys.offset.map_or(Vec3::ZERO, Vec3::from);
    let falloff = keys.falloff.unwrap_or_default();
    let endless = (falloff == Falloff::InverseSquare).then_some(f32::INFINITY);
    let radius = || keys.radius.or(endless).ok_or_else(|| at.lacks("a light", "radius"));
    let direction = || match keys.direction {
        Some(direction) => Ok(turn * Vec3::from(direction)),
        None => Err(at.lacks("a light", "direction")),
    };
    let mut light = match (keys.sun, keys.cone) {
        (Some(true), _) => {
            at.forbid(&["radius", "falloff", "cone"], "does not apply to a sun")?;
            Light::sun(direction()?, color)
        }
        (_, Some(cone)) => Light::flashlight(offset, radius()?, color, direction()?, cone),
        (_, None) => {
            at.forbid(&["direction"], "needs a `cone` for a flashlight, or `sun = true`")?;
            Light::point(offset, radius()?, color)
        }
    };
    light.size = if keys.sun == Some(true) {
        at.forbid(&["size"], "does not apply to a sun, which has an `angle`")?;
        keys.angle.map_or(0.0, |angle| math::tan(angle.to_radians() / 2.0))
    } else {
        at.forbid(&["angle"], "needs `sun = true`; a lamp has a `size`")?;
        keys.size.unwrap_or(0.0)
    };
    light.baked = keys.baked.unwrap_or(light.baked);
    Ok(Lamp { light: light.with_falloff(falloff), offset })
}
