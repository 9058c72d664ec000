//! Materials as plain data: they know their textures by number, so a surface can be one.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::custom::{Custom, Picture};
use crate::{Blend, State};

/// The place, among a scene's materials, of the one for nodes that name none.
pub(super) const PLAIN: usize = 0;

#[derive(Clone, Copy, Debug)]
pub enum TextureId {
    /// A place among the scene's textures.
    Image(usize),
    /// A place among the scene's canvases.
    Surface(usize),
    /// The depth of such a canvas.
    Depth(usize),
}

#[derive(Clone, Debug)]
pub struct Material {
    pub name: Option<String>,
    pub texture: Option<TextureId>,
    pub color: Vec4,
    pub shader: Shader,
    pub state: State,
}

/// The fields are the scene file's keys.
#[derive(Clone, Debug)]
pub enum Shader {
    Unlit(Glow),
    Lit(Glow, Finish),
    Terrain(Ground),
    Metaball(Water),
    Glsl(Arc<Custom>),
}

/// The light that a surface has without any lamp.
#[derive(Clone, Copy, Debug)]
pub struct Glow {
    pub lightmap: Option<TextureId>,
    pub lightmap_range: f32,
    pub emission: Vec3,
}

/// How a surface takes light.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub normal_map: Option<TextureId>,
    pub gloss_map: Option<TextureId>,
    pub emission_map: Option<TextureId>,
    pub shininess: f32,
    pub reflectivity: f32,
    /// A place among the scene's cube maps.
    pub cubemap: Option<usize>,
    pub cubemap_strength: f32,
    pub decal: bool,
    pub vegetation: bool,
    pub double_sided: bool,
    pub as_published: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub terrain: TextureId,
    pub terrain_rect: Vec4,
    pub terrain_size: Option<f32>,
    pub blend_rate: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Water {
    pub water: TextureId,
    pub threshold: [f32; 2],
    pub exponent: f32,
    pub refraction: f32,
    pub reach: f32,
    pub magnify: f32,
}

impl Material {
    /// Unlit white.
    pub(super) fn plain() -> Self {
        let shader =
            Shader::Unlit(Glow { lightmap: None, lightmap_range: 1.0, emission: Vec3::ZERO });
        Self { name: None, texture: None, color: Vec4::ONE, state: shader.default_state(), shader }
    }

    pub fn lightmap(&self) -> Option<TextureId> {
        match self.shader {
            Shader::Unlit(glow) | Shader::Lit(glow, _) => glow.lightmap,
            Shader::Terrain(_) | Shader::Metaball(_) | Shader::Glsl(_) => None,
        }
    }

    /// Whether a mesh may be drawn somewhere else than its node and the camera put it.
    pub fn moves_vertices(&self) -> bool {
        matches!(&self.shader, Shader::Glsl(custom) if custom.program.moves_vertices)
    }

    /// Whether a mesh's tangents can change what it draws.
    pub fn takes_tangents(&self) -> bool {
        use Shader::{Lit, Metaball, Terrain, Unlit};
        !matches!(
            self.shader,
            Unlit(_) | Terrain(_) | Metaball(_) | Lit(_, Finish { normal_map: None, .. })
        )
    }

    /// The canvases that it samples.
    pub fn surfaces(&self) -> impl Iterator<Item = usize> + use<> {
        let mut sampled = Vec::new();
        let others = match self.shader {
            Shader::Unlit(glow) => [glow.lightmap, None, None, None],
            Shader::Lit(glow, finish) => {
                [glow.lightmap, finish.normal_map, finish.gloss_map, finish.emission_map]
            }
            Shader::Terrain(ground) => [Some(ground.terrain), None, None, None],
            Shader::Metaball(water) => [Some(water.water), None, None, None],
            Shader::Glsl(ref custom) => {
                let flat = |(_, it)| if let Picture::Flat(id) = it { Some(id) } else { None };
                sampled.extend(custom.pictures().map(flat));
                [None; 4]
            }
        };
        [self.texture].into_iter().chain(others).chain(sampled).filter_map(|texture| match texture?
        {
            TextureId::Surface(canvas) | TextureId::Depth(canvas) => Some(canvas),
            TextureId::Image(_) => None,
        })
    }
}

impl Shader {
    /// The state of a material that sets none.
    pub(super) fn default_state(&self) -> State {
        let (opaque, blended) = (State::new(), State::new().blend(Blend::NORMAL));
        match self {
            Self::Unlit(_) | Self::Terrain(_) | Self::Glsl(_) => blended,
            Self::Metaball(_) => opaque,
            Self::Lit(_, Finish { decal, vegetation, .. }) => {
                let decal_state = blended.depth_write(false).depth_bias([-4.0, -1.0]);
                let state = if *decal { decal_state } else { opaque };
                if *vegetation { state.alpha_test(0.5) } else { state }
            }
        }
    }
}
