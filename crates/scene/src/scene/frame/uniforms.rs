//! The values that a draw gives the uniforms of a game's own shaders.

use glam::{UVec2, Vec4};
use goldraster_shader::{Scalar, Uniforms};

use super::draws::Draw;
use crate::glsl::GameMakerUniforms;
use crate::scene::custom::{Binding, Custom, Fog, UniformSetting, lamps};
use crate::shaders::{LightShape, Lighting};

/// GameMaker has this many fixed lights.
const FIXED_LIGHTS: usize = 8;

/// The values for one draw on a target of `size`.
pub fn uniforms<'a>(
    custom: &'a Custom,
    draw: &Draw,
    lighting: &Lighting,
    size: UVec2,
) -> Uniforms<'a> {
    let mut uniforms = Uniforms::new(custom.program.layout());
    uniforms.place(draw.world, &draw.camera, &draw.state);
    custom.fog.iter().for_each(|fog| set_fog(fog, &mut uniforms, draw));
    if custom.fixed_lights {
        set_fixed_lights(&mut uniforms, lighting);
    }
    for (&index, setting) in &custom.settings {
        match **setting {
            UniformSetting::Words(ref words) => uniforms.set(index, words),
            UniformSetting::From(binding) => {
                let uniform = &custom.program.layout().uniforms()[index];
                let values = follow(custom, binding, draw, lighting, size);
                let numbers = values
                    .iter()
                    .flat_map(|value| value.to_array().into_iter().take(binding.width(uniform)));
                let is_int = uniform.ty.scalar() == Some(Scalar::Int);
                let words: Vec<_> =
                    numbers.map(|it| if is_int { it as u32 } else { it.to_bits() }).collect();
                uniforms.set(index, &words);
            }
            UniformSetting::Pictures(_) => {}
        }
    }
    uniforms
}

fn follow(
    custom: &Custom,
    binding: Binding,
    draw: &Draw,
    lighting: &Lighting,
    size: UVec2,
) -> Vec<Vec4> {
    let lamps = lamps(lighting).take(custom.room_for_lamps());
    match binding {
        Binding::Lights => lamps.map(|(place, _)| place).collect(),
        Binding::LightColors => lamps.map(|(_, color)| color).collect(),
        Binding::LightCount => vec![Vec4::splat(lamps.count() as f32)],
        Binding::Ambient => vec![lighting.ambient.extend(1.0)],
        Binding::Eye => vec![draw.camera.eye.extend(1.0)],
        Binding::TargetSize => vec![(size.as_vec2(), 0.0, 0.0).into()],
    }
}

fn set_fog(fog: &Fog, uniforms: &mut Uniforms, draw: &Draw) {
    // The shader measures along +z, and a right-handed camera looks along -z.
    let along = draw.camera.projection.z_axis;
    let ahead = if along.w == 0.0 { along.z } else { along.w }.signum();
    uniforms.set_gamemakers("gm_VS_FogEnabled", &[1.0]);
    uniforms.set_gamemakers("gm_PS_FogEnabled", &[1.0]);
    uniforms.set_gamemakers("gm_FogColour", &fog.color.to_array());
    uniforms.set_gamemakers("gm_FogStart", &[ahead * fog.start]);
    uniforms.set_gamemakers("gm_RcpFogRange", &[ahead / (fog.end - fog.start)]);
}

/// Stands for a lamp's endless radius, which the shader would multiply by zero.
const LONGEST_RANGE: f32 = 1e18;

fn set_fixed_lights(uniforms: &mut Uniforms, lighting: &Lighting) {
    let [mut directions, mut places, mut colors] = [[[0.0; 4]; FIXED_LIGHTS]; 3];
    for (slot, light) in lighting.lights.iter().take(FIXED_LIGHTS).enumerate() {
        colors[slot] = light.color.extend(1.0).into();
        match light.shape {
            LightShape::Lamp { position, radius, .. } => {
                places[slot] = position.extend(radius.min(LONGEST_RANGE)).into()
            }
            LightShape::Sun { direction } => directions[slot] = (-direction).extend(1.0).into(),
        }
    }
    uniforms.set_gamemakers("gm_LightingEnabled", &[1.0]);
    uniforms.set_gamemakers("gm_AmbientColour", &lighting.ambient.extend(1.0).to_array());
    uniforms.set_gamemakers("gm_Lights_Direction", directions.as_flattened());
    uniforms.set_gamemakers("gm_Lights_PosRange", places.as_flattened());
    uniforms.set_gamemakers("gm_Lights_Colour", colors.as_flattened());
}
