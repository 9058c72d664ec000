//! Mistakes that are made on the finished picture, as it is read back or saved.

use goldraster_base::{Image, to_byte};
use goldraster_core::{from_srgb, to_srgb};

#[derive(Clone, Copy)]
pub(crate) enum Retouch {
    FlipRows,
    FlipColumns,
    SwapRedAndBlue,
    EncodeSrgb,
    DecodeSrgb,
    Premultiply,
    Unpremultiply,
    DropAlpha,
    Gain(f32),
}

impl Retouch {
    /// The picture keeps its kind of number.
    pub fn apply(self, drawn: Image) -> Image {
        let mut floats = drawn.to_rgba32f().into_owned();
        self.change(floats.as_chunks_mut().0, drawn.width() as usize);
        let retouched = if drawn.is_float() {
            Image::from_rgba32f(drawn.width(), drawn.height(), floats)
        } else {
            Image::from_rgba8(
                drawn.width(),
                drawn.height(),
                floats.into_iter().map(to_byte).collect(),
            )
        };
        retouched.expect("the size is the same")
    }

    fn change(self, pixels: &mut [[f32; 4]], width: usize) {
        match self {
            Self::FlipRows => {
                pixels.reverse();
                Self::FlipColumns.change(pixels, width);
            }
            Self::FlipColumns => pixels.chunks_mut(width).for_each(<[_]>::reverse),
            Self::SwapRedAndBlue => pixels.iter_mut().for_each(|color| color.swap(0, 2)),
            Self::DropAlpha => pixels.iter_mut().for_each(|color| color[3] = 1.0),
            Self::EncodeSrgb => change_colors(pixels, |value, _| to_srgb(value)),
            Self::DecodeSrgb => change_colors(pixels, |value, _| from_srgb(value)),
            Self::Premultiply => change_colors(pixels, |value, alpha| value * alpha),
            Self::Unpremultiply => change_colors(pixels, |value, alpha| value / alpha),
            Self::Gain(gain) => change_colors(pixels, |value, _| value * gain),
        }
    }
}

/// Changes red, green and blue, each given with its alpha.
fn change_colors(pixels: &mut [[f32; 4]], change: impl Fn(f32, f32) -> f32) {
    for [rgb @ .., alpha] in pixels {
        *rgb = rgb.map(|value| change(value, *alpha));
    }
}
