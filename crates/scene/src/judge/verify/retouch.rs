//! Mistakes that are made on the finished picture, as it is read back or saved.

use super::range::{Color, colors, picture};
use super::replay::in_bytes;
use crate::{Format, Image};

#[derive(Clone, Copy)]
pub(super) enum Retouch {
    FlipRows,
    FlipColumns,
    SwapRedAndBlue,
    EncodeSrgb,
    DecodeSrgb,
    Premultiply,
    Unpremultiply,
    Gain(f32),
}

impl Retouch {
    pub fn apply(self, drawn: Image) -> Image {
        let drawn = in_bytes(drawn);
        let (mut pixels, width) = (colors(&drawn).to_vec(), drawn.width() as usize);
        let by_level = |pixels: &mut [Color], change: &dyn Fn(u8) -> u8| {
            let table: [u8; 256] = std::array::from_fn(|level| change(level as u8));
            for level in pixels.iter_mut().flat_map(|color| &mut color[..3]) {
                *level = table[usize::from(*level)];
            }
        };
        let by_alpha = |pixels: &mut [Color], scale: fn(f32) -> f32| {
            for [rgb @ .., alpha] in pixels {
                *rgb = rgb.map(|level| times(level, scale(f32::from(*alpha) / 255.0)));
            }
        };
        let recode = |from: Format, to: Format| {
            move |level: u8| to.encode_one(from.decode_one([level.into(); 4]))[0] as u8
        };
        match self {
            Self::FlipRows => pixels = pixels.rchunks(width).flatten().copied().collect(),
            Self::FlipColumns => pixels.chunks_mut(width).for_each(<[_]>::reverse),
            Self::SwapRedAndBlue => pixels.iter_mut().for_each(|color| color.swap(0, 2)),
            Self::EncodeSrgb => by_level(&mut pixels, &recode(Format::Rgba8, Format::Rgba8Srgb)),
            Self::DecodeSrgb => by_level(&mut pixels, &recode(Format::Rgba8Srgb, Format::Rgba8)),
            Self::Premultiply => by_alpha(&mut pixels, |alpha| alpha),
            Self::Unpremultiply => by_alpha(&mut pixels, f32::recip),
            Self::Gain(gain) => by_level(&mut pixels, &|level| times(level, gain)),
        }
        picture(&drawn, pixels)
    }
}

fn times(level: u8, factor: f32) -> u8 {
    (f32::from(level) * factor + 0.5) as u8
}
