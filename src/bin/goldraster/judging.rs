//! What `test`, `compare` and `verify` share: thresholds, progress, and how verdicts are told.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;
use goldraster::{Case, Comparison, Judge, TestOutcome, Tolerance, Verdict, Verification};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::report::note;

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
        let mut tolerance = Tolerance::default();
        tolerance.max_levels = self.max_levels;
        tolerance.max_pixels = self.max_pixels;
        tolerance.max_pixels_percent = self.max_pixels_percent;
        tolerance.min_psnr_db = self.min_psnr_db;
        tolerance.max_flip_mean = self.max_flip_mean;
        let mut judge = Judge::default();
        (judge.tolerance, judge.evidence) = (tolerance, folder);
        judge
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

/// Whether cases are judged side by side, or one after another because each takes every thread.
pub enum Pace {
    Parallel,
    OneByOne,
}

/// Judges the cases, with a line of progress for each. The verdicts keep their order.
pub fn judge_all(
    cases: &[Case],
    pace: Pace,
    judge: impl Fn(&Case) -> goldraster::Result<Verdict> + Sync,
) -> goldraster::Result<Vec<Verdict>> {
    let (done, all) = (AtomicUsize::new(0), cases.len().to_string());
    let judge_one = |case| {
        let verdict = judge(case)?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        note(format_args!(
            "[{done:>0$}/{all}] {1:15} {2}",
            all.len(),
            verdict.outcome,
            verdict.name
        ));
        Ok(verdict)
    };
    match pace {
        Pace::Parallel => cases.par_iter().with_max_len(1).map(judge_one).collect(),
        Pace::OneByOne => cases.iter().map(judge_one).collect(),
    }
}

/// Writes the HTML report. A folder that cannot be written must not hide the verdicts.
pub fn write_report(judge: &Judge, title: &str, verdicts: &[Verdict]) -> Option<PathBuf> {
    let written = judge.report("report", title, verdicts);
    written.inspect_err(|error| note(format_args!("warning: {error}"))).ok().flatten()
}

/// A paragraph for each verdict that is more than a pass.
pub fn details(verdicts: &[Verdict]) -> String {
    let remarkable = verdicts.iter().filter(|verdict| {
        let warns = verdict.verification.as_ref().is_some_and(|found| !found.warnings.is_empty());
        warns || verdict.outcome != TestOutcome::Passed
    });
    remarkable.map(|verdict| format!("\n{verdict}\n")).collect()
}

pub fn report_line(report: Option<&Path>) -> String {
    report.map(|page| format!("\nreport: {}", page.display())).unwrap_or_default()
}

pub fn failures(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| verdict.outcome.is_failure()).count()
}

pub fn verdict_json(verdict: &Verdict) -> Value {
    let verified = || verdict.verification.as_ref().map_or(json!({}), verification_json);
    let mut json = verdict.comparison.as_ref().map_or_else(verified, figures_json);
    json["name"] = json!(verdict.name);
    json["outcome"] = json!(verdict.outcome.to_string().replace(' ', "_"));
    json["message"] = json!(verdict.findings());
    json["expected"] =
        path_json(Some(&*verdict.expected).filter(|path| !path.as_os_str().is_empty()));
    json["actual"] = path_json(verdict.actual.as_deref());
    json["difference"] = path_json(verdict.difference.as_deref());
    json
}

fn figures_json(found: &Comparison) -> Value {
    json!({
        "differing_pixels": found.differing_pixels,
        "wrong_pixels": found.wrong_pixels,
        "max_difference": levels_json(found.max_levels),
        "psnr_db": found.psnr_db,
        "flip_mean": found.flip_mean,
        "worst_pixel": found.worst_pixel.map(|at| at.to_array()),
        "region": found.region.map(|[first, last]| [first.x, first.y, last.x, last.y]),
        "expected_size": found.expected_size.to_array(),
        "actual_size": found.actual_size.to_array(),
    })
}

fn verification_json(found: &Verification) -> Value {
    let nodes = found.nodes.iter().map(
        |(node, count)| json!({ "node": node.index, "name": node.name, "outside_pixels": count }),
    );
    json!({
        "conforms": found.conforms,
        "profile": found.profile.name(),
        "outside_pixels": found.outside_pixels,
        "near_misses": found.near_misses,
        "judged_pixels": found.judged_pixels,
        "tight_pixels": found.tight_pixels,
        "max_difference": found.max_levels,
        "worst_pixel": found.worst_pixel.map(|at| at.to_array()),
        "region": found.region.map(|[first, last]| [first.x, first.y, last.x, last.y]),
        "nodes": nodes.collect::<Vec<_>>(),
        "hints": found.hints.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "causes": found.hints.iter().map(|hint| hint.cause).collect::<Vec<_>>(),
        "warnings": found.warnings,
    })
}

/// An integer where it is one. JSON has no infinity, so that becomes the largest number.
pub fn levels_json(levels: f64) -> Value {
    let whole = levels as u32;
    if f64::from(whole) == levels { json!(whole) } else { json!(levels.min(f64::MAX)) }
}

pub fn path_json(path: Option<&Path>) -> Value {
    json!(path.map(Path::to_string_lossy))
}
