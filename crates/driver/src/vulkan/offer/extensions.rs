//! The extensions.
//!
//! `VK_KHR_driver_properties` is left out on purpose: it would have to state a conformance version,
//! and wgpu hides a device whose version is 0.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use crate::vulkan::failure::{Failure, Outcome};
use crate::vulkan::ffi::{Out, Room, Slots, Text};

pub struct Extension {
    name: &'static CStr,
    version: u32,
}

macro_rules! extensions {
    ($($(#[$meta:meta])? $vendor:ident::$name:ident,)*) => {
        &[$($(#[$meta])? Extension { name: $vendor::$name::NAME, version: $vendor::$name::SPEC_VERSION }),*]
    };
}

pub const INSTANCE: &[Extension] = extensions![
    ext::debug_utils,
    ext::headless_surface,
    khr::get_surface_capabilities2,
    khr::surface,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    khr::xcb_surface,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    khr::xlib_surface,
    // Parts of 1.1, for programs that ask for 1.0.
    khr::device_group_creation,
    khr::external_fence_capabilities,
    khr::external_memory_capabilities,
    khr::external_semaphore_capabilities,
    khr::get_physical_device_properties2,
];

pub const DEVICE: &[Extension] = extensions![
    ext::image_robustness,
    ext::provoking_vertex,
    ext::robustness2,
    ext::shader_demote_to_helper_invocation,
    khr::image_format_list,
    khr::shader_non_semantic_info,
    khr::shader_terminate_invocation,
    khr::swapchain,
    khr::swapchain_mutable_format,
    khr::zero_initialize_workgroup_memory,
    // Parts of 1.1.
    khr::bind_memory2,
    khr::dedicated_allocation,
    khr::descriptor_update_template,
    khr::device_group,
    khr::get_memory_requirements2,
    khr::maintenance1,
    khr::maintenance2,
    khr::maintenance3,
    khr::relaxed_block_layout,
    khr::shader_draw_parameters,
    khr::storage_buffer_storage_class,
];

/// Enumerates `offered`. The driver has no layers.
pub fn list(
    offered: &[Extension],
    layer: &Text,
    room: &mut Room,
    slots: Slots<Out<vk::ExtensionProperties>>,
) -> vk::Result {
    if layer.get().is_some_and(|name| !name.is_empty()) {
        return vk::Result::ERROR_LAYER_NOT_PRESENT;
    }
    let describe = |extension: &Extension| {
        let properties = vk::ExtensionProperties::default().spec_version(extension.version);
        properties.extension_name(extension.name).ok()
    };
    slots.list(room, offered.iter().filter_map(describe))
}

/// Refuses any that is asked for and not offered.
pub fn check(offered: &[Extension], asked: &[Text]) -> Outcome {
    let is_offered = |name: &str| offered.iter().any(|it| it.name.to_bytes() == name.as_bytes());
    match asked.iter().filter_map(Text::get).find(|name| !is_offered(name)) {
        Some(name) => Err(Failure::new(
            vk::Result::ERROR_EXTENSION_NOT_PRESENT,
            format!("the program asks for {name}, which the driver lacks"),
        )),
        None => Ok(()),
    }
}
