//! The flags that loosen a comparison.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use goldraster::Judge;

const HEADING: &str =
    "Thresholds (with none, pictures must be identical; all that are given must hold)";

#[derive(Args)]
pub struct Thresholds {
    /// A pixel is wrong only if a channel is off by more than this many levels of 255
    #[arg(long, value_name = "LEVELS", value_parser = within(0.0..=f64::INFINITY), help_heading = HEADING)]
    max_levels: Option<f64>,
    /// How many pixels may be wrong
    #[arg(long, value_name = "COUNT", help_heading = HEADING)]
    max_pixels: Option<u64>,
    /// What share of the pixels may be wrong, from 0 to 100
    #[arg(long, value_name = "PERCENT", value_parser = within(0.0..=100.0), help_heading = HEADING)]
    max_pixels_percent: Option<f64>,
    /// The lowest peak signal-to-noise ratio, in decibels
    #[arg(long, value_name = "DB", value_parser = within(0.0..=f64::INFINITY), help_heading = HEADING)]
    min_psnr_db: Option<f64>,
    /// The highest mean FLIP error, from 0 to 1
    #[arg(long, value_name = "ERROR", value_parser = within(0.0..=1.0), help_heading = HEADING)]
    max_flip_mean: Option<f64>,
}

impl Thresholds {
    /// A judge with these thresholds, which keeps its evidence in `folder`.
    pub fn judge(&self, folder: Option<PathBuf>) -> Judge {
        let mut judge = Judge::new();
        let tolerance = &mut judge.tolerance;
        tolerance.max_levels = self.max_levels;
        tolerance.max_pixels = self.max_pixels;
        tolerance.max_pixels_percent = self.max_pixels_percent;
        tolerance.min_psnr_db = self.min_psnr_db;
        tolerance.max_flip_mean = self.max_flip_mean;
        judge.evidence = folder;
        judge
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}
