//! A reference renderer: a CPU triangle rasterizer whose shaders are Rust closures.

mod error;
mod limits;

mod geometry;
mod texture;

pub use glam;

pub use error::{Error, Result};
pub use geometry::{Bounds, Camera, Mesh, MeshBuilder, Topology, Vertex, Winding, gamemaker, world_matrix};
pub use texture::{Format, Image};
