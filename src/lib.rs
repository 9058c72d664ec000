//! A reference renderer: a CPU triangle rasterizer whose shaders are Rust closures.

mod error;
mod limits;

mod assets;
mod geometry;
mod texture;

pub use glam;

pub use assets::{VertexElement, read_positions};
pub use error::{Error, Result};
pub use geometry::{
    Autotile, Bounds, Camera, Mesh, MeshBuilder, Path, TileMap, Topology, Track, Vertex, Winding,
    gamemaker, world_matrix,
};
pub use texture::{Format, Image};
