//! Images, and the textures that shaders sample.

mod address;
mod compare;
mod cube;
mod flat;
mod format;
mod lookup;
mod mipmap;
mod packed;
mod sampler;
mod texels;
mod varied;

pub use compare::Compare;
pub use cube::CubeMap;
pub use flat::Texture;
pub use format::Format;
pub use format::{from_srgb, to_srgb};
pub use sampler::{Filter, Sampler, Wrap};

pub use goldraster_base::{Image, Pixels, check_size, to_byte};
pub use varied::premultiply;
