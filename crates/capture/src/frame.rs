//! A capture's steps with resources of their own, and how they are replayed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use glam::UVec2;
use goldraster_base::{Image, Pixels, Result};
use goldraster_core::device::Feature;
use goldraster_core::{Device, Store};
use goldraster_driver::execute::{Probe, Queue};
use goldraster_driver::journal::{Effect, Part, Picture, Slice, Step, Touch, footprint};
use goldraster_driver::model::{self, Aspects, Command, ImageCopy, ImageView, Layers, Transfer};
use parking_lot::Mutex;

use crate::file::Contents;
use crate::outline::Outline;
use crate::variants::{Variants, allows_halves};
use crate::work;

pub struct Frame {
    pub steps: Vec<Step>,
    pub picture: Picture,
    /// One for each step.
    pub footprints: Vec<Vec<Touch>>,
    pub outline: Outline,
    pub invocations: u64,
    pub variants: Mutex<Variants>,
    /// All that a replay changes.
    written: Vec<Part>,
    allows_halves: bool,
}

/// Which replay, and which picture of it. The default is the program's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plan {
    /// The number of a surface to show in place of the picture.
    pub surface: Option<usize>,
    /// The draw after which it stops. Unless a surface is named, that draw's is shown.
    pub last_draw: Option<usize>,
    /// A draw that is left out.
    pub without: Option<usize>,
}

impl Frame {
    pub fn new((steps, picture): Contents) -> Result<Self> {
        let invocations = work::check_invocations(&steps)?;
        let footprints: Vec<_> = steps.iter().map(|step| footprint(step, false)).collect();
        work::check_writes(&footprints)?;
        let mut known = HashSet::new();
        let writes = footprints.iter().flatten().filter(|touch| touch.effect != Effect::Read);
        Ok(Self {
            written: writes
                .map(|it| it.part.clone())
                .filter(|part| known.insert(part.key()))
                .collect(),
            outline: Outline::new(&steps, &footprints, &picture),
            allows_halves: steps.iter().flat_map(|step| &step.commands).any(allows_halves),
            variants: Mutex::default(),
            invocations,
            footprints,
            steps,
            picture,
        })
    }

    /// What a plan shows. Only the program's own picture has a digest.
    pub fn shown(&self, plan: &Plan) -> Picture {
        let named = plan.surface.map(|number| self.outline.surfaces[number].clone());
        let drawn = || self.outline.draws[plan.last_draw?].target.clone();
        let Some(slice) = named.or_else(drawn) else { return self.picture.clone() };
        let is_presented = self.picture.is_presented && slice.key() == self.picture.slice.key();
        Picture { origin: UVec2::ZERO, size: slice.size(), slice, is_presented, digest: 0 }
    }

    /// How many steps a plan runs.
    pub fn end(&self, plan: &Plan) -> usize {
        plan.last_draw.map_or(self.steps.len(), |draw| self.outline.draws[draw].step + 1)
    }

    pub fn replay(&self, device: &Device, plan: &Plan) -> Result<()> {
        self.replay_until(device, plan, self.end(plan))
    }

    pub fn replay_until(&self, device: &Device, plan: &Plan, end: usize) -> Result<()> {
        // A frame of dispatches alone has no pass, and is drawn all the same.
        device.usage().note(Feature::Pass);
        if self.outline.resamples {
            device.usage().note(Feature::Resampling);
        }
        if self.allows_halves {
            device.usage().note(Feature::RelaxedPrecision);
        }
        device.run(|| {
            self.reset()?;
            (0..end).try_for_each(|step| {
                self.run(device, step, &self.commands(device, plan, step), None)
            })
        })
    }

    /// Makes all as it was before the first step.
    pub fn reset(&self) -> Result<()> {
        for part in &self.written {
            match part {
                Part::Bytes(buffer) => {
                    let words = buffer.offset() / 4..(buffer.offset() + buffer.size()).div_ceil(4);
                    let words = &buffer.memory().words()[words.start as usize..words.end as usize];
                    words.iter().for_each(|word| word.store(0, Relaxed));
                }
                Part::Texels { image, aspect, level, slices } => {
                    let mut contents = image.contents();
                    let bytes = contents.storage_mut().bytes_mut(*aspect, *level)?;
                    let each = bytes.len() / image.descriptor().level_layers(*level) as usize;
                    bytes[slices.start as usize * each..slices.end as usize * each].fill(0);
                }
            }
        }
        Ok(())
    }

    /// Those of one step, as a plan and a device's model change them. Each keeps its place.
    pub fn commands(&self, device: &Device, plan: &Plan, step: usize) -> Cow<'_, [Command]> {
        let mut commands = Cow::from(&self.steps[step].commands);
        let place =
            |draw: Option<usize>| Some(&self.outline.draws[draw?]).filter(|it| it.step == step);
        let mut leave_out = |places: std::ops::Range<usize>| {
            for command in &mut commands.to_mut()[places] {
                if matches!(command, Command::Draw(_) | Command::ClearAttachment(..)) {
                    *command = Command::InsertLabel(String::new());
                }
            }
        };
        if let Some(draw) = place(plan.without) {
            leave_out(draw.command..draw.command + 1);
        }
        if let Some(draw) = place(plan.last_draw) {
            leave_out(draw.command + 1..self.steps[step].commands.len());
        }
        if plan.surface.or(plan.last_draw).is_some() && self.steps[step].pass().is_some() {
            keep(&mut commands.to_mut()[0], &self.shown(plan).slice);
        }
        if device.model().is_some_and(|gpu| gpu.relaxes) {
            let mut variants = self.variants.lock();
            commands.to_mut().iter_mut().for_each(|command| variants.relax(command));
        }
        commands
    }

    /// Runs `commands` as this step.
    pub fn run(
        &self,
        device: &Device,
        step: usize,
        commands: &[Command],
        probe: Option<&Probe>,
    ) -> Result<()> {
        let own = &self.steps[step];
        work::check_invocations([own])?;
        let outcome = Queue::new(device.clone()).run_each(commands.iter(), probe);
        outcome.map_err(|error| error.asked_by(&format!("in {}", self.outline.describe(step, own))))
    }

    /// Whether the last replay gave the bits that the program got.
    pub fn has_own_bits(&self) -> Result<bool> {
        Ok(self.picture.checksum()? == self.picture.digest)
    }

    /// The last step before `end` that writes any of `part`.
    pub fn last_writer(&self, part: &Part, end: usize) -> Option<usize> {
        let writes = |touch: &Touch| touch.effect != Effect::Read && touch.part.overlaps(part);
        self.footprints[..end].iter().rposition(|touches| touches.iter().any(writes))
    }
}

/// Has a pass store an attachment that the program discards.
fn keep(command: &mut Command, shown: &Slice) {
    let Command::BeginPass(begin) = command else { return };
    for (attachment, view) in
        Arc::make_mut(&mut begin.pass).attachments.iter_mut().zip(&*begin.views)
    {
        if Arc::ptr_eq(&view.image, &shown.image) {
            attachment.store = Store::Keep;
        }
    }
}

/// A picture as it is now. Colours with several samples are resolved, and depth is grey.
pub fn picture(device: &Device, shown: &Picture) -> Result<Image> {
    let whole = shown.slice.image.descriptor();
    let is_depth = whole.format.depth().is_some();
    let resolves = whole.samples > 1 && whole.format.is_color_target();
    let image = first_samples(&if resolves {
        resolved(device, &shown.slice)?
    } else {
        shown.slice.clone()
    })?;
    let image = cropped(image, shown.origin, shown.size);
    if is_depth {
        let grey = image
            .to_rgba32f()
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[z, _, _, _]| [z, z, z, 1.0])
            .collect();
        return Image::from_rgba32f(image.width(), image.height(), grey);
    }
    Ok(if shown.is_presented { image.opaque() } else { image })
}

/// Of each texel of a slice, as stored.
pub fn first_samples(Slice { image, level, layer }: &Slice) -> Result<Image> {
    let view = ImageView::new(image.clone()).descriptor();
    let view = image.contents().view(&view)?;
    view.to_image(*level, *layer)
}

fn resolved(device: &Device, source: &Slice) -> Result<Slice> {
    let image = Arc::new(model::Image::new(source.image.descriptor().samples(1).layers(1))?);
    let target = Slice { image, level: 0, layer: 0 };
    let layers = |Slice { image, layer, .. }: &Slice| Layers {
        image: image.clone(),
        aspects: Aspects::Main,
        level: 0,
        layers: *layer..layer + 1,
    };
    let copy = ImageCopy {
        source: layers(source),
        source_offset: Default::default(),
        target: layers(&target),
        target_offset: Default::default(),
        extent: source.size().extend(1),
    };
    Queue::new(device.clone()).run(&[Transfer::Resolve(copy).into()]).map(|()| target)
}

fn cropped(image: Image, origin: UVec2, size: UVec2) -> Image {
    fn cut<T: Copy>(all: &[T], width: u32, origin: UVec2, size: UVec2) -> Vec<T> {
        let rows = all.chunks(4 * width as usize).skip(origin.y as usize).take(size.y as usize);
        rows.flat_map(|row| &row[4 * origin.x as usize..][..4 * size.x as usize]).copied().collect()
    }
    let pixels = match image.pixels() {
        _ if size == UVec2::new(image.width(), image.height()) => return image,
        Pixels::Bytes(all) => Pixels::Bytes(cut(all, image.width(), origin, size)),
        Pixels::Floats(all) => Pixels::Floats(cut(all, image.width(), origin, size)),
    };
    Image::from_pixels(size.x, size.y, pixels)
}
