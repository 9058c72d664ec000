//! Judges a suite's scenes: against their goldens, or against a GPU's pictures of them.

use std::path::PathBuf;

use goldraster_base::files::{extension, is_taken};
use goldraster_base::{Error, Image, Result};

use super::{Case, Judge, TestOutcome, Verdict, Verifier};
use crate::Overrides;

impl Judge {
    /// Draws a scene and holds it against its golden. The only error is a golden that cannot be
    /// written: whatever else goes wrong is in the verdict.
    ///
    /// The golden of a float picture is an `.exr`. Until an update writes one, a `.png` will do.
    pub fn test(&self, case: &Case, overrides: &Overrides) -> Result<Verdict> {
        let drawn = case.open(overrides).and_then(|scene| Ok((scene.render()?, scene)));
        let (picture, scene) = match drawn {
            Ok(drawn) => drawn,
            Err(error) => {
                let verdict = self.broken(case, TestOutcome::BrokenScene, error);
                return Ok(Verdict { expected: Some(case.golden.clone()), ..verdict });
            }
        };
        let golden = self.golden_for(case, &picture);
        let mut verdict = self.reading(scene.files()).check(&case.name, &picture, &golden)?;
        verdict.warnings.splice(..0, scene.warnings().iter().cloned());
        if golden != case.golden && is_taken(&case.golden) {
            let message = format!("{} takes over from this golden", golden.display());
            verdict.warnings.push(Error::new(message).in_file(&case.golden).help("delete the PNG"));
        }
        Ok(verdict)
    }

    fn golden_for(&self, case: &Case, picture: &Image) -> PathBuf {
        let png = &case.golden;
        // A golden that cannot be read, such as a Git LFS pointer, is not passed over in silence.
        let is_upgraded = || self.update && (self.guard.is_forced() || Image::open(png).is_ok());
        if picture.is_float() && extension(png) == "png" && (!is_taken(png) || is_upgraded()) {
            return png.with_extension("exr");
        }
        png.clone()
    }

    /// Verifies the shot that stands in a case's `golden`, as [`Suite::of_shots`](crate::Suite::of_shots)
    /// pairs them. Whatever goes wrong is in the verdict.
    #[doc(hidden)]
    pub fn test_shot(&self, case: &Case, overrides: &Overrides, verifier: &Verifier) -> Verdict {
        let broken = |outcome, error| Verdict {
            actual: Some(case.golden.clone()),
            ..self.broken(case, outcome, error)
        };
        let scene = match case.open(overrides) {
            Ok(scene) => scene,
            Err(error) => return broken(TestOutcome::BrokenScene, error),
        };
        let shot = Image::open_shot(&case.golden);
        let verdict = match shot.and_then(|shot| verifier.verify_scene(&scene, &shot)) {
            Ok(found) => {
                self.reading(scene.files().iter().chain([&case.golden])).record(&case.name, found)
            }
            Err(error) if case.golden.exists() => broken(TestOutcome::BrokenPicture, error),
            Err(error) => broken(TestOutcome::MissingPicture, error),
        };
        Verdict { warnings: scene.warnings().into(), ..verdict }
    }

    fn broken(&self, case: &Case, outcome: TestOutcome, error: Error) -> Verdict {
        self.reading([&case.golden]).forget(&case.name);
        Verdict { error: Some(error), ..Verdict::new(&case.name, outcome, None) }
    }
}
