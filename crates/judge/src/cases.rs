//! Judges the cases of a suite: against their goldens, or against a GPU's pictures of them.

use std::path::{Path, PathBuf};

use goldraster_base::files::{extension, is_taken};
use goldraster_base::{Error, Image, Result};
use goldraster_core::Device;

use crate::judge::Judge;
use crate::replayable::Replayable;
use crate::verdict::{TestOutcome, Verdict};
use crate::verify::{Verification, Verifier};

/// One test of a suite: a frame that is read from files, and the picture that it should match.
pub trait TestCase {
    /// What a whole run may change in its frames.
    type Options;
    /// What the files hold.
    type Frame: Replayable;

    /// Its name in verdicts, which also names its evidence.
    fn name(&self) -> &str;

    /// The golden or the shot, which may be missing.
    fn picture(&self) -> &Path;

    /// Reads its frame.
    fn open(&self, options: &Self::Options) -> Result<OpenedCase<Self::Frame>>;
}

/// The frame of a [`TestCase`], and what reading it showed.
#[derive(Clone, Debug)]
pub struct OpenedCase<F> {
    /// What is drawn.
    pub frame: F,
    /// The files that were read, which a judge never writes.
    pub files: Vec<PathBuf>,
    /// What was amiss in them.
    pub warnings: Vec<Error>,
}

impl Judge {
    /// Draws a case on the current device, and holds it against its golden. The only error is a
    /// golden that cannot be written: whatever else goes wrong is in the verdict.
    ///
    /// The golden of a float picture is an `.exr`. Until an update writes one, a `.png` will do.
    pub fn test<T: TestCase>(&self, case: &T, options: &T::Options) -> Result<Verdict> {
        let draw = |opened: OpenedCase<T::Frame>| {
            let picture = opened.frame.redraw()(&Device::current())?;
            Ok((picture, opened))
        };
        let (picture, opened) = match case.open(options).and_then(draw) {
            Ok(drawn) => drawn,
            Err(error) => {
                let verdict = self.broken(case, TestOutcome::BrokenScene, error);
                return Ok(Verdict { expected: Some(case.picture().into()), ..verdict });
            }
        };
        let listed = case.picture();
        let golden = self.golden_for(listed, &picture);
        let mut verdict = self.reading(opened.files).check(case.name(), &picture, &golden)?;
        verdict.warnings.splice(..0, opened.warnings);
        if golden != listed && is_taken(listed) {
            let message = format!("{} takes over from this golden", golden.display());
            verdict.warnings.push(Error::new(message).in_file(listed).help("delete the PNG"));
        }
        Ok(verdict)
    }

    fn golden_for(&self, png: &Path, picture: &Image) -> PathBuf {
        // A golden that cannot be read, such as a Git LFS pointer, is not passed over in silence.
        let is_upgraded = || self.update && (self.guard.is_forced() || Image::open(png).is_ok());
        if picture.is_float() && extension(png) == "png" && (!is_taken(png) || is_upgraded()) {
            return png.with_extension("exr");
        }
        png.into()
    }

    /// Verifies a case's picture, as a GPU's shot of it. Whatever goes wrong is in the verdict.
    ///
    /// A suite keeps its verdicts, so they hold no pictures: the verification's are one blank pixel,
    /// and those of a failure are in the evidence folder.
    pub fn test_shot<T: TestCase>(
        &self,
        case: &T,
        options: &T::Options,
        verifier: &Verifier,
    ) -> Verdict {
        let path = case.picture();
        let broken = |outcome, error| Verdict {
            actual: Some(path.into()),
            ..self.broken(case, outcome, error)
        };
        let OpenedCase { frame, files, warnings } = match case.open(options) {
            Ok(opened) => opened,
            Err(error) => return broken(TestOutcome::BrokenScene, error),
        };
        let found = Verifier::open_shot(path).and_then(|shot| verifier.verify_scene(&frame, &shot));
        let verdict = match found {
            Ok(found) => self.reading(files).reading([path]).record(case.name(), found),
            Err(error) if path.exists() => broken(TestOutcome::BrokenPicture, error),
            Err(error) => broken(TestOutcome::MissingPicture, error),
        };
        let verification = verdict.verification.map(Verification::without_pictures);
        Verdict { warnings, verification, ..verdict }
    }

    fn broken(&self, case: &impl TestCase, outcome: TestOutcome, error: Error) -> Verdict {
        self.reading([case.picture()]).forget(case.name());
        Verdict { error: Some(error), ..Verdict::new(case.name(), outcome, None) }
    }
}
