//! The parts of a glTF file's JSON that are read, under the specification's names.

pub mod compression;
pub mod materials;
mod sampler;
pub mod sights;

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec3, DVec4};
use goldraster_base::{Error, Result};
use goldraster_core::Topology;
use serde::Deserialize;

use compression::{Meshopt, MeshoptBuffer, MeshoptView, PrimitiveExtensions};
pub use sampler::GltfSampler;
use sights::{Camera, LightAt, Lights};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub skins: Vec<Skin>,
    pub cameras: Vec<Camera>,
    pub materials: Vec<materials::Material>,
    pub textures: Vec<materials::Texture>,
    pub samplers: Vec<GltfSampler>,
    pub images: Vec<materials::Image>,
    pub extensions: RootExtensions,
}

#[derive(Default, Deserialize)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Option<Lights>,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Option<LightAt>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct Instancing {
    #[serde(default)]
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

/// What every version has.
#[derive(Deserialize)]
pub struct Header {
    pub asset: Asset,
}

#[derive(Deserialize)]
pub struct Asset {
    pub version: String,
    #[serde(default)]
    pub generator: String,
}

impl Default for Asset {
    fn default() -> Self {
        Self { version: "2.0".into(), generator: String::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub extensions: NodeExtensions,
    extras: serde_json::Value,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: [f64; 4],
    scale: Option<[f64; 3]>,
}

impl Node {
    /// As a custom property in Blender gives it.
    pub fn lightmap_scale(&self) -> Option<f32> {
        self.extras["lightmap_scale"].as_f64().map(|scale| scale.clamp(0.0, 1000.0) as f32)
    }

    pub fn is_hidden(&self) -> bool {
        self.extensions.visibility.as_ref().is_some_and(|it| it.visible == Some(false))
    }

    /// From this node's space to its parent's.
    pub fn transform(&self) -> DMat4 {
        let rotation = DQuat::from_vec4(DVec4::from(self.rotation).normalize_or(DVec4::W));
        let scale = self.scale.map_or(DVec3::ONE, DVec3::from);
        let parts =
            DMat4::from_scale_rotation_translation(scale, rotation, self.translation.into());
        self.matrix.as_ref().map_or(parts, DMat4::from_cols_array)
    }
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    pub material: Option<usize>,
    #[serde(default)]
    pub targets: Vec<BTreeMap<String, usize>>,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: Meshopt<MeshoptView>,
}

#[derive(Deserialize)]
pub struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub extensions: Meshopt<MeshoptBuffer>,
}

pub const LINE_LOOP: u32 = 2;
pub const TRIANGLES: u32 = 4;

/// The topology of each `mode`.
pub const MODES: [Topology; 7] = [
    Topology::Points,
    Topology::Lines,
    Topology::LineStrip,
    Topology::LineStrip,
    Topology::Triangles,
    Topology::TriangleStrip,
    Topology::TriangleFan,
];

impl Mesh {
    /// Its primitives, in batches that share their vertices.
    pub fn batches(&self) -> impl Iterator<Item = &[Primitive]> {
        self.primitives.chunk_by(|a, b| a.attributes == b.attributes && a.targets == b.targets)
    }
}

impl Primitive {
    pub fn topology(&self) -> Result<Topology> {
        let mode = self.mode.unwrap_or(TRIANGLES);
        let unknown = || Error::new(format!("{mode} is not a primitive's mode"));
        MODES.get(mode as usize).copied().ok_or_else(unknown)
    }
}
