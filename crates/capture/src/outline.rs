//! The numbers and names of a frame's draws, passes and surfaces.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use goldraster_base::limits;
use goldraster_driver::journal::{Effect, Part, Picture, Slice, Step, Touch};
use goldraster_driver::model::{Command, Image, PassBegin, Subpass, Transfer};
use goldraster_judge::NodeLabel;

/// A name has the innermost labels, each cut to so many characters.
const LABELS: usize = 4;
const LABEL_LENGTH: usize = 80;

#[derive(Default)]
pub struct Outline {
    pub draws: Vec<DrawPlace>,
    /// For each step, how many before it are of its kind, and the program's name for it.
    pub steps: Vec<(usize, Option<String>)>,
    /// The slices that are drawn or computed, and the picture's.
    pub surfaces: Vec<Slice>,
    pub resource_bytes: u64,
    /// Whether a shader reads an image that the frame has drawn or computed.
    pub resamples: bool,
    /// By their addresses.
    images: HashMap<usize, String>,
    /// How many images have each label.
    labels: HashMap<String, usize>,
}

pub struct DrawPlace {
    pub step: usize,
    pub command: usize,
    pub label: NodeLabel,
    /// Its first colour, or else its depth.
    pub target: Option<Slice>,
}

impl Outline {
    pub fn new(steps: &[Step], footprints: &[Vec<Touch>], picture: &Picture) -> Self {
        let mut outline = Self::default();
        let mut counts = HashMap::new();
        let mut known = HashSet::new();
        let mut computed = HashSet::new();
        let mut resources = HashSet::new();
        for (step, touches) in steps.iter().zip(footprints) {
            let count =
                counts.entry(step.commands.first().map(std::mem::discriminant)).or_insert(0);
            outline.add_step(step, *count);
            *count += 1;
            let reads_surface =
                |it: &Touch| it.effect == Effect::Read && computed.contains(&it.part.key().0);
            let is_image = |it: &&Touch| matches!(it.part, Part::Texels { .. });
            outline.resamples |=
                step.transfer().is_none() && touches.iter().filter(is_image).any(reads_surface);
            let computes = step.transfer().is_none() || touches.iter().any(reads_surface);
            for Touch { effect, part } in touches {
                if resources.insert(part.key().0) {
                    outline.resource_bytes += match part {
                        Part::Bytes(buffer) => buffer.memory().size(),
                        Part::Texels { image, .. } => image.bytes(),
                    };
                }
                if let Part::Texels { image, .. } = part {
                    outline.name(image);
                }
                if computes && *effect != Effect::Read {
                    computed.insert(part.key().0);
                    outline.add_surfaces(part, &mut known);
                }
            }
        }
        outline.name(&picture.slice.image);
        outline.add_surfaces(&picture.slice.part(), &mut known);
        outline
    }

    fn add_step(&mut self, step: &Step, number: usize) {
        let mut labels: Vec<_> = step.labels.iter().map(String::as_str).collect();
        let own = match step.commands.first() {
            Some(Command::Dispatch(dispatch)) => dispatch.pipeline.label.get(),
            _ => None,
        };
        self.steps.push((number, joined(&labels, own.as_deref())));
        let Some(begin) = step.pass() else { return };
        let mut subpass = 0;
        for (command, found) in step.commands.iter().enumerate() {
            match found {
                Command::BeginLabel(label) => labels.push(label),
                Command::EndLabel => drop(labels.pop()),
                Command::NextSubpass => subpass += 1,
                Command::Draw(draw) => {
                    let name = joined(&labels, draw.pipeline.label.get().as_deref());
                    self.draws.push(DrawPlace {
                        step: self.steps.len() - 1,
                        command,
                        label: NodeLabel::of_draw(self.draws.len(), name, number),
                        target: begin
                            .pass
                            .subpasses
                            .get(subpass)
                            .and_then(|it| first_target(begin, it)),
                    });
                }
                _ => {}
            }
        }
    }

    fn name(&mut self, image: &Arc<Image>) {
        let number = self.images.len();
        self.images.entry(Arc::as_ptr(image).addr()).or_insert_with(|| {
            let label =
                joined(&[], image.label.get().as_deref()).unwrap_or(format!("image{number}"));
            let count =
                self.labels.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count == 1 { label } else { format!("{label}#{count}") }
        });
    }

    fn add_surfaces(&mut self, part: &Part, known: &mut HashSet<(usize, u32, u32)>) {
        let Part::Texels { image, level, slices, .. } = part else { return };
        let room = limits::PASSES.saturating_sub(self.surfaces.len());
        let all = slices.clone().take(room).map(|layer| Slice {
            image: image.clone(),
            level: *level,
            layer,
        });
        self.surfaces.extend(all.filter(|slice| known.insert(slice.key())));
    }

    /// The program's name for its image, or else a number; and its level and layer, unless they are 0.
    pub fn name_of(&self, slice: &Slice) -> String {
        let mut name = self.images.get(&slice.key().0).map_or("image", String::as_str).to_owned();
        for (what, number) in [("level", slice.level), ("layer", slice.layer)] {
            name.extend((number > 0).then(|| format!(".{what}{number}")));
        }
        name
    }

    pub fn is_surface(&self, slice: &Slice) -> bool {
        self.surfaces.iter().any(|surface| surface.key() == slice.key())
    }

    /// The number of the first draw of a step, or of those after it.
    pub fn first_draw(&self, step: usize) -> usize {
        self.draws.partition_point(|draw| draw.step < step)
    }

    /// Such as "dispatch 2 `blur`".
    pub fn describe(&self, number: usize, step: &Step) -> String {
        let (count, name) = &self.steps[number];
        let kind = match (step.transfer(), step.pass()) {
            (None, Some(_)) => format!("pass {count}"),
            (None, None) => format!("dispatch {count}"),
            (Some(Transfer::UpdateBuffer { .. }), _) => "the program itself".into(),
            (Some(Transfer::FillBuffer { .. } | Transfer::ClearImage { .. }), _) => {
                "a clear".into()
            }
            (Some(Transfer::BufferToImage(_)), _) => "a copy from a buffer".into(),
            (Some(Transfer::Resolve(_)), _) => "a resolve".into(),
            (Some(Transfer::Blit(_)), _) => "a blit".into(),
            (Some(_), _) => "a copy".into(),
        };
        name.iter().fold(kind, |kind, name| format!("{kind} `{name}`"))
    }
}

fn joined(labels: &[&str], own: Option<&str>) -> Option<String> {
    let mut all: Vec<_> =
        labels[labels.len().saturating_sub(LABELS)..].iter().copied().chain(own).collect();
    all.retain(|label| !label.is_empty());
    all.dedup();
    let short: Vec<String> =
        all.iter().map(|label| label.chars().take(LABEL_LENGTH).collect()).collect();
    (!short.is_empty()).then(|| short.join(" / "))
}

fn first_target(begin: &PassBegin, subpass: &Subpass) -> Option<Slice> {
    let first = subpass.colors.iter().chain([&subpass.depth_stencil]).flatten().next()?;
    begin.views.get(*first).map(|view| Slice::of_view(view))
}
