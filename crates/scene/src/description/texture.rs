//! Textures, and how they are sampled.

use goldraster_core::{Filter, FilterMode, Wrap};
use serde::Serialize;

use super::{Color, spelling};

/// `[textures.NAME]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texture {
    /// Where its texels come from.
    #[serde(flatten)]
    pub images: Images,
    /// How materials sample it.
    #[serde(flatten)]
    pub sampler: Sampler,
    /// Whether its colours are decoded to linear before they are filtered.
    pub srgb: Option<bool>,
}

impl Texture {
    /// Of an image file, with the defaults.
    pub fn file(file: impl Into<String>) -> Self {
        let images = Images::Flat { file: file.into(), part: None };
        Self { images, sampler: Sampler::default(), srgb: None }
    }
}

/// The images of a texture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Images {
    /// One image.
    Flat {
        /// A picture, or a model.
        file: String,
        /// The name of one of the model's images.
        part: Option<String>,
    },
    /// A cube map.
    Cube {
        /// Square pictures: +x, -x, +y, -y, +z, -z.
        faces: [String; 6],
    },
}

/// The keys that say how a texture or a surface is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sampler {
    /// The usual choices of `minify`, `magnify` and `mip`, each of which can replace its part.
    #[serde(serialize_with = "spelling::name")]
    pub filter: Option<Filter>,
    /// The filter where the level of detail is above 0.
    #[serde(serialize_with = "spelling::name")]
    pub minify: Option<FilterMode>,
    /// The filter where it is not.
    #[serde(serialize_with = "spelling::name")]
    pub magnify: Option<FilterMode>,
    /// The filter between mipmaps.
    #[serde(serialize_with = "spelling::name")]
    pub mip: Option<Mip>,
    /// What lies outside the image, along u and along v.
    #[serde(serialize_with = "spelling::pair")]
    pub wrap: Option<[Wrap; 2]>,
    /// The colour outside the image. It implies that wrap.
    pub border: Option<Color>,
    /// The most reads along a slanted pixel. Above 1 it implies the trilinear filter.
    pub anisotropy: Option<u32>,
    /// What is added to the level of detail.
    pub lod_bias: Option<f32>,
    /// The least level of detail, after the bias.
    pub min_lod: Option<f32>,
    /// The greatest.
    pub max_lod: Option<f32>,
}

/// A sampler's `mip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mip {
    /// There are no mipmaps.
    None,
    /// The mipmap that fits best.
    Nearest,
    /// A mix of the two that fit best.
    Linear,
}

names!(Mip, "mip filter": None = "none", Nearest = "nearest", Linear = "linear");
