//! The entry points, which turn a program's calls into the [model](crate::model).
//!
//! Only `ffi`, `members`, `addresses` and `window/x11` are `unsafe`.

mod addresses;
mod buffer;
mod command_buffer;
mod context;
mod convert;
mod debug;
mod descriptor_set;
mod descriptor_update;
mod device;
mod failure;
mod ffi;
mod graphics_state;
mod image;
mod instance;
mod members;
mod objects;
mod offer;
mod physical;
mod pipeline;
mod query;
mod queue;
mod record;
mod render_pass;
mod table;
mod window;

pub use addresses::{get_instance_proc_addr, get_physical_device_proc_addr};
pub use failure::quieten_panics;
