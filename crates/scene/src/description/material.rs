//! Materials and their shaders. A texture is the name of one that the scene declares, or a file.

use serde::Serialize;
use toml::Table;

use super::spelling::is_default;
use super::{Color, State};

/// `[materials.NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Material {
    /// Lines to write above it.
    #[serde(skip)]
    pub comment: Option<String>,
    /// What it is drawn with, and the keys that only that has.
    #[serde(flatten, skip_serializing_if = "is_default")]
    pub shader: Shader,
    /// The base texture.
    pub texture: Option<String>,
    /// Multiplies the vertex colour.
    pub color: Option<Color>,
    /// Blending, depth, stencil and the like.
    #[serde(flatten)]
    pub state: State,
}

/// A material's `shader`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shader", rename_all = "lowercase")]
pub enum Shader {
    /// Colour with no lights.
    Unlit(Unlit),
    /// A surface under lights.
    Lit(Lit),
    /// One large texture that runs across grey tiles.
    Terrain(Terrain),
    /// Soft particles that merge into water.
    Metaball(Metaball),
    /// A game's own shaders.
    Glsl(Glsl),
}

impl Default for Shader {
    fn default() -> Self {
        Self::Unlit(Unlit::default())
    }
}

/// The keys of [`Unlit`](crate::Unlit).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Unlit {
    /// Added last.
    pub emission: Option<Color>,
    /// A texture of baked light.
    pub lightmap: Option<String>,
    /// What a full texel of that stands for.
    pub lightmap_range: Option<f32>,
}

/// The keys of [`Lit`](crate::Lit).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lit {
    /// The light that it has without any lamp.
    #[serde(flatten)]
    pub unlit: Unlit,
    /// A texture that multiplies the emission.
    pub emission_map: Option<String>,
    /// A texture of the directions that the lightmap's light comes from.
    pub lightmap_directions: Option<String>,
    /// A texture of how much of each baked light arrives.
    pub shadow_mask: Option<String>,
    /// A texture of directions.
    pub normal_map: Option<String>,
    /// A texture whose red multiplies `shininess` and `cubemap_strength`.
    pub gloss_map: Option<String>,
    /// The highlight's exponent.
    pub shininess: Option<f32>,
    /// The highlight's strength.
    pub reflectivity: Option<f32>,
    /// A cube map to mirror.
    pub cubemap: Option<String>,
    /// How strongly it is mirrored.
    pub cubemap_strength: Option<f32>,
    /// Whether it is blended over a surface that it lies on.
    pub decal: Option<bool>,
    /// Whether it is cut out by its alpha, and has two fronts.
    pub vegetation: Option<bool>,
    /// Whether its back is lit like its front.
    pub double_sided: Option<bool>,
    /// Whether to follow the technique's listing as it was printed.
    pub as_published: Option<bool>,
}

/// The keys of [`Terrain`](crate::Terrain).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Terrain {
    /// The texture that is laid over the layer.
    pub terrain: String,
    /// The part of it to use: least u and v, greatest u and v.
    pub terrain_rect: Option<[f32; 4]>,
    /// The distance after which it repeats.
    pub terrain_size: Option<f32>,
    /// Multiplies the colour, to make up for the tiles' grey.
    pub blend_rate: Option<f32>,
}

/// The keys of [`Metaball`](crate::Metaball).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Metaball {
    /// The surface that the particles are drawn on.
    pub water: String,
    /// The water fades in between these densities.
    pub threshold: Option<[f32; 2]>,
    /// The density is raised to this first.
    pub exponent: Option<f32>,
    /// How many texels the density's slope shifts the view by.
    pub refraction: Option<f32>,
    /// How many texels to each side the slope is measured at.
    pub reach: Option<f32>,
    /// How far the view under water is drawn towards the centre.
    pub magnify: Option<f32>,
}

/// The keys of a material with a game's own shaders. docs/glsl.md explains them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Glsl {
    /// Where the shaders are.
    #[serde(flatten)]
    pub files: ShaderFiles,
    /// What becomes of a uniform that nothing sets.
    pub unset_uniforms: Option<UnsetUniforms>,
    /// Whether GameMaker's uniforms of lighting are set.
    pub fixed_lights: Option<bool>,
    /// Sets GameMaker's uniforms of fog.
    pub fog: Option<Fog>,
    /// By their names in the shaders.
    pub uniforms: Option<Table>,
}

/// The files of a pair of shaders.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ShaderFiles {
    /// A `.vsh` and a `.fsh` of one name.
    Program {
        /// Either of them.
        program: String,
    },
    /// Each by itself.
    Stages {
        /// By default, GameMaker's own.
        vertex: Option<String>,
        /// The fragment shader.
        fragment: String,
    },
}

/// What becomes of a uniform that nothing sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum UnsetUniforms {
    /// The scene is refused.
    Error,
    /// It is zero, as on a GPU.
    Zero,
}

/// The arguments of GameMaker's `gpu_set_fog`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Fog {
    /// By default, black.
    pub color: Option<Color>,
    /// The distance at which it begins.
    pub start: Option<f32>,
    /// The distance at which it hides all.
    pub end: f32,
}
