//! The top of a scene file.

use indexmap::IndexMap;
use serde::Serialize;
use toml::Table;

use super::spelling::is_default;
use super::{
    Camera, Color, Level, Material, Mesh, Node, Object, Output, Pass, Room, Surface, Texture,
};

/// The newest version of the file format.
pub(crate) const FORMAT: u32 = 1;

/// All that a scene file says. docs/scene-format.md and docs/levels.md explain each key.
///
/// [`Scene::new`](crate::Scene::new) checks it and loads what it names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Description {
    /// Lines for the top of the file. Comments are written, but not read.
    #[serde(skip)]
    pub comment: Option<String>,
    /// The GameMaker room that all the rest changes.
    pub room: Option<Room>,
    /// The picture.
    #[serde(skip_serializing_if = "is_default")]
    pub output: Output,
    /// The camera of the output, and of the surfaces that have none.
    pub camera: Option<Camera>,
    /// The light that comes from no node.
    #[serde(skip_serializing_if = "is_default")]
    pub lighting: Lighting,
    /// What is up, and who walks.
    #[serde(skip_serializing_if = "is_default")]
    pub level: Level,
    /// Images, and how they are sampled.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub textures: IndexMap<String, Texture>,
    /// Targets off the screen, which materials sample as textures.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub surfaces: IndexMap<String, Surface>,
    /// The meshes besides `quad`, `cube`, `sphere` and `screen`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub meshes: IndexMap<String, Mesh>,
    /// How meshes are drawn.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub materials: IndexMap<String, Material>,
    /// The variables that kinds of node have.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub objects: IndexMap<String, Object>,
    /// Keys that nodes start from.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub presets: IndexMap<String, Node>,
    /// In drawing order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Node>,
    /// If there are any, they alone say what is drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<Pass>,
    /// Named changes, each of which holds only the keys that it replaces.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub variants: IndexMap<String, Table>,
}

/// `[lighting]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lighting {
    /// The light that reaches everything.
    pub ambient: Option<Color>,
    /// The strength of the fake bounce.
    pub bounce: Option<f32>,
    /// The sky of a bake.
    pub sky: Option<Color>,
    /// The file of a panorama, which multiplies that.
    pub sky_map: Option<String>,
    /// Degrees about x, then y, then z, by which that is turned.
    pub sky_rotation: Option<[f32; 3]>,
    /// The file of light probes that a bake wrote.
    pub probes: Option<String>,
}
