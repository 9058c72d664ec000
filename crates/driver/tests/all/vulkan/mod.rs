//! The entry points, called as a program calls them, but with no loader.

#![allow(
    unsafe_code,
    reason = "every call of Vulkan is; each here is valid unless its test says not"
)]

mod commands;
mod descriptors;
mod draws;
mod failures;
mod gpu;
mod journal;
mod load;
mod offer;
mod process;
mod shaders;
mod window;
