//! Files: images, models and particle lists.

mod files;
mod gltf;
mod image;
mod model;
mod obj;
mod polygon;
mod positions;
mod text;
mod vertex_buffer;

pub(crate) use self::image::{decode_image, encode_png, png_text};
pub(crate) use files::{locate, read_bytes, write_whole};
pub use positions::read_positions;
pub(crate) use text::read_text;
pub use vertex_buffer::VertexElement;
