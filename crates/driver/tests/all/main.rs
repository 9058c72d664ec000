//! The driver's tests, in one binary.

mod execute;
mod vulkan;
