//! Who the device is.

use std::ffi::c_char;

use ash::vk;

use super::limits::limits;
use crate::DEVICE_NAME;

/// Of the device, the driver and the pipeline cache.
pub const UUID: [u8; vk::UUID_SIZE] = *b"goldraster\0\0\0\0\0\0";

/// The project has no vendor id, and borrows nobody's.
pub const VENDOR: u32 = 0;

pub const DEVICE: u32 = 0;

pub fn properties() -> vk::PhysicalDeviceProperties {
    let [major, minor, patch] = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ]
    .map(|number| number.parse().unwrap_or(0));
    let letter = |at: usize| DEVICE_NAME.as_bytes().get(at).map_or(0, |&byte| byte as c_char);
    vk::PhysicalDeviceProperties {
        api_version: vk::API_VERSION_1_1,
        driver_version: vk::make_api_version(0, major, minor, patch),
        vendor_id: VENDOR,
        device_id: DEVICE,
        device_type: vk::PhysicalDeviceType::CPU,
        device_name: std::array::from_fn(letter),
        pipeline_cache_uuid: UUID,
        limits: limits(),
        sparse_properties: vk::PhysicalDeviceSparseProperties::default(),
    }
}
