//! How far a picture may stray.

/// How far a picture may stray from the expected one. The default allows no difference at all.
///
/// Every threshold that is set must hold. With only [`min_psnr_db`](Self::min_psnr_db) or
/// [`max_flip_mean`](Self::max_flip_mean), pixels are not counted. None allows a NaN or an infinity
/// that the other picture does not have too.
///
/// ```
/// let for_a_gpu = goldraster::Tolerance::new().max_levels(2.0).max_pixels(10);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// A pixel is wrong if a channel is off by more than this, where 255 levels are full.
    pub max_levels: Option<f64>,
    /// How many pixels may be wrong.
    pub max_pixels: Option<u64>,
    /// What share of the pixels may be wrong, from 0 to 100.
    pub max_pixels_percent: Option<f64>,
    /// The lowest peak signal-to-noise ratio, in decibels.
    pub min_psnr_db: Option<f64>,
    /// The highest mean FLIP error, from 0 to 1.
    pub max_flip_mean: Option<f64>,
}

impl Tolerance {
    /// No difference at all.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        max_levels: f64, max_pixels: u64, max_pixels_percent: f64, min_psnr_db: f64,
        max_flip_mean: f64
    }

    /// Whether a pixel that is off by `levels` counts as wrong.
    pub(crate) fn is_wrong(&self, levels: f64) -> bool {
        // A step of 1/255 is not exact in a float picture; this is less than one 16-bit step.
        const ROUNDING: f64 = 1.0 + 3e-5;
        !at_most(levels, self.max_levels.unwrap_or(0.0) * ROUNDING)
    }
}

/// False if either is NaN, so that a senseless threshold passes nothing.
pub(crate) fn at_most(value: f64, limit: f64) -> bool {
    value <= limit
}
