//! Finds the driver's functions by name.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};

use ash::vk;

use super::table::{self, Level};

/// The driver's `vkGetInstanceProcAddr`, from which all its other functions are found. A program
/// that links this crate can call them with no loader.
///
/// # Safety
/// `name` must be null or end in a zero, and the functions must be used as Vulkan specifies.
pub unsafe extern "system" fn get_instance_proc_addr(
    _: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    unsafe { find(name, &[Level::Instance, Level::Physical, Level::Device]) }
}

/// The same, for the functions of a physical device alone.
///
/// # Safety
/// As for [`get_instance_proc_addr`].
pub unsafe fn get_physical_device_proc_addr(name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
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
            get_instance_proc_addr as *const ()
        }
        _ => levels.iter().find_map(|&level| table::find(level, name))?,
    };
    // SAFETY: it is a function, which the program casts to the type that goes with its name.
    Some(unsafe { std::mem::transmute::<*const (), unsafe extern "system" fn()>(function) })
}
