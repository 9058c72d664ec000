//! Mistakes that are made on the finished picture, as it is read back or saved.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::UVec2;
use goldraster_base::{Image, Pixels, to_byte};
use goldraster_core::{Rect, from_srgb, to_srgb};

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
        match self {
            Self::FlipRows | Self::FlipColumns | Self::SwapRedAndBlue => {
                let width = drawn.width() as usize;
                edited(drawn, |pixels| match pixels {
                    Pixels::Bytes(bytes) => self.reorder(bytes.as_chunks_mut().0, width),
                    Pixels::Floats(floats) => self.reorder(floats.as_chunks_mut().0, width),
                })
            }
            Self::DropAlpha => drawn.opaque(),
            Self::EncodeSrgb => recolored(drawn, |value, _| to_srgb(value)),
            Self::DecodeSrgb => recolored(drawn, |value, _| from_srgb(value)),
            Self::Premultiply => recolored(drawn, |value, alpha| value * alpha),
            Self::Unpremultiply => recolored(drawn, |value, alpha| value / alpha),
            Self::Gain(gain) => recolored(drawn, |value, _| value * gain),
        }
    }

    /// The part of a picture of `size` that ends up in `window`.
    pub fn source(self, window: Rect, size: UVec2) -> Rect {
        let Rect { x, y, width, height } = window;
        match self {
            Self::FlipRows => Rect { y: size.y as i32 - y - height as i32, ..window },
            Self::FlipColumns => Rect { x: size.x as i32 - x - width as i32, ..window },
            _ => window,
        }
    }

    fn reorder<T>(self, pixels: &mut [[T; 4]], width: usize) {
        match self {
            Self::FlipRows => {
                pixels.reverse();
                Self::FlipColumns.reorder(pixels, width);
            }
            Self::FlipColumns => pixels.chunks_mut(width).for_each(<[_]>::reverse),
            _ => pixels.iter_mut().for_each(|color| color.swap(0, 2)),
        }
    }
}

fn edited(picture: Image, edit: impl FnOnce(&mut Pixels)) -> Image {
    let width = picture.width();
    let height = picture.height();
    let mut pixels = picture.into_pixels();
    edit(Arc::make_mut(&mut pixels));
    Image::from_pixels(width, height, pixels)
}

/// Changes red, green and blue, each given with its alpha.
fn recolored(picture: Image, change: impl Fn(f32, f32) -> f32) -> Image {
    edited(picture, |pixels| match pixels {
        Pixels::Floats(floats) => {
            for [rgb @ .., alpha] in floats.as_chunks_mut::<4>().0 {
                *rgb = rgb.map(|value| change(value, *alpha));
            }
        }
        Pixels::Bytes(bytes) => {
            let by_alpha = vec![OnceCell::<[u8; 256]>::new(); 256];
            for [rgb @ .., alpha] in bytes.as_chunks_mut::<4>().0 {
                let changed =
                    |value| to_byte(change(value as f32 / 255.0, f32::from(*alpha) / 255.0));
                let table =
                    by_alpha[usize::from(*alpha)].get_or_init(|| std::array::from_fn(changed));
                *rgb = rgb.map(|value| table[usize::from(value)]);
            }
        }
    })
}
