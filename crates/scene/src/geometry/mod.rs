//! Meshes, the shapes that make them, and the cameras that look at them.

mod autotile;
mod bounds;
mod builder;
mod camera;
mod elements;
pub mod gamemaker;
mod mesh;
mod normals;
mod path;
mod shapes;
mod sprites;
mod tangents;
mod tile_map;
mod tile_runs;
mod track;
mod transform;

pub use autotile::Autotile;
pub use bounds::Bounds;
pub use builder::MeshBuilder;
pub use camera::Camera;
pub(crate) use elements::{Element, Elements};
pub(crate) use mesh::check_counts;
pub use mesh::{Mesh, Vertex};
pub use path::Path;
pub use tile_map::TileMap;
pub use track::Track;
pub use transform::{cofactors, normal_matrix, world_matrix};
