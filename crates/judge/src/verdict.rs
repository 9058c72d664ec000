//! What became of one picture, and how that is told.

use std::fmt;
use std::path::{Path, PathBuf};

use goldraster_base::{Error, ErrorKind, printable};

use crate::comparison::Comparison;
use crate::golden::PIXEL_REVISION;
use crate::verify::Verification;

/// What became of one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestOutcome {
    /// It matches.
    Passed,
    /// It had no golden, and was written as one.
    Added,
    /// Its golden differed or was unreadable, and was replaced.
    Updated,
    /// It does not match.
    Differs,
    /// It has no golden.
    MissingGolden,
    /// Its golden cannot be read.
    BrokenGolden,
    /// Its scene cannot be drawn.
    BrokenScene,
    /// One of the two files to compare is not there.
    MissingPicture,
    /// One of the two files to compare cannot be read.
    BrokenPicture,
    /// No conforming GPU could have drawn the shot.
    Nonconforming,
}

impl TestOutcome {
    /// Whether this fails a test.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Added | Self::Updated)
    }
}

impl fmt::Display for TestOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Added => "added",
            Self::Updated => "updated",
            Self::Differs => "differs",
            Self::MissingGolden => "missing golden",
            Self::BrokenGolden => "broken golden",
            Self::BrokenScene => "broken scene",
            Self::MissingPicture => "missing picture",
            Self::BrokenPicture => "broken picture",
            Self::Nonconforming => "nonconforming",
        })
    }
}

/// A [`Judge`](crate::Judge)'s finding on one picture. Printing it tells what differs, where the
/// pictures are and what to do next.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The test's name.
    pub name: String,
    /// What became of it.
    pub outcome: TestOutcome,
    /// The figures, if there were two pictures.
    pub comparison: Option<Comparison>,
    /// The findings, if a GPU's picture was verified.
    pub verification: Option<Verification>,
    /// What could not be read, drawn or saved.
    pub error: Option<Error>,
    /// What was amiss in the scene's files or in its golden, and fails nothing.
    pub warnings: Vec<Error>,
    /// The golden, or the expected picture if a file holds it.
    pub expected: Option<PathBuf>,
    /// The actual picture, if a file holds it.
    pub actual: Option<PathBuf>,
    /// The [`heat_map`](crate::heat_map), if it was saved.
    pub difference: Option<PathBuf>,
    /// The [`PIXEL_REVISION`] that the golden carries.
    pub revision: Option<u32>,
    /// How to accept the change. The caller fills this in, since it knows how it was started.
    #[doc(hidden)]
    pub accept: Option<String>,
}

impl Verdict {
    pub(crate) fn new(name: &str, outcome: TestOutcome, expected: Option<&Path>) -> Self {
        Self {
            name: name.into(),
            outcome,
            comparison: None,
            verification: None,
            error: None,
            warnings: Vec::new(),
            expected: expected.map(Path::to_owned),
            actual: None,
            difference: None,
            revision: None,
            accept: None,
        }
    }

    pub(crate) fn fail(&mut self, outcome: TestOutcome, error: Error) {
        self.outcome = outcome;
        self.error = Some(error);
    }

    /// Whether updating the golden would turn this failure into a pass.
    #[doc(hidden)]
    pub fn is_cured_by_update(&self) -> bool {
        use TestOutcome::{BrokenGolden, Differs, MissingGolden};

        matches!(self.outcome, Differs | MissingGolden | BrokenGolden) && !self.has_absent_golden()
    }

    /// Whether the golden only stands for a picture that is kept elsewhere, as a Git LFS pointer does.
    pub(crate) fn has_absent_golden(&self) -> bool {
        let kind = self.error.as_ref().map(Error::kind);
        self.outcome == TestOutcome::BrokenGolden && kind == Some(ErrorKind::NotFound)
    }

    /// The figures, the errors and the likely cause, a line each.
    pub fn findings(&self) -> String {
        let comparison = self.comparison.as_ref().map(Comparison::to_string);
        let error = self.error.as_ref().map(Error::to_string);
        let missing = (self.outcome == TestOutcome::MissingGolden)
            .then(|| "there is no golden to compare with yet".to_owned());
        let verification = self.verification.as_ref().map(Verification::to_string);
        let lines = [missing, comparison, verification, error, self.cause()];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// Tells a changed scene from a changed renderer.
    fn cause(&self) -> Option<String> {
        let golden = self.revision.filter(|_| self.outcome == TestOutcome::Differs)?;
        let revisions =
            format!("the golden has pixel revision {golden}, this goldraster {PIXEL_REVISION}");
        Some(match golden.cmp(&PIXEL_REVISION) {
            std::cmp::Ordering::Equal => {
                format!("the renderer is the same (pixel revision {golden}), so your scene changed")
            }
            std::cmp::Ordering::Less => {
                format!(
                    "the renderer changed, and your scene may have too: {revisions}, which corrects some pictures"
                )
            }
            std::cmp::Ordering::Greater => {
                format!("the renderer is older: {revisions}; upgrade before you accept this")
            }
        })
    }

    /// The pictures' files, each with its label.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = [
            ("expected", self.expected.as_deref()),
            ("actual", self.actual.as_deref()),
            ("difference", self.difference.as_deref()),
        ];
        files.into_iter().filter_map(|(label, path)| Some((label, path?)))
    }

    /// The files and the next step, each with its label.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = (&'static str, String)> {
        let files = self.files().map(|(label, path)| (label, path.display().to_string()));
        files.chain(self.accept.clone().map(|accept| ("to accept", accept)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.findings().lines().map(str::to_owned).collect();
        if !self.outcome.is_failure() && self.verification.is_none() {
            lines.truncate(1);
        } else if self.outcome.is_failure() && self.outcome != TestOutcome::BrokenScene {
            let pointers = self.pointers();
            lines.extend(pointers.map(|(label, text)| format!("{:12}{text}", format!("{label}:"))));
        }
        if matches!(self.outcome, TestOutcome::Added | TestOutcome::Updated) {
            lines.extend(self.expected.iter().map(|golden| format!("wrote {}", golden.display())));
        }
        write!(f, "{}: {}", self.outcome, printable(&self.name))?;
        lines.iter().try_for_each(|line| write!(f, "\n    {}", printable(line)))
    }
}
