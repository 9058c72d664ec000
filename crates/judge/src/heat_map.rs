//! Where two pictures differ, as a picture.

use glam::{UVec2, Vec3, vec3};
use goldraster_base::{Image, Pixels, to_byte};

use crate::comparison::levels_apart;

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
pub(crate) fn paint(actual: &Image, levels: impl Fn(UVec2) -> f64) -> Image {
    let width = actual.width();
    let height = actual.height();
    let places = (0..height).flat_map(|y| (0..width).map(move |x| UVec2::new(x, y)));
    let colors = places.map(|at| match levels(at) {
        0.0 => backdrop(actual, at),
        levels => heat(levels),
    });
    let bytes = colors.flat_map(|color| color.extend(1.0).to_array().map(to_byte)).collect();
    Image::from_pixels(width, height, Pixels::Bytes(bytes))
}

fn backdrop(image: &Image, at: UVec2) -> Vec3 {
    let color = image.pixel(at.x, at.y).unwrap_or_default();
    let brightness = color.truncate().dot(vec3(0.2126, 0.7152, 0.0722)) * color.w;
    Vec3::splat(0.04 + 0.24 * brightness.clamp(0.0, 1.0))
}

fn heat(levels: f64) -> Vec3 {
    let along = (libm::log2(levels) / 2.0).clamp(0.0, 4.0) as f32;
    let below = (along as usize).min(RAMP.len() - 2);
    RAMP[below].lerp(RAMP[below + 1], along - below as f32)
}
