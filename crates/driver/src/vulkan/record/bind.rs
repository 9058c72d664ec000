//! The commands that set state for later ones.

use ash::vk;
use goldraster_core::glam::Vec4;

use crate::model::{DynamicState, IndexBuffer, IndexType, StencilValues};
use crate::vulkan::command_buffer::Commands;
use crate::vulkan::convert::{self, translate};
use crate::vulkan::failure::Outcome;
use crate::vulkan::ffi::{Array, Count};
use crate::vulkan::pipeline::Pipeline;

pub extern "system" fn pipeline(
    commands: Commands,
    _: vk::PipelineBindPoint,
    pipeline: vk::Pipeline,
) {
    commands.record(|recorder, objects| {
        match &*objects.get(pipeline)? {
            Pipeline::Graphics(pipeline) => recorder.bind_graphics(pipeline.clone()),
            Pipeline::Compute(pipeline) => recorder.bind_compute(pipeline.clone()),
        }
        Ok(())
    });
}

pub extern "system" fn descriptor_sets(
    commands: Commands,
    point: vk::PipelineBindPoint,
    _: vk::PipelineLayout,
    first: u32,
    set_count: Count,
    sets: Array<vk::DescriptorSet>,
    offset_count: Count<1>,
    offsets: Array<u32, 1>,
) {
    commands.record(|recorder, objects| {
        let contents = |&set: &vk::DescriptorSet| Ok(objects.get(set)?.contents.lock().clone());
        let sets = sets.of(set_count).iter().map(contents).collect::<Outcome<Vec<_>>>()?;
        recorder.bind_sets(convert::bind_point(point)?, first, sets, offsets.of(offset_count));
        Ok(())
    });
}

pub extern "system" fn push_constants(
    commands: Commands,
    _: vk::PipelineLayout,
    _: vk::ShaderStageFlags,
    offset: u32,
    size: Count,
    bytes: Array<u8>,
) {
    commands.edit(|recorder| recorder.push_constants(offset, bytes.of(size)));
}

pub extern "system" fn index_buffer(
    commands: Commands,
    buffer: vk::Buffer,
    offset: u64,
    ty: vk::IndexType,
) {
    commands.record(|recorder, objects| {
        let buffer = objects.buffer(buffer, offset, vk::WHOLE_SIZE)?;
        let ty = translate!(ty, IndexType: UINT16 => IndexType::Short, UINT32 => IndexType::Long)?;
        recorder.bind_indices(IndexBuffer { buffer, ty });
        Ok(())
    });
}

pub extern "system" fn vertex_buffers(
    commands: Commands,
    first: u32,
    count: Count,
    buffers: Array<vk::Buffer>,
    offsets: Array<u64>,
) {
    commands.record(|recorder, objects| {
        for (number, (&buffer, &offset)) in
            (first..).zip(buffers.of(count).iter().zip(offsets.of(count)))
        {
            recorder
                .bind_vertex_buffer(number, Some(objects.buffer(buffer, offset, vk::WHOLE_SIZE)?));
        }
        Ok(())
    });
}

pub extern "system" fn viewport(
    commands: Commands,
    _first: u32,
    count: Count,
    viewports: Array<vk::Viewport>,
) {
    if let Some(&viewport) = viewports.of(count).first() {
        commands.edit(|recorder| recorder.dynamic().viewport = convert::viewport(viewport));
    }
}

pub extern "system" fn scissor(
    commands: Commands,
    _first: u32,
    count: Count,
    scissors: Array<vk::Rect2D>,
) {
    if let Some(&scissor) = scissors.of(count).first() {
        commands.edit(|recorder| recorder.dynamic().scissor = Some(convert::rect(scissor)));
    }
}

pub extern "system" fn depth_bias(commands: Commands, constant: f32, clamp: f32, slope: f32) {
    commands.edit(|recorder| {
        let dynamic = recorder.dynamic();
        dynamic.depth_bias = [constant, slope];
        dynamic.depth_bias_clamp = clamp;
    });
}

pub extern "system" fn blend_constants(commands: Commands, color: &[f32; 4]) {
    commands.edit(|recorder| recorder.dynamic().blend_constant = Vec4::from_array(*color));
}

fn set_stencil(
    commands: &Commands,
    faces: vk::StencilFaceFlags,
    value: u32,
    part: fn(&mut DynamicState) -> &mut StencilValues,
) {
    commands.edit(|recorder| {
        let values = part(recorder.dynamic());
        if faces.contains(vk::StencilFaceFlags::FRONT) {
            values.front = value as u8;
        }
        if faces.contains(vk::StencilFaceFlags::BACK) {
            values.back = value as u8;
        }
    });
}

pub extern "system" fn stencil_read_mask(
    commands: Commands,
    faces: vk::StencilFaceFlags,
    mask: u32,
) {
    set_stencil(&commands, faces, mask, |state| &mut state.stencil_read_masks);
}

pub extern "system" fn stencil_write_mask(
    commands: Commands,
    faces: vk::StencilFaceFlags,
    mask: u32,
) {
    set_stencil(&commands, faces, mask, |state| &mut state.stencil_write_masks);
}

pub extern "system" fn stencil_reference(
    commands: Commands,
    faces: vk::StencilFaceFlags,
    value: u32,
) {
    set_stencil(&commands, faces, value, |state| &mut state.stencil_references);
}

/// It can only be 1.
pub extern "system" fn line_width(_: Commands, _width: f32) {}

/// No pipeline can test them.
pub extern "system" fn depth_bounds(_: Commands, _min: f32, _max: f32) {}

/// It can only be the one device.
pub extern "system" fn device_mask(_: Commands, _mask: u32) {}
