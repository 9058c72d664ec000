//! Where two pictures differ, as a picture.

use glam::{UVec2, Vec3, Vec4, vec3};
use goldraster_base::{Image, Pixels, to_byte};
use rayon::prelude::*;

use crate::difference::levels_apart;

/// The colours of 1, 4, 16, 64 and 256 levels. Even the first stands out from the dim grey.
pub(crate) const RAMP: [Vec3; 5] = [
    vec3(0.15, 0.5, 1.0),
    vec3(0.7, 0.3, 1.0),
    vec3(1.0, 0.2, 0.4),
    vec3(1.0, 0.6, 0.1),
    vec3(1.0, 1.0, 0.4),
];

/// A picture of the differences, of `actual`'s size. Equal pixels are dim grey; the others run from
/// blue (1 level or less) through red (16) to yellow (255).
pub fn heat_map(expected: &Image, actual: &Image) -> Image {
    paint(actual, |at| levels_apart(expected, actual, at).max_element())
}

/// A heat map of how many `levels` each pixel of `actual` is off.
pub(crate) fn paint(actual: &Image, levels: impl Fn(UVec2) -> f64 + Sync) -> Image {
    // Bytes are whole levels apart, and their pixels are too many to work each one out.
    let of_whole: [_; 256] = std::array::from_fn(|levels| bytes(heat(levels as f64)));
    let units: [_; 256] = std::array::from_fn(|byte| byte as f32 / 255.0);
    let color = |pixel: usize| match actual.pixels() {
        Pixels::Bytes(all) => all.as_chunks().0[pixel].map(|byte| units[usize::from(byte)]),
        Pixels::Floats(all) => all.as_chunks().0[pixel],
    };
    let width = actual.width() as usize;
    let mut map = vec![[0; 4]; width * actual.height() as usize];
    map.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = match levels(UVec2::new(x as u32, y as u32)) {
                0.0 => backdrop(color(y * width + x).into()),
                levels if levels == f64::from(levels as u8) => of_whole[levels as usize],
                levels => bytes(heat(levels)),
            };
        }
    });
    Image::from_pixels(actual.width(), actual.height(), Pixels::Bytes(map.into_flattened()))
}

fn bytes(color: Vec3) -> [u8; 4] {
    color.extend(1.0).to_array().map(to_byte)
}

#[inline]
fn backdrop(color: Vec4) -> [u8; 4] {
    let brightness = color.truncate().dot(vec3(0.2126, 0.7152, 0.0722)) * color.w;
    let grey = to_byte(0.04 + 0.24 * brightness.clamp(0.0, 1.0));
    [grey, grey, grey, u8::MAX]
}

fn heat(levels: f64) -> Vec3 {
    let along = (libm::log2(levels) / 2.0).clamp(0.0, 4.0) as f32;
    let below = (along as usize).min(RAMP.len() - 2);
    RAMP[below].lerp(RAMP[below + 1], along - below as f32)
}
