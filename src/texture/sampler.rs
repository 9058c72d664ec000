//! How a texture is read.

use serde::Deserialize;

/// How texels are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Filter {
    /// The texel that the coordinate falls in.
    Nearest,
    /// The four nearest texels.
    #[default]
    Linear,
    /// The four nearest texels of the two mipmaps that best fit the pixel. It takes derivatives.
    Trilinear,
}

/// What lies outside the coordinates 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image's edge.
    Clamp,
    /// The image, mirrored every other time.
    Mirror,
}

/// How a texture is read. The default is linear, repeating, and without gamma conversion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// How texels are mixed.
    pub filter: Filter,
    /// What lies outside 0..1. A cube map has no outside.
    pub wrap: Wrap,
    /// Whether red, green and blue are decoded from sRGB to linear before filtering.
    pub srgb: bool,
}

impl Sampler {
    /// The default sampler.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how texels are mixed.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets what lies outside 0..1.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Sets whether colours are decoded from sRGB.
    #[must_use]
    pub fn srgb(self, srgb: bool) -> Self {
        Self { srgb, ..self }
    }
}
