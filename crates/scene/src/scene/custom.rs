//! A material with a game's own shaders, and the values that a draw gives their uniforms.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec4};
use goldraster_shader::{Scalar, Uniform, Uniforms};

use super::draws::Draw;
use super::material::TextureId;
use crate::glsl::GameMakerUniforms;
use crate::shaders::LightShape;
use crate::{GlslProgram, Lighting};

/// GameMaker has this many fixed lights.
const FIXED_LIGHTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Custom {
    pub program: Arc<GlslProgram>,
    /// By their uniforms' places in the program.
    pub settings: BTreeMap<usize, Arc<Setting>>,
    pub fog: Option<Fog>,
    pub fixed_lights: bool,
    /// Whether a uniform may be left out.
    pub zeroes_unset: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Fog {
    pub color: Vec4,
    pub start: f32,
    pub end: f32,
}

#[derive(Debug)]
pub enum Setting {
    Words(Vec<u32>),
    Pictures(Vec<Picture>),
    From(Binding),
}

#[derive(Clone, Copy, Debug)]
pub enum Picture {
    Flat(TextureId),
    /// A place among the scene's cube maps.
    Cube(usize),
}

/// What a uniform can follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Lights,
    LightColors,
    LightCount,
    Ambient,
    Eye,
    TargetSize,
}

impl Binding {
    /// How many numbers `uniform` takes for each light, or in all.
    pub fn width(self, uniform: &Uniform) -> usize {
        match (self, uniform.ty.element().words()) {
            (Self::Lights, 1) => 4,
            (Self::LightColors, 1) => 3,
            (_, words) => words,
        }
    }
}

impl Custom {
    /// Each sampler's slot, and what it reads.
    pub fn pictures(&self) -> impl Iterator<Item = (usize, Picture)> {
        self.settings.iter().flat_map(|(&uniform, setting)| {
            let pictures = if let Setting::Pictures(all) = &**setting { &all[..] } else { &[] };
            (self.program.layout().uniforms()[uniform].slot..).zip(pictures.iter().copied())
        })
    }

    /// The most lamps that every uniform which follows them has room for.
    pub fn room_for_lamps(&self) -> usize {
        let room = |(&uniform, setting): (&usize, &Arc<Setting>)| match **setting {
            Setting::From(binding @ (Binding::Lights | Binding::LightColors)) => {
                let uniform = &self.program.layout().uniforms()[uniform];
                Some(uniform.ty.words() / binding.width(uniform))
            }
            _ => None,
        };
        self.settings.iter().filter_map(room).min().unwrap_or(usize::MAX)
    }

    /// The values for one draw on a target of `size`.
    pub fn uniforms(&self, draw: &Draw, lighting: &Lighting, size: UVec2) -> Uniforms<'_> {
        let mut uniforms = Uniforms::new(self.program.layout());
        uniforms.place(draw.world, &draw.camera, &draw.state);
        self.fog.iter().for_each(|fog| fog.set(&mut uniforms, draw));
        if self.fixed_lights {
            set_fixed_lights(&mut uniforms, lighting);
        }
        for (&index, setting) in &self.settings {
            match **setting {
                Setting::Words(ref words) => uniforms.set(index, words),
                Setting::From(binding) => {
                    let uniform = &self.program.layout().uniforms()[index];
                    let values = self.follow(binding, draw, lighting, size);
                    let numbers = values.iter().flat_map(|value| {
                        value.to_array().into_iter().take(binding.width(uniform))
                    });
                    let is_int = uniform.ty.scalar() == Some(Scalar::Int);
                    let words: Vec<_> =
                        numbers.map(|it| if is_int { it as u32 } else { it.to_bits() }).collect();
                    uniforms.set(index, &words);
                }
                Setting::Pictures(_) => {}
            }
        }
        uniforms
    }

    fn follow(&self, binding: Binding, draw: &Draw, lighting: &Lighting, size: UVec2) -> Vec<Vec4> {
        let lamps = lamps(lighting).take(self.room_for_lamps());
        match binding {
            Binding::Lights => lamps.map(|(place, _)| place).collect(),
            Binding::LightColors => lamps.map(|(_, color)| color).collect(),
            Binding::LightCount => vec![Vec4::splat(lamps.count() as f32)],
            Binding::Ambient => vec![lighting.ambient.extend(1.0)],
            Binding::Eye => vec![draw.camera.eye.extend(1.0)],
            Binding::TargetSize => vec![(size.as_vec2(), 0.0, 0.0).into()],
        }
    }
}

/// The position and radius, and the colour, of each light that is no sun.
pub fn lamps(lighting: &Lighting) -> impl Iterator<Item = (Vec4, Vec4)> {
    lighting.lights.iter().filter_map(|light| match light.shape {
        LightShape::Lamp { position, radius, .. } => {
            Some((position.extend(radius), light.color.extend(1.0)))
        }
        LightShape::Sun { .. } => None,
    })
}

impl Fog {
    fn set(&self, uniforms: &mut Uniforms, draw: &Draw) {
        // The shader measures along +z, and a right-handed camera looks along -z.
        let along = draw.camera.projection.z_axis;
        let ahead = if along.w == 0.0 { along.z } else { along.w }.signum();
        uniforms.set_gamemakers("gm_VS_FogEnabled", &[1.0]);
        uniforms.set_gamemakers("gm_PS_FogEnabled", &[1.0]);
        uniforms.set_gamemakers("gm_FogColour", &self.color.to_array());
        uniforms.set_gamemakers("gm_FogStart", &[ahead * self.start]);
        uniforms.set_gamemakers("gm_RcpFogRange", &[ahead / (self.end - self.start)]);
    }
}

fn set_fixed_lights(uniforms: &mut Uniforms, lighting: &Lighting) {
    let [mut directions, mut places, mut colors] = [[[0.0; 4]; FIXED_LIGHTS]; 3];
    for (slot, light) in lighting.lights.iter().take(FIXED_LIGHTS).enumerate() {
        colors[slot] = light.color.extend(1.0).into();
        match light.shape {
            LightShape::Lamp { position, radius, .. } => {
                places[slot] = position.extend(radius).into()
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
