//! Writing a GLB file, which Khronos's validator accepts whatever the mesh.

use glam::{Vec2, Vec3, Vec4};
use goldraster_core::{Sampler, Topology};
use serde_json::{Value, json};

use super::schema::{GltfSampler, MODES};
use crate::{Mesh, Vertex};

pub(super) const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
pub(super) const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A direction whose length is no farther than this from 1 is written as it is.
const UNIT_SLACK: f32 = 5e-4;

/// A file that reads back as the same mesh, once its normals and tangents are of unit length.
pub fn encode_glb(mesh: &Mesh, name: &str) -> Vec<u8> {
    let mut file = Glb::new();
    let primitive = file.primitive(mesh, false);
    let mesh = file.add("meshes", json!({ "name": name, "primitives": [primitive] }));
    file.add("nodes", json!({ "name": name, "mesh": mesh }));
    file.finish()
}

/// A GLB file in the making.
pub struct Glb {
    pub(super) document: Value,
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
        push(&mut self.document[list], entry)
    }

    /// Adds a light of `KHR_lights_punctual`, and gives the `extensions` of a node that has it.
    pub fn light(&mut self, light: Value) -> Value {
        let number = push(&mut self.document["extensions"]["KHR_lights_punctual"]["lights"], light);
        json!({ "KHR_lights_punctual": { "light": number } })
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

    /// Adds a mesh's data, and gives the primitive that shows it. An attribute that no vertex has is
    /// left out, but for the uvs of one that `is_textured`.
    pub fn primitive(&mut self, mesh: &Mesh, is_textured: bool) -> Value {
        let vertices = mesh.vertices();
        let any = |has: fn(&Vertex) -> bool| vertices.iter().any(has);
        let mode = MODES.iter().rposition(|&topology: &Topology| topology == mesh.topology());
        let mut primitive = json!({ "mode": mode });
        let mut attribute = |name: &str, width: usize, value: fn(&Vertex) -> Vec4| {
            let floats =
                vertices.iter().flat_map(|it| value(it).to_array().into_iter().take(width));
            let mut accessor = self.words(floats.map(f32::to_bits), width, FLOAT);
            if name == "POSITION" {
                accessor["min"] = json!(mesh.bounds().min.to_array());
                accessor["max"] = json!(mesh.bounds().max.to_array());
            }
            primitive["attributes"][name] = self.add("accessors", accessor).into();
        };
        attribute("POSITION", 3, |it| it.position.extend(0.0));
        if any(|it| it.normal != Vec3::ZERO) {
            attribute("NORMAL", 3, |it| unit(it.normal, Vec3::Z).extend(0.0));
        }
        if any(|it| it.tangent != Vec4::ZERO) {
            attribute("TANGENT", 4, |it| {
                unit(it.tangent.truncate(), Vec3::X).extend(it.tangent.w.signum())
            });
        }
        // glTF numbers its sets of uvs from 0 without a gap.
        if is_textured || any(|it| it.uv != Vec2::ZERO || it.lightmap_uv != Vec2::ZERO) {
            attribute("TEXCOORD_0", 2, |it| (it.uv, 0.0, 0.0).into());
        }
        if any(|it| it.lightmap_uv != Vec2::ZERO) {
            attribute("TEXCOORD_1", 2, |it| (it.lightmap_uv, 0.0, 0.0).into());
        }
        if any(|it| it.color != Vec4::ONE) {
            attribute("COLOR_0", 4, |it| it.color.clamp(Vec4::ZERO, Vec4::ONE));
        }
        if any(|it| it.color != it.color.clamp(Vec4::ZERO, Vec4::ONE)) {
            attribute("_UNCLAMPED_COLOR", 4, |it| it.color);
        }
        if let Some(indices) = mesh.indices() {
            let accessor = self.indices(indices);
            primitive["indices"] = self.add("accessors", accessor).into();
        }
        primitive
    }

    /// The bytes of a file whose one scene has every node.
    pub fn finish(mut self) -> Vec<u8> {
        let nodes: Vec<_> = (0..self.document["nodes"].as_array().map_or(0, Vec::len)).collect();
        self.add("scenes", json!({ "nodes": nodes }));
        self.into_bytes()
    }

    /// Declares its buffer, and every extension that it uses.
    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.document["buffers"] = json!([{ "byteLength": self.data.len() }]);
        let mut names = Vec::new();
        visit(&mut self.document, &mut |key, value| {
            let extensions = value.as_object().filter(|_| key == "extensions");
            names.extend(extensions.into_iter().flat_map(|it| it.keys().cloned().map(Value::from)));
        });
        for name in names {
            let used = &mut self.document["extensionsUsed"];
            if !used.as_array().is_some_and(|used| used.contains(&name)) {
                push(used, name);
            }
        }
        if let Value::Object(top) = &mut self.document {
            top.retain(|_, value| !value.is_null() && *value != json!([]));
        }
        let mut text = self.document.to_string().into_bytes();
        let data = self.data;
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(data.len()), b"BIN\0", &data].concat()
    }

    /// Adds the data, and gives an accessor that is yet to be added.
    pub(super) fn indices(&mut self, indices: &[u32]) -> Value {
        self.words(indices.iter().copied(), 1, UNSIGNED_INT)
    }

    /// The same for indices, or for an attribute of floats.
    pub(super) fn words(
        &mut self,
        words: impl Iterator<Item = u32>,
        width: usize,
        kind: u32,
    ) -> Value {
        let bytes: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
        let target = if kind == FLOAT { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER };
        let view = self.view(&bytes, json!({ "target": target }));
        let count = bytes.len() / 4 / width;
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        json!({ "bufferView": view, "componentType": kind, "count": count, "type": shape })
    }

    pub(super) fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.data.len().into();
        view["byteLength"] = bytes.len().into();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }
}

/// Adds to a list that may not be there yet, and gives the entry's number.
pub(super) fn push(list: &mut Value, entry: Value) -> usize {
    let Value::Array(entries) = list else {
        *list = json!([entry]);
        return 0;
    };
    entries.push(entry);
    entries.len() - 1
}

/// Shows `see` every key and its value, at any depth, but nothing that is within `extras`.
pub(super) fn visit(value: &mut Value, see: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, see)),
        Value::Object(entries) => {
            for (key, value) in entries.iter_mut().filter(|(key, _)| *key != "extras") {
                see(key, value);
                visit(value, see);
            }
        }
        _ => {}
    }
}

fn unit(direction: Vec3, otherwise: Vec3) -> Vec3 {
    let is_unit = (direction.length() - 1.0).abs() <= UNIT_SLACK;
    if is_unit { direction } else { direction.as_dvec3().normalize_or(otherwise.into()).as_vec3() }
}
