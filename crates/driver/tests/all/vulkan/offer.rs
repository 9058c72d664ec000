//! What the device says of itself.

use std::ffi::{CStr, CString};

use ash::vk::{self, FormatFeatureFlags as Can};

use super::gpu::{Gpu, entry};

#[test]
fn it_is_a_cpu_named_goldraster_that_claims_no_conformance() {
    let gpu = Gpu::new();
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut all =
        vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups).push_next(&mut driver);
    unsafe { gpu.instance.get_physical_device_properties2(gpu.physical, &mut all) };
    assert_eq!(all.properties.device_name_as_c_str(), Ok(c"goldraster"));
    assert_eq!(all.properties.device_type, vk::PhysicalDeviceType::CPU);
    assert_eq!(all.properties.api_version, vk::API_VERSION_1_1);
    assert_eq!(subgroups.subgroup_size, 64);
    assert_eq!(driver.conformance_version.major, 0);

    let extensions =
        unsafe { gpu.instance.enumerate_device_extension_properties(gpu.physical) }.unwrap();
    let has = |name: &CStr| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
    assert!(has(c"VK_KHR_swapchain") && !has(c"VK_KHR_driver_properties"));
}

/// ash asks for each function of its tables by name.
#[test]
fn every_function_of_vulkan_1_1_is_there() {
    let entry = entry();
    let find =
        |name: &CStr| unsafe { entry.get_instance_proc_addr(vk::Instance::null(), name.as_ptr()) };
    let mut names: Vec<CString> = Vec::new();
    let mut note = |name: &CStr| {
        names.push(name.into());
        std::ptr::null()
    };
    ash::EntryFnV1_0::load(&mut note);
    ash::EntryFnV1_1::load(&mut note);
    ash::InstanceFnV1_0::load(&mut note);
    ash::InstanceFnV1_1::load(&mut note);
    ash::DeviceFnV1_0::load(&mut note);
    ash::DeviceFnV1_1::load(&mut note);
    ash::khr::swapchain::InstanceFn::load(&mut note);
    ash::khr::swapchain::DeviceFn::load(&mut note);
    ash::khr::surface::InstanceFn::load(&mut note);
    ash::ext::debug_utils::InstanceFn::load(&mut note);
    ash::ext::debug_utils::DeviceFn::load(&mut note);
    assert!(names.len() > 180);
    names.retain(|name| find(name).is_none());
    assert_eq!(names, [] as [CString; 0]);
    assert!(find(c"vkTrimCommandPoolKHR").is_some() && find(c"vkCmdBeginRendering").is_none());
}

#[test]
fn a_short_array_is_filled_and_called_incomplete() {
    let mut count = 2;
    let mut places = [vk::ExtensionProperties::default(); 3];
    let enumerate = entry().fp_v1_0().enumerate_instance_extension_properties;
    let result = unsafe { enumerate(std::ptr::null(), &mut count, places.as_mut_ptr()) };
    assert_eq!((result, count), (vk::Result::INCOMPLETE, 2));
    assert_eq!(places.map(|place| place.spec_version > 0), [true, true, false]);
}

/// A sample of the specification's tables of required formats.
#[test]
fn it_has_the_formats_that_vulkan_requires() {
    use vk::Format as F;
    let gpu = Gpu::new();
    let of = |format| unsafe {
        gpu.instance.get_physical_device_format_properties(gpu.physical, format)
    };
    let filtered = Can::SAMPLED_IMAGE | Can::SAMPLED_IMAGE_FILTER_LINEAR | Can::BLIT_SRC;
    let blended = filtered | Can::COLOR_ATTACHMENT | Can::COLOR_ATTACHMENT_BLEND | Can::BLIT_DST;
    let required = [
        (F::B4G4R4A4_UNORM_PACK16, filtered),
        (F::R5G6B5_UNORM_PACK16, blended),
        (F::A1R5G5B5_UNORM_PACK16, blended),
        (F::B8G8R8A8_SRGB, blended),
        (F::R16G16B16A16_SFLOAT, blended | Can::STORAGE_IMAGE),
        (F::R32_UINT, Can::COLOR_ATTACHMENT | Can::STORAGE_IMAGE_ATOMIC),
        (F::E5B9G9R9_UFLOAT_PACK32, filtered),
        (F::D16_UNORM, Can::SAMPLED_IMAGE | Can::DEPTH_STENCIL_ATTACHMENT),
    ];
    for (format, features) in required {
        assert!(of(format).optimal_tiling_features.contains(features), "{format:?}");
    }
    for raw in F::BC1_RGB_UNORM_BLOCK.as_raw()..=F::BC7_SRGB_BLOCK.as_raw() {
        assert!(of(F::from_raw(raw)).optimal_tiling_features.contains(filtered), "{raw}");
    }
    assert_eq!(of(F::R32G32B32_SFLOAT).buffer_features, Can::VERTEX_BUFFER);
    assert!(!of(F::R8_UINT).optimal_tiling_features.contains(Can::COLOR_ATTACHMENT_BLEND));
}

#[test]
fn every_format_that_it_offers_makes_an_image() {
    let gpu = Gpu::new();
    let mut offered = 0;
    for format in (1..=184).map(vk::Format::from_raw) {
        let properties = unsafe {
            gpu.instance.get_physical_device_image_format_properties(
                gpu.physical,
                format,
                vk::ImageType::TYPE_2D,
                vk::ImageTiling::OPTIMAL,
                vk::ImageUsageFlags::SAMPLED,
                Default::default(),
            )
        };
        if properties.is_ok() {
            assert!(gpu.image(format, 8, 8).is_ok(), "{format:?}");
            offered += 1;
        }
    }
    assert!(offered > 60);
}
