//! Between texels of any format and an [`Image`], which holds them as stored: sRGB stays encoded,
//! and an integer is its number.

use glam::UVec2;
use goldraster_base::Pixels;
use rayon::prelude::*;

use super::texels::{Texels, bytes_of_mut, store};
use crate::Image;
use crate::device::Device;
use crate::format::{Format, Numeric, Words};
use crate::lanes::{LANES, each};

/// How an image holds a format's texels without loss: as bytes or as floats.
pub(crate) fn picture_format(format: Format) -> Format {
    if format.has_levels() { Format::Rgba8 } else { Format::Rgba32f }
}

/// Turns texels of `format` into those of its [`picture_format`].
#[inline]
pub(crate) fn to_picture<const N: usize>(device: &Device, format: Format, words: &mut Words<N>) {
    if matches!(format, Format::Rgba8 | Format::Rgba8Srgb | Format::Rgba32f) {
        return;
    }
    let mut color = [[0.0; N]; 4];
    format.without_srgb().decode(device, words, &mut color);
    let values = color.as_flattened_mut().iter_mut();
    match format.numeric() {
        Numeric::Uint => values.for_each(|value| *value = value.to_bits() as f32),
        Numeric::Sint => values.for_each(|value| *value = value.to_bits() as i32 as f32),
        _ => {}
    }
    picture_format(format).encode(device, &color, words);
}

/// The texels of an image.
pub(super) fn of_image(image: Image) -> Texels {
    let format = if image.is_float() { Format::Rgba32f } else { Format::Rgba8 };
    Texels::new(format, UVec2::new(image.width(), image.height()), 0..1, image.into_pixels())
}

/// The part of `texels` that starts at the column and row `origin`.
pub(super) fn to_image(device: &Device, texels: &Texels, origin: UVec2, size: UVec2) -> Image {
    let format = texels.format;
    let wanted = picture_format(texels.format);
    let count = size.x as usize * size.y as usize * 4;
    let is_all = match &*texels.memory {
        Pixels::Bytes(bytes) => bytes.len() == count && format.without_srgb() == Format::Rgba8,
        Pixels::Floats(floats) => floats.len() == count && format == Format::Rgba32f,
    };
    if is_all {
        return Image::from_pixels(size.x, size.y, texels.memory.clone());
    }
    let mut pixels = Pixels::recycled(None, size.x, size.y, wanted.is_float());
    let part = Part { texels, origin, width: size.x };
    part.convert(wanted, bytes_of_mut(&mut pixels), |words| to_picture(device, format, words));
    Image::from_pixels(size.x, size.y, pixels)
}

/// Fills `bytes` with an image's pixels, rounded to `format`.
pub(super) fn from_image(device: &Device, image: &Image, format: Format, bytes: &mut [u8]) {
    let texels = of_image(image.clone());
    let part = Part { texels: &texels, origin: UVec2::ZERO, width: image.width() };
    part.convert(format, bytes, |words| {
        let mut color = [[0.0; LANES]; 4];
        texels.format.decode(device, words, &mut color);
        let values = color.as_flattened_mut().iter_mut();
        match format.numeric() {
            Numeric::Uint => values.for_each(|value| *value = f32::from_bits(*value as u32)),
            Numeric::Sint => values.for_each(|value| *value = f32::from_bits(*value as i32 as u32)),
            _ => {}
        }
        format.without_srgb().encode(device, &color, words);
    });
}

struct Part<'a> {
    texels: &'a Texels,
    origin: UVec2,
    width: u32,
}

impl Part<'_> {
    /// Fills the rows of `bytes`, in `format`, with what `change` makes of its texels.
    fn convert(&self, format: Format, bytes: &mut [u8], change: impl Fn(&mut Words<LANES>) + Sync) {
        let texel_bytes = format.block_bytes();
        bytes.par_chunks_mut(self.width as usize * texel_bytes).enumerate().for_each(|(y, row)| {
            let first = (self.origin.y + y as u32) * self.texels.size.x + self.origin.x;
            let mut words = [[0; LANES]; 4];
            for (piece, bytes) in row.chunks_mut(LANES * texel_bytes).enumerate() {
                let places = each!(i => first + ((piece * LANES + i) as u32).min(self.width - 1));
                self.texels.load_all(&places, &mut words);
                change(&mut words);
                store(&words, texel_bytes, bytes);
            }
        });
    }
}
