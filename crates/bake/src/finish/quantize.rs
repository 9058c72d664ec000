//! From floats to eight bits: the curve, the range and the dither.

use glam::Vec3;
use goldraster_base::{Image, Result};
use goldraster_core::math;
use goldraster_core::to_srgb;

use crate::options::BakeOptions;
use crate::sobol::hash;

/// The range is at most this many times the level that all but a hundredth of the texels keep
/// under. So a hot spot beside a lamp is clipped, and leaves the rest their bits.
const HEADROOM: f32 = 4.0;

pub(crate) struct Quantized {
    pub picture: Image,
    /// What a full texel stands for.
    pub range: f32,
}

impl Quantized {
    /// With `as_srgb`, the bits are spent as a scene in linear light shows them.
    pub fn new(lightmap: &Image, options: &BakeOptions, as_srgb: bool) -> Result<Self> {
        let floats = lightmap.to_rgba32f();
        let curve = |light: f32| match options.curve {
            1.0 => light.max(0.0),
            curve => math::pow(light.max(0.0), curve.recip()),
        };
        let texels = floats.as_chunks::<4>().0;
        let levels = texels
            .iter()
            .filter(|texel| texel[3] > 0.0)
            .map(|texel| curve(Vec3::from_slice(texel).max_element()));
        let range = options.range.unwrap_or_else(|| range(levels.collect()));
        let mut bytes = vec![[0; 4]; texels.len()];
        for ((at, &[r, g, b, a]), bytes) in (0..).zip(texels).zip(&mut bytes) {
            let dither = (hash(at) >> 24) as f32 / 256.0;
            let byte = |light: f32| {
                let share = curve(light) / range;
                (255.0 * if as_srgb { to_srgb(share) } else { share } + dither) as u8
            };
            if a > 0.0 {
                *bytes = [byte(r), byte(g), byte(b), u8::MAX];
            }
        }
        Ok(Self {
            picture: Image::from_rgba8(
                lightmap.width(),
                lightmap.height(),
                bytes.into_flattened(),
            )?,
            range,
        })
    }
}

fn range(mut levels: Vec<f32>) -> f32 {
    levels.retain(|&level| level > 0.0);
    let Some(brightest) = levels.iter().copied().reduce(f32::max) else { return 1.0 };
    let rank = levels.len() * 99 / 100;
    let usual = *levels.select_nth_unstable_by(rank, f32::total_cmp).1;
    // Rounded up to four binary digits, which people can read.
    let range = brightest.min(HEADROOM * usual).clamp(1e-30, 1e30);
    f32::from_bits(range.to_bits().next_multiple_of(1 << 20))
}
