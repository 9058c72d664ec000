//! Mistakes that programs make and no GPU does.

use glam::{UVec2, Vec2};

/// A mistake that a device makes on purpose, in any closure, so that `verify` can see whether it
/// explains a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    /// Varyings lack perspective.
    Affine,
    /// Everything is drawn so many pixels off.
    VerticesOff(Vec2),
    /// Lines are not drawn.
    NoLines,
    /// Every texture has the nearest filter.
    Nearest,
    /// Textures with the nearest filter have the linear one.
    Linear,
    /// No texture has mipmaps.
    NoMipmaps,
    /// Every texture is clamped.
    Clamp,
    /// Every texture repeats.
    Repeat,
    /// Every texture is mirrored.
    Mirror,
    /// Every texture is upside down.
    TexturesUpsideDown,
    /// The textures of this size, or all, are read so many texels off.
    TexelsOff(Option<UVec2>, Vec2),
    /// Textures have red and blue swapped.
    SwappedTexels,
    /// Closures' colours have red and blue swapped.
    SwappedColor,
    /// Textures are multiplied by their alpha.
    PremultipliedTexels,
    /// Closures' colours are multiplied by their alpha.
    PremultipliedColor,
    /// Closures' red, green and blue are multiplied by this.
    Gain(f32),
}

impl Bug {
    /// Spoils colours that were read from a texture.
    pub(crate) fn in_texels<const N: usize>(self, lists: &mut [[f32; N]; 4]) {
        match self {
            Self::SwappedTexels => Self::SwappedColor.in_colors(lists),
            Self::PremultipliedTexels => Self::PremultipliedColor.in_colors(lists),
            _ => {}
        }
    }

    /// Spoils colours that a closure returned.
    pub(crate) fn in_colors<const N: usize>(self, lists: &mut [[f32; N]; 4]) {
        let [red, green, blue, alpha] = lists;
        let gains = match self {
            Self::SwappedColor => return std::mem::swap(red, blue),
            Self::PremultipliedColor => *alpha,
            Self::Gain(gain) => [gain; N],
            _ => return,
        };
        for list in [red, green, blue] {
            list.iter_mut().zip(gains).for_each(|(value, gain)| *value *= gain);
        }
    }
}
