//! Writing meshes as a GLB file.

use glam::{Mat4, Vec3};
use goldraster_core::{Sampler, Topology};
use serde_json::{Value, json};

use super::schema::{GltfSampler, MODES};
use crate::{Mesh, Vertex};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

type Attribute = fn(&Vertex) -> &[f32];

const ATTRIBUTES: [(&str, Attribute); 6] = [
    ("POSITION", |vertex| vertex.position.as_ref()),
    ("NORMAL", |vertex| vertex.normal.as_ref()),
    ("TANGENT", |vertex| vertex.tangent.as_ref()),
    ("TEXCOORD_0", |vertex| vertex.uv.as_ref()),
    ("TEXCOORD_1", |vertex| vertex.lightmap_uv.as_ref()),
    ("COLOR_0", |vertex| vertex.color.as_ref()),
];

/// A file that reads back as the same mesh.
pub fn encode_glb(mesh: &Mesh, name: &str) -> Vec<u8> {
    let mut file = Glb::new();
    file.node(name, mesh, Mat4::IDENTITY, None);
    file.finish()
}

/// A GLB file in the making.
pub struct Glb {
    document: Value,
    data: Vec<u8>,
}

impl Default for Glb {
    fn default() -> Self {
        Self::new()
    }
}

impl Glb {
    /// With nothing in it.
    pub fn new() -> Self {
        let asset = json!({ "version": "2.0", "generator": "goldraster" });
        Self { document: json!({ "asset": asset, "scene": 0 }), data: Vec::new() }
    }

    /// Adds an entry to one of the document's lists, and gives its number.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        let Value::Array(entries) = &mut self.document[list] else {
            self.document[list] = json!([entry]);
            return 0;
        };
        entries.push(entry);
        entries.len() - 1
    }

    /// Adds a PNG file as an image, and gives its number.
    pub fn image(&mut self, png: &[u8]) -> usize {
        let view = self.view(png, json!({}));
        self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }))
    }

    /// Adds a sampler, as far as glTF can say it, and gives its number.
    pub fn sampler(&mut self, sampler: Sampler) -> usize {
        self.add("samplers", json!(GltfSampler::from(sampler)))
    }

    /// Adds a mesh in its place. An attribute that no vertex has is left out.
    pub fn node(&mut self, name: &str, mesh: &Mesh, world: Mat4, material: Option<usize>) {
        let vertices = mesh.vertices();
        let blank = Vertex::at(Vec3::ZERO);
        let mode = MODES.iter().rposition(|&topology: &Topology| topology == mesh.topology());
        let mut primitive = json!({ "mode": mode });
        let is_used =
            |attribute: Attribute| vertices.iter().any(|at| attribute(at) != attribute(&blank));
        for (name, attribute) in ATTRIBUTES {
            // glTF numbers its sets of uvs from 0 without a gap.
            let is_needed =
                name == "POSITION" || (name == "TEXCOORD_0" && is_used(ATTRIBUTES[4].1));
            if is_needed || is_used(attribute) {
                let words = vertices.iter().flat_map(attribute).map(|number| number.to_bits());
                let mut accessor =
                    self.accessor(words, attribute(&blank).len(), FLOAT, ARRAY_BUFFER);
                if name == "POSITION" {
                    accessor["min"] = json!(mesh.bounds().min.to_array());
                    accessor["max"] = json!(mesh.bounds().max.to_array());
                }
                primitive["attributes"][name] = self.add("accessors", accessor).into();
            }
        }
        if let Some(indices) = mesh.indices() {
            let accessor =
                self.accessor(indices.iter().copied(), 1, UNSIGNED_INT, ELEMENT_ARRAY_BUFFER);
            primitive["indices"] = self.add("accessors", accessor).into();
        }
        if let Some(material) = material {
            primitive["material"] = material.into();
        }
        let mesh = self.add("meshes", json!({ "name": name, "primitives": [primitive] }));
        let mut node = json!({ "name": name, "mesh": mesh });
        if world != Mat4::IDENTITY {
            node["matrix"] = json!(world.to_cols_array());
        }
        self.add("nodes", node);
    }

    /// The bytes of the file.
    pub fn finish(mut self) -> Vec<u8> {
        let nodes: Vec<_> = (0..self.document["nodes"].as_array().map_or(0, Vec::len)).collect();
        self.add("scenes", json!({ "nodes": nodes }));
        self.add("buffers", json!({ "byteLength": self.data.len() }));
        let mut text = self.document.to_string().into_bytes();
        let data = self.data;
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(data.len()), b"BIN\0", &data].concat()
    }

    fn accessor(
        &mut self,
        words: impl Iterator<Item = u32>,
        components: usize,
        kind: u32,
        target: u32,
    ) -> Value {
        let bytes: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
        let view = self.view(&bytes, json!({ "target": target }));
        let count = bytes.len() / 4 / components;
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1];
        json!({ "bufferView": view, "componentType": kind, "count": count, "type": shape })
    }

    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.data.len().into();
        view["byteLength"] = bytes.len().into();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }
}
