//! Copies, blits, resolves and clears.

use ash::vk::{self, ImageLayout};
use goldraster_core::glam::Vec4;

use crate::model::{Blit, BufferImageCopy, ClearValue, ImageCopy, Layers, Subresources, Transfer};
use crate::vulkan::command_buffer::Commands;
use crate::vulkan::convert;
use crate::vulkan::failure::Outcome;
use crate::vulkan::ffi::{Array, Count};
use crate::vulkan::objects::Objects;

pub extern "system" fn copy_buffer(
    commands: Commands,
    source: vk::Buffer,
    target: vk::Buffer,
    count: Count,
    regions: Array<vk::BufferCopy>,
) {
    commands.push_each(regions.of(count), |objects, region| {
        let source = objects.buffer(source, region.src_offset, region.size)?;
        let target = objects.buffer(target, region.dst_offset, region.size)?;
        Ok(Transfer::CopyBuffer { source, target })
    });
}

pub extern "system" fn fill_buffer(
    commands: Commands,
    buffer: vk::Buffer,
    offset: u64,
    size: u64,
    word: u32,
) {
    commands.push(|objects| {
        Ok(Transfer::FillBuffer { target: objects.buffer(buffer, offset, size)?, word }.into())
    });
}

pub extern "system" fn update_buffer(
    commands: Commands,
    buffer: vk::Buffer,
    offset: u64,
    size: Count<0, u64>,
    bytes: Array<u8>,
) {
    commands.push(|objects| {
        let target = objects.buffer(buffer, offset, vk::WHOLE_SIZE)?;
        Ok(Transfer::UpdateBuffer { target, bytes: bytes.of(size).into() }.into())
    });
}

fn layers(
    objects: &Objects,
    image: vk::Image,
    part: vk::ImageSubresourceLayers,
) -> Outcome<Layers> {
    let image = objects.get(image)?;
    Ok(Layers {
        aspects: convert::aspects(part.aspect_mask),
        level: part.mip_level,
        layers: convert::range(part.base_array_layer, part.layer_count, image.descriptor().layers),
        image,
    })
}

fn buffer_image_copy(
    objects: &Objects,
    buffer: vk::Buffer,
    image: vk::Image,
    region: &vk::BufferImageCopy,
) -> Outcome<BufferImageCopy> {
    Ok(BufferImageCopy {
        buffer: objects.buffer(buffer, region.buffer_offset, vk::WHOLE_SIZE)?,
        row_length: region.buffer_row_length,
        image_height: region.buffer_image_height,
        image: layers(objects, image, region.image_subresource)?,
        offset: convert::offset(region.image_offset).as_uvec3(),
        extent: convert::extent(region.image_extent),
    })
}

pub extern "system" fn copy_buffer_to_image(
    commands: Commands,
    buffer: vk::Buffer,
    image: vk::Image,
    _: ImageLayout,
    count: Count,
    regions: Array<vk::BufferImageCopy>,
) {
    commands.push_each(regions.of(count), |objects, region| {
        buffer_image_copy(objects, buffer, image, region).map(Transfer::BufferToImage)
    });
}

pub extern "system" fn copy_image_to_buffer(
    commands: Commands,
    image: vk::Image,
    _: ImageLayout,
    buffer: vk::Buffer,
    count: Count,
    regions: Array<vk::BufferImageCopy>,
) {
    commands.push_each(regions.of(count), |objects, region| {
        buffer_image_copy(objects, buffer, image, region).map(Transfer::ImageToBuffer)
    });
}

/// `VkImageResolve` has the same layout as `VkImageCopy`.
pub extern "system" fn copy_image<const RESOLVES: bool>(
    commands: Commands,
    source: vk::Image,
    _: ImageLayout,
    target: vk::Image,
    _: ImageLayout,
    count: Count,
    regions: Array<vk::ImageCopy>,
) {
    commands.push_each(regions.of(count), |objects, region| {
        let copy = ImageCopy {
            source: layers(objects, source, region.src_subresource)?,
            source_offset: convert::offset(region.src_offset).as_uvec3(),
            target: layers(objects, target, region.dst_subresource)?,
            target_offset: convert::offset(region.dst_offset).as_uvec3(),
            extent: convert::extent(region.extent),
        };
        Ok(if RESOLVES { Transfer::Resolve(copy) } else { Transfer::CopyImage(copy) })
    });
}

pub extern "system" fn blit_image(
    commands: Commands,
    source: vk::Image,
    _: ImageLayout,
    target: vk::Image,
    _: ImageLayout,
    count: Count,
    regions: Array<vk::ImageBlit>,
    filter: vk::Filter,
) {
    commands.push_each(regions.of(count), |objects, region| {
        Ok(Transfer::Blit(Blit {
            source: layers(objects, source, region.src_subresource)?,
            source_corners: region.src_offsets.map(convert::offset),
            target: layers(objects, target, region.dst_subresource)?,
            target_corners: region.dst_offsets.map(convert::offset),
            filter: convert::filter(filter)?,
        }))
    });
}

fn clear(
    commands: &Commands,
    image: vk::Image,
    value: ClearValue,
    ranges: &[vk::ImageSubresourceRange],
) {
    commands.push_each(ranges, |objects, range| {
        let image = objects.get(image)?;
        let shape = image.descriptor();
        let target = Subresources {
            aspects: convert::aspects(range.aspect_mask),
            levels: convert::range(range.base_mip_level, range.level_count, shape.levels),
            layers: convert::range(range.base_array_layer, range.layer_count, shape.layers),
            image,
        };
        Ok(Transfer::ClearImage { target, value })
    });
}

pub extern "system" fn clear_color_image(
    commands: Commands,
    image: vk::Image,
    _: ImageLayout,
    union: &[f32; 4],
    count: Count,
    ranges: Array<vk::ImageSubresourceRange>,
) {
    clear(&commands, image, convert::clear_value(*union), ranges.of(count));
}

pub extern "system" fn clear_depth_stencil_image(
    commands: Commands,
    image: vk::Image,
    _: ImageLayout,
    value: &vk::ClearDepthStencilValue,
    count: Count,
    ranges: Array<vk::ImageSubresourceRange>,
) {
    let value = ClearValue { color: Vec4::ZERO, depth: value.depth, stencil: value.stencil as u8 };
    clear(&commands, image, value, ranges.of(count));
}
