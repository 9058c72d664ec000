//! Images, and the textures that shaders sample.

mod address;
mod compare;
mod cube;
mod flat;
mod format;
mod image;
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
pub(crate) use format::{from_srgb, to_byte, to_srgb};
pub use image::Image;
pub use sampler::{Filter, Sampler, Wrap};

pub(crate) use image::{Pixels, check_size};
pub(crate) use varied::premultiply;
