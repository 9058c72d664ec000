//! goldraster as a Vulkan 1.1 driver, which the standard loader loads.

mod environment;
mod manifest;

pub use environment::{OPENED_VARIABLE, SIMD_VARIABLE, THREADS_VARIABLE};
pub use manifest::{DEVICE_NAME, manifest};
