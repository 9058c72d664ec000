//! The questions that a program may ask of the physical device.

use ash::vk::{self, MemoryPropertyFlags};

use super::device::Physical;
use super::ffi::{Given, Ignored, Out, Reply, Room, Slot, Slots, Text};
use super::offer::{extensions, features, formats, identity, limits};

pub extern "system" fn enumerate_device_extension_properties(
    _: Physical,
    layer: Text,
    room: &mut Room,
    slots: Slots<Out<vk::ExtensionProperties>>,
) -> vk::Result {
    extensions::list(extensions::DEVICE, &layer, room, slots)
}

pub extern "system" fn enumerate_device_layer_properties(
    _: Physical,
    room: &mut Room,
    slots: Slots<Out<vk::LayerProperties>>,
) -> vk::Result {
    slots.list(room, [])
}

pub extern "system" fn get_features(_: Physical, out: &mut Out<vk::PhysicalDeviceFeatures>) {
    out.set(features::core());
}

pub extern "system" fn get_features2(_: Physical, reply: &mut Reply<vk::PhysicalDeviceFeatures2>) {
    features::describe(reply);
}

pub extern "system" fn get_properties(_: Physical, out: &mut Out<vk::PhysicalDeviceProperties>) {
    out.set(identity::properties());
}

pub extern "system" fn get_properties2(
    _: Physical,
    reply: &mut Reply<vk::PhysicalDeviceProperties2>,
) {
    reply.set(vk::PhysicalDeviceProperties2::default().properties(identity::properties()));
    reply.set_next(vk::PhysicalDeviceIDProperties {
        device_uuid: identity::UUID,
        driver_uuid: identity::UUID,
        ..Default::default()
    });
    reply.set_next(vk::PhysicalDeviceSubgroupProperties {
        subgroup_size: goldraster_shader::spirv::SUBGROUP_SIZE,
        supported_stages: vk::ShaderStageFlags::COMPUTE,
        supported_operations: vk::SubgroupFeatureFlags::BASIC,
        ..Default::default()
    });
    reply.set_next(vk::PhysicalDeviceMaintenance3Properties {
        max_per_set_descriptors: limits::SET_DESCRIPTORS,
        max_memory_allocation_size: limits::ALLOCATION_BYTES,
        ..Default::default()
    });
    reply.set_next(vk::PhysicalDeviceRobustness2PropertiesEXT {
        robust_storage_buffer_access_size_alignment: 4,
        robust_uniform_buffer_access_size_alignment: 4,
        ..Default::default()
    });
    reply.set_next(
        vk::PhysicalDeviceProvokingVertexPropertiesEXT::default()
            .provoking_vertex_mode_per_pipeline(true),
    );
    reply.set_next(vk::PhysicalDevicePointClippingProperties {
        // A large point still shows while its centre is outside the viewport.
        point_clipping_behavior: vk::PointClippingBehavior::USER_CLIP_PLANES_ONLY,
        ..Default::default()
    });
    reply.set_next(vk::PhysicalDeviceMultiviewProperties::default());
    reply.set_next(vk::PhysicalDeviceProtectedMemoryProperties::default());
}

fn queue_family() -> vk::QueueFamilyProperties {
    vk::QueueFamilyProperties {
        queue_flags: vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE | vk::QueueFlags::TRANSFER,
        queue_count: 1,
        // A time would differ from run to run.
        timestamp_valid_bits: 0,
        min_image_transfer_granularity: vk::Extent3D { width: 1, height: 1, depth: 1 },
    }
}

pub extern "system" fn get_queue_families(
    _: Physical,
    room: &mut Room,
    slots: Slots<Out<vk::QueueFamilyProperties>>,
) {
    _ = slots.list(room, [queue_family()]);
}

pub extern "system" fn get_queue_families2(
    _: Physical,
    room: &mut Room,
    slots: Slots<Reply<vk::QueueFamilyProperties2>>,
) {
    let family = vk::QueueFamilyProperties2::default().queue_family_properties(queue_family());
    _ = slots.list(room, [family]);
}

fn memory() -> vk::PhysicalDeviceMemoryProperties {
    let heap =
        vk::MemoryHeap { size: limits::HEAP_BYTES, flags: vk::MemoryHeapFlags::DEVICE_LOCAL };
    let property_flags = MemoryPropertyFlags::DEVICE_LOCAL
        | MemoryPropertyFlags::HOST_VISIBLE
        | MemoryPropertyFlags::HOST_COHERENT
        | MemoryPropertyFlags::HOST_CACHED;
    vk::PhysicalDeviceMemoryProperties::default()
        .memory_heaps(&[heap])
        .memory_types(&[vk::MemoryType { property_flags, heap_index: 0 }])
}

pub extern "system" fn get_memory(_: Physical, out: &mut Out<vk::PhysicalDeviceMemoryProperties>) {
    out.set(memory());
}

pub extern "system" fn get_memory2(
    _: Physical,
    reply: &mut Reply<vk::PhysicalDeviceMemoryProperties2>,
) {
    reply.set(vk::PhysicalDeviceMemoryProperties2::default().memory_properties(memory()));
}

pub extern "system" fn get_format(
    _: Physical,
    format: vk::Format,
    out: &mut Out<vk::FormatProperties>,
) {
    out.set(formats::properties(format));
}

pub extern "system" fn get_format2(
    _: Physical,
    format: vk::Format,
    reply: &mut Reply<vk::FormatProperties2>,
) {
    reply.set(vk::FormatProperties2::default().format_properties(formats::properties(format)));
}

pub extern "system" fn get_image_format(
    _: Physical,
    format: vk::Format,
    ty: vk::ImageType,
    tiling: vk::ImageTiling,
    usage: vk::ImageUsageFlags,
    flags: vk::ImageCreateFlags,
    out: &mut Out<vk::ImageFormatProperties>,
) -> vk::Result {
    let kind = vk::PhysicalDeviceImageFormatInfo2 {
        format,
        ty,
        tiling,
        usage,
        flags,
        ..Default::default()
    };
    let properties = formats::image_properties(&kind);
    out.set(properties.unwrap_or_default());
    properties.map_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, |_| vk::Result::SUCCESS)
}

pub extern "system" fn get_image_format2(
    _: Physical,
    kind: &Given<vk::PhysicalDeviceImageFormatInfo2>,
    reply: &mut Reply<vk::ImageFormatProperties2>,
) -> vk::Result {
    let external = kind.next::<vk::PhysicalDeviceExternalImageFormatInfo>();
    let is_own = external.is_none_or(|external| external.handle_type.is_empty());
    let properties = formats::image_properties(kind).filter(|_| is_own);
    let answer = vk::ImageFormatProperties2::default();
    reply.set(answer.image_format_properties(properties.unwrap_or_default()));
    reply.set_next(vk::ExternalImageFormatProperties::default());
    reply.set_next(
        vk::SamplerYcbcrConversionImageFormatProperties::default()
            .combined_image_sampler_descriptor_count(1),
    );
    properties.map_or(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, |_| vk::Result::SUCCESS)
}

pub extern "system" fn get_sparse_image_format(
    _: Physical,
    _: vk::Format,
    _: vk::ImageType,
    _: vk::SampleCountFlags,
    _: vk::ImageUsageFlags,
    _: vk::ImageTiling,
    room: &mut Room,
    slots: Slots<Out<vk::SparseImageFormatProperties>>,
) {
    _ = slots.list(room, []);
}

pub extern "system" fn get_sparse_image_format2(
    _: Physical,
    _info: Ignored,
    room: &mut Room,
    slots: Slots<Reply<vk::SparseImageFormatProperties2>>,
) {
    _ = slots.list(room, []);
}

/// No buffer, fence or semaphore can be shared with another API.
pub extern "system" fn get_external<T: vk::TaggedStructure + Default>(
    _: Physical,
    _info: Ignored,
    reply: &mut Reply<T>,
) {
    reply.set(T::default());
}
