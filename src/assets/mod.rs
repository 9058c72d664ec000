//! Files: images, models and particle lists.

mod cutter;
mod files;
pub(crate) mod gamemaker;
mod geometry;
mod gltf;
mod image;
mod model;
mod names;
mod obj;
mod polygon;
mod positions;
mod probes;
mod text;
mod vertex_buffer;

pub(crate) use self::image::{decode_image, encode_exr, encode_png, png_text};
pub(crate) use files::{locate, read_bytes, write_whole};
pub(crate) use gltf::{Glb, encode_glb};
pub(crate) use model::{Alpha, Lamp, Map, Material, Model, Piece, Span, View};
pub(crate) use names::Names;
pub use positions::read_positions;
pub(crate) use text::{encode_like, read_text};
pub use vertex_buffer::VertexElement;
