//! Passes, draws and dispatches, and what orders them.

use ash::vk;

use crate::model::{
    Arguments, AttachmentClear, ClearRect, Command, Groups, PassBegin, Range32, Recorder,
};
use crate::vulkan::command_buffer::Commands;
use crate::vulkan::convert;
use crate::vulkan::failure::Failure;
use crate::vulkan::ffi::{Array, Count, Given, Ignored};

pub extern "system" fn begin_pass(
    commands: Commands,
    info: &Given<vk::RenderPassBeginInfo>,
    _: vk::SubpassContents,
) {
    commands.push(|objects| {
        let pass = objects.get(info.render_pass)?;
        let framebuffer = objects.get(info.framebuffer)?;
        if framebuffer.views.len() < pass.attachments.len() {
            return Err(Failure::invalid("a framebuffer has fewer attachments than its pass"));
        }
        Ok(Command::BeginPass(Box::new(PassBegin {
            pass,
            views: framebuffer.views.clone(),
            layers: framebuffer.layers,
            area: convert::rect(info.render_area),
            clear_values: info.clears().iter().copied().map(convert::clear_value).collect(),
        })))
    });
}

pub extern "system" fn next_subpass(commands: Commands, _: vk::SubpassContents) {
    commands.push(|_| Ok(Command::NextSubpass));
}

pub extern "system" fn end_pass(commands: Commands) {
    commands.push(|_| Ok(Command::EndPass));
}

pub extern "system" fn clear_attachments(
    commands: Commands,
    clear_count: Count,
    clears: Array<Given<vk::ClearAttachment>>,
    rect_count: Count<1>,
    rects: Array<vk::ClearRect, 1>,
) {
    for given in clears.of(clear_count) {
        let value = convert::clear_value(given.value());
        let has = |aspect| given.aspect_mask.contains(aspect);
        let clear = if has(vk::ImageAspectFlags::COLOR) {
            AttachmentClear::Color { slot: given.color_attachment as usize, color: value.color }
        } else {
            AttachmentClear::DepthStencil {
                depth: has(vk::ImageAspectFlags::DEPTH).then_some(value.depth),
                stencil: has(vk::ImageAspectFlags::STENCIL).then_some(value.stencil),
            }
        };
        commands.push_each(rects.of(rect_count), |_, place| {
            let layers =
                place.base_array_layer..place.base_array_layer.saturating_add(place.layer_count);
            Ok(Command::ClearAttachment(
                clear,
                ClearRect { rect: convert::rect(place.rect), layers },
            ))
        });
    }
}

pub extern "system" fn draw(
    commands: Commands,
    vertex_count: u32,
    instance_count: u32,
    first_vertex: u32,
    first_instance: u32,
) {
    let corners = Range32 { first: first_vertex, count: vertex_count };
    let instances = Range32 { first: first_instance, count: instance_count };
    commands
        .edit(|recorder| recorder.draw(Arguments::Direct { corners, instances, base_vertex: 0 }));
}

pub extern "system" fn draw_indexed(
    commands: Commands,
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
) {
    let corners = Range32 { first: first_index, count: index_count };
    let instances = Range32 { first: first_instance, count: instance_count };
    commands.edit(|it| it.draw_indexed(Arguments::Direct { corners, instances, base_vertex }));
}

pub extern "system" fn draw_indirect<const IS_INDEXED: bool>(
    commands: Commands,
    buffer: vk::Buffer,
    offset: u64,
    count: u32,
    stride: u32,
) {
    commands.record(|recorder, objects| {
        let buffer = objects.buffer(buffer, offset, vk::WHOLE_SIZE)?;
        let draw = if IS_INDEXED { Recorder::draw_indexed } else { Recorder::draw };
        draw(recorder, Arguments::Indirect { buffer, count, stride });
        Ok(())
    });
}

pub extern "system" fn dispatch(commands: Commands, x: u32, y: u32, z: u32) {
    dispatch_base(commands, 0, 0, 0, x, y, z);
}

pub extern "system" fn dispatch_base(
    commands: Commands,
    base_x: u32,
    base_y: u32,
    base_z: u32,
    x: u32,
    y: u32,
    z: u32,
) {
    let groups = Groups::Direct { base: [base_x, base_y, base_z], count: [x, y, z] };
    commands.edit(|recorder| recorder.dispatch(groups));
}

pub extern "system" fn dispatch_indirect(commands: Commands, buffer: vk::Buffer, offset: u64) {
    commands.record(|recorder, objects| {
        recorder.dispatch(Groups::Indirect(objects.buffer(buffer, offset, vk::WHOLE_SIZE)?));
        Ok(())
    });
}

pub extern "system" fn execute_commands(commands: Commands, count: Count, others: Array<Commands>) {
    commands.record(|recorder, _| {
        for other in others.of(count) {
            if other.address() == commands.address() {
                return Err(Failure::invalid("a command buffer executes itself"));
            }
            recorder.append(&other.recorder.lock());
        }
        Ok(())
    });
}

/// Commands run in order and images have one layout, so what a barrier names does not matter.
pub extern "system" fn pipeline_barrier(
    commands: Commands,
    _source: vk::PipelineStageFlags,
    _target: vk::PipelineStageFlags,
    _: vk::DependencyFlags,
    _: Count,
    _memory: Ignored,
    _: Count,
    _buffers: Ignored,
    _: Count,
    _images: Ignored,
) {
    commands.push(|_| Ok(Command::Barrier));
}

/// The host must set an event before it submits the wait, so this too is only a barrier.
pub extern "system" fn wait_events(
    commands: Commands,
    _: Count,
    _events: Ignored,
    _source: vk::PipelineStageFlags,
    _target: vk::PipelineStageFlags,
    _: Count,
    _memory: Ignored,
    _: Count,
    _buffers: Ignored,
    _: Count,
    _images: Ignored,
) {
    commands.push(|_| Ok(Command::Barrier));
}

pub extern "system" fn set_event<const IS_SET: bool>(
    commands: Commands,
    event: vk::Event,
    _: vk::PipelineStageFlags,
) {
    commands.push(|objects| Ok(Command::SetEvent(objects.get(event)?, IS_SET)));
}
