//! The driver's tests, in one binary.

mod vulkan;
