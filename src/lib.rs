//! A reference renderer: a CPU triangle rasterizer whose shaders are Rust closures.

mod error;
mod limits;

mod texture;

pub use glam;

pub use error::{Error, Result};
pub use texture::{Format, Image};
