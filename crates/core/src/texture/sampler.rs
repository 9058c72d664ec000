//! How a texture is read.

use std::hash::{Hash, Hasher};

use glam::Vec4;

use super::compare::Compare;
use crate::limits;

/// The usual choices of all three of a sampler's filters.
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

names!(Filter, "filter": Nearest = "nearest", Linear = "linear", Trilinear = "trilinear");

/// How neighbouring texels, or neighbouring mipmaps, are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FilterMode {
    /// The nearest alone.
    Nearest,
    /// Those on both sides, by how near each is.
    #[default]
    Linear,
}

names!(FilterMode, "filter": Nearest = "nearest", Linear = "linear");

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

names!(Wrap, "wrap": Repeat = "repeat", Clamp = "clamp", Mirror = "mirror", Border = "border");

/// How a texture is read. The default is linear and repeating, with no mipmaps. Integers are always
/// read by the nearest filter.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{FilterMode, Sampler, Wrap};
///
/// // OpenGL's LINEAR_MIPMAP_NEAREST, repeating only across.
/// let sampler = Sampler::new().mip(FilterMode::Nearest).wraps([Wrap::Repeat, Wrap::Clamp, Wrap::Clamp]);
/// assert!(sampler.takes_derivatives());
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter where the level of detail is above 0.
    pub minify: FilterMode,
    /// The filter where it is not.
    pub magnify: FilterMode,
    /// The filter between mipmaps; `None` reads only the full size.
    pub mip: Option<FilterMode>,
    /// What lies outside 0..1, along u, v and w. A cube map has no outside.
    pub wraps: [Wrap; 3],
    /// What is added to every level of detail.
    pub lod_bias: f32,
    /// The least level of detail, after the bias; 0 by default.
    pub min_lod: f32,
    /// The greatest; by default there is none.
    pub max_lod: f32,
    /// How many reads may be averaged along a pixel's footprint: see [`anisotropy`](Self::anisotropy).
    pub max_anisotropy: u32,
    /// When a [look-up's reference](crate::Lookup::reference) passes against a texel.
    pub comparison: Compare,
    /// The linear colour of [`Wrap::Border`]; transparent black by default.
    pub border_color: Vec4,
    /// Whether an [`Image`](crate::Image), which has no format, is taken as sRGB when a texture is
    /// made of it.
    pub srgb: bool,
    /// Whether u and v count texels, in a shader's [`look_up`](crate::TextureView::look_up).
    pub unnormalized: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            minify: FilterMode::Linear,
            magnify: FilterMode::Linear,
            mip: None,
            wraps: [Wrap::Repeat; 3],
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: f32::INFINITY,
            max_anisotropy: 1,
            comparison: Compare::LessEqual,
            border_color: Vec4::ZERO,
            srgb: false,
            unnormalized: false,
        }
    }
}

impl Sampler {
    /// The default sampler.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        minify: FilterMode, magnify: FilterMode, mip: FilterMode, wraps: [Wrap; 3], lod_bias: f32,
        min_lod: f32, max_lod: f32, comparison: Compare, srgb: bool, unnormalized: bool
    }

    /// Sets all three filters.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        let mode = if filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
        let mip = (filter == Filter::Trilinear).then_some(FilterMode::Linear);
        Self { minify: mode, magnify: mode, mip, ..self }
    }

    /// Sets the wrap of every axis.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        self.wraps([wrap; 3])
    }

    /// Sets every wrap to [`Wrap::Border`], with this linear colour.
    #[must_use]
    pub fn border(self, color: Vec4) -> Self {
        Self { border_color: color, ..self.wrap(Wrap::Border) }
    }

    /// Lets a sampler with mipmaps average up to so many reads, held within 1 to 16, along the long
    /// axis of a pixel's footprint. That keeps a slanted floor sharp. Only 2D textures have it.
    ///
    /// The footprint is the ellipse that the derivatives span, with axes of `major` and `minor`
    /// texels. As in Direct3D 11, `minor` is first raised to `major / most`, and the level is
    /// `log2(minor)`. There are `n = ceil(major / max(minor, 1) - 1/256)` reads, and read `i` lies
    /// `(i + 0.5) / n - 0.5` of the long axis from the centre.
    #[must_use]
    pub fn anisotropy(self, most: u32) -> Self {
        Self { max_anisotropy: most.clamp(1, limits::ANISOTROPY), ..self }
    }

    /// The [`Filter`] that says all of its filters, if one does.
    pub fn usual_filter(self) -> Option<Filter> {
        Filter::ALL.iter().copied().find(|&filter| self.filter(filter) == self)
    }

    /// Whether its result depends on the level of detail, which a plain look-up finds from
    /// derivatives.
    #[inline(always)]
    pub fn takes_derivatives(&self) -> bool {
        self.mip.is_some() || self.minify != self.magnify
    }

    /// All of it, with floats as their bits.
    fn key(&self) -> impl Eq + Hash + use<> {
        let lods = [self.lod_bias, self.min_lod, self.max_lod].map(f32::to_bits);
        let border = self.border_color.to_array().map(f32::to_bits);
        let filters = (self.minify, self.magnify, self.mip, self.max_anisotropy);
        (filters, self.wraps, lods, self.comparison, border, self.srgb, self.unnormalized)
    }
}

impl PartialEq for Sampler {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Sampler {}

impl Hash for Sampler {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
