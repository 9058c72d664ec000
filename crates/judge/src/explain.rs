//! The history of one pixel of a frame, as a GPU debugger shows it.

use std::fmt;

use glam::Vec4;
use goldraster_base::{Error, Result, printable, to_byte};
use goldraster_core::{Device, Format, Topology, TracedFragment, Varying};

use crate::label::NodeLabel;
use crate::replayable::Replayable;
use crate::traced_pass::{DrawLabel, TracedPass};

/// How a pixel got its colour. Printing it tells the story.
///
/// Colours are as stored in the target, where 1 is full: rounded to its format, encoded if that is
/// sRGB, and the mean of the samples.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Outcome, Scene};
///
/// let pixel = Scene::open("scenes/features/depth-tests.toml")?.explain(120, 24)?;
/// assert_eq!(pixel.fragments[1].trace.outcome, Outcome::FailedDepth, "{pixel}");
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The pixel's column and row.
    pub pixel: [u32; 2],
    /// Its colour in the frame's picture.
    pub color: Vec4,
    /// Its depth at the end.
    pub depth: f32,
    /// Its stencil at the end.
    pub stencil: u8,
    /// The colour that it was cleared to, or that it held before the first pass.
    pub clear_color: Vec4,
    /// The depth that it was cleared to.
    pub clear_depth: f32,
    /// Every triangle, line and point that covers it, in drawing order.
    pub fragments: Vec<ExplainedFragment>,
    is_cleared: bool,
    format: Format,
    samples: u32,
}

/// A fragment, and the part of the frame that it came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedFragment {
    /// The node that drew it.
    pub node: NodeLabel,
    /// The name of that node's material.
    pub material: Option<String>,
    /// The names of the surfaces that the material samples.
    pub surfaces: Vec<String>,
    /// What the pipeline did with it.
    pub trace: TracedFragment,
    /// What its shader read from images, each with the image's name and the place.
    pub reads: Vec<Varying>,
    topology: Topology,
    uses_stencil: bool,
}

impl Explanation {
    /// Follows one pixel, counted from the top left, through every draw on a frame's picture since
    /// that was last cleared.
    pub fn new(frame: &impl Replayable, device: &Device, x: u32, y: u32) -> Result<Self> {
        let pixel = Self::of_passes(&frame.trace(device, x, y)?, x, y)?;
        let color = if frame.has_alpha() { pixel.color } else { pixel.color.with_w(1.0) };
        Ok(Self { color, ..pixel })
    }

    /// The same from what each pass on a picture does to the pixel.
    pub fn of_passes(passes: &[TracedPass], x: u32, y: u32) -> Result<Self> {
        let passes = &passes[passes.iter().rposition(|pass| pass.clears).unwrap_or(0)..];
        let (Some(first), Some(last)) = (passes.first(), passes.last()) else {
            return Err(Error::new("no pass of the frame draws on its picture"));
        };
        Ok(Self {
            pixel: [x, y],
            color: last.trace.color,
            depth: last.trace.depth,
            stencil: last.trace.stencil,
            clear_color: first.trace.color_before,
            clear_depth: first.trace.depth_before,
            fragments: passes.iter().flat_map(ExplainedFragment::all_of).collect(),
            is_cleared: first.clears,
            format: first.format,
            samples: first.samples,
        })
    }

    /// The pixel's colour in a PNG of the picture.
    pub fn to_rgba8(&self) -> [u8; 4] {
        self.color.to_array().map(to_byte)
    }

    /// A stored colour, in bytes if that is how it is stored.
    fn stored(&self, color: Vec4) -> String {
        match self.format.is_float() {
            true => list(color.to_array()),
            false => format!("{:?}", color.to_array().map(to_byte)),
        }
    }

    /// A fragment's details, each with its title.
    fn rows<'a>(&self, fragment: &'a ExplainedFragment) -> Vec<(&'a str, String)> {
        let trace = &fragment.trace;
        let mut rows = vec![("barycentrics", list(trace.barycentrics.to_array()))];
        rows.push(("depth", trace.depth.to_string()));
        if self.samples > 1 {
            let numbers = |bits: u32| -> Vec<u32> {
                (0..self.samples).filter(|at| bits >> at & 1 == 1).collect()
            };
            let covered = numbers(trace.covered_samples);
            let drawn = numbers(trace.drawn_samples);
            rows.push((
                "samples",
                format!("covers {covered:?} of {}, drawn to {drawn:?}", self.samples),
            ));
        }
        for varying in &trace.varyings {
            rows.push((&varying.name, numbers_of(varying)));
        }
        for read in &fragment.reads {
            rows.push(("reads", format!("{}: {}", read.name, numbers_of(read))));
        }
        for output in &trace.inspection.outputs {
            rows.push(("shader output", format!("{}: {}", output.name, numbers_of(output))));
        }
        if trace.inspection.outputs.is_empty() {
            rows.push(("shader output", list(trace.output.to_array())));
        }
        let after = format!("{}, depth {}", self.stored(trace.color_after), trace.depth_after);
        rows.push((if trace.drawn_samples == 0 { "pixel stays" } else { "pixel becomes" }, after));
        rows.extend(
            fragment.uses_stencil.then(|| ("stencil after", trace.stencil_after.to_string())),
        );
        rows
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.pixel;
        writeln!(f, "pixel ({x}, {y}) is {}\n", self.stored(self.color))?;
        let start = if self.is_cleared { "cleared to" } else { "starts as" };
        write!(f, "{start} {}, depth {}", self.stored(self.clear_color), self.clear_depth)?;
        if self.fragments.is_empty() {
            f.write_str("\n\nnothing covers it")?;
        }
        for (number, fragment) in (1..).zip(&self.fragments) {
            write!(f, "\n\n{number}. {}", printable(&fragment.headline()))?;
            for (title, value) in self.rows(fragment) {
                write!(f, "\n   {:<14} {}", printable(title), printable(&value))?;
            }
        }
        Ok(())
    }
}

impl ExplainedFragment {
    fn all_of(pass: &TracedPass) -> impl Iterator<Item = Self> {
        pass.trace.fragments.iter().map(|trace| {
            let DrawLabel { node, material, surfaces, topology, uses_stencil } =
                pass.draws[trace.draw].clone();
            Self {
                node,
                material,
                surfaces,
                trace: trace.clone(),
                reads: Vec::new(),
                topology,
                uses_stencil,
            }
        })
    }

    fn headline(&self) -> String {
        let TracedFragment { outcome, primitive, is_front, .. } = self.trace;
        let part = match self.topology {
            Topology::Points => format!("point {primitive}"),
            Topology::Lines | Topology::LineStrip => format!("line {primitive}"),
            _ => format!("{} of triangle {primitive}", if is_front { "front" } else { "back" }),
        };
        let material = self.material.iter().map(|name| format!(", material `{name}`"));
        let surfaces = self.surfaces.iter().map(|name| format!(", samples surface `{name}`"));
        format!("{outcome}: {}, {part}{}", self.node, material.chain(surfaces).collect::<String>())
    }
}

fn numbers_of(varying: &Varying) -> String {
    list(varying.value.iter().map(|&number| number as f32))
}

/// To four decimals, which is finer than an 8-bit level.
fn list(numbers: impl IntoIterator<Item = f32>) -> String {
    let short = |number: f32| {
        let digits = format!("{number:.4}");
        match digits.trim_end_matches('0').trim_end_matches('.') {
            "-0" => "0".to_owned(),
            digits => digits.to_owned(),
        }
    };
    format!("[{}]", numbers.into_iter().map(short).collect::<Vec<_>>().join(", "))
}
