//! A scene as plain data: a struct for each table of [the scene file], and a field for each key.
//!
//! A field that is `None` leaves its key out, so it has the default that the manual gives, or its
//! preset's value. Names and paths are text, as in the file.
//!
//! ```
//! use goldraster::Scene;
//! use goldraster::description::{Camera, Description, Light, Lit, Material, Node, Shader};
//!
//! let mut room = Description::default();
//! room.output.size = Some([320, 180]);
//! room.camera = Some(Camera::perspective([0.0, 2.0, 5.0], [0.0; 3]));
//! let clay = Material {
//!     shader: Shader::Lit(Lit::default()),
//!     color: Some([0.85, 0.5, 0.35].into()),
//!     ..Material::default()
//! };
//! room.materials.insert("clay".into(), clay);
//! room.nodes.push(Node {
//!     mesh: Some("sphere".into()),
//!     material: Some("clay".into()),
//!     ..Node::default()
//! });
//! room.nodes.push(Node {
//!     position: Some([2.0, 3.0, 3.0]),
//!     light: Some(Light { radius: Some(10.0), ..Light::default() }),
//!     ..Node::default()
//! });
//!
//! let picture = Scene::new(&room, ".")?.render()?;
//! assert_eq!(picture.width(), 320);
//! assert!(room.to_toml()?.contains("[materials.clay]\nshader = \"lit\""));
//! # Ok::<(), goldraster::Error>(())
//! ```
//!
//! [the scene file]: Description

mod camera;
mod color;
mod level;
mod material;
mod mesh;
mod node;
mod room;
mod root;
mod spelling;
mod state;
mod target;
mod texture;

pub use indexmap::IndexMap;
pub use toml::{Table, Value};

pub use camera::{Camera, Look};
pub use color::Color;
pub use level::{Action, Collider, Level, Object, Touch, Variable, VariableType};
pub use material::{
    Fog, Glsl, Lit, Material, Metaball, Shader, ShaderFiles, Terrain, Unlit, UnsetUniforms,
};
pub use mesh::{Autotile, Centres, Mesh, Sprites, TileMap, Tiles, Track, Vertices};
pub use node::{BakedPart, Light, Node, Probe};
pub use room::Room;
pub(crate) use root::FORMAT;
pub use root::{Description, Lighting};
pub use state::{AlphaTest, Blend, State, Stencil, StencilFace};
pub use target::{Output, Pass, Surface, Target};
pub use texture::{Images, Mip, Sampler, Texture};
