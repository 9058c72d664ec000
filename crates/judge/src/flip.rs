//! NVIDIA's FLIP: how different two pictures look to someone who flips between them.

use flip_rs::{DEFAULT_PPD, HdrOptions, RgbImage};
use goldraster_base::{Image, limits};

/// What a picture's numbers mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DynamicRange {
    /// What a screen shows: sRGB, from 0 to 1.
    Display,
    /// Linear light of any brightness, as in an EXR.
    High,
}

/// The mean error of two pictures of one size, at NVIDIA's default viewing distance.
pub(crate) fn mean(expected: &Image, actual: &Image, range: DynamicRange) -> Option<f64> {
    if u64::from(expected.width()) * u64::from(expected.height()) > limits::FLIP_PIXELS {
        return None;
    }
    let expected = colors(expected)?;
    let actual = colors(actual)?;
    // HDR-FLIP takes its exposures from the expected picture, and finds none in a black one.
    let high = (range == DynamicRange::High)
        .then(|| flip_rs::hdr_flip(&expected, &actual, HdrOptions::default()).ok());
    let errors = match high.flatten() {
        Some(result) => result.error_map,
        None => flip_rs::ldr_flip(&expected, &actual, DEFAULT_PPD).ok()?,
    };
    let sum: f64 = errors.pixels().iter().copied().map(f64::from).sum();
    Some(sum / errors.pixels().len() as f64)
}

/// Red, green and blue, made finite as FLIP needs them.
fn colors(image: &Image) -> Option<RgbImage<f32>> {
    const LARGEST_HALF: f32 = 65_504.0;
    let finite = |&c: &f32| if c.is_nan() { 0.0 } else { c.clamp(-LARGEST_HALF, LARGEST_HALF) };
    let floats = image.to_rgba32f();
    let colors = floats.chunks_exact(4).flat_map(|pixel| pixel[..3].iter().map(finite)).collect();
    RgbImage::new(image.width() as usize, image.height() as usize, colors).ok()
}
