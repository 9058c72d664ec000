//! What `test`, `compare` and `verify` share: their progress, and how verdicts are told.

mod json;
mod thresholds;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use goldraster::{Judge, TestOutcome, Verdict};
use goldraster_base::files::{relative, resolved};
use rayon::prelude::*;

use crate::progress;
use crate::report::{note, warn};
pub use json::{levels_json, node_json, path_json, verdict_json};
pub use thresholds::Thresholds;

/// Whether cases are judged side by side, or one after another because each takes every thread.
pub enum Pace {
    Parallel,
    OneByOne,
}

/// Judges the cases, with a line of progress and the warnings for each. The verdicts keep their order.
pub fn judge_all<Case: Sync>(
    cases: &[Case],
    pace: Pace,
    judge: impl Fn(&Case) -> goldraster::Result<Verdict> + Sync,
) -> goldraster::Result<Vec<Verdict>> {
    let done = AtomicUsize::new(0);
    let all = cases.len();
    let width = all.to_string().len();
    let judge_one = |(number, case)| {
        let verdict = judge(case)?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        let Verdict { outcome, name, warnings, .. } = &verdict;
        // In one piece, so that no other test's line comes between them.
        let warnings: String = warnings.iter().map(|it| format!("\nwarning: {it}")).collect();
        note(format_args!("[{done:>width$}/{all}] {outcome:15} {name}{warnings}"));
        Ok((number, verdict))
    };
    let numbered = cases.iter().enumerate();
    let mut verdicts: Vec<_> = match pace {
        // A bridge gives a thread that waits in one case no second one, which bounds the memory.
        Pace::Parallel => {
            numbered.par_bridge().map(judge_one).collect::<goldraster::Result<_>>()?
        }
        Pace::OneByOne => numbered.map(judge_one).collect::<goldraster::Result<_>>()?,
    };
    verdicts.sort_by_key(|&(number, _)| number);
    Ok(verdicts.into_iter().map(|(_, verdict)| verdict).collect())
}

/// Tells this run's report from those of runs over other folders.
pub fn title<'a>(command: &str, folders: impl IntoIterator<Item = &'a PathBuf>) -> String {
    let here = resolved(Path::new("."));
    let word = |folder: &PathBuf| format!(" {}", relative(&resolved(folder), &here));
    format!("goldraster {command}{}", folders.into_iter().map(word).collect::<String>())
}

/// The name of the HTML report, without its ending.
pub const PAGE: &str = "report";

/// Writes the HTML report. A folder that cannot be written must not hide the verdicts.
pub fn write_report(judge: &Judge, title: &str, verdicts: &[Verdict]) -> Option<PathBuf> {
    progress::begin("writing the report");
    let written = judge.report(PAGE, title, verdicts);
    written.inspect_err(|error| warn(error)).ok().flatten()
}

/// A paragraph for each verdict that is more than a pass.
pub fn details(verdicts: &[Verdict]) -> String {
    let remarkable = verdicts.iter().filter(|verdict| {
        let warns = verdict.verification.as_ref().is_some_and(|found| !found.warnings.is_empty());
        warns || verdict.outcome != TestOutcome::Passed
    });
    remarkable.map(|verdict| format!("\n{verdict}\n")).collect()
}

/// A heading, and the first of the files.
pub fn file_list(heading: &str, files: &[PathBuf], most: usize) -> String {
    if files.is_empty() {
        return String::new();
    }
    let lines = files.iter().take(most).map(|file| format!("    {}\n", file.display()));
    let more = (files.len() > most).then(|| format!("    and {} more\n", files.len() - most));
    format!("\n{heading}:\n{}", lines.chain(more).collect::<String>())
}

pub fn report_line(report: Option<&Path>) -> String {
    report.map(|page| format!("\nreport: {}", page.display())).unwrap_or_default()
}

pub fn failures(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| verdict.outcome.is_failure()).count()
}
