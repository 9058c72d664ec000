//! Traces one pixel of one surface, since that was last cleared or written whole.

use glam::UVec2;
use goldraster_base::{Image, Result};
use goldraster_core::{Device, Outcome, Topology, TracedFragment};
use goldraster_driver::execute::{Probe, TracedRun};
use goldraster_driver::journal::{Effect, Picture, Slice};
use goldraster_driver::model::{Buffer, Command, PassBegin};
use goldraster_judge::{DrawLabel, Explanation, NodeLabel, TracedPass};

use super::reads::{Source, nan_in_buffer};
use crate::frame::{self, Frame, Plan};
use crate::mapping::Mapping;

/// A pixel of a surface, once so many steps have run.
#[derive(Clone)]
pub struct Place {
    pub slice: Slice,
    pub pixel: UVec2,
    pub end: usize,
}

impl Place {
    /// What it holds now, as a picture of one pixel.
    pub fn texel(&self, device: &Device) -> Result<Image> {
        let slice = self.slice.clone();
        frame::picture(
            device,
            &Picture {
                slice,
                origin: self.pixel,
                size: UVec2::ONE,
                is_presented: false,
                digest: 0,
            },
        )
    }
}

#[derive(Default)]
pub struct Traced {
    passes: Vec<TracedPass>,
    /// Those of all the passes.
    pub fragments: Vec<Fragment>,
    /// The step that wrote the pixel before them, unless the first of them clears it.
    pub origin: Option<usize>,
    /// What that step copied.
    pub copied: Option<Place>,
}

pub struct Fragment {
    pub step: usize,
    pub label: NodeLabel,
    pub trace: TracedFragment,
    pub sources: Vec<Source>,
    pub nan_in_buffer: Option<Buffer>,
    pub is_integer: bool,
}

impl Fragment {
    pub fn is_drawn(&self) -> bool {
        matches!(self.trace.outcome, Outcome::Written | Outcome::Blended)
    }
}

impl Traced {
    /// Replays the frame as far as the place's end.
    pub fn new(frame: &Frame, device: &Device, plan: &Plan, place: &Place) -> Result<Self> {
        let mut traced = Self::default();
        let mut passes = traced.find_writers(frame, place);
        frame.reset()?;
        for step in 0..place.end {
            let commands = frame.commands(device, plan, step);
            match passes.pop_if(|(own, _)| *own == step) {
                Some((_, slice)) => {
                    traced.add(frame, device, step, &commands, &slice, place.pixel)?
                }
                None => frame.run(device, step, &commands, None)?,
            }
        }
        Ok(traced)
    }

    /// The passes that draw there, the last first, each with its attachment. A resolved pixel is
    /// followed in its samples.
    fn find_writers(&mut self, frame: &Frame, place: &Place) -> Vec<(usize, Slice)> {
        let Place { mut slice, pixel, mut end } = place.clone();
        let mut passes = Vec::new();
        while let Some(step) = frame.last_writer(&slice.part(), end) {
            end = step;
            let own = &frame.steps[step];
            if let Some(drawn) = own.pass().and_then(|begin| attachment(begin, &slice)) {
                slice = drawn;
                passes.push((step, slice.clone()));
                let mut touches =
                    frame.footprints[step].iter().filter(|it| it.part.overlaps(&slice.part()));
                if touches.any(|it| it.effect == Effect::Overwrite)
                    || own.pass().is_some_and(|it| clears(it, &slice, pixel))
                {
                    break;
                }
                continue;
            }
            let mapping = own.transfer().and_then(|transfer| Mapping::of(transfer, &slice));
            if mapping.as_ref().is_none_or(|mapping| mapping.has(pixel)) {
                self.origin = Some(step);
                self.copied = mapping.and_then(|mapping| {
                    let slice = mapping.source.clone()?;
                    Some(Place { pixel: mapping.at(pixel, slice.size()), slice, end })
                });
                break;
            }
        }
        passes
    }

    /// Runs a step, and keeps what it does to the pixel.
    fn add(
        &mut self,
        frame: &Frame,
        device: &Device,
        step: usize,
        commands: &[Command],
        slice: &Slice,
        pixel: UVec2,
    ) -> Result<()> {
        let mut probe = Probe::new(device, slice.image.clone(), slice.level, slice.layer, pixel)?;
        frame.run(device, step, commands, Some(&probe))?;
        let draws = &frame.outline.draws
            [frame.outline.first_draw(step)..frame.outline.first_draw(step + 1)];
        let pass = frame.outline.steps[step].0;
        let with_address = |address: usize| {
            let command = (address - commands.as_ptr().addr()) / size_of::<Command>();
            let place = &draws[draws.partition_point(|it| it.command < command)];
            if let Command::Draw(draw) = &commands[command] {
                Some((&place.label, draw))
            } else {
                None
            }
        };
        for TracedRun { trace, clears, format, draws } in probe.take() {
            let draws: Vec<_> = draws.into_iter().map(|it| it.and_then(with_address)).collect();
            let clear = NodeLabel::of_draw(
                frame.outline.first_draw(step),
                Some("a clear among the draws".into()),
                pass,
            );
            let labels: Vec<_> = (draws.iter())
                .map(|found| DrawLabel {
                    node: found.map_or(&clear, |(label, _)| label).clone(),
                    material: None,
                    surfaces: Vec::new(),
                    topology: found
                        .map_or(Topology::Triangles, |(_, it)| it.pipeline.description.topology),
                    uses_stencil: found.is_some_and(|(_, it)| it.pipeline.state().uses_stencil()),
                })
                .collect();
            if clears {
                *self = Self::default();
            }
            for fragment in &trace.fragments {
                let draw = draws[fragment.draw].map(|(_, draw)| draw);
                let reads = &fragment.inspection.reads;
                self.fragments.push(Fragment {
                    step,
                    label: labels[fragment.draw].node.clone(),
                    trace: fragment.clone(),
                    sources: draw.map(|draw| Source::all(draw, reads)).unwrap_or_default(),
                    nan_in_buffer: draw.and_then(|draw| nan_in_buffer(draw, reads)),
                    is_integer: format.is_integer(),
                });
            }
            let samples = slice.image.descriptor().samples;
            self.passes.push(TracedPass { trace, clears, format, samples, draws: labels });
        }
        Ok(())
    }

    /// `None` if no pass draws there.
    pub fn explanation(&self, frame: &Frame, pixel: UVec2) -> Result<Option<Explanation>> {
        if self.passes.is_empty() {
            return Ok(None);
        }
        let mut explanation = Explanation::of_passes(&self.passes, pixel.x, pixel.y)?;
        for (told, Fragment { sources, .. }) in
            explanation.fragments.iter_mut().zip(&self.fragments)
        {
            let surfaces = sources.iter().filter(|source| frame.outline.is_surface(&source.slice));
            told.surfaces = surfaces.map(|source| frame.outline.name_of(&source.slice)).collect();
            told.reads = sources.iter().map(|source| source.describe(frame)).collect();
        }
        Ok(Some(explanation))
    }
}

/// Runs a step, and gives its fragments at one pixel of an attachment.
pub fn trace_step(
    frame: &Frame,
    device: &Device,
    step: usize,
    commands: &[Command],
    slice: &Slice,
    pixel: UVec2,
) -> Result<Vec<Fragment>> {
    let mut traced = Traced::default();
    traced.add(frame, device, step, commands, slice, pixel).map(|()| traced.fragments)
}

/// The attachment whose draws end up in `slice`: itself, or the one that is resolved into it.
fn attachment(begin: &PassBegin, slice: &Slice) -> Option<Slice> {
    let number = begin.views.iter().position(|view| Slice::of_view(view).key() == slice.key())?;
    let mut resolves =
        begin.pass.subpasses.iter().flat_map(|it| it.colors.iter().zip(&it.resolves));
    let source =
        resolves.find(|(_, target)| **target == Some(number)).and_then(|(source, _)| *source);
    begin.views.get(source.unwrap_or(number)).map(|view| Slice::of_view(view))
}

/// Whether a pass begins by clearing this pixel of an attachment.
fn clears(begin: &PassBegin, slice: &Slice, pixel: UVec2) -> bool {
    let corner = pixel.as_i64vec2() - glam::I64Vec2::new(begin.area.x.into(), begin.area.y.into());
    let is_inside = (0..begin.area.width.into()).contains(&corner.x)
        && (0..begin.area.height.into()).contains(&corner.y);
    let mut all = begin.views.iter().zip(&begin.pass.attachments);
    is_inside && all.any(|(view, it)| it.clears && Slice::of_view(view).key() == slice.key())
}
