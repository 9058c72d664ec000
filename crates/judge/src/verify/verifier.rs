//! The way in: one shot against one frame.

use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use goldraster_base::files::{Extent, extension, locate};
use goldraster_base::{Image, Result};
use goldraster_core::{Device, Rect};

use super::channel::{Channel, fits_bytes};
use super::hints;
use super::nodes::Nodes;
use super::picture::Picture;
use super::profile::Profile;
use super::shot::{check_extent, is_opaque, mask};
use super::summary::summarize;
use super::tolerances::GpuTolerances;
use super::trial::Trial;
use super::verification::Verification;
use crate::replayable::Replayable;
use crate::retouch::Retouch;
use crate::suspect::Redraw;

type Announce<'a> = dyn Fn(&Verification) + Sync + 'a;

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
    flip: bool,
    hints: bool,
    quiet: bool,
    device: Option<Device>,
}

impl Default for Verifier {
    fn default() -> Self {
        Self {
            profile: Profile::default(),
            ignore: Vec::new(),
            flip: false,
            hints: true,
            quiet: false,
            device: None,
        }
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

    /// Sets whether shots are turned upside down first, as that of a WebGL page must be to match its
    /// capture. Places, those to ignore too, are then the frame's.
    #[must_use]
    pub fn flip(self, flip: bool) -> Self {
        Self { flip, ..self }
    }

    /// Sets whether a failure's cause is looked for, which takes up to a few times as long.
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

    /// Sets the device whose threads and instruction set the replays have, in place of the
    /// [current](Device::current) one.
    #[must_use]
    pub fn device(self, device: &Device) -> Self {
        Self { device: Some(device.clone()), ..self }
    }

    /// Holds `shot` against whatever `frame` draws, through any closures and any number of passes.
    ///
    /// `frame` is called a few dozen times, and must do the same each time: make its targets, draw
    /// them, and return the last one's picture. It runs on devices that imitate other GPUs, so it
    /// must not move its work to other threads or devices. Alpha is judged unless the
    /// shot is opaque; [`Image::opaque`] makes it so. Floats are judged as floats.
    ///
    /// # Errors
    /// Those of `frame`, a call of it that draws nothing, a shot of another size or past the
    /// limit, and an ignored region that is none or all of it.
    pub fn verify(
        &self,
        shot: &Image,
        frame: impl FnMut() -> Result<Image> + Send,
    ) -> Result<Verification> {
        self.verify_scene(&Closure { frame: Mutex::new(frame), has_alpha: !is_opaque(shot) }, shot)
    }

    /// Like [`verify`](Self::verify) for a scene, or anything else that is [`Replayable`], which lets
    /// it name nodes, lights and textures. Alpha is judged if, and only if, the scene keeps it.
    pub fn verify_scene(&self, scene: &impl Replayable, shot: &Image) -> Result<Verification> {
        self.verify_announcing(scene, shot, &|_| {})
    }

    /// Like [`verify_scene`](Self::verify_scene), and shows `announce` a failure before its hints are
    /// looked for.
    pub fn verify_announcing(
        &self,
        scene: &impl Replayable,
        shot: &Image,
        announce: &Announce,
    ) -> Result<Verification> {
        check_extent(Extent::of_image(shot))?;
        let device = self.device.clone().unwrap_or_else(Device::current);
        let found = device.run(|| self.verify_on(&device, scene, shot, announce))?;
        if found.conforms && !self.quiet {
            // Not `eprintln!`, which `cargo test` hides when a test passes.
            for warning in &found.warnings {
                let _ = writeln!(std::io::stderr(), "goldraster verify: warning: {warning}");
            }
        }
        Ok(found)
    }

    /// Like [`Image::open_shot`], but refuses a picture that is too large to verify by its header.
    pub fn open_shot(path: impl AsRef<Path>) -> Result<Image> {
        let path = path.as_ref();
        let mut extent = Extent::of_file(&locate(path));
        // A PNG of 16 bits is judged at eight.
        extent.is_float &= extension(path) != "png";
        check_extent(extent).map_err(|error| error.in_file(path))?;
        Image::open_shot(path)
    }

    fn verify_on(
        &self,
        device: &Device,
        frame: &dyn Replayable,
        shot: &Image,
        announce: &Announce,
    ) -> Result<Verification> {
        let shot =
            if frame.has_alpha() || is_opaque(shot) { shot.clone() } else { shot.clone().opaque() };
        let shot = if self.flip { Retouch::FlipRows.apply(shot) } else { shot };
        // Floats that only stand for a frame's bytes are judged as those.
        if shot.is_float() && (!fits_bytes(&shot) || frame.redraw()(device)?.is_float()) {
            self.judge::<f32>(device, frame, shot, announce)
        } else {
            self.judge::<u8>(device, frame, shot, announce)
        }
    }

    fn judge<C: Channel>(
        &self,
        device: &Device,
        frame: &dyn Replayable,
        shot: Image,
        announce: &Announce,
    ) -> Result<Verification> {
        let trial = Trial::<C> {
            device: device.clone(),
            tolerances: GpuTolerances::of(self.profile),
            judges_alpha: frame.has_alpha(),
            mask: mask(&shot, &self.ignore)?,
            nodes: Nodes::new(&frame.nodes_seen(device)?),
            shot: Picture::new(shot),
        };
        let mut replayer = trial.replayer(frame.redraw(), None);
        let finding = trial.hold(&mut replayer)?;
        let drawn = replayer.into_first();
        let mut found = summarize(self.profile, &trial, finding, |node| frame.label(node), &drawn);
        drop(drawn);
        if self.hints && !found.conforms {
            announce(&found);
            found.hints = hints::find(&trial, frame, &found)?;
        }
        Ok(found)
    }
}

/// A frame that a user's closure draws.
struct Closure<F> {
    frame: Mutex<F>,
    has_alpha: bool,
}

impl<F: FnMut() -> Result<Image> + Send> Replayable for Closure<F> {
    fn redraw(&self) -> Redraw<'_> {
        Box::new(|device| device.run(|| self.frame.lock().expect("a panic ends the verdict")()))
    }

    fn has_alpha(&self) -> bool {
        self.has_alpha
    }
}
