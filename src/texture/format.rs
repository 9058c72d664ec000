//! How a colour is stored.

/// How the pixels of a target are stored. Every blend rounds to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// Eight bits a channel.
    #[default]
    Rgba8,
    /// Eight bits a channel. Colours are linear, blended so, and encoded as sRGB when stored.
    Rgba8Srgb,
    /// A half-precision float a channel.
    Rgba16f,
    /// A single-precision float a channel.
    Rgba32f,
}

/// `floor(c·255 + 0.5)` of the channel clamped to 0..1; NaN gives 0.
pub(crate) fn to_byte(channel: f32) -> u8 {
    (channel * 255.0 + 0.5) as u8
}
