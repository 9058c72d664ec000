//! glTF 2.0 and GLB files. Nothing in a file is trusted to agree with the rest.

mod accessor;
mod draco;
mod extensions;
mod file;
mod geometry;
mod materials;
mod meshopt;
mod model;
mod pose;
mod relight;
mod rewrite;
mod schema;
mod sights;
mod size;
mod tree;
mod unpack;
mod write;

pub(super) use file::{File, chunks};
pub use relight::{Sheet, SheetTriangle};
pub use write::{Glb, encode_glb};
