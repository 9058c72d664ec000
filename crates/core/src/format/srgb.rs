//! The sRGB curve.

use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use crate::lanes::math;

/// The linear value of one that is encoded as sRGB.
pub fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

/// A linear value, encoded as sRGB.
#[inline(always)]
pub fn to_srgb(linear: f32) -> f32 {
    select(linear <= 0.003_130_8, linear * 12.92, math::pow(linear, 1.0 / 2.4) * 1.055 - 0.055)
}

/// Looks up the byte that starts at bit `shift` of each word. It stays out of line, where it has
/// plain loads: the gather instructions are slower on most CPUs.
#[inline(never)]
pub(super) fn decode<const N: usize>(words: &[u32; N], shift: u32, linear: &mut [f32; N]) {
    static LINEAR: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|level| from_srgb(level as f32 / 255.0)));
    let table = &*LINEAR;
    for (value, word) in linear.iter_mut().zip(words) {
        *value = table[word.wrapping_shr(shift) as usize & 255];
    }
}
