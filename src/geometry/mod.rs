//! Meshes, the shapes that make them, and the cameras that look at them.

mod bounds;
mod builder;
mod camera;
pub mod gamemaker;
mod mesh;
mod normals;
mod shapes;
mod sprites;
mod tangents;
mod topology;
mod transform;

pub use bounds::Bounds;
pub use builder::MeshBuilder;
pub use camera::Camera;
pub use mesh::{Mesh, Vertex};
pub use topology::{Topology, Winding};
pub use transform::world_matrix;
