//! The way in: one shot against one frame.

use std::io::Write;

use goldraster_core::device::GpuModel;
use goldraster_core::{Image, Rect, Result};

use super::channel::{Channel, fits_bytes};
use super::hints::{self, frame_of};
use super::picture::Picture;
use super::profile::Profile;
use super::replay::Frame;
use super::shot::{check_fit, is_opaque, mask};
use super::summary::summarize;
use super::tolerances::GpuTolerances;
use super::trial::Trial;
use super::verification::Verification;
use crate::judge::show::nodes_seen;
use crate::{Scene, Targets};
use goldraster_core::Device;

/// Says whether a conforming GPU could have drawn a picture, with no threshold to tune.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Scene, Verifier};
///
/// let scene = Scene::open("scenes/features/triangle.toml")?;
/// # let shot = scene.render()?;
/// // `shot` is the GPU's picture, from `Image::open_shot` or a `Readback`.
/// let found = Verifier::new().verify_scene(&scene, &shot)?;
/// assert!(found.conforms, "{found}");
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier {
    profile: Profile,
    ignore: Vec<Rect>,
    hints: bool,
    quiet: bool,
}

impl Default for Verifier {
    fn default() -> Self {
        Self { profile: Profile::default(), ignore: Vec::new(), hints: true, quiet: false }
    }
}

impl Verifier {
    /// Judges every pixel by the portable profile, and looks for the cause of a failure.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which GPUs count as conforming.
    #[must_use]
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Adds a region that is not judged, such as a frame counter.
    #[must_use]
    pub fn ignore(mut self, region: Rect) -> Self {
        self.ignore.push(region);
        self
    }

    /// Sets whether a failure's cause is looked for, which takes several times as long.
    #[must_use]
    pub fn hints(self, hints: bool) -> Self {
        Self { hints, ..self }
    }

    /// Sets whether a pass keeps its [warnings](Verification::warnings) to itself. Otherwise they
    /// go to the standard error too, since a test that passes prints nothing else.
    #[must_use]
    pub fn quiet(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    /// Holds `shot` against whatever `frame` draws, through any closures and any number of passes.
    ///
    /// `frame` is called a few dozen times, and must do the same each time: make its targets, draw
    /// them, and return the last one's picture. It runs on threads that imitate other GPUs, so it
    /// must not move its work to other [`Workers`](crate::Workers). Alpha is judged unless the
    /// shot is opaque; [`Image::opaque`] makes it so. Floats are judged as floats.
    ///
    /// # Errors
    /// Those of `frame`, a call of it that draws nothing, a shot of another size, and an ignored region that is none or all of it.
    pub fn verify(
        &self,
        shot: &Image,
        mut frame: impl FnMut() -> Result<Image> + Send,
    ) -> Result<Verification> {
        self.run(shot, &mut frame, None)
    }

    /// Like [`verify`](Self::verify) for a scene, which lets it name nodes, lights and textures.
    /// Alpha is judged if, and only if, the scene keeps it.
    pub fn verify_scene(&self, scene: &Scene, shot: &Image) -> Result<Verification> {
        check_fit(shot, scene.size())?;
        let shot = if scene.keeps_alpha() { shot.clone() } else { shot.clone().opaque() };
        self.run(&shot, &mut frame_of(scene), Some(scene))
    }

    fn run(&self, shot: &Image, frame: &mut Frame, scene: Option<&Scene>) -> Result<Verification> {
        let found = Device::current().run(|| {
            // Floats that only stand for a frame's bytes are judged as those.
            if shot.is_float() && (!fits_bytes(shot) || frame()?.is_float()) {
                self.judge::<f32>(shot, frame, scene)
            } else {
                self.judge::<u8>(shot, frame, scene)
            }
        })?;
        if found.conforms && !self.quiet {
            // Not `eprintln!`, which `cargo test` hides when a test passes.
            for warning in &found.warnings {
                let _ = writeln!(std::io::stderr(), "goldraster verify: warning: {warning}");
            }
        }
        Ok(found)
    }

    fn judge<C: Channel>(
        &self,
        shot: &Image,
        frame: &mut Frame,
        scene: Option<&Scene>,
    ) -> Result<Verification> {
        let nodes = scene.map(|scene| nodes_seen(&scene.stage(&mut Targets::new())?));
        let trial = Trial::<C> {
            tolerances: GpuTolerances::of(self.profile),
            shot: Picture::new(shot.clone()),
            judges_alpha: scene.is_some() || !is_opaque(shot),
            mask: mask(shot, &self.ignore)?,
            nodes: nodes.transpose()?.unwrap_or_default(),
        };
        let mut replayer = trial.replayer(frame);
        let finding = trial.hold(&mut replayer, GpuModel::default())?;
        let drawn = replayer.first.expect("a trial has replays");
        let label = |node| scene.expect("only a scene has nodes").label(node);
        let mut found = summarize(self.profile, &trial, finding, label, &drawn);
        if self.hints && !found.conforms {
            found.hints = hints::find(&trial, frame, scene, &found)?;
        }
        Ok(found)
    }
}
