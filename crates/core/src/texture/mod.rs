//! Textures, kept apart as every graphics API keeps them: `storage`, a `view` of it, and a `sampler`.
//!
//! A `lookup` goes down through `sample` (swizzles, and other GPUs), `lod` (the footprint), `levels`
//! (mipmaps), `filter` (one level), `address` and `texels`. `combined` and `cube_map` pair a view
//! with a sampler, which is what closures hold.

mod address;
mod bilinear;
mod bugs;
mod colors;
mod combined;
mod compare;
mod corners;
mod cube;
mod cube_map;
mod descriptor;
mod fetch;
mod filter;
mod footprint;
mod levels;
mod lod;
mod lookup;
mod magnified;
mod mipmap;
mod mix;
mod model;
mod nearest;
mod picture;
mod plain;
mod sample;
mod sampler;
mod storage;
mod texels;
mod view;

pub use combined::Texture;
pub use compare::Compare;
pub use cube_map::CubeMap;
pub use descriptor::{Aspect, Dimension, Swizzle, TextureDescriptor, ViewDescriptor};
pub use fetch::Fetch;
pub use lookup::{Coordinates, Lookup, Number};
pub use sampler::{Filter, FilterMode, Sampler, Wrap};
pub use storage::{LevelMut, TextureStorage, ViewMut};
pub use view::TextureView;

pub(crate) use descriptor::check_samples;
pub(crate) use picture::{picture_format, to_picture};
pub(crate) use texels::bytes_of_mut;
