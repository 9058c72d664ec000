//! What `test`, `compare` and `verify` share: their progress, and how verdicts are told.

mod json;
mod thresholds;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use goldraster::{Case, Judge, TestOutcome, Verdict};
use rayon::prelude::*;

use crate::report::note;
pub use json::{levels_json, node_json, path_json, verdict_json};
pub use thresholds::Thresholds;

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
