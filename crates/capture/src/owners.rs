//! Which draw is seen at each pixel, for a verdict to name.
//!
//! Each pass is drawn once more, with its draws' numbers for colours. The numbers go along with
//! copies, and with a draw that stretches another surface over its own, as post-processing does.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec4};
use goldraster_base::Result;
use goldraster_core::device::GpuModel;
use goldraster_core::{Device, DeviceOptions, Format, TextureDescriptor};
use goldraster_driver::execute::Queue;
use goldraster_driver::journal::{Effect, Part, Slice, Touch};
use goldraster_driver::model::{
    Attachment, AttachmentClear, ClearValue, Command, Image, ImageView, PassBegin, Subpass,
};

use crate::frame::{Frame, Plan};
use crate::history::trace_step;
use crate::mapping::Mapping;

/// Only so many of the last passes are looked at.
const PASSES: usize = 64;
/// How far, as a share of a surface's size, a read may lie from where a stretch would put it.
const STRETCH_SLACK: f32 = 0.02;

/// For each pixel in rows from the top, 0 or one more than a draw's number.
type Numbers = Vec<u32>;

struct Search<'a> {
    frame: &'a Frame,
    device: &'a Device,
    /// By the keys of their slices.
    numbers: HashMap<(usize, u32, u32), Numbers>,
}

pub fn find(frame: &Frame, device: &Device, plan: &Plan) -> Result<Vec<Option<usize>>> {
    let end = frame.end(plan);
    let mut passes = (0..end).rev().filter(|&step| frame.steps[step].pass().is_some());
    let first = passes.nth(PASSES - 1).unwrap_or(0);
    frame.replay_until(device, plan, first)?;
    let mut search = Search { frame, device, numbers: HashMap::new() };
    (first..end).try_for_each(|step| search.step(step, &frame.commands(device, plan, step)))?;
    let shown = frame.shown(plan);
    let Some(numbers) = search.numbers.get(&shown.slice.key()) else { return Ok(Vec::new()) };
    let rows = numbers.chunks(shown.slice.size().x as usize).skip(shown.origin.y as usize);
    let pixels = rows
        .take(shown.size.y as usize)
        .flat_map(|row| &row[shown.origin.x as usize..][..shown.size.x as usize]);
    Ok(pixels.map(|&number| (number as usize).checked_sub(1)).collect())
}

impl Search<'_> {
    fn step(&mut self, step: usize, commands: &[Command]) -> Result<()> {
        let Self { frame, device, .. } = *self;
        let targets = frame.footprints[step].iter().filter_map(color_target);
        let first_color =
            frame.outline.draws.get(frame.outline.first_draw(step)).filter(|it| it.step == step);
        let drawn = first_color
            .and_then(|it| it.target.as_ref())
            .filter(|it| it.image.descriptor().format.is_color_target());
        let (own, stretches) = match drawn {
            Some(slice) => self.draw(step, commands, slice)?,
            None => (Vec::new(), frame.run(device, step, commands, None).map(|()| Vec::new())?),
        };
        for (slice, effect) in targets {
            let mut numbers = self
                .numbers
                .remove(&slice.key())
                .filter(|_| effect != Effect::Overwrite)
                .unwrap_or_default();
            numbers.resize(slice.size().element_product() as usize, 0);
            if let Some(mapping) =
                frame.steps[step].transfer().and_then(|it| Mapping::of(it, &slice))
            {
                self.carry(&mapping, &mut numbers, slice.size(), |_| true);
            } else if own.len() == numbers.len() {
                let is_stretch = |number| stretches.iter().any(|(draw, _)| *draw == number);
                let pairs =
                    numbers.iter_mut().zip(&own).filter(|&(_, &own)| own > 0 && !is_stretch(own));
                pairs.for_each(|(number, own)| *number = *own);
                for (draw, mapping) in &stretches {
                    self.carry(mapping, &mut numbers, slice.size(), |pixel| own[pixel] == *draw);
                }
            }
            self.numbers.insert(slice.key(), numbers);
        }
        Ok(())
    }

    /// Gives the chosen pixels of a mapping the numbers that its source has.
    fn carry(
        &self,
        mapping: &Mapping,
        numbers: &mut [u32],
        size: UVec2,
        is_chosen: impl Fn(usize) -> bool,
    ) {
        let Some(source) = &mapping.source else { return };
        let Some(carried) = self.numbers.get(&source.key()) else { return };
        let (from, end) = (source.size(), mapping.origin.saturating_add(mapping.size).min(size));
        for y in mapping.origin.y..end.y {
            for x in (mapping.origin.x..end.x).filter(|x| is_chosen((y * size.x + x) as usize)) {
                let at = mapping.at(UVec2::new(x, y), from);
                match carried[(at.y * from.x + at.x) as usize] {
                    0 => {}
                    number => numbers[(y * size.x + x) as usize] = number,
                }
            }
        }
    }

    /// Runs a pass. Gives its draws' numbers on `slice`, and those of them that stretch a surface.
    fn draw(
        &self,
        step: usize,
        commands: &[Command],
        slice: &Slice,
    ) -> Result<(Numbers, Vec<(u32, Mapping)>)> {
        let Self { frame, device, .. } = *self;
        let numbers = self.silhouettes(step, commands, slice)?;
        let reads_numbers = |it: &Touch| {
            it.effect == Effect::Read && self.numbers.keys().any(|key| key.0 == it.part.key().0)
        };
        if !frame.footprints[step].iter().any(reads_numbers) {
            return frame.run(device, step, commands, None).map(|()| (numbers, Vec::new()));
        }
        let size = slice.size();
        let pixel = size / 4;
        let fragments = trace_step(frame, device, step, commands, slice, pixel)?;
        let stretches = fragments.iter().filter_map(|fragment| {
            let source = fragment.sources.iter().find(|it| it.is_picture(frame))?;
            let from = source.slice.size();
            let mappings = [[false, false], [false, true], [true, false], [true, true]]
                .map(|flips| Mapping::stretch(source.slice.clone(), size, flips));
            let fits = |mapping: &Mapping| {
                let apart = (mapping.at(pixel, from).as_vec2() - source.pixel.as_vec2()).abs();
                apart.cmple(from.as_vec2() * STRETCH_SLACK + 1.0).all()
            };
            Some((fragment.label.index as u32 + 1, mappings.into_iter().find(fits)?))
        });
        Ok((numbers, stretches.collect()))
    }

    /// Draws a pass's numbers, and leaves no mark on the frame's resources.
    fn silhouettes(&self, step: usize, commands: &[Command], like: &Slice) -> Result<Numbers> {
        let size = like.size();
        let shape = TextureDescriptor::new(Format::R32f, size.x, size.y)
            .samples(like.image.descriptor().samples);
        let image = Arc::new(Image::new(shape)?);
        let outline = &self.frame.outline;
        let mut commands = commands.to_vec();
        for place in &outline.draws[outline.first_draw(step)..outline.first_draw(step + 1)] {
            if let Command::Draw(draw) = &mut commands[place.command] {
                draw.pipeline = self.frame.variants.lock().silhouette(&draw.pipeline)?;
                Arc::make_mut(&mut draw.dynamic).blend_constant =
                    Vec4::splat(place.label.index as f32 + 1.0);
            }
        }
        for command in &mut commands {
            match command {
                Command::BeginPass(begin) => redirect(begin, &image)?,
                Command::ClearAttachment(AttachmentClear::Color { color, .. }, _) => {
                    *color = Vec4::ZERO
                }
                _ => {}
            }
        }
        let stores = |command: &Command| matches!(command, Command::Draw(draw) if draw.pipeline.program().resources().iter().any(|it| it.is_written));
        let model = GpuModel { only_watches: true, ..GpuModel::default() };
        let watching = || Device::new(DeviceOptions { model, ..self.device.options() });
        let device = if commands.iter().any(stores) { watching()? } else { self.device.clone() };
        Queue::new(device).run(&commands)?;
        let contents = image.contents();
        let (words, _) = contents.storage().bytes(Default::default(), 0)?.as_chunks();
        let first_samples = words.iter().take(size.element_product() as usize);
        Ok(first_samples.map(|&word| f32::from_le_bytes(word) as u32).collect())
    }
}

fn color_target(Touch { effect, part }: &Touch) -> Option<(Slice, Effect)> {
    let Part::Texels { image, level, slices, .. } = part else { return None };
    let is_target = *effect != Effect::Read && image.descriptor().format.is_color_target();
    is_target.then(|| (Slice { image: image.clone(), level: *level, layer: slices.start }, *effect))
}

/// Gives a pass `image` for its only colour, and copies of its depth and stencil.
fn redirect(begin: &mut PassBegin, image: &Arc<Image>) -> Result<()> {
    let pass = Arc::make_mut(&mut begin.pass);
    let mut views = begin.views.to_vec();
    views.truncate(pass.attachments.len());
    pass.attachments.truncate(views.len());
    for view in views.iter_mut().filter(|view| !view.format.is_color_target()) {
        let copy = Image::new(*view.image.descriptor())?;
        *copy.contents().storage_mut() = view.image.contents().storage().clone();
        Arc::make_mut(view).image = copy.into();
    }
    for subpass in &mut pass.subpasses {
        let colors = vec![Some(views.len())];
        *subpass = Subpass { colors, depth_stencil: subpass.depth_stencil, ..Subpass::default() };
    }
    begin.clear_values.resize(views.len(), ClearValue::default());
    pass.attachments.push(Attachment::default());
    views.push(ImageView::new(image.clone()).into());
    begin.views = views.into();
    begin.layers = 1;
    Ok(())
}
