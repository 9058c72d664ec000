//! How a texture is read.

use glam::Vec4;

use crate::limits;

/// How texels are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The texel that the coordinate falls in.
    Nearest,
    /// The four nearest texels.
    #[default]
    Linear,
    /// The four nearest texels of the two mipmaps that best fit the pixel. It takes derivatives.
    Trilinear,
}

names! {
    Filter, "filter":
    Nearest = "nearest",
    Linear = "linear",
    Trilinear = "trilinear"
}

/// What lies outside the coordinates 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image's edge.
    Clamp,
    /// The image, mirrored every other time.
    Mirror,
    /// The sampler's [`border`](Sampler::border) colour.
    Border,
}

names! {
    Wrap, "wrap":
    Repeat = "repeat",
    Clamp = "clamp",
    Mirror = "mirror",
    Border = "border"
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
    /// The bits of four floats, so that samplers can be hashed.
    border: [u32; 4],
    /// One less than the anisotropy.
    extra_reads: u32,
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

    /// Sets the wrap to [`Wrap::Border`], with this linear colour. The default is transparent black.
    #[must_use]
    pub fn border(self, color: Vec4) -> Self {
        Self { wrap: Wrap::Border, border: color.to_array().map(f32::to_bits), ..self }
    }

    /// Lets the trilinear filter average up to so many reads, held within 1 to 16, along the longer
    /// side of a pixel's footprint. That keeps a slanted floor sharp. A cube map ignores it.
    ///
    /// Where the footprint's sides are `long` and `short` texels, it takes
    /// `n = min(ceil(long / max(short, 1)), most)` reads at level `log2(long / n)`. Read `i` lies
    /// `(i + 0.5) / n - 0.5` of the longer side from the centre.
    #[must_use]
    pub fn anisotropy(self, most: u32) -> Self {
        Self { extra_reads: most.clamp(1, limits::ANISOTROPY) - 1, ..self }
    }

    /// The colour that [`border`](Self::border) set.
    pub fn border_color(self) -> Vec4 {
        self.border.map(f32::from_bits).into()
    }

    /// The number that [`anisotropy`](Self::anisotropy) set; 1 by default.
    pub fn most_reads(self) -> u32 {
        self.extra_reads + 1
    }

    /// What an sRGB target holds is always decoded.
    pub fn for_target(self, format: super::Format) -> Self {
        self.srgb(self.srgb || format == super::Format::Rgba8Srgb)
    }
}
