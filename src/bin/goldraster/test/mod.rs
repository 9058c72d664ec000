//! `goldraster test`: every scene against its golden, or against a GPU's picture of it.

mod accept;
mod selection;

use std::path::PathBuf;

use clap::{ArgMatches, Args};
use goldraster::{Case, PIXEL_REVISION, Suite, TestOutcome, Verdict, write_junit};
use goldraster_base::files::{Guard, is_taken};
use rayon::prelude::*;
use serde_json::json;

use crate::force::Force;
use crate::input::AnyCase;
use crate::judging::{self, Pace, Thresholds};
use crate::report::{Report, Result};
use crate::scene_args::Changes;
use crate::verify::Rules;
use accept::Typed;
use selection::Selection;

/// The endings of scenes and captures.
const KINDS: &[&str] = &["toml", "grc"];

#[derive(Args)]
#[command(mut_group("Rules", |rules| rules.requires("shots")))]
pub struct TestArgs {
    /// The folder of scenes and captures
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
    force: Force,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    thresholds: Thresholds,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    changes: Changes,
}

impl TestArgs {
    pub fn run(&self, matches: &ArgMatches) -> Result<Report> {
        if self.dir.is_file() {
            let help = "give its folder, and pick the scene with --filter NAME";
            return Err(format!("{} is not a folder\nhelp: {help}", self.dir.display()).into());
        }
        let Suite { cases: all, orphans, .. } = match &self.shots {
            Some(shots) => Suite::of_kinds(&self.dir, KINDS, shots)?.with_shots(shots)?,
            None => Suite::of_kinds(&self.dir, KINDS, &self.golden)?,
        };
        let cases = self.selection.pick(all.clone(), self.changes.variant.as_deref())?;
        let guard = self.guard(&all, &cases);
        self.allow_junit(&guard, &all)?;
        let judge =
            self.thresholds.judge(Some(self.report.clone())).update(self.update).guard(guard);
        let verifier = self.rules.verifier();
        let mut verdicts = match self.shots {
            Some(_) => judging::judge_all(&cases, Pace::OneByOne, |case| {
                Ok(judge.test_shot(&AnyCase(case), &self.changes, &verifier))
            })?,
            None => judging::judge_all(&cases, Pace::Parallel, |case| {
                judge.test(&AnyCase(case), &self.changes)
            })?,
        };
        let typed = Typed::new::<Self>(matches);
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.is_cured_by_update()) {
            verdict.accept = Some(typed.accept_one(&verdict.name));
        }

        let title = judging::title("test", [&self.dir].into_iter().chain(&self.shots));
        if cases.len() == all.len() {
            judge.forget_reports(judging::PAGE, &title);
        }
        let page = judging::write_report(&judge, &title, &verdicts);
        self.junit.iter().try_for_each(|path| write_junit(path, &verdicts))?;
        let kind = if self.shots.is_some() { "shots" } else { "goldens" };
        Ok(summarize(&verdicts, &orphans, kind, page, &typed))
    }

    /// Each test spares its own files. Those of the others are found by loading their scenes, so
    /// that is done only if the run may replace a file.
    fn guard(&self, all: &[Case], chosen: &[Case]) -> Guard {
        let replaces_goldens = self.update && is_taken(&self.golden);
        let replaces_reports =
            is_taken(&self.report) || self.junit.as_deref().is_some_and(is_taken);
        let scenes = if replaces_goldens && !self.force.is_given {
            all
        } else if replaces_goldens || replaces_reports {
            chosen
        } else {
            &[]
        };
        let overrides = self.changes.overrides();
        let inputs: Vec<_> =
            scenes.par_iter().flat_map_iter(|case| case.inputs(&overrides)).collect();
        let goldens = all.iter().filter(|_| !self.update).map(|case| &case.golden);
        self.force.guard().reading(inputs).reading(goldens)
    }

    fn allow_junit(&self, guard: &Guard, all: &[Case]) -> Result<()> {
        let Some(path) = &self.junit else { return Ok(()) };
        let files = all.iter().flat_map(|case| [&case.source, &case.golden]);
        Ok(guard.clone().reading(files).allow_named(path)?)
    }
}

fn summarize(
    verdicts: &[Verdict],
    orphans: &[PathBuf],
    kind: &str,
    page: Option<PathBuf>,
    typed: &Typed,
) -> Report {
    let count = |outcome| verdicts.iter().filter(|verdict| verdict.outcome == outcome).count();
    let added = count(TestOutcome::Added);
    let updated = count(TestOutcome::Updated);
    let failed = judging::failures(verdicts);
    let passed = verdicts.len() - failed;

    let mut text = judging::details(verdicts);
    text += &judging::file_list(&format!("{kind} with no scene"), orphans, usize::MAX);
    text += &format!("\n{passed} passed, {failed} failed");
    if added + updated > 0 {
        text += &format!("; goldens: {added} added, {updated} updated");
    }
    text += &judging::report_line(page.as_deref());
    if verdicts.iter().filter(|verdict| verdict.accept.is_some()).count() > 1 {
        text += &format!("\nto accept them all: {}", typed.accept_all());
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
