//! Holds pictures against the expected ones, and keeps the evidence of failures.

use std::fs;
use std::path::{Path, PathBuf};

use super::flip::Range;
use super::paths::{has_extension, name_of};
use super::{Case, Comparison, TestOutcome, Tolerance, Verdict, Verification, Verifier};
use super::{golden, heat_map, report};
use crate::{Error, Image, Overrides, Result, assets};

/// Holds pictures against their goldens. [`check_golden`](crate::check_golden) is the short way.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Judge, Scene, TestOutcome, Tolerance};
///
/// let picture = Scene::open("scenes/features/sun.toml")?.render()?;
/// let judge = Judge::new().tolerance(Tolerance::new().max_levels(2.0));
/// let verdict = judge.check("sun", &picture, "golden/features/sun.png")?;
/// assert_eq!(verdict.outcome, TestOutcome::Passed, "{verdict}");
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Judge {
    /// How far a picture may stray.
    pub tolerance: Tolerance,
    /// Whether a golden that is missing, broken or different is written anew.
    pub update: bool,
    /// The folder for the pictures of failures, and for the HTML report.
    pub evidence: Option<PathBuf>,
}

impl Judge {
    /// A judge that compares exactly and writes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { tolerance: Tolerance, update: bool }

    /// Sets [`evidence`](#structfield.evidence).
    #[must_use]
    pub fn evidence(self, folder: impl Into<PathBuf>) -> Self {
        Self { evidence: Some(folder.into()), ..self }
    }

    /// Draws a scene and holds it against its golden. The only error is a golden that cannot be
    /// written: whatever else goes wrong is in the verdict.
    pub fn test(&self, case: &Case, overrides: &Overrides) -> Result<Verdict> {
        match case.render(overrides) {
            Ok(picture) => self.check(&case.name, &picture, &case.golden),
            Err(error) => {
                self.forget(&case.name);
                let verdict =
                    Verdict::new(&case.name, TestOutcome::BrokenScene, Some(&case.golden));
                Ok(Verdict { error: Some(error), ..verdict })
            }
        }
    }

    /// Holds `picture` against the file `golden`: at full precision if that is an `.exr`, and
    /// otherwise at eight bits. The only error is a golden that cannot be written.
    pub fn check(&self, name: &str, picture: &Image, golden: impl AsRef<Path>) -> Result<Verdict> {
        let path = golden.as_ref();
        let is_exr = has_extension(path, "exr");
        let actual = if is_exr { picture.clone() } else { golden::as_bytes(picture) };
        let mut verdict = Verdict::new(name, TestOutcome::MissingGolden, Some(path));
        let mut expected = None;
        match path.exists().then(|| golden::read(path)) {
            Some(Ok((image, revision))) => {
                verdict.revision = revision;
                self.measure(&mut verdict, &image, &actual, is_exr);
                expected = Some(image);
            }
            Some(Err(error)) => verdict.fail(TestOutcome::BrokenGolden, error),
            None => {}
        }
        self.forget(name);
        if verdict.outcome.is_failure() && self.update {
            golden::write(&actual, path)?;
            let is_new = verdict.outcome == TestOutcome::MissingGolden;
            verdict.outcome = if is_new { TestOutcome::Added } else { TestOutcome::Updated };
        } else if verdict.outcome.is_failure() {
            let suffix = if is_exr { ACTUAL_EXR } else { ACTUAL_PNG };
            verdict.actual = self.keep(&mut verdict, suffix, || actual.clone());
            if let Some(expected) = expected {
                verdict.difference = self.keep(&mut verdict, HEAT, || heat_map(&expected, &actual));
            }
        }
        Ok(verdict)
    }

    /// Compares two picture files at full precision. Neither is ever written.
    #[doc(hidden)]
    pub fn compare(
        &self,
        name: &str,
        expected: impl AsRef<Path>,
        actual: impl AsRef<Path>,
    ) -> Verdict {
        let paths = [expected.as_ref(), actual.as_ref()];
        let mut verdict = Verdict::new(name, TestOutcome::Passed, Some(paths[0]));
        verdict.actual = Some(paths[1].into());
        self.forget(name);
        match paths.map(Image::open) {
            [Ok(expected), Ok(actual)] => {
                let are_exr = paths.iter().all(|path| has_extension(path, "exr"));
                self.measure(&mut verdict, &expected, &actual, are_exr);
                if verdict.outcome.is_failure() {
                    verdict.difference =
                        self.keep(&mut verdict, HEAT, || heat_map(&expected, &actual));
                }
            }
            [Err(error), _] | [_, Err(error)] => match paths.iter().all(|path| path.exists()) {
                true => verdict.fail(TestOutcome::BrokenPicture, error),
                false => verdict.fail(TestOutcome::MissingPicture, error),
            },
        }
        verdict
    }

    /// Verifies the shot that stands in a case's `golden`, as [`Suite::of_shots`](crate::Suite::of_shots)
    /// pairs them. Whatever goes wrong is in the verdict.
    #[doc(hidden)]
    pub fn test_shot(&self, case: &Case, overrides: &Overrides, verifier: &Verifier) -> Verdict {
        let unreadable = match case.golden.exists() {
            true => TestOutcome::BrokenPicture,
            false => TestOutcome::MissingPicture,
        };
        let found = || {
            let scene = case.open(overrides).map_err(|error| (TestOutcome::BrokenScene, error))?;
            let shot = Image::open_shot(&case.golden).map_err(|error| (unreadable, error))?;
            verifier.verify_scene(&scene, &shot).map_err(|error| (unreadable, error))
        };
        found().map(|found| self.record(&case.name, found)).unwrap_or_else(|(outcome, error)| {
            self.forget(&case.name);
            let (actual, error) = (Some(case.golden.clone()), Some(error));
            Verdict { actual, error, ..Verdict::new(&case.name, outcome, None) }
        })
    }

    /// Makes a verdict of a verification, for [`report`](Self::report), and keeps the pictures of
    /// a failure.
    #[doc(hidden)]
    pub fn record(&self, name: &str, found: Verification) -> Verdict {
        let mut verdict = Verdict::new(name, TestOutcome::Passed, None);
        self.forget(name);
        if !found.conforms {
            verdict.outcome = TestOutcome::Nonconforming;
            verdict.expected = self.keep(&mut verdict, EXPECTED, || found.expected.clone());
            verdict.actual = self.keep(&mut verdict, ACTUAL_PNG, || found.shot.clone());
            verdict.difference = self.keep(&mut verdict, HEAT, || found.heat_map());
        }
        Verdict { verification: Some(found), ..verdict }
    }

    /// Writes the failures as one self-contained page, `NAME.html` in the evidence folder, and
    /// returns its path. With no failures there is no page, and an earlier one is removed.
    #[doc(hidden)]
    pub fn report(&self, name: &str, title: &str, verdicts: &[Verdict]) -> Result<Option<PathBuf>> {
        let Some(path) = self.place(name, ".html") else { return Ok(None) };
        if !verdicts.iter().any(|verdict| verdict.outcome.is_failure()) {
            let _ = report::is_page(&path).then(|| fs::remove_file(path));
            return Ok(None);
        }
        self.make_folder()?;
        assets::write_whole(&path, report::page(title, verdicts).as_bytes())?;
        Ok(Some(path))
    }

    fn measure(&self, verdict: &mut Verdict, expected: &Image, actual: &Image, is_exr: bool) {
        let range = if is_exr { Range::High } else { Range::Display };
        let found = Comparison::in_range(expected, actual, self.tolerance, range);
        verdict.outcome = if found.passed { TestOutcome::Passed } else { TestOutcome::Differs };
        verdict.comparison = Some(found);
    }

    fn place(&self, name: &str, suffix: &str) -> Option<PathBuf> {
        Some(self.evidence.as_ref()?.join(name_of(name.as_ref()) + suffix))
    }

    /// Saves a picture as evidence. If that fails, the verdict still stands, and says so.
    fn keep(
        &self,
        verdict: &mut Verdict,
        suffix: &str,
        picture: impl Fn() -> Image,
    ) -> Option<PathBuf> {
        let path = self.place(&verdict.name, suffix)?;
        let saved = self.make_folder().and_then(|()| golden::write(&picture(), &path));
        saved.map_err(|error| verdict.error.get_or_insert(error)).ok().map(|()| path)
    }

    /// Removes an earlier run's evidence, which would now mislead.
    fn forget(&self, name: &str) {
        for path in [EXPECTED, ACTUAL_PNG, ACTUAL_EXR, HEAT].map(|suffix| self.place(name, suffix))
        {
            let _ = path.map(fs::remove_file);
        }
    }

    /// A folder that is made for evidence keeps itself out of git.
    fn make_folder(&self) -> Result<(), Error> {
        match self.evidence.as_ref().filter(|folder| !folder.join(".").exists()) {
            Some(folder) => assets::write_whole(folder.join(".gitignore"), b"*\n"),
            None => Ok(()),
        }
    }
}

const EXPECTED: &str = ".expected.png";
const ACTUAL_PNG: &str = ".actual.png";
const ACTUAL_EXR: &str = ".actual.exr";
const HEAT: &str = ".diff.png";
