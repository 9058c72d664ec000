//! A scene or a capture, for the commands that take either.

use std::path::{Path, PathBuf};

use goldraster::{Capture, Case, Error, OpenedCase, Replayable, Scene, TestCase};

use crate::progress;
use crate::report::Result;
use crate::scene_args::{Changes, SceneArgs};

pub enum Input {
    Scene(Box<Scene>),
    Capture(Box<Capture>),
}

impl Input {
    /// Loads it and prints its warnings. Drawing it comes next.
    pub fn open(arguments: &SceneArgs) -> Result<Self> {
        if !Capture::is_capture(&arguments.scene) {
            return Ok(Self::Scene(arguments.open()?.into()));
        }
        let capture = open_capture(&arguments.scene, &arguments.changes)?;
        progress::begin(progress::DRAWING);
        Ok(Self::Capture(capture.into()))
    }

    /// Makes a surface its picture, or a capture's frame as it is after one draw.
    pub fn select(&mut self, surface: Option<&str>, draw: Option<usize>) -> Result<()> {
        match self {
            Self::Scene(_) if draw.is_some() => {
                Err("only a capture has draws by number\nhelp: leave out --draw".into())
            }
            Self::Scene(scene) => Ok(scene.select_surface(surface)?),
            Self::Capture(capture) => {
                Ok(capture.select_surface(surface).and_then(|()| capture.stop_after(draw))?)
            }
        }
    }

    /// The files that were read. The first is `path`, which it was opened from.
    pub fn files(&self, path: &Path) -> Vec<PathBuf> {
        match self {
            Self::Scene(scene) => scene.files().into(),
            Self::Capture(_) => vec![path.into()],
        }
    }

    pub fn into_frame(self) -> Box<dyn Replayable> {
        match self {
            Self::Scene(scene) => scene,
            Self::Capture(capture) => capture,
        }
    }
}

pub fn open_capture(path: &Path, changes: &Changes) -> goldraster::Result<Capture> {
    if changes.any() {
        let error = Error::new("a capture is drawn as its program drew it").in_file(path);
        return Err(error.help("leave out --size, --set, --fire and --variant"));
    }
    Capture::open(path)
}

/// A test of a scene or of a capture.
pub struct AnyCase<'a>(pub &'a Case);

impl TestCase for AnyCase<'_> {
    type Options = Changes;
    type Frame = Box<dyn Replayable>;

    fn name(&self) -> &str {
        self.0.name()
    }

    fn picture(&self) -> &Path {
        self.0.picture()
    }

    fn open(&self, changes: &Changes) -> goldraster::Result<OpenedCase<Self::Frame>> {
        let source = &self.0.source;
        if Capture::is_capture(source) {
            let frame = Box::new(open_capture(source, changes)?);
            return Ok(OpenedCase { frame, files: vec![source.clone()], warnings: Vec::new() });
        }
        let OpenedCase { frame, files, warnings } = self.0.open(&changes.overrides())?;
        Ok(OpenedCase { frame: Box::new(frame), files, warnings })
    }
}
