//! How two pictures differ, in numbers.

use std::fmt;

use glam::UVec2;
use goldraster_base::Image;

use crate::difference::{dimensions, is_same_run, levels_apart};
use crate::flip::{self, DynamicRange};
use crate::tolerance::{Tolerance, at_most};
use crate::words;

/// How two pictures differ. Differences are in levels: 255 are full, whatever the precision.
///
/// All four channels count, so opaque black and transparent black differ. Printing it gives the
/// figures in a few lines.
///
/// ```
/// use goldraster::glam::vec4;
/// use goldraster::{Comparison, Image, Tolerance};
///
/// let expected = Image::from_fn(8, 8, |_, _| vec4(0.0, 0.0, 0.0, 1.0))?;
/// let actual = Image::from_fn(8, 8, |x, _| vec4(x as f32 / 255.0, 0.0, 0.0, 1.0))?;
/// let found = Comparison::new(&expected, &actual, Tolerance::new());
/// assert_eq!((found.passed, found.differing_pixels, found.max_levels), (false, 56, 7.0));
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether the sizes agree and the tolerance holds.
    pub passed: bool,
    /// The expected picture's width and height.
    pub expected_size: UVec2,
    /// The actual picture's width and height.
    pub actual_size: UVec2,
    /// How many pixels differ at all. One that only one picture has is off by 255 levels.
    pub differing_pixels: u64,
    /// How many of those are off by more than [`Tolerance::max_levels`].
    pub wrong_pixels: u64,
    /// The largest difference in a channel; infinite between a number and a NaN.
    pub max_levels: f64,
    /// The first pixel with the largest difference, of those that both pictures have.
    pub worst_pixel: Option<UVec2>,
    /// The top-left and bottom-right pixel of the box round the differences.
    pub region: Option<[UVec2; 2]>,
    /// The peak signal-to-noise ratio: infinite for equal pictures, `None` for different sizes.
    pub psnr_db: Option<f64>,
    /// The mean of NVIDIA's FLIP error, from 0 to 1, which ignores alpha. `None` for different
    /// sizes.
    pub flip_mean: Option<f64>,
    /// The expected and actual value of the worst pixel, as people read them.
    worst_values: [String; 2],
    tolerance: Tolerance,
}

impl Comparison {
    /// Compares two pictures as a screen shows them.
    pub fn new(expected: &Image, actual: &Image, tolerance: Tolerance) -> Self {
        Self::in_range(expected, actual, tolerance, DynamicRange::Display)
    }

    pub(crate) fn in_range(
        expected: &Image,
        actual: &Image,
        tolerance: Tolerance,
        range: DynamicRange,
    ) -> Self {
        let mut found = Self {
            passed: true,
            expected_size: dimensions(expected),
            actual_size: dimensions(actual),
            differing_pixels: 0,
            wrong_pixels: 0,
            max_levels: 0.0,
            worst_pixel: None,
            region: None,
            psnr_db: Some(f64::INFINITY),
            flip_mean: Some(0.0),
            worst_values: Default::default(),
            tolerance,
        };
        if expected != actual {
            found.count_shared_pixels(expected, actual);
        }
        if !found.sizes_agree() {
            found.count_unshared_pixels();
        } else if found.differing_pixels > 0 {
            found.flip_mean = Some(flip::mean(expected, actual, range));
        }
        let is_exact = tolerance == Tolerance::default();
        let is_close =
            if is_exact { found.differing_pixels == 0 } else { found.breaches().is_empty() };
        found.passed = found.sizes_agree() && is_close;
        found
    }

    fn count_shared_pixels(&mut self, expected: &Image, actual: &Image) {
        let shared = self.expected_size.min(self.actual_size);
        let mut squares = 0.0;
        let rows = (0..shared.y).filter(|&y| !is_same_run(expected, actual, y, 0..shared.x));
        for at in rows.flat_map(|y| (0..shared.x).map(move |x| UVec2::new(x, y))) {
            let levels = levels_apart(expected, actual, at);
            let most = levels.max_element();
            if most == 0.0 {
                continue;
            }
            squares += levels.length_squared();
            self.differing_pixels += 1;
            self.wrong_pixels += u64::from(self.tolerance.is_wrong(most));
            let [first, last] = self.region.unwrap_or([at; 2]);
            self.region = Some([first.min(at), last.max(at)]);
            if most > self.max_levels {
                self.max_levels = most;
                self.worst_pixel = Some(at);
            }
        }
        if let Some(at) = self.worst_pixel {
            self.worst_values = [expected, actual].map(|image| words::pixel(image, at));
        }
        // Over three channels, so that opaque pictures get the usual figure and alpha still counts.
        let mean_square = squares / (3 * area(shared)) as f64;
        self.psnr_db = Some(10.0 * libm::log10(255.0 * 255.0 / mean_square));
    }

    fn count_unshared_pixels(&mut self) {
        let shared = area(self.expected_size.min(self.actual_size));
        let unshared = area(self.expected_size) + area(self.actual_size) - 2 * shared;
        self.differing_pixels += unshared;
        self.wrong_pixels += unshared;
        self.max_levels = self.max_levels.max(255.0);
        self.psnr_db = None;
        self.flip_mean = None;
    }

    fn sizes_agree(&self) -> bool {
        self.expected_size == self.actual_size
    }

    /// A sentence for each threshold that is set and does not hold.
    fn breaches(&self) -> Vec<String> {
        let tolerance = self.tolerance;
        let wrong = self.wrong_pixels;
        let levels = tolerance.max_levels.unwrap_or(0.0);
        let no_budget = tolerance.max_levels.is_some() && tolerance.max_pixels_percent.is_none();
        let mut breaches = Vec::new();
        if self.max_levels.is_infinite() {
            breaches
                .push("no threshold allows a NaN or an infinity in place of another value".into());
        }
        if let Some(most) = tolerance.max_pixels.or(no_budget.then_some(0))
            && wrong > most
        {
            breaches.push(format!("pixels off by over {levels} levels: {wrong}, allowed {most}"));
        }
        let percent = self.percent(wrong);
        if let Some(most) = tolerance.max_pixels_percent
            && !at_most(percent, most)
        {
            breaches.push(format!(
                "pixels off by over {levels} levels: {percent:.4}%, allowed {most}%"
            ));
        }
        if let Some(least) = tolerance.min_psnr_db
            && !self.psnr_db.is_some_and(|psnr| at_most(least, psnr))
        {
            breaches.push(format!("PSNR must be at least {least} dB"));
        }
        if let Some(most) = tolerance.max_flip_mean
            && !self.flip_mean.is_some_and(|flip| at_most(flip, most))
        {
            breaches.push(format!("FLIP mean must be at most {most}"));
        }
        breaches
    }

    fn percent(&self, pixels: u64) -> f64 {
        100.0 * pixels as f64 / area(self.expected_size) as f64
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, actual] = [self.expected_size, self.actual_size].map(words::size);
        if !self.sizes_agree() {
            return write!(f, "the sizes differ: expected {expected}, actual {actual}");
        }
        let (Some([first, last]), Some(worst)) = (self.region, self.worst_pixel) else {
            return write!(f, "the pictures are identical ({actual})");
        };
        let count = self.differing_pixels;
        let all = area(self.actual_size);
        let verb = if count == 1 { "differs" } else { "differ" };
        let percent = words::number(self.percent(count));
        write!(f, "{count} of {all} pixels {verb} ({percent}%), ")?;
        writeln!(f, "from ({}, {}) to ({}, {})", first.x, first.y, last.x, last.y)?;
        let levels = words::number(self.max_levels);
        let [expected, actual] = &self.worst_values;
        write!(f, "largest difference {levels} of 255 levels, at ({}, {}): ", worst.x, worst.y)?;
        writeln!(f, "expected {expected}, actual {actual}")?;
        write!(f, "PSNR {:.2} dB, FLIP mean ", self.psnr_db.unwrap_or(f64::NAN))?;
        f.write_str(&words::number(self.flip_mean.unwrap_or(f64::NAN)))?;
        self.breaches().iter().try_for_each(|breach| write!(f, "\n{breach}"))
    }
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}
