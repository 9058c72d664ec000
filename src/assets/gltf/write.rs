//! Writing a mesh as a GLB file.

use serde_json::json;

use super::geometry::MODES;
use crate::{Mesh, Topology, Vertex};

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

/// A file that reads back as the same mesh. An attribute that no vertex has is left out.
pub(crate) fn encode_glb(mesh: &Mesh, name: &str) -> Vec<u8> {
    let (vertices, blank) = (mesh.vertices(), Vertex::at(glam::Vec3::ZERO));
    let (mut data, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |words: Vec<u32>, components: usize, kind: u32, target: u32| {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1];
        let (start, length, count) = (data.len(), 4 * words.len(), words.len() / components);
        data.extend(words.into_iter().flat_map(u32::to_le_bytes));
        accessors.push(json!({ "bufferView": views.len(), "componentType": kind, "count": count, "type": shape }));
        views.push(
            json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }),
        );
        views.len() - 1
    };
    let mode = MODES.iter().rposition(|&topology: &Topology| topology == mesh.topology());
    let mut primitive = json!({ "mode": mode });
    let is_used =
        |attribute: Attribute| vertices.iter().any(|at| attribute(at) != attribute(&blank));
    for (name, attribute) in ATTRIBUTES {
        // glTF numbers its sets of uvs from 0 without a gap.
        let is_needed = name == "POSITION" || (name == "TEXCOORD_0" && is_used(ATTRIBUTES[4].1));
        if is_needed || is_used(attribute) {
            let words = vertices.iter().flat_map(attribute).map(|number| number.to_bits());
            primitive["attributes"][name] =
                add(words.collect(), attribute(&blank).len(), FLOAT, ARRAY_BUFFER).into();
        }
    }
    if let Some(indices) = mesh.indices() {
        primitive["indices"] = add(indices.into(), 1, UNSIGNED_INT, ELEMENT_ARRAY_BUFFER).into();
    }
    accessors[0]["min"] = json!(mesh.bounds().min.to_array());
    accessors[0]["max"] = json!(mesh.bounds().max.to_array());
    let document = json!({
        "asset": { "version": "2.0", "generator": "goldraster" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "name": name, "primitives": [primitive] }],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": data.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header =
        [*b"glTF", word(2), word(28 + text.len() + data.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(data.len()), b"BIN\0", &data].concat()
}
