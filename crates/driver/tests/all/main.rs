//! The driver's tests, in one binary.

mod capture;
mod execute;
mod vulkan;
