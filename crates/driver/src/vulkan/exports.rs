//! The functions that the loader, or a program, looks for in the library.

#![allow(unsafe_code, non_snake_case)]

use std::ffi::{CStr, c_char};

use ash::vk;

use super::failure::quieten_panics;
use super::table::{self, Level};

/// From this version on, the loader deals with the version of Vulkan that a program asks for.
const INTERFACE_VERSION: u32 = 5;

#[unsafe(no_mangle)]
extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: &mut u32) -> vk::Result {
    quieten_panics();
    *version = INTERFACE_VERSION.min(*version);
    vk::Result::SUCCESS
}

/// The driver's `vkGetInstanceProcAddr`, from which all its other functions are found. A program
/// that links this crate can call them with no loader.
///
/// # Safety
/// `name` must be null or end in a zero, and the functions must be used as Vulkan specifies.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    _: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    unsafe { find(name, &[Level::Instance, Level::Physical, Level::Device]) }
}

/// Most programs ask the loader for nothing else, so with this the driver can stand in for it.
#[unsafe(no_mangle)]
unsafe extern "system" fn vkGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    quieten_panics();
    // SAFETY: the program passes a C string.
    unsafe { vk_icdGetInstanceProcAddr(instance, name) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vk_icdGetPhysicalDeviceProcAddr(
    _: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the loader passes a C string.
    unsafe { find(name, &[Level::Physical]) }
}

unsafe extern "system" fn get_device_proc_addr(
    _: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the program passes a C string.
    unsafe { find(name, &[Level::Device]) }
}

/// # Safety
/// `name` must be null or end in a zero.
unsafe fn find(name: *const c_char, levels: &[Level]) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?.to_str().ok()?;
    let function = match name {
        "vkGetDeviceProcAddr" => get_device_proc_addr as *const (),
        "vkGetInstanceProcAddr" if levels.contains(&Level::Instance) => {
            vk_icdGetInstanceProcAddr as *const ()
        }
        _ => levels.iter().find_map(|&level| table::find(level, name))?,
    };
    // SAFETY: it is a function, which the program casts to the type that goes with its name.
    Some(unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>(function) })
}
