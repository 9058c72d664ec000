//! What a capture holds, as `goldraster check` lists it.

use std::fmt;
use std::ops::Range;

use goldraster_core::Format;
use goldraster_driver::journal::Slice;
use goldraster_driver::model::Command;
use goldraster_judge::NodeLabel;

use crate::frame::Frame;

/// A capture's passes, draws and surfaces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The program's picture, under the name of its surface.
    pub picture: SurfaceSummary,
    /// The render passes, in order.
    pub passes: Vec<PassSummary>,
    /// The draws of them all.
    pub draws: Vec<NodeLabel>,
    /// How many compute dispatches there are.
    pub dispatches: usize,
    /// How many vertices and compute invocations there are, but for indirect ones.
    pub invocations: u64,
    /// The bytes of its images and buffers.
    pub resource_bytes: u64,
    /// The images that are drawn or computed, a level and a layer at a time.
    pub surfaces: Vec<SurfaceSummary>,
}

/// One render pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassSummary {
    /// The program's labels for it.
    pub name: Option<String>,
    /// The numbers of its draws.
    pub draws: Range<usize>,
    /// The names of its attachments.
    pub surfaces: Vec<String>,
}

/// One level of one layer of an image.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SurfaceSummary {
    /// The program's name for the image, or else one with a number.
    pub name: String,
    /// Its width and height.
    pub size: [u32; 2],
    /// Its format.
    pub format: Format,
    /// The samples of each pixel.
    pub samples: u32,
}

impl Summary {
    pub(crate) fn new(Frame { steps, outline, picture, invocations, .. }: &Frame) -> Self {
        let surface = |slice: &Slice| SurfaceSummary {
            name: outline.name_of(slice),
            size: slice.size().into(),
            format: slice.image.descriptor().format,
            samples: slice.image.descriptor().samples,
        };
        let passes = steps.iter().enumerate().filter_map(|(number, step)| {
            Some(PassSummary {
                surfaces: step
                    .pass()?
                    .views
                    .iter()
                    .map(|view| outline.name_of(&Slice::of_view(view)))
                    .collect(),
                name: outline.steps[number].1.clone(),
                draws: outline.first_draw(number)..outline.first_draw(number + 1),
            })
        });
        let commands = steps.iter().flat_map(|step| &step.commands);
        Self {
            picture: SurfaceSummary { size: picture.size.into(), ..surface(&picture.slice) },
            passes: passes.collect(),
            draws: outline.draws.iter().map(|draw| draw.label.clone()).collect(),
            invocations: *invocations,
            resource_bytes: outline.resource_bytes,
            dispatches: commands.filter(|command| matches!(command, Command::Dispatch(_))).count(),
            surfaces: outline.surfaces.iter().map(surface).collect(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "picture: {}", self.picture)?;
        for (number, PassSummary { name, draws, surfaces }) in self.passes.iter().enumerate() {
            write!(f, "pass {number}")?;
            name.iter().try_for_each(|name| write!(f, " `{name}`"))?;
            match draws.len() {
                0 => f.write_str(": no draws")?,
                1 => write!(f, ": draw {}", draws.start)?,
                _ => write!(f, ": draws {} to {}", draws.start, draws.end - 1)?,
            }
            writeln!(f, ", on `{}`", surfaces.join("`, `"))?;
        }
        if self.dispatches > 0 {
            writeln!(f, "dispatches: {}", self.dispatches)?;
        }
        self.surfaces.iter().try_for_each(|surface| writeln!(f, "surface {surface}"))
    }
}

impl fmt::Display for SurfaceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size: [width, height], format, samples } = self;
        write!(f, "`{name}`, {width}x{height} {format}")?;
        if *samples > 1 { write!(f, " with {samples} samples") } else { Ok(()) }
    }
}
