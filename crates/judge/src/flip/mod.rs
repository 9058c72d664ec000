//! NVIDIA's FLIP: how different two pictures look to someone who flips between them.
//!
//! It follows "FLIP: A Difference Evaluator for Alternating Images" (Andersson and others, 2020),
//! and their HDR-FLIP of 2021. A pixel's error depends only on the pixels near it, and is 0 where
//! those are equal. So pictures are measured a tile at a time, and only where they differ.

mod color;
mod filters;
mod tile;

use glam::UVec2;
use goldraster_base::Image;
use goldraster_core::Device;
use rayon::prelude::*;

use color::Encoding;
use tile::{TILE, Tile};

/// What a picture's numbers mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DynamicRange {
    /// What a screen shows: sRGB, from 0 to 1.
    Display,
    /// Linear light of any brightness, as in an EXR.
    High,
}

/// The mean error of two pictures of one size, at NVIDIA's default viewing distance.
pub(crate) fn mean(expected: &Image, actual: &Image, range: DynamicRange) -> f64 {
    // HDR-FLIP takes its exposures from the expected picture, and finds none in a black one.
    let exposures = (range == DynamicRange::High).then(|| color::exposures(expected));
    let encodings = exposures.flatten().unwrap_or(vec![Encoding::Srgb]);
    let size = UVec2::new(expected.width(), expected.height());
    let row = |y| (0..size.x).step_by(TILE.x as usize).map(move |x| UVec2::new(x, y));
    let corners: Vec<_> = (0..size.y).step_by(TILE.y as usize).flat_map(row).collect();
    let device = Device::current();
    let sums = corners.into_par_iter().map_init(Default::default, |scratch, corner| {
        let tile = Tile { pictures: [expected, actual], corner };
        if tile.is_equal() { 0.0 } else { tile.total_error(&device, &encodings, scratch) }
    });
    // In order, so that threads change no bit.
    sums.collect::<Vec<_>>().iter().sum::<f64>() / size.as_dvec2().element_product()
}

#[cfg(test)]
mod tests {
    use flip_rs::{DEFAULT_PPD, HdrOptions, RgbImage, hdr_flip, ldr_flip};

    use super::*;

    const WIDTH: u32 = 2 * TILE.x + 9;
    const HEIGHT: u32 = TILE.y + 21;

    /// Ramps, edges and specks, with the pixels that `is_changed` picks a little different.
    fn picture(gain: f32, is_changed: impl Fn(u32, u32) -> bool) -> Image {
        let color = |x: u32, y: u32| {
            let speck = (x * 7919 + y * y * 104_729) % 256;
            let green = if is_changed(x, y) { 255 - y % 200 } else { y % 200 };
            let [r, g, b] = [x % 50 * 5, green, speck].map(|it| it as f32 / 255.0);
            [r * r * gain, g * g * gain, b * b * gain, 1.0]
        };
        let floats = (0..HEIGHT).flat_map(|y| (0..WIDTH).flat_map(move |x| color(x, y)));
        Image::from_rgba32f(WIDTH, HEIGHT, floats.collect()).unwrap()
    }

    /// What `flip-rs`, a port of NVIDIA's evaluator, gives for the whole pictures.
    fn reference(pictures: [&Image; 2], range: DynamicRange) -> f64 {
        let [expected, actual] = pictures.map(|picture| {
            let colors = picture.to_rgba32f().chunks(4).flat_map(|it| it[..3].to_vec()).collect();
            RgbImage::new(WIDTH as usize, HEIGHT as usize, colors).unwrap()
        });
        let errors = match range {
            DynamicRange::Display => ldr_flip(&expected, &actual, DEFAULT_PPD).unwrap(),
            DynamicRange::High => {
                hdr_flip(&expected, &actual, HdrOptions::default()).unwrap().error_map
            }
        };
        errors.pixels().iter().copied().map(f64::from).sum::<f64>() / f64::from(WIDTH * HEIGHT)
    }

    #[test]
    fn tiles_add_up_to_the_error_of_the_whole_picture() {
        let changes: [fn(u32, u32) -> bool; 5] = [
            |_, _| true,
            |x, y| [x, y] == [0, 0],
            |x, y| [x, y] == [WIDTH - 1, HEIGHT - 1],
            |x, y| [x, y] == [TILE.x, TILE.y - 1],
            |x, y| x == TILE.x - 4 && y < 90,
        ];
        for change in changes {
            let pair = |gain| [picture(gain, |_, _| false), picture(gain, change)];
            for ([expected, actual], range) in [
                (pair(1.0).map(|it| crate::as_bytes(&it)), DynamicRange::Display),
                (pair(1.5), DynamicRange::Display),
                (pair(40.0), DynamicRange::High),
            ] {
                let found = mean(&expected, &actual, range);
                let right = reference([&expected, &actual], range);
                // The two round differently, which a power of 0.7 magnifies near 0.
                assert!((found - right).abs() < 1e-7 + 1e-4 * right, "{found} is not {right}");
            }
        }
    }
}
