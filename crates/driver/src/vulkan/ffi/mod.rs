//! The types in which a program's pointers arrive.
//!
//! Each has the layout of the C type that it stands for, and no constructor. So a value can only
//! come from the program, which promises by Vulkan's rules of valid usage that it is good for the
//! length of the call. That keeps the entry points themselves in safe Rust.

#![allow(unsafe_code)]

mod dispatchable;
mod input;
mod output;

pub use dispatchable::{Dispatchable, Owned, Owners};
pub use input::{Array, Count, Given, Ignored, TemplateData, Text, items};
pub use output::{Out, Reply, Room, Slot, Slots};
