//! Materials as plain data: they know their textures by number, so a surface can be one.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};
use goldraster_base::Image;
use goldraster_core::{Blend, Sampler, State, Texture};

use super::custom::{Custom, Picture};
use super::texture_id::TextureId;
use crate::shaders::{Lighting, Lit, Metaball, Terrain, Unlit};

/// The place, among a scene's materials, of the one for nodes that name none.
pub(super) const PLAIN: usize = 0;

/// What a shader has until a draw gives it the scene's lighting.
pub(super) static NO_LIGHTS: LazyLock<Lighting> = LazyLock::new(Lighting::default);

/// Under this, `lit` draws what `unlit` does.
pub(super) static WHITE_LIGHT: LazyLock<Lighting> =
    LazyLock::new(|| Lighting { ambient: Vec3::ONE, ..Lighting::default() });

/// What a shader has until a draw gives it a texture that it cannot do without.
pub(super) static BLANK: LazyLock<Texture> = LazyLock::new(|| {
    Texture::new(Image::from_fn(1, 1, |_, _| Vec4::ZERO).expect("1x1 is a size"), Sampler::new())
});

/// How a mesh is drawn.
#[derive(Clone, Debug)]
pub struct Material {
    /// The one for nodes that name none has no name.
    pub name: Option<String>,
    /// Multiplies the vertex colour.
    pub color: Vec4,
    /// Blending, depth, stencil and the like.
    pub state: State,
    pub(crate) shader: Shader,
    pub(crate) texture: Option<TextureId>,
    pub(crate) maps: Maps,
    pub(crate) lightmap_range: f32,
    pub(crate) sides: Sides,
    pub(crate) is_decal: bool,
}

/// A built-in shader has the material's numbers. Each draw gives it its textures and lighting.
#[derive(Clone, Debug)]
pub(crate) enum Shader {
    Unlit(Unlit<'static>),
    Lit(Box<Lit<'static>>),
    /// With its `terrain`.
    Terrain(Terrain<'static>, TextureId),
    /// With its `water`.
    Metaball(Metaball<'static>, TextureId),
    Glsl(Arc<Custom>),
}

/// The textures that `unlit` and `lit` may have besides the base one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Maps {
    pub lightmap: Option<TextureId>,
    pub directions: Option<TextureId>,
    pub shadow_mask: Option<TextureId>,
    pub normal: Option<TextureId>,
    pub gloss: Option<TextureId>,
    pub emission: Option<TextureId>,
    /// A place among the scene's cube maps.
    pub cube: Option<usize>,
}

/// What the back of a surface is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    /// Black, and the inside of something.
    One,
    /// Like the front, but it may still be the inside of something.
    Two,
    /// Another front.
    Leaf,
}

impl Material {
    /// Unlit white.
    pub(super) fn plain() -> Self {
        let mut plain = Self {
            name: None,
            color: Vec4::ONE,
            state: State::new(),
            shader: Shader::Unlit(Unlit::default()),
            texture: None,
            maps: Maps::default(),
            lightmap_range: 1.0,
            sides: Sides::One,
            is_decal: false,
        };
        plain.state = plain.usual_state();
        plain
    }

    /// The state that it has where it sets none.
    pub(super) fn usual_state(&self) -> State {
        let blended = State::new().blend(Blend::NORMAL);
        let state = match self.shader {
            _ if self.is_decal => blended.depth_write(false).depth_bias([-4.0, -1.0]),
            Shader::Lit(_) | Shader::Metaball(..) => State::new(),
            Shader::Unlit(_) | Shader::Terrain(..) | Shader::Glsl(_) => blended,
        };
        if self.sides == Sides::Leaf { state.alpha_test(0.5) } else { state }
    }

    pub(super) fn emission(&self) -> Vec3 {
        match &self.shader {
            Shader::Unlit(unlit) => unlit.emission,
            Shader::Lit(lit) => lit.emission,
            Shader::Terrain(..) | Shader::Metaball(..) | Shader::Glsl(_) => Vec3::ZERO,
        }
    }

    /// Whether a mesh may be drawn somewhere else than its node and the camera put it.
    pub(crate) fn moves_vertices(&self) -> bool {
        matches!(&self.shader, Shader::Glsl(custom) if custom.program.moves_vertices)
    }

    /// Whether a mesh's tangents can change what it draws.
    pub(super) fn takes_tangents(&self) -> bool {
        self.maps.normal.is_some() || matches!(self.shader, Shader::Glsl(_))
    }

    /// The render targets that it samples.
    pub(crate) fn surfaces(&self) -> impl Iterator<Item = usize> + use<> {
        let Maps { lightmap, directions, shadow_mask, normal, gloss, emission, .. } = self.maps;
        let own: Vec<_> = match &self.shader {
            Shader::Unlit(_) | Shader::Lit(_) => Vec::new(),
            Shader::Terrain(_, texture) | Shader::Metaball(_, texture) => vec![*texture],
            Shader::Glsl(custom) => {
                let flat = |(_, it)| if let Picture::Flat(id) = it { Some(id) } else { None };
                custom.pictures().filter_map(flat).collect()
            }
        };
        let all = [self.texture, lightmap, directions, shadow_mask, normal, gloss, emission]
            .into_iter()
            .flatten()
            .chain(own);
        all.filter_map(|texture| match texture {
            TextureId::Surface(render_target) | TextureId::Depth(render_target) => {
                Some(render_target)
            }
            TextureId::Image(_) => None,
        })
    }
}
