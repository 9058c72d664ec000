//! goldraster as a Vulkan 1.1 driver, which the standard loader loads.

mod environment;
pub mod execute;
pub mod journal;
mod manifest;
pub mod model;
mod vulkan;

pub use environment::{JOURNALS_VARIABLE, OPENED_VARIABLE, SIMD_VARIABLE, THREADS_VARIABLE};
pub use manifest::{DEVICE_NAME, manifest};
pub use vulkan::{get_instance_proc_addr, get_physical_device_proc_addr, quieten_panics};
