//! The way in: a capture, and what can be asked of it.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::UVec2;
use goldraster_base::files::{extension, read_bytes};
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Image, Result};
use goldraster_core::Device;
use goldraster_judge::{NodeLabel, Redraw, Replayable, Suspect};
use parking_lot::Mutex;

use crate::frame::{self, Frame, Plan};
use crate::history::History;
use crate::summary::Summary;
use crate::{file, owners};

/// Of the draws that a failure lies on, so many are tried as its cause.
const BLAMED_DRAWS: usize = 4;

/// One frame of a program, from `goldraster run --capture`. It needs no Vulkan.
///
/// ```no_run
/// # use goldraster_capture::Capture;
/// # use goldraster_judge::Verifier;
/// let capture = Capture::open("frame.grc")?;
/// capture.render()?.save("frame.png")?;
/// println!("{}", capture.explain(412, 230)?);
/// let found = Verifier::new().verify_scene(&capture, &Verifier::open_shot("gpu.png")?)?;
/// assert!(found.conforms, "{found}");
/// # Ok::<(), goldraster_base::Error>(())
/// ```
pub struct Capture {
    path: Option<PathBuf>,
    file: Vec<u8>,
    summary: Summary,
    is_presented: bool,
    plan: Plan,
    /// Each replay that runs at the same time has a frame of its own.
    idle: Mutex<Vec<Frame>>,
}

impl Capture {
    /// Whether a file is named as a capture: with `.grc`.
    pub fn is_capture(path: impl AsRef<Path>) -> bool {
        extension(path.as_ref()) == "grc"
    }

    /// Reads a file, and compiles its shaders.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let capture = Self::from_bytes(read_bytes(path)?).map_err(|error| error.in_file(path))?;
        Ok(Self { path: Some(path.into()), ..capture })
    }

    /// The same from a file's bytes.
    pub fn from_bytes(file: Vec<u8>) -> Result<Self> {
        let frame = read(&file)?;
        Ok(Self {
            path: None,
            file,
            summary: Summary::new(&frame),
            is_presented: frame.picture.is_presented,
            plan: Plan::default(),
            idle: vec![frame].into(),
        })
    }

    /// What it holds.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Makes the surface of this name its picture, or with `None` the program's own again.
    pub fn select_surface(&mut self, name: Option<&str>) -> Result<()> {
        let names = || self.summary.surfaces.iter().map(|surface| surface.name.as_str());
        let find = |name: &str| {
            let unknown = || {
                Error::new(format!("the capture has no surface `{name}`"))
                    .help(suggest(name, names()))
            };
            names().position(|other| other == name).ok_or_else(unknown)
        };
        self.plan.surface = name.map(find).transpose().map_err(|error| self.placed(error))?;
        Ok(())
    }

    /// Has replays stop after the draw of this number, or with `None` run to the end. Unless a surface
    /// is selected, the picture is then what that draw draws on.
    pub fn stop_after(&mut self, draw: Option<usize>) -> Result<()> {
        let count = self.summary.draws.len();
        if let Some(draw) = draw.filter(|&draw| draw >= count) {
            let error = Error::new(format!("the capture has no draw {draw}"));
            return Err(self.placed(error.help(format!("it has {count}, counted from 0"))));
        }
        self.plan.last_draw = draw;
        Ok(())
    }

    /// The name of the surface that is its picture now.
    pub fn surface(&self) -> Result<String> {
        self.with_frame(|frame| Ok(frame.outline.name_of(&frame.shown(&self.plan).slice)))
    }

    /// Draws the picture on the current device. One that was presented is opaque.
    pub fn render(&self) -> Result<Image> {
        self.draw(&Device::current(), &self.plan)
    }

    /// Like [`render`](Self::render), with a warning if the bits are not those that the program got,
    /// as after a correction to goldraster.
    pub fn render_checked(&self) -> Result<(Image, Option<Error>)> {
        let device = Device::current();
        self.with_frame(|frame| {
            let picture = draw(frame, &device, &self.plan)?;
            let has_changed = self.plan == Plan::default() && !frame.has_own_bits()?;
            let warning = Error::new("this goldraster draws other bits than the program got")
                .help("the changelog lists the corrections to pictures");
            Ok((picture, has_changed.then(|| self.placed(warning))))
        })
    }

    /// Follows one pixel of the picture, counted from the top left, back through the passes.
    pub fn explain(&self, x: u32, y: u32) -> Result<History> {
        let device = Device::current();
        self.with_frame(|frame| {
            device.run(|| History::new(frame, &device, &self.plan, UVec2::new(x, y)))
        })
    }

    fn draw(&self, device: &Device, plan: &Plan) -> Result<Image> {
        self.with_frame(|frame| draw(frame, device, plan))
    }

    fn with_frame<R>(&self, work: impl FnOnce(&Frame) -> Result<R>) -> Result<R> {
        let idle = self.idle.lock().pop();
        let frame = idle.map_or_else(|| read(&self.file), Ok)?;
        let outcome = work(&frame);
        self.idle.lock().push(frame);
        outcome.map_err(|error| self.placed(error))
    }

    fn placed(&self, error: Error) -> Error {
        self.path.iter().fold(error, Error::in_file)
    }
}

fn read(file: &[u8]) -> Result<Frame> {
    Device::current().run(|| Frame::new(file::unpack(file)?))
}

fn draw(frame: &Frame, device: &Device, plan: &Plan) -> Result<Image> {
    frame.replay(device, plan)?;
    device.run(|| frame::picture(device, &frame.shown(plan)))
}

/// Its nodes are its draws.
impl Replayable for Capture {
    fn redraw(&self) -> Redraw<'_> {
        Box::new(|device| self.draw(device, &self.plan))
    }

    fn has_alpha(&self) -> bool {
        !self.is_presented || self.plan != Plan::default()
    }

    fn nodes_seen(&self, device: &Device) -> Result<Vec<Option<usize>>> {
        self.with_frame(|frame| device.run(|| owners::find(frame, device, &self.plan)))
    }

    fn label(&self, draw: usize) -> NodeLabel {
        self.summary.draws[draw].clone()
    }

    fn without(&self, draw: usize) -> Option<Suspect<'_>> {
        let plan = Plan { without: Some(draw), ..self.plan };
        let suspect =
            Suspect::new("missing_node", format!("{} is missing", self.summary.draws.get(draw)?));
        Some(suspect.frame(move || Box::new(move |device| self.draw(device, &plan))))
    }

    fn suspects(&self, blamed: &[usize]) -> Vec<Suspect<'_>> {
        blamed.iter().take(BLAMED_DRAWS).filter_map(|&draw| self.without(draw)).collect()
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Capture({}, {} draws)", self.summary.picture, self.summary.draws.len())
    }
}
