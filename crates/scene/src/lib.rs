//! goldraster's scenes: geometry, ready shaders, models, levels and the scene file.

#[macro_use]
extern crate goldraster_base;

pub mod assets;
pub mod description;
mod geometry;
#[cfg(feature = "gl")]
mod gl;
mod glsl;
mod import;
mod level;
mod room;
pub mod scene;
pub mod shaders;
mod suite;

pub use assets::{VertexElement, read_positions};
pub use geometry::{
    Autotile, Bounds, Camera, Mesh, MeshBuilder, Path, TileMap, Track, Vertex, cofactors,
    gamemaker, normal_matrix, world_matrix,
};
#[cfg(feature = "gl")]
pub use gl::GlRenderer;
pub use glsl::{Glsl, GlslProgram};
pub use import::{Import, Imported};
pub use level::{Event, Level, LevelNode, NodeKey, Object, Variable};
pub use room::RoomView;
pub use scene::{Diagram, Overrides, Scene, Show, Targets};
pub use shaders::{
    BaseColor, BaseColors, Cone, Falloff, Harmonics, Incidence, Incidences, Light, LightShape,
    Lighting, Lightmap, Lit, Metaball, Occluder, Probe, Probes, SkyMap, Terrain, Tone, ToneCurve,
    Unlit,
};
pub use suite::{Case, Suite};
