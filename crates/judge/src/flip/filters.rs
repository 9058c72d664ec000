//! FLIP's filters. Each is separable: it is run along the rows, and then along the columns.

use std::f32::consts::PI;
use std::sync::LazyLock;

use goldraster_core::Floats;
use goldraster_core::lanes::LANES;

/// A 4K screen that is 0.7 m wide, seen from 0.7 m.
const PIXELS_PER_DEGREE: f32 = 3840.0 * PI / 180.0;

/// How many pixels the widest filter reaches to each side.
pub(super) const RADIUS: usize = 10;

/// A weight for each pixel from `-RADIUS` to `RADIUS`.
pub(super) type Kernel = [f32; 2 * RADIUS + 1];

pub(super) struct Filters {
    /// How the eye blurs luminance, and red against green.
    pub luminance: Kernel,
    pub red_green: Kernel,
    /// Blue against yellow is blurred by the sum of two filters.
    pub blue_yellow: [Kernel; 2],
    /// A Gaussian, and its first and second derivatives, which find edges and points.
    pub smooth: Kernel,
    pub edge: Kernel,
    pub point: Kernel,
}

pub(super) static FILTERS: LazyLock<Filters> = LazyLock::new(|| {
    let blur = |width: f32| kernel(|x| libm::expf(-square(PI * x / PIXELS_PER_DEGREE) / width));
    let blue_yellow = [(34.1, 0.04), (13.5, 0.025)].map(|(weight, width): (f32, f32)| {
        blur(width).map(|tap| tap * (weight * (PI / width).sqrt()).sqrt())
    });
    let together = blue_yellow.iter().map(|taps| square(taps.iter().sum())).sum::<f32>().sqrt();

    let sigma = 0.041 * PIXELS_PER_DEGREE;
    let reach = (3.0 * sigma).ceil();
    let bell = |x: f32| if x.abs() > reach { 0.0 } else { libm::expf(-square(x / sigma) / 2.0) };
    Filters {
        luminance: normalized(blur(0.0047)),
        red_green: normalized(blur(0.0053)),
        blue_yellow: blue_yellow.map(|taps| taps.map(|tap| tap / together)),
        smooth: normalized(kernel(bell)),
        edge: normalized(kernel(|x| -x * bell(x))),
        point: normalized(kernel(|x| (square(x / sigma) - 1.0) * bell(x))),
    }
});

/// Taps too small to change a float's sum are 0, and so are skipped.
fn kernel(weight: impl Fn(f32) -> f32) -> Kernel {
    let taps: Kernel = std::array::from_fn(|tap| weight(tap as f32 - RADIUS as f32));
    taps.map(|tap| if tap.abs() < f32::EPSILON { 0.0 } else { tap })
}

/// The positive weights then add up to 1, and the negative ones to -1.
fn normalized(taps: Kernel) -> Kernel {
    let total = |like: f32| taps.iter().filter(|&tap| tap * like > 0.0).sum::<f32>().abs();
    taps.map(|tap| if tap == 0.0 { 0.0 } else { tap / total(tap) })
}

fn square(x: f32) -> f32 {
    x * x
}

/// Filters the values that start at `from`, where each tap lies `step` beyond the last.
#[inline(always)]
pub(super) fn convolve(kernel: &Kernel, from: &[f32], step: usize) -> Floats {
    let mut sum = Floats::from(0.0);
    for (tap, &weight) in kernel.iter().enumerate() {
        if weight != 0.0 {
            let values: &[f32; LANES] = from[tap * step..].first_chunk().expect("it has a margin");
            sum += Floats(*values) * weight;
        }
    }
    sum
}
