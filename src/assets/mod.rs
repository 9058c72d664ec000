//! Files: images, models, particle lists, light probes and GameMaker projects.

mod cutter;
mod files;
pub(crate) mod gamemaker;
mod geometry;
mod gltf;
mod image;
mod json;
mod model;
mod names;
mod obj;
mod paths;
mod polygon;
mod positions;
mod probes;
mod text;
mod vertex_buffer;

pub(crate) use self::image::{Extent, decode_image, encode_exr, encode_png, png_text};
pub(crate) use files::{read_bytes, write_whole};
pub(crate) use gltf::{Glb, encode_glb};
pub(crate) use model::{Alpha, Lamp, Map, Material, Model, Piece, Span, View};
pub(crate) use names::Names;
pub(crate) use paths::{extension, identity, locate, relative, resolved};
pub(crate) use positions::most_positions;
pub use positions::read_positions;
pub(crate) use text::{encode_like, parse_color, read_text, read_text_up_to};
pub use vertex_buffer::VertexElement;
pub(crate) use vertex_buffer::vertices_in_buffer;
