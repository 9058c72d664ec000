//! GLSL that reads a texture without leaving a tile, as [`Texture::sample_within`] does.
//!
//! [`Texture::sample_within`]: crate::Texture::sample_within

use goldraster_core::{FilterMode, Sampler};

use super::driver::finite_lod;

/// What either stage needs for `inset`.
pub(super) const INSET: &str = include_str!("inset.glsl");

/// What a fragment shader needs for [`read`], after [`INSET`].
pub(super) const FILTER: &str = include_str!("filter.frag");

/// `near_tile`, for a game's own shaders. It needs both of those, `BORDER` and `READ_IN_TILE`.
pub(super) const NEAR_TILE: &str = include_str!("near-tile.frag");

/// An expression that reads the uniform `map` as `sampler` says, at the coordinate `at` and within
/// the bounds `tile`. The expression `inset` is those bounds, inset for the full size. The texture
/// must be bound [for its own filtering](super::driver::GlTexture::for_own_filtering).
pub(super) fn read(sampler: Sampler, map: &str, inset: &str) -> String {
    if !sampler.takes_derivatives() {
        return format!("texture({map}, clamp(at, {inset}.xy, {inset}.zw))");
    }
    let is_nearest = |filter| filter == FilterMode::Nearest;
    let filters = [sampler.minify, sampler.magnify].map(is_nearest).map(|it| it.to_string());
    let mip = match sampler.mip {
        None => "NO_MIPMAPS",
        Some(FilterMode::Nearest) => "NEAREST_MIPMAP",
        Some(FilterMode::Linear) => "TWO_MIPMAPS",
    };
    let anisotropy = sampler.mip.map_or(1, |_| sampler.max_anisotropy.max(1));
    let lods = [sampler.lod_bias, sampler.min_lod, sampler.max_lod].map(finite_lod);
    format!(
        "filter_in_tile({map}, at, tile, Sampling({}, {mip}, {}, {anisotropy}))",
        filters.join(", "),
        lods.map(|lod| format!("{lod:?}")).join(", ")
    )
}
