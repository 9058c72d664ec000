//! Holds pictures against the expected ones.

use std::path::{Path, PathBuf};

use goldraster_base::files::{Guard, Stored, contents, extension, is_taken, write_whole};
use goldraster_base::{Error, ErrorKind, Image, Result};

use crate::comparison::Comparison;
use crate::evidence::{Evidence, Exhibit};
use crate::flip::DynamicRange;
use crate::heat_map::heat_map;
use crate::tolerance::Tolerance;
use crate::verdict::{TestOutcome, Verdict};
use crate::verify::Verification;
use crate::{golden, report};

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
    /// The files that it must not write, beside those that it reads itself.
    #[doc(hidden)]
    pub guard: Guard,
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

    #[doc(hidden)]
    #[must_use]
    pub fn guard(self, guard: Guard) -> Self {
        Self { guard, ..self }
    }

    /// A copy that spares these files too.
    #[doc(hidden)]
    #[must_use]
    pub fn reading(&self, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.clone().guard(self.guard.clone().reading(files))
    }

    /// Holds `picture` against the file `golden`: at full precision if that is an `.exr`, and
    /// otherwise at eight bits. The only error is a golden that cannot be written.
    ///
    /// An update leaves a Git LFS pointer alone. It first copies a golden that goldraster did not
    /// write to the evidence folder.
    pub fn check(&self, name: &str, picture: &Image, golden: impl AsRef<Path>) -> Result<Verdict> {
        let path = golden.as_ref();
        let range =
            if extension(path) == "exr" { DynamicRange::High } else { DynamicRange::Display };
        let actual =
            if range == DynamicRange::High { picture.clone() } else { golden::as_bytes(picture) };
        let mut verdict = Verdict::new(name, TestOutcome::MissingGolden, Some(path));
        if picture.is_float() && range == DynamicRange::Display {
            let message =
                "this golden guards only eight bits of a float picture, and nothing above 1";
            let help = "use an `.exr` golden, as `goldraster test --update` does";
            verdict.warnings.push(Error::new(message).in_file(path).help(help));
        }

        let read = || {
            let golden = golden::read(path)?;
            verdict.revision = golden.revision;
            let pair = golden.picture.aligned_with(&Stored::plain(actual.clone()));
            pair.map_err(|error| error.in_file(path))
        };
        let pair = is_taken(path).then(read);
        match &pair {
            Some(Ok(pair)) => self.measure(&mut verdict, pair, range),
            Some(Err(error)) => verdict.fail(TestOutcome::BrokenGolden, error.clone()),
            None => {}
        }

        let sparing = self.reading([path]);
        sparing.forget(name);
        if self.update && verdict.outcome.is_failure() {
            self.update_golden(&mut verdict, &actual, path)?;
        }
        if verdict.outcome.is_failure() {
            verdict.actual = sparing.keep(&mut verdict, Exhibit::Actual, || actual.clone());
            if let Some(Ok([expected, actual])) = &pair {
                let heat = || heat_map(expected, actual);
                verdict.difference = sparing.keep(&mut verdict, Exhibit::Difference, heat);
            }
        }
        Ok(verdict)
    }

    /// A golden that must not be replaced leaves the verdict a failure, with the reason.
    fn update_golden(&self, verdict: &mut Verdict, actual: &Image, path: &Path) -> Result<()> {
        let allowed = if verdict.has_absent_golden() && !self.guard.is_forced() {
            let error =
                Error::new("this is a Git LFS pointer or a broken link, so it is not updated");
            let help = "fetch the golden with `git lfs pull`, or use --force to replace it";
            Err(error.with_kind(ErrorKind::Protected).in_file(path).help(help))
        } else {
            self.guard.allow(path, |_| true)
        };
        if let Err(refusal) = allowed {
            verdict.error = Some(refusal);
            return Ok(());
        }
        let bytes = golden::encode(actual, path)?;
        if let Some(evidence) = self.folder()
            && let Some(old) = contents(path).filter(|old| !golden::is_untouched(old, path))
        {
            let copy = evidence.keep_replaced(&verdict.name, &extension(path), old)?;
            let message = format!(
                "goldraster did not write this golden, so it is kept as {}",
                copy.display()
            );
            verdict.warnings.push(Error::new(message).in_file(path));
        }
        write_whole(path, bytes)?;
        let is_new = verdict.outcome == TestOutcome::MissingGolden;
        verdict.outcome = if is_new { TestOutcome::Added } else { TestOutcome::Updated };
        Ok(())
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
        let mut verdict = Verdict::new(name, TestOutcome::Passed, Some(expected.as_ref()));
        verdict.actual = Some(actual.as_ref().into());
        let sparing = self.reading(paths);
        sparing.forget(name);
        let mut read = || {
            let (expected, actual) =
                rayon::join(|| Stored::open(paths[0]), || Stored::open(paths[1]));
            let [expected, actual] = [expected?, actual?];
            let are_exr = expected.is_exr() && actual.is_exr();
            let pair = expected.aligned_with(&actual)?;
            self.measure(
                &mut verdict,
                &pair,
                if are_exr { DynamicRange::High } else { DynamicRange::Display },
            );
            Ok(pair)
        };
        match read() {
            Ok([expected, actual]) if verdict.outcome.is_failure() => {
                let heat = || heat_map(&expected, &actual);
                verdict.difference = sparing.keep(&mut verdict, Exhibit::Difference, heat);
            }
            Ok(_) => {}
            Err(error) if paths.iter().all(|path| path.exists()) => {
                verdict.fail(TestOutcome::BrokenPicture, error);
            }
            Err(error) => verdict.fail(TestOutcome::MissingPicture, error),
        }
        verdict
    }

    /// Makes a verdict of a verification, for [`report`](Self::report), and keeps the pictures of
    /// a failure in the evidence folder.
    pub fn record(&self, name: &str, found: Verification) -> Verdict {
        let mut verdict = Verdict::new(name, TestOutcome::Passed, None);
        self.forget(name);
        if !found.conforms {
            verdict.outcome = TestOutcome::Nonconforming;
            verdict.expected =
                self.keep(&mut verdict, Exhibit::Expected, || found.expected.clone());
            verdict.actual = self.keep(&mut verdict, Exhibit::Actual, || found.shot.clone());
            verdict.difference = self.keep(&mut verdict, Exhibit::Difference, || found.heat_map());
        }
        Verdict { verification: Some(found), ..verdict }
    }

    /// Writes the failures as one self-contained page, `NAME.html` in the evidence folder, and
    /// returns its path. With no failures there is no page.
    ///
    /// An earlier page is removed if it has this title, and these verdicts judge all of its failures
    /// again. Otherwise it stays, and the new page is `NAME-2.html`.
    pub fn report(&self, name: &str, title: &str, verdicts: &[Verdict]) -> Result<Option<PathBuf>> {
        self.folder().map_or(Ok(None), |evidence| evidence.publish(name, title, verdicts))
    }

    /// Removes every page of this title: a run of all the tests outdates even those of lost tests.
    #[doc(hidden)]
    pub fn forget_reports(&self, name: &str, title: &str) {
        if let Some(evidence) = self.folder() {
            evidence.remove_pages(name, |page| report::has_title(page, title));
        }
    }

    fn measure(&self, verdict: &mut Verdict, [expected, actual]: &[Image; 2], range: DynamicRange) {
        let found = Comparison::in_range(expected, actual, self.tolerance, range);
        verdict.outcome = if found.passed { TestOutcome::Passed } else { TestOutcome::Differs };
        verdict.comparison = Some(found);
    }

    fn folder(&self) -> Option<Evidence<'_>> {
        Some(Evidence { folder: self.evidence.as_ref()?, guard: &self.guard })
    }

    /// Saves a picture as evidence. If that fails, the verdict still stands, and says so.
    fn keep(
        &self,
        verdict: &mut Verdict,
        exhibit: Exhibit,
        picture: impl FnOnce() -> Image,
    ) -> Option<PathBuf> {
        let saved = self.folder()?.keep(&verdict.name, exhibit, &picture());
        saved.map_err(|error| verdict.error.get_or_insert(error)).ok()
    }

    pub(crate) fn forget(&self, name: &str) {
        if let Some(evidence) = self.folder() {
            evidence.forget(name);
        }
    }
}
