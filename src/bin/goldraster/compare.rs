//! `goldraster compare`: two pictures, or two folders of them.

use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Judge, heat_map};
use goldraster_base::files::Stored;
use goldraster_judge::Pairs;
use serde_json::json;

use crate::force::Force;
use crate::judging::{self, Pace, Thresholds};
use crate::report::{Report, Result};

/// How many of the files that are not compared are named. The JSON has them all.
const SKIPPED_LINES: usize = 40;

#[derive(Args)]
pub struct CompareArgs {
    /// The picture that is right (PNG, EXR, BMP or JPEG), or a folder of them
    expected: PathBuf,
    /// The picture to check, or a folder with the same names
    actual: PathBuf,
    /// Write a heat map of the differences between two pictures
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
    /// On failure, write heat maps and an HTML report into this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    thresholds: Thresholds,
}

impl CompareArgs {
    pub fn run(&self) -> Result<Report> {
        if self.expected.is_dir() || self.actual.is_dir() {
            self.folders()
        } else {
            self.pictures()
        }
    }

    fn judge(&self) -> Judge {
        self.thresholds.judge(self.report.clone()).guard(self.force.guard())
    }

    fn pictures(&self) -> Result<Report> {
        let judge = self.judge().reading([&self.expected, &self.actual]);
        self.diff.iter().try_for_each(|path| judge.guard.allow_named(path))?;
        let name = self.actual.file_stem().unwrap_or_default().to_string_lossy();
        let mut verdict = judge.compare(&name, &self.expected, &self.actual);
        if let (None, Some(unreadable)) = (&verdict.comparison, &verdict.error) {
            return Err(unreadable.clone().into());
        }
        let matches = !verdict.outcome.is_failure();
        let mut text = verdict.findings();
        if matches && verdict.comparison.as_ref().is_some_and(|found| found.differing_pixels > 0) {
            text += "\nthat is within the thresholds";
        }
        if let Some(path) = &self.diff {
            self.write_heat_map(path)?;
            text += &format!("\ndifference: {}", path.display());
            verdict.difference = Some(path.clone());
        }
        let page =
            judging::write_report(&judge, "goldraster compare", std::slice::from_ref(&verdict));
        let mut json = judging::verdict_json(&verdict);
        json["matches"] = matches.into();
        json["report"] = judging::path_json(page.as_deref());
        Ok(Report::new(text + &judging::report_line(page.as_deref()), json).passed(matches))
    }

    fn write_heat_map(&self, path: &Path) -> Result<()> {
        let [expected, actual] =
            Stored::open(&self.expected)?.aligned_with(&Stored::open(&self.actual)?)?;
        Ok(heat_map(&expected, &actual).save(path)?)
    }

    fn folders(&self) -> Result<Report> {
        if self.diff.is_some() {
            let help = "for two folders, --report DIR writes a heat map of each failure";
            return Err(format!("--diff is for two pictures\nhelp: {help}").into());
        }
        let Pairs { pictures, skipped } = Pairs::of_folders(&self.expected, &self.actual)?;
        let judge = self.judge().reading(pictures.iter().flat_map(|it| [&it.expected, &it.actual]));
        let verdicts = judging::judge_all(&pictures, Pace::Parallel, |pair| {
            Ok(judge.compare(&pair.name, &pair.expected, &pair.actual))
        })?;
        let title = judging::title("compare", [&self.expected, &self.actual]);
        judge.forget_reports(judging::PAGE, &title);
        let page = judging::write_report(&judge, &title, &verdicts);
        let failed = judging::failures(&verdicts);
        let passed = verdicts.len() - failed;
        let found = || verdicts.iter().filter_map(|verdict| verdict.comparison.as_ref());
        let json = json!({
            "matches": failed == 0,
            "passed": passed,
            "failed": failed,
            "differing_pixels": found().map(|found| found.differing_pixels).sum::<u64>(),
            "max_difference": judging::levels_json(found().map(|found| found.max_levels).fold(0.0, f64::max)),
            "flip_mean": found().filter_map(|found| found.flip_mean).reduce(f64::max),
            "pictures": verdicts.iter().map(judging::verdict_json).collect::<Vec<_>>(),
            "skipped": skipped.iter().map(|file| file.to_string_lossy()).collect::<Vec<_>>(),
            "report": judging::path_json(page.as_deref()),
        });
        let mut text = judging::details(&verdicts);
        text += &judging::file_list("not compared", &skipped, SKIPPED_LINES);
        text += &format!("\n{passed} passed, {failed} failed");
        text += &judging::report_line(page.as_deref());
        Ok(Report::new(text, json).passed(failed == 0))
    }
}
