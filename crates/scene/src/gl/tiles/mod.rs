//! GLSL that reads a texture without leaving a tile, as [`Texture::sample_within`] does.
//!
//! [`Texture::sample_within`]: crate::Texture::sample_within

use super::driver::GlTexture;

/// What either stage needs for `inset`.
pub(super) const INSET: &str = include_str!("inset.glsl");

/// What a fragment shader needs for a [`TileReading`], after [`INSET`].
pub(super) const MIPMAPS: &str = include_str!("mipmaps.frag");

/// `near_tile`, for a game's own shaders. It needs both of those, `BORDER` and `READ_IN_TILE`.
pub(super) const NEAR_TILE: &str = include_str!("near-tile.frag");

/// What a shader must know of a texture to stay inside its tiles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileReading {
    has_mipmaps: bool,
    max_anisotropy: u32,
}

impl TileReading {
    pub fn of(texture: GlTexture) -> Self {
        Self { has_mipmaps: texture.has_mipmaps, max_anisotropy: texture.most_reads }
    }

    /// Reads the sampler `map` at the coordinate `at` and within the bounds `tile`. The expression
    /// `inset` is those bounds, inset for the full size.
    pub fn expression(self, map: &str, inset: &str) -> String {
        if self.has_mipmaps {
            format!("mipmaps_in_tile({map}, at, tile, {})", self.max_anisotropy)
        } else {
            format!("texture({map}, clamp(at, {inset}.xy, {inset}.zw))")
        }
    }
}
