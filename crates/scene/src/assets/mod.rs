//! Files: images, models, particle lists, light probes and GameMaker projects.

mod cutter;
pub(crate) mod gamemaker;
mod geometry;
mod gltf;
mod gltf_source;
mod json;
mod model;
mod names;
mod obj;
mod open;
mod polygon;
mod positions;
mod probes;
mod vertex_buffer;

pub use gltf::{Glb, Sheet, SheetTriangle, encode_glb};
pub use gltf_source::GltfSource;
pub(crate) use model::{
    Alpha, LampUnits, Map, Material, Model, ModelCamera, ModelLight, Piece, Span,
};
pub use names::Names;
pub use open::relight_gltf;
pub(crate) use positions::most_positions;
pub use positions::read_positions;
pub use vertex_buffer::VertexElement;
pub(crate) use vertex_buffer::vertices_in_buffer;
