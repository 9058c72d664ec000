//! A material with a game's own shaders.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec4;
use goldraster_shader::Uniform;

use super::texture_id::TextureId;
use crate::GlslProgram;
use crate::shaders::{LightShape, Lighting};

#[derive(Clone, Debug)]
pub(crate) struct Custom {
    pub program: Arc<GlslProgram>,
    /// By their uniforms' places in the program.
    pub settings: BTreeMap<usize, Arc<UniformSetting>>,
    pub fog: Option<Fog>,
    pub fixed_lights: bool,
    /// Whether a uniform may be left out.
    pub zeroes_unset: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fog {
    pub color: Vec4,
    pub start: f32,
    pub end: f32,
}

#[derive(Debug)]
pub(crate) enum UniformSetting {
    Words(Vec<u32>),
    Pictures(Vec<Picture>),
    From(Binding),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Picture {
    Flat(TextureId),
    /// A place among the scene's cube maps.
    Cube(usize),
}

/// What a uniform can follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binding {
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
            let pictures =
                if let UniformSetting::Pictures(all) = &**setting { &all[..] } else { &[] };
            (self.program.layout().uniforms()[uniform].slot..).zip(pictures.iter().copied())
        })
    }

    /// The most lamps that every uniform which follows them has room for.
    pub fn room_for_lamps(&self) -> usize {
        let room = |(&uniform, setting): (&usize, &Arc<UniformSetting>)| match **setting {
            UniformSetting::From(binding @ (Binding::Lights | Binding::LightColors)) => {
                let uniform = &self.program.layout().uniforms()[uniform];
                Some(uniform.ty.words() / binding.width(uniform))
            }
            _ => None,
        };
        self.settings.iter().filter_map(room).min().unwrap_or(usize::MAX)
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
