//! A window on a scene, on pictures, or on the user's own closures.
//!
//! Only `desktop` touches the screen. Input, camera motion and painting work without one.

mod canvas;
mod desktop;
mod frame;
mod game;
mod input;
mod layers;
mod live_scene;
mod loupe;
mod overlay;
mod pilot;
#[cfg(feature = "capture")]
mod replay;
mod rig;
mod stage;
mod subject;
#[cfg(test)]
mod tests;
mod viewer;
mod watch;

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec3};
use goldraster_base::check_size;

use crate::description::{self, Look};
use crate::{Image, Overrides, Result, Workers};
pub use frame::Frame;
use live_scene::LiveScene;
use stage::Stage;
use subject::{Painter, Pictures, Subject};
use viewer::Viewer;

/// The window of `goldraster view`, in which the user moves the camera and magnifies pixels.
///
/// ```no_run
/// use goldraster::glam::{Mat4, Vec3, vec3};
/// use goldraster::{Frame, Mesh, Pass, State, Target, Unlit, Window};
///
/// let (cube, white) = (Mesh::cube(), Unlit::default());
/// let draw = |frame: &Frame| {
///     let mut target = Target::new(frame.width, frame.height)?;
///     let mut pass = Pass::new();
///     white.draw(&mut pass, &cube, Mat4::IDENTITY, &frame.camera, State::default());
///     pass.render(&mut target)?;
///     Ok(target.to_image().opaque())
/// };
/// Window::new("cube", 640, 360, draw).perspective(vec3(3.0, 2.0, 4.0), Vec3::ZERO, Vec3::Y).run()?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[must_use = "nothing opens until `run` is called"]
pub struct Window<'a> {
    name: String,
    subject: Box<dyn Subject + 'a>,
    lens: Option<description::Camera>,
    is_animated: bool,
    output: Box<dyn Write + 'a>,
}

impl<'a> Window<'a> {
    /// A window on whatever `draw` returns. It is called only when the picture is out of date. If
    /// it fails after the first frame, the window keeps the last picture and shows the error.
    ///
    /// The camera is a [pixel camera](crate::Camera::pixel) of this size, unless
    /// [`perspective`](Self::perspective) says otherwise.
    pub fn new(
        title: &str,
        width: u32,
        height: u32,
        draw: impl FnMut(&Frame) -> Result<Image> + 'a,
    ) -> Self {
        Self::on(title.into(), Painter { size: UVec2::new(width, height), draw })
    }

    /// A window on a scene file, which follows changes to it and to every file that it uses.
    ///
    /// `golden` is the picture to flip to, or the folder of goldens. By default it is `golden`,
    /// beside the `scenes` folder that the scene is in.
    pub fn of_scene(
        scene: impl AsRef<Path>,
        overrides: &Overrides,
        golden: Option<&Path>,
        workers: &'a Workers,
    ) -> Result<Self> {
        let live = LiveScene::open(scene.as_ref(), overrides, golden, workers)?;
        Ok(Self::on(scene.as_ref().display().to_string(), live))
    }

    /// A window on the capture that was read from `file`, which steps through its draws and surfaces.
    /// `golden` is the picture to flip to, or a folder that has one of the capture's name.
    #[cfg(feature = "capture")]
    pub fn of_capture(
        file: &Path,
        capture: crate::Capture,
        golden: Option<&Path>,
        workers: &'a Workers,
    ) -> Self {
        let name = file.with_extension("png").file_name().unwrap_or_default().to_owned();
        let golden = golden.map(|path| if path.is_dir() { path.join(name) } else { path.into() });
        Self::on(file.display().to_string(), replay::Replay::new(capture, golden, workers))
    }

    /// A window on a picture file, or on two to compare. It follows changes to them.
    pub fn of_pictures(first: &Path, second: Option<&Path>) -> Result<Self> {
        let paths: Vec<_> = [first].into_iter().chain(second).map(PathBuf::from).collect();
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        Ok(Self::on(names.join(" and "), Pictures::open(paths)?))
    }

    fn on(name: String, subject: impl Subject + 'a) -> Self {
        let subject = Box::new(subject);
        let output = Box::new(std::io::stdout());
        Self { name, subject, lens: None, is_animated: false, output }
    }

    /// Starts with a perspective camera that orbits `target`. It sees 60 degrees from top to
    /// bottom, and from 1/100 to 1000 times its distance from the target.
    pub fn perspective(self, position: Vec3, target: Vec3, up: Vec3) -> Self {
        let distance = position.distance(target).max(1e-6);
        let [position, target, up] = [position, target, up].map(<[f32; 3]>::from);
        let look = Look { position, target, up, near: distance / 100.0, far: distance * 1000.0 };
        Self { lens: Some(description::Camera::Perspective { look, fov: 60.0 }), ..self }
    }

    /// Draws frame after frame, with [`Frame::seconds`] running. Space pauses it.
    pub fn animated(self) -> Self {
        Self { is_animated: true, ..self }
    }

    /// Sends the cameras and pixels that the user asks for to `output`, not to standard output.
    #[doc(hidden)]
    pub fn print_to(self, output: impl Write + 'a) -> Self {
        Self { output: Box::new(output), ..self }
    }

    /// Opens the window, and returns when it is closed. With no display this is an error. macOS
    /// needs it to be called on the main thread.
    pub fn run(mut self) -> Result<()> {
        let mut output = std::mem::replace(&mut self.output, Box::new(std::io::sink()));
        desktop::run(self.into_viewer()?, &mut output)
    }

    fn into_viewer(self) -> Result<Viewer<'a>> {
        check_size(self.subject.size().x, self.subject.size().y)?;
        Ok(Viewer::new(self.name, Stage::new(self.subject, self.lens)?, self.is_animated))
    }
}

impl fmt::Debug for Window<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Window").field("name", &self.name).finish_non_exhaustive()
    }
}
