//! Where two pictures differ, and by how much.

use std::ops::Range;

use glam::{DVec4, UVec2};
use goldraster_base::{Image, Pixels};

/// Whether some columns of a row, which both pictures have, are stored alike in both.
pub(crate) fn is_same_run(expected: &Image, actual: &Image, y: u32, columns: Range<u32>) -> bool {
    let [left, right] = [expected, actual].map(|picture| {
        start(picture, UVec2::new(columns.start, y))..start(picture, UVec2::new(columns.end, y))
    });
    match (expected.pixels(), actual.pixels()) {
        (Pixels::Bytes(a), Pixels::Bytes(b)) => a[left] == b[right],
        (Pixels::Floats(a), Pixels::Floats(b)) => a[left] == b[right],
        _ => false,
    }
}

/// How far apart each channel of a pixel is. Two NaNs are equal.
#[inline]
pub fn levels_apart(expected: &Image, actual: &Image, at: UVec2) -> DVec4 {
    if at.cmpge(dimensions(expected).min(dimensions(actual))).any() {
        return DVec4::splat(255.0);
    }
    if let (Pixels::Bytes(a), Pixels::Bytes(b)) = (expected.pixels(), actual.pixels()) {
        let a = &a[start(expected, at)..][..4];
        let b = &b[start(actual, at)..][..4];
        return DVec4::from_array(std::array::from_fn(|i| a[i].abs_diff(b[i]).into()));
    }
    let colors = [expected, actual].map(|picture| picture.pixel(at.x, at.y).unwrap_or_default());
    DVec4::from_array(std::array::from_fn(|channel| {
        let [a, b] = colors.map(|color| f64::from(color[channel]));
        match (a - b).abs() {
            _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
            gap if gap.is_nan() => f64::INFINITY,
            gap => gap * 255.0,
        }
    }))
}

/// The width and the height.
#[inline]
pub fn dimensions(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}

/// The place of a pixel's first value.
#[inline]
fn start(picture: &Image, at: UVec2) -> usize {
    4 * (at.y as usize * picture.width() as usize + at.x as usize)
}
