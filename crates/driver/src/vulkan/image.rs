//! Images, their views, and samplers.

use ash::vk;
use goldraster_core::glam::Vec4;
use goldraster_core::{Aspect, Dimension, FilterMode, Sampler, Swizzle, TextureDescriptor, Wrap};

use super::buffer::{reply_requirements, requirements};
use super::convert::{self, translate};
use super::device::Device;
use super::failure::{Failure, Outcome, guard, guard_void};
use super::ffi::{Array, Count, Given, Ignored, Out, Reply, Room, Slot, Slots};
use super::objects::handles;
use crate::model::{self, Aspects};

handles!(Image => model::Image, ImageView => model::ImageView, Sampler => Sampler);

pub extern "system" fn create_image(
    device: Device,
    info: &vk::ImageCreateInfo,
    _: Ignored,
    image: &mut Out<vk::Image>,
) -> vk::Result {
    device.create(image, |_| {
        if info.tiling != vk::ImageTiling::OPTIMAL {
            let reason = "the device has no linear images; copy through a buffer";
            return Err(Failure::new(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, reason));
        }
        let dimension = translate! { info.image_type, ImageType:
            TYPE_1D => Dimension::D1, TYPE_2D => Dimension::D2, TYPE_3D => Dimension::D3,
        }?;
        let vk::Extent3D { width, height, depth } = info.extent;
        let descriptor = TextureDescriptor::new(convert::format(info.format)?, width, height)
            .depth(depth)
            .dimension(dimension)
            .layers(info.array_layers)
            .levels(info.mip_levels)
            .samples(info.samples.as_raw());
        model::Image::new(descriptor).map_err(Failure::with(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))
    })
}

pub extern "system" fn get_image_requirements(
    device: Device,
    image: vk::Image,
    out: &mut Out<vk::MemoryRequirements>,
) {
    guard_void(|| device.objects.get(image).map(|image| out.set(requirements(image.bytes()))));
}

pub extern "system" fn get_image_requirements2(
    device: Device,
    info: &vk::ImageMemoryRequirementsInfo2,
    reply: &mut Reply<vk::MemoryRequirements2>,
) {
    guard_void(|| device.objects.get(info.image).map(|it| reply_requirements(reply, it.bytes())));
}

pub extern "system" fn get_sparse_requirements(
    _: Device,
    _: vk::Image,
    room: &mut Room,
    slots: Slots<Out<vk::SparseImageMemoryRequirements>>,
) {
    _ = slots.list(room, []);
}

pub extern "system" fn get_sparse_requirements2(
    _: Device,
    _info: Ignored,
    room: &mut Room,
    slots: Slots<Reply<vk::SparseImageMemoryRequirements2>>,
) {
    _ = slots.list(room, []);
}

pub extern "system" fn get_subresource_layout(
    _: Device,
    _: vk::Image,
    _subresource: Ignored,
    layout: &mut Out<vk::SubresourceLayout>,
) {
    layout.set(vk::SubresourceLayout::default());
    guard_void(|| {
        Err(Failure::invalid("only a linear image has a layout, and the device has none"))
    });
}

/// An image has its texels already.
pub extern "system" fn bind_image_memory(
    _: Device,
    _: vk::Image,
    _: vk::DeviceMemory,
    _offset: u64,
) -> vk::Result {
    vk::Result::SUCCESS
}

/// The same, unless it is to be another name for a swapchain's image.
pub extern "system" fn bind_image_memory2(
    device: Device,
    count: Count,
    infos: Array<Given<vk::BindImageMemoryInfo>>,
) -> vk::Result {
    guard(|| {
        for info in infos.of(count) {
            if let Some(alias) = info.next::<vk::BindImageMemorySwapchainInfoKHR>() {
                let original = device.objects.get(alias.swapchain)?.image(alias.image_index)?;
                device.objects.replace(info.image, device.objects.get(original)?)?;
            }
        }
        Ok(())
    })
}

pub extern "system" fn create_image_view(
    device: Device,
    info: &vk::ImageViewCreateInfo,
    _: Ignored,
    view: &mut Out<vk::ImageView>,
) -> vk::Result {
    device.create(view, |objects| {
        let image = objects.get(info.image)?;
        let dimension = translate! { info.view_type, ImageViewType:
            TYPE_1D => Dimension::D1, TYPE_1D_ARRAY => Dimension::D1,
            TYPE_2D => Dimension::D2, TYPE_2D_ARRAY => Dimension::D2,
            CUBE => Dimension::Cube, CUBE_ARRAY => Dimension::Cube, TYPE_3D => Dimension::D3,
        }?;
        let range = info.subresource_range;
        let shape = image.descriptor();
        let layers =
            if dimension == Dimension::D3 { 1 } else { shape.level_layers(range.base_mip_level) };
        let is_stencil = convert::aspects(range.aspect_mask) == Aspects::Stencil;
        let vk::ComponentMapping { r, g, b, a } = info.components;
        Ok(model::ImageView {
            format: convert::format(info.format)?,
            dimension,
            aspect: if is_stencil { Aspect::Stencil } else { Aspect::Main },
            levels: convert::range(range.base_mip_level, range.level_count, shape.levels),
            layers: convert::range(range.base_array_layer, range.layer_count, layers),
            swizzle: [swizzle(r, 0)?, swizzle(g, 1)?, swizzle(b, 2)?, swizzle(a, 3)?],
            image,
        })
    })
}

fn swizzle(source: vk::ComponentSwizzle, channel: usize) -> Outcome<Swizzle> {
    use Swizzle::*;
    translate! { source, ComponentSwizzle:
        IDENTITY => Swizzle::IDENTITY[channel], ZERO => Zero, ONE => One,
        R => Red, G => Green, B => Blue, A => Alpha,
    }
}

pub extern "system" fn create_sampler(
    device: Device,
    info: &vk::SamplerCreateInfo,
    _: Ignored,
    sampler: &mut Out<vk::Sampler>,
) -> vk::Result {
    device.create(sampler, |_| {
        let mip = translate! { info.mipmap_mode, SamplerMipmapMode:
            NEAREST => FilterMode::Nearest, LINEAR => FilterMode::Linear,
        }?;
        let [u, v, w] = [info.address_mode_u, info.address_mode_v, info.address_mode_w].map(wrap);
        let mut state = Sampler::new()
            .minify(convert::filter(info.min_filter)?)
            .magnify(convert::filter(info.mag_filter)?)
            .mip(mip)
            .wraps([u?, v?, w?])
            .lod_bias(info.mip_lod_bias)
            .min_lod(info.min_lod)
            .max_lod(info.max_lod);
        if info.anisotropy_enable != vk::FALSE {
            state = state.anisotropy(info.max_anisotropy as u32);
        }
        if info.compare_enable != vk::FALSE {
            state.comparison = convert::compare(info.compare_op)?;
        }
        if state.wraps.contains(&Wrap::Border) {
            state.border_color = border(info.border_color)?;
        }
        Ok(state.unnormalized(info.unnormalized_coordinates != vk::FALSE))
    })
}

fn wrap(mode: vk::SamplerAddressMode) -> Outcome<Wrap> {
    translate! { mode, SamplerAddressMode:
        REPEAT => Wrap::Repeat, MIRRORED_REPEAT => Wrap::Mirror,
        CLAMP_TO_EDGE => Wrap::Clamp, CLAMP_TO_BORDER => Wrap::Border,
    }
}

fn border(color: vk::BorderColor) -> Outcome<Vec4> {
    let integer_one = f32::from_bits(1);
    translate! { color, BorderColor:
        FLOAT_TRANSPARENT_BLACK => Vec4::ZERO, INT_TRANSPARENT_BLACK => Vec4::ZERO,
        FLOAT_OPAQUE_BLACK => Vec4::W, INT_OPAQUE_BLACK => Vec4::ZERO.with_w(integer_one),
        FLOAT_OPAQUE_WHITE => Vec4::ONE, INT_OPAQUE_WHITE => Vec4::splat(integer_one),
    }
}

pub extern "system" fn create_ycbcr_conversion(
    _: Device,
    _info: Ignored,
    _: Ignored,
    _conversion: Ignored,
) -> vk::Result {
    guard(|| Err(Failure::invalid("the device has no Y'CbCr conversions")))
}

pub extern "system" fn destroy_ycbcr_conversion(
    _: Device,
    _: vk::SamplerYcbcrConversion,
    _: Ignored,
) {
}
