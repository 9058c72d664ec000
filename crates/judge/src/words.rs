//! Numbers and pixels as people read them.

use glam::UVec2;
use goldraster_base::Image;

/// Whole numbers as they are; others to three significant digits, and never rounded to 0.
pub fn number(value: f64) -> String {
    if value.fract() == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - libm::log10(value.abs()).floor()).max(1.0);
    format!("{value:.*}", decimals as usize)
}

/// Such as `640x360`.
pub fn size(size: UVec2) -> String {
    format!("{}x{}", size.x, size.y)
}

/// `[r, g, b, a]`, as bytes or as floats with every digit that matters; empty outside the image.
pub fn pixel(image: &Image, at: UVec2) -> String {
    channels(image, at).map(|channels| format!("[{}]", channels.join(", "))).unwrap_or_default()
}

/// The four channels of that [`pixel`].
pub fn channels(image: &Image, at: UVec2) -> Option<[String; 4]> {
    let color = image.pixel(at.x, at.y)?;
    let stored = if image.is_float() { color } else { (color * 255.0).map(f32::round) };
    Some(stored.to_array().map(|channel| channel.to_string()))
}
