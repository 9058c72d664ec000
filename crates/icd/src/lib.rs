//! The symbols that Vulkan's loader, or a program, looks for in the driver's shared library.
//!
//! They have a crate of their own, which nothing links: inside a program, `vkGetInstanceProcAddr`
//! would take the place of the real loader's.

#![allow(unsafe_code, non_snake_case)]

use std::ffi::c_char;

use ash::vk;
use goldraster_driver::{get_instance_proc_addr, get_physical_device_proc_addr, quieten_panics};

/// From this version on, the loader deals with the version of Vulkan that a program asks for.
const INTERFACE_VERSION: u32 = 5;

#[unsafe(no_mangle)]
extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: &mut u32) -> vk::Result {
    quieten_panics();
    *version = INTERFACE_VERSION.min(*version);
    vk::Result::SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the loader passes a C string.
    unsafe { get_instance_proc_addr(instance, name) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetPhysicalDeviceProcAddr(
    _: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the loader passes a C string.
    unsafe { get_physical_device_proc_addr(name) }
}

/// Most programs ask the loader for nothing else, so with this the driver can stand in for it.
#[unsafe(no_mangle)]
unsafe extern "system" fn vkGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    quieten_panics();
    // SAFETY: the program passes a C string.
    unsafe { get_instance_proc_addr(instance, name) }
}
