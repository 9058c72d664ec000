//! What a step reads and writes. It may name too much, and never too little.

use std::collections::HashSet;

use goldraster_core::Dimension;
use goldraster_core::glam::{UVec2, UVec3};
use goldraster_shader::spirv::{Resource, ResourceKind};

use super::part::{Effect, Part, PartKey, Touch};
use super::pass_footprint::attachments;
use super::step::Step;
use super::vertex_ranges::{Narrowing, vertex_inputs};
use crate::execute::buffer_bytes;
use crate::model::{Bindings, Buffer, Command, Descriptor, Groups, Layers, Transfer};

/// All of a step's touches, each once. If it `is_next` to run, its indices can be read, and tell
/// which vertices it needs.
pub fn footprint(step: &Step, is_next: bool) -> Vec<Touch> {
    let mut touches = Touches::default();
    for command in &step.commands {
        match command {
            Command::Draw(draw) => {
                touches.bound(draw.pipeline.program().resources(), &draw.bindings)
            }
            Command::Dispatch(dispatch) => {
                touches.bound(dispatch.pipeline.program().resources(), &dispatch.bindings);
                if let Groups::Indirect(buffer) = &dispatch.groups {
                    touches.bytes(Effect::Read, buffer.slice(0, 12));
                }
            }
            Command::Transfer(transfer) => touches.transfer(transfer),
            _ => {}
        }
    }
    let Some(begin) = step.pass() else { return touches.all };
    // A pass whose shaders store may change its own indices.
    let stores = touches.all.iter().any(|touch| touch.effect != Effect::Read);
    let mut narrowing = (is_next && !stores).then(Narrowing::default);
    for command in &step.commands {
        if let Command::Draw(draw) = command {
            let inputs = vertex_inputs(draw, narrowing.as_mut());
            inputs.into_iter().for_each(|buffer| touches.bytes(Effect::Read, buffer));
        }
    }
    let own = attachments(begin, &step.commands);
    // An input attachment that the pass itself clears owes nothing to earlier steps.
    let cleared: HashSet<_> = own.cleared.iter().map(Part::key).collect();
    touches.all.retain(|it| it.effect != Effect::Read || !cleared.contains(&it.part.key()));
    own.touches.into_iter().for_each(|touch| touches.add(touch.effect, touch.part));
    touches.all
}

#[derive(Default)]
struct Touches {
    all: Vec<Touch>,
    known: HashSet<(Effect, PartKey)>,
}

impl Touches {
    fn add(&mut self, effect: Effect, part: Part) {
        let key = part.key();
        if !key.1.is_empty() && self.known.insert((effect, key)) {
            self.all.push(Touch { effect, part });
        }
    }

    fn bytes(&mut self, effect: Effect, buffer: Buffer) {
        self.add(effect, Part::Bytes(buffer));
    }

    fn bound(&mut self, resources: &[Resource], bindings: &Bindings) {
        for resource in resources.iter().filter(|it| it.kind != ResourceKind::Sampler) {
            let parts = match bindings.get(resource.set, resource.binding, resource.element) {
                Some((Descriptor::Buffer { buffer, offset, size }, dynamic)) => {
                    vec![Part::Bytes(buffer.slice(offset.saturating_add(dynamic.into()), *size))]
                }
                Some((Descriptor::Texels(view), _)) => vec![Part::Bytes(view.buffer.clone())],
                Some((Descriptor::Image { view: Some(view), .. }, _)) => {
                    let count = if resource.kind == ResourceKind::Texels { 1 } else { usize::MAX };
                    view.levels
                        .clone()
                        .take(count)
                        .map(|level| Part::of_view(view, level))
                        .collect()
                }
                _ => Vec::new(),
            };
            for part in parts {
                if resource.is_written {
                    let effect = if resource.is_read { Effect::Update } else { Effect::Fill };
                    self.add(effect, part.clone());
                }
                if resource.is_read {
                    self.add(Effect::Read, part);
                }
            }
        }
    }

    fn transfer(&mut self, transfer: &Transfer) {
        use Effect::{Overwrite, Read, Update};
        match transfer {
            Transfer::CopyBuffer { source, target } => {
                self.bytes(Read, source.slice(0, target.size()));
                self.bytes(Overwrite, target.slice(0, source.size()));
            }
            Transfer::FillBuffer { target, .. } => {
                self.bytes(Overwrite, target.slice(0, target.size() & !3))
            }
            Transfer::UpdateBuffer { target, bytes } => {
                self.bytes(Overwrite, target.slice(0, bytes.len() as u64))
            }
            Transfer::BufferToImage(copy) => {
                self.bytes(Read, copy.buffer.slice(0, buffer_bytes(copy)));
                self.write_box(&copy.image, copy.offset, copy.extent);
            }
            Transfer::ImageToBuffer(copy) => {
                self.image_box(Read, &copy.image, copy.offset, copy.extent);
                self.bytes(Update, copy.buffer.slice(0, buffer_bytes(copy)));
            }
            Transfer::CopyImage(copy) | Transfer::Resolve(copy) => {
                let side = |layers: &Layers| layers.image.descriptor().format.block_side();
                let blocks = copy.extent.truncate().map(|it| it.div_ceil(side(&copy.source)));
                let extent =
                    blocks.saturating_mul(UVec2::splat(side(&copy.target))).extend(copy.extent.z);
                self.image_box(Read, &copy.source, copy.source_offset, copy.extent);
                self.write_box(&copy.target, copy.target_offset, extent);
            }
            Transfer::Blit(blit) => {
                let [from, to] = blit.target_corners;
                let [least, most] = [from.min(to), from.max(to)].map(|it| it.as_uvec3());
                self.image_box(Read, &blit.source, UVec3::ZERO, UVec3::MAX);
                self.write_box(&blit.target, least, most.saturating_sub(least));
            }
            Transfer::ClearImage { target, .. } => {
                let whole = target.image.descriptor();
                let is_deep = whole.dimension == Dimension::D3;
                for level in target.levels.clone().take(whole.levels as usize) {
                    for &aspect in target.aspects.each() {
                        let slices = if is_deep { 0..u32::MAX } else { target.layers.clone() };
                        self.add(Overwrite, Part::texels(&target.image, aspect, level, slices));
                    }
                }
            }
        }
    }

    fn write_box(&mut self, layers: &Layers, offset: UVec3, extent: UVec3) {
        let size = layers.image.descriptor().level_size(layers.level).truncate();
        let is_whole = offset.truncate() == UVec2::ZERO && extent.truncate().cmpge(size).all();
        self.image_box(Effect::of_write(is_whole), layers, offset, extent);
    }

    fn image_box(&mut self, effect: Effect, layers: &Layers, offset: UVec3, extent: UVec3) {
        let slices = match layers.image.descriptor().dimension {
            Dimension::D3 => offset.z..offset.z.saturating_add(extent.z),
            _ => layers.layers.clone(),
        };
        for &aspect in layers.aspects.each() {
            self.add(effect, Part::texels(&layers.image, aspect, layers.level, slices.clone()));
        }
    }
}
