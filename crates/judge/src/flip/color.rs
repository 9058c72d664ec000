//! FLIP's colour spaces, and its measure of how far apart two colours are.

use std::sync::LazyLock;

use glam::{Vec3, vec3};
use goldraster_base::Image;
use goldraster_core::{Floats, from_srgb};

const LARGEST_HALF: f32 = 65_504.0;

/// The rows of the matrix from linear RGB to XYZ, each divided by white's value.
const TO_XYZ: [[f32; 3]; 3] = [
    [0.433_895_38, 0.376_242_37, 0.189_862_24],
    [0.212_636_83, 0.715_182_96, 0.072_180_2],
    [0.017_752_424, 0.109_465_63, 0.872_781_93],
];

/// Its inverse.
const FROM_XYZ: [[f32; 3]; 3] = [
    [3.080_342, -1.537_398_9, -0.542_943],
    [-0.921_178_4, 1.875_93, 0.045_248_41],
    [0.052_881_293, -0.204_011_2, 1.151_13],
];

/// The ACES tone curve is the ratio of these two quadratics, highest power first.
const ACES: [[f32; 3]; 2] =
    [[0.6 * 0.6 * 2.51, 0.6 * 0.03, 0.0], [0.6 * 0.6 * 2.43, 0.6 * 0.59, 0.14]];

/// Each exposure brings some luminance of the picture to this much of white.
const BRIGHT: f32 = 0.85;

/// How a picture's numbers become the light of a screen.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Srgb,
    /// Multiplied by this, and tone mapped.
    Exposure(f32),
}

impl Encoding {
    /// From 0 to 1.
    #[inline(always)]
    pub fn light(self, value: f32) -> f32 {
        match self {
            Self::Srgb => from_srgb(finite(value).clamp(0.0, 1.0)),
            Self::Exposure(gain) => {
                let x = finite(value) * gain;
                let [above, below] = ACES.map(|[a, b, c]| a * x * x + b * x + c);
                goldraster_core::math::saturate(above / below)
            }
        }
    }

    /// The light of each byte.
    pub fn table(self) -> [f32; 256] {
        std::array::from_fn(|byte| self.light(byte as f32 / 255.0))
    }
}

#[inline(always)]
fn finite(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-LARGEST_HALF, LARGEST_HALF) }
}

/// About a stop apart, from the one that suits the brightest pixel to the one that suits the median.
pub(super) fn exposures(picture: &Image) -> Option<Vec<Encoding>> {
    let luminance =
        |&[r, g, b, _]: &[f32; 4]| Vec3::new(r, g, b).map(finite).dot(vec3(0.2126, 0.7152, 0.0722));
    let mut all: Vec<_> = picture.to_rgba32f().as_chunks().0.iter().map(luminance).collect();
    let brightest = all.iter().copied().fold(f32::MIN, f32::max);
    let middle = all.len() / 2;
    let median = all.select_nth_unstable_by(middle, f32::total_cmp).1.max(f32::EPSILON);

    let [a, b, c] = [0, 1, 2].map(|power| ACES[0][power] - BRIGHT * ACES[1][power]);
    let bright = (-b + (b * b - 4.0 * a * c).sqrt()) / (2.0 * a);
    let [first, last] = [brightest, median].map(|luminance| libm::log2f(bright / luminance));
    let count = (last - first).ceil().max(2.0);
    let stops = |number: u32| first + number as f32 * (last - first) / (count - 1.0);
    let exposure = |number| Encoding::Exposure(libm::exp2f(stops(number)));
    (first <= last).then(|| (0..count as u32).map(exposure).collect())
}

/// Luminance and two differences from it, which the eye blurs each by its own amount.
#[inline(always)]
pub(super) fn to_opponent([r, g, b]: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = TO_XYZ.map(|row| row[0] * r + row[1] * g + row[2] * b);
    [y, x - y, y - z]
}

/// CIELAB, with less chroma in the dark (the Hunt effect). What no screen shows is clamped first.
#[inline(always)]
pub(super) fn to_lab([y, red_green, blue_yellow]: [Floats; 3]) -> [Floats; 3] {
    let [r, g, b] = transform(FROM_XYZ, [y + red_green, y, y - blue_yellow]);
    let [x, y, z] = transform(TO_XYZ, [r.clamp(0.0, 1.0), g.clamp(0.0, 1.0), b.clamp(0.0, 1.0)]);
    let y = compress(y);
    let lightness = y * 116.0 - 16.0;
    [lightness, lightness * 5.0 * (compress(x) - y), lightness * 2.0 * (y - compress(z))]
}

#[inline(always)]
fn transform(rows: [[f32; 3]; 3], [x, y, z]: [Floats; 3]) -> [Floats; 3] {
    let mut product = [Floats::from(0.0); 3];
    for (sum, row) in product.iter_mut().zip(rows) {
        *sum = x * row[0] + y * row[1] + z * row[2];
    }
    product
}

/// CIELAB's cube root, which is a straight line near black.
#[inline(always)]
fn compress(value: Floats) -> Floats {
    const KNEE: f32 = 6.0 / 29.0;
    let line = value * (1.0 / (3.0 * KNEE * KNEE)) + 4.0 / 29.0;
    value.cmpgt(KNEE * KNEE * KNEE).select(value.powf(1.0 / 3.0), line)
}

/// From 0 for equal colours to 1 for green and blue. Most of that range goes to small distances.
#[inline(always)]
pub(super) fn error(a: &[Floats; 3], b: &[Floats; 3]) -> Floats {
    const SMALL: f32 = 0.4;
    const ERROR_OF_SMALL: f32 = 0.95;
    static FARTHEST: LazyLock<f32> = LazyLock::new(|| {
        let [green, blue] =
            [Vec3::Y, Vec3::Z].map(|color| to_lab(to_opponent(color.into()).map(Floats::from)));
        distance(&green, &blue).lane(0)
    });
    let share = distance(a, b) * FARTHEST.recip();
    let large = (share - SMALL) * ((1.0 - ERROR_OF_SMALL) / (1.0 - SMALL)) + ERROR_OF_SMALL;
    share.cmplt(SMALL).select(share * (ERROR_OF_SMALL / SMALL), large)
}

/// The HyAB distance, compressed.
#[inline(always)]
fn distance(a: &[Floats; 3], b: &[Floats; 3]) -> Floats {
    let red_green = a[1] - b[1];
    let blue_yellow = a[2] - b[2];
    ((a[0] - b[0]).abs() + (red_green * red_green + blue_yellow * blue_yellow).sqrt()).powf(0.7)
}
