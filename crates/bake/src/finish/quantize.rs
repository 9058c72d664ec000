//! From floats to eight bits: the curve, the range and the dither.

use glam::Vec3;
use goldraster_base::{Image, Result, to_byte};
use goldraster_core::{math, to_srgb};
use rayon::prelude::*;

use crate::options::BakeOptions;
use crate::sobol::hash;

/// The range may always be this many times the level that all but a hundredth of the texels keep
/// under. Beyond that, a hot spot beside a lamp is clipped to leave the rest their bits.
const HEADROOM: f32 = 4.0;

/// Bytes look as fine as the picture's own up to this many times white, and hold light that is
/// this many times the median. sRGB bytes go `SRGB_GAIN` times as far.
const FINE_RANGE: f32 = 2.0;
const FINE_CONTRAST: f32 = 16.0;
const SRGB_GAIN: f32 = 4.0;

/// How light becomes bytes.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    /// What a full texel stands for.
    pub range: f32,
    /// Whether the bits are spent as a scene in linear light shows them.
    pub is_srgb: bool,
    /// Whether bytes will do: the user chose them, or they neither clip nor band.
    pub is_faithful: bool,
    pub curve: f32,
}

/// What an encoding must allow for.
pub(crate) struct Viewing {
    pub is_srgb: bool,
    /// The light that shows a white surface as white.
    pub white: f32,
    /// That of all suns together, which is never clipped.
    pub sunlight: f32,
}

impl Encoding {
    pub fn new(pages: &[Image], options: &BakeOptions, viewing: Viewing) -> Self {
        let Viewing { is_srgb, white, sunlight } = viewing;
        let range = options.range.unwrap_or(1.0);
        let mut encoding = Self { range, is_srgb, is_faithful: true, curve: options.curve };
        let mut levels = Vec::new();
        for floats in pages.iter().filter(|_| options.range.is_none()).map(Image::to_rgba32f) {
            let all =
                floats.chunks(4).map(|it| encoding.curved(Vec3::from_slice(it).max_element()));
            levels.extend(all.filter(|&level| level > 0.0));
        }
        let Some(brightest) = levels.iter().copied().reduce(f32::max) else { return encoding };
        let mut percentile = |percent: usize| {
            let rank = levels.len() * percent / 100;
            *levels.select_nth_unstable_by(rank, f32::total_cmp).1
        };
        let gain = if is_srgb { SRGB_GAIN } else { 1.0 };
        let fine = encoding.curved(FINE_RANGE * gain * white);
        let most = fine.max(HEADROOM * percentile(99)).max(encoding.curved(2.0 * sunlight));
        // Rounded up to four binary digits, which people can read.
        let range = brightest.min(most).clamp(1e-30, 1e30);
        encoding.range = f32::from_bits(range.to_bits().next_multiple_of(1 << 20));
        let is_fine = range <= fine.max(FINE_CONTRAST * gain * percentile(50));
        encoding.is_faithful = options.curve != 1.0 || (is_fine && brightest <= encoding.range);
        encoding
    }

    pub fn encode(self, lightmap: &Image) -> Result<Image> {
        in_bytes(lightmap, |at, [r, g, b, a]| {
            let dither = (hash(at) >> 24) as f32 / 256.0;
            let byte = |light: f32| {
                let share = self.curved(light) / self.range;
                (255.0 * if self.is_srgb { to_srgb(share) } else { share } + dither) as u8
            };
            if a > 0.0 { [byte(r), byte(g), byte(b), u8::MAX] } else { [0; 4] }
        })
    }

    fn curved(self, light: f32) -> f32 {
        match self.curve {
            1.0 => light.max(0.0),
            curve => math::pow(light.max(0.0), curve.recip()),
        }
    }
}

/// As a normal map holds directions.
pub(crate) fn encode_directions(directions: &Image) -> Result<Image> {
    in_bytes(directions, |_, [x, y, z, _]| [x, y, z, 1.0].map(|it| to_byte(it * 0.5 + 0.5)))
}

fn in_bytes(image: &Image, bytes: impl Fn(u32, [f32; 4]) -> [u8; 4] + Sync) -> Result<Image> {
    let floats = image.to_rgba32f();
    let texels = floats.as_chunks().0.par_iter().enumerate();
    let texels: Vec<_> = texels.map(|(at, &texel)| bytes(at as u32, texel)).collect();
    Image::from_rgba8(image.width(), image.height(), texels.into_flattened())
}
