//! Images, and the textures that shaders sample.

mod format;
mod image;

pub use format::Format;
pub use image::Image;
pub(crate) use image::{Pixels, check_size};
