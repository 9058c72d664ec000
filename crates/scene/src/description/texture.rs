//! Textures, and how they are sampled.

use goldraster_core::{Filter, Wrap};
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
    /// How texels are mixed.
    #[serde(serialize_with = "spelling::name")]
    pub filter: Option<Filter>,
    /// What lies outside the image.
    #[serde(serialize_with = "spelling::name")]
    pub wrap: Option<Wrap>,
    /// The colour outside the image. It implies that wrap.
    pub border: Option<Color>,
    /// The most reads along a slanted pixel. Above 1 it implies the trilinear filter.
    pub anisotropy: Option<u32>,
}
