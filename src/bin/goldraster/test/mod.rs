//! `goldraster test`: every scene against its golden, or against a GPU's picture of it.

mod accept;
mod selection;

use std::path::PathBuf;

use clap::Args;
use goldraster::{PIXEL_REVISION, Suite, TestOutcome, Verdict, write_junit};
use serde_json::json;

use crate::judging::{self, Pace, Thresholds};
use crate::report::{Report, Result};
use crate::scene_args::Changes;
use crate::verify::Rules;
use selection::Selection;

#[derive(Args)]
#[command(mut_group("Rules", |rules| rules.requires("shots")))]
pub struct Test {
    /// The folder of scenes
    #[arg(default_value = "scenes")]
    dir: PathBuf,
    /// The folder of goldens
    #[arg(long, value_name = "DIR", default_value = "golden")]
    golden: PathBuf,
    /// Write the goldens that are missing or different
    #[arg(long)]
    update: bool,
    /// Verify this folder of a GPU's screenshots, named like the scenes, in place of goldens
    #[arg(long, value_name = "DIR", conflicts_with_all = ["golden", "update", "Thresholds"])]
    shots: Option<PathBuf>,
    /// Where the pictures of failures and the HTML report go
    #[arg(long, value_name = "DIR", default_value = "goldraster-report")]
    report: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    thresholds: Thresholds,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    changes: Changes,
}

impl Test {
    pub fn run(&self) -> Result<Report> {
        if self.dir.is_file() {
            let help = "give its folder, and pick the scene with --filter NAME";
            return Err(format!("{} is not a folder\nhelp: {help}", self.dir.display()).into());
        }
        let Suite { cases, orphans, .. } = match &self.shots {
            Some(shots) => Suite::of_shots(&self.dir, shots)?,
            None => Suite::of_scenes(&self.dir, &self.golden)?,
        };
        let cases = self.selection.pick(cases, self.changes.variant.as_deref())?;
        let judge = self.thresholds.judge(Some(self.report.clone())).update(self.update);
        let (overrides, verifier) = (self.changes.overrides(), self.rules.verifier());
        let mut verdicts = match self.shots {
            Some(_) => judging::judge_all(&cases, Pace::OneByOne, |case| {
                Ok(judge.test_shot(case, &overrides, &verifier))
            })?,
            None => {
                judging::judge_all(&cases, Pace::Parallel, |case| judge.test(case, &overrides))?
            }
        };
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.outcome.is_cured_by_update()) {
            verdict.accept = Some(accept::one(&verdict.name));
        }
        let page = judging::write_report(&judge, "goldraster test", &verdicts);
        self.junit.iter().try_for_each(|path| write_junit(path, &verdicts))?;
        let kind = if self.shots.is_some() { "shots" } else { "goldens" };
        Ok(summarize(&verdicts, &orphans, kind, page))
    }
}

fn summarize(
    verdicts: &[Verdict],
    orphans: &[PathBuf],
    kind: &str,
    page: Option<PathBuf>,
) -> Report {
    let count = |outcome| verdicts.iter().filter(|verdict| verdict.outcome == outcome).count();
    let (added, updated) = (count(TestOutcome::Added), count(TestOutcome::Updated));
    let failed = judging::failures(verdicts);
    let passed = verdicts.len() - failed;

    let mut text = judging::details(verdicts);
    if !orphans.is_empty() {
        text += &format!("\n{kind} with no scene:\n");
        text.extend(orphans.iter().map(|orphan| format!("    {}\n", orphan.display())));
    }
    text += &format!("\n{passed} passed, {failed} failed");
    if added + updated > 0 {
        text += &format!("; goldens: {added} added, {updated} updated");
    }
    text += &judging::report_line(page.as_deref());
    if verdicts.iter().filter(|verdict| verdict.accept.is_some()).count() > 1 {
        text += &format!("\nto accept them all: {}", accept::all());
    }

    let json = json!({
        "passed": passed,
        "failed": failed,
        "added": added,
        "updated": updated,
        "tests": verdicts.iter().map(judging::verdict_json).collect::<Vec<_>>(),
        "orphans": orphans.iter().map(|orphan| orphan.to_string_lossy()).collect::<Vec<_>>(),
        "report": judging::path_json(page.as_deref()),
        "pixel_revision": PIXEL_REVISION,
    });
    Report::new(text, json).passed(failed == 0)
}
