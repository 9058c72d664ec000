//! GLSL that reads a texture without leaving a tile, as [`Texture::sample_within`] does.
//!
//! [`Texture::sample_within`]: crate::Texture::sample_within

use super::driver::GlTexture;

/// What either stage needs for `inset`.
pub(super) const INSET: &str = include_str!("inset.glsl");

/// What a fragment shader needs for [`read`], after [`INSET`].
pub(super) const MIPMAPS: &str = include_str!("mipmaps.frag");

/// An expression that reads `texture`, which the shader calls `map`, at the coordinate `at` and
/// within the bounds `tile`. The expression `inset` is those bounds inset for the full size.
pub(super) fn read(texture: GlTexture, map: &str, inset: &str) -> String {
    if texture.has_mipmaps {
        format!("mipmaps_in_tile({map}, at, tile, {})", texture.most_reads)
    } else {
        format!("texture({map}, clamp(at, {inset}.xy, {inset}.zw))")
    }
}
