use base64::Engine;
use goldraster::glam::{Vec3, Vec4, vec2, vec3};
use goldraster::{Mesh, Result, Topology};
use serde_json::{Value, json};

use super::{Folder, floats, refused};
use crate::geometry::{area, triangles};

/// A unit square in strip order; then two bytes of 255 and 51 with two of padding, for each corner;
/// then the indices 0, 1, 2, 3.
fn buffer() -> Vec<u8> {
    let square = floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]);
    [square, [255, 51, 0, 0].repeat(4), vec![0, 1, 2, 3]].concat()
}

fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scene": 1,
        "scenes": [{}, { "nodes": [0] }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "TEXCOORD_1": 1, "COLOR_0": 2 }, "indices": 3, "mode": 5,
        }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 4, "type": "VEC2", "normalized": true },
            { "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {
                "count": 1,
                "indices": { "bufferView": 2, "byteOffset": 2, "componentType": 5121 },
                "values": { "bufferView": 0, "byteOffset": 12 },
            } },
            { "bufferView": 2, "componentType": 5121, "count": 4, "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 14, "byteStride": 4 },
            { "buffer": 0, "byteOffset": 64, "byteLength": 4 },
        ],
        "buffers": [{ "byteLength": 68 }],
    })
}

fn glb(document: &Value) -> Vec<u8> {
    let (json, data) = (document.to_string().into_bytes(), buffer());
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + data.len())].concat();
    [&header[..], &word(json.len()), b"JSON", &json, &word(data.len()), b"BIN\0", &data].concat()
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Mesh> {
    Mesh::open(Folder::new().write("model.glb", bytes))
}

fn open_with(pointer: &str, value: Value) -> Result<Mesh> {
    let mut document = document();
    *document.pointer_mut(pointer).unwrap() = value;
    open(glb(&document))
}

/// The pointer to every number in a document.
pub fn numbers(value: &Value, at: String) -> Vec<String> {
    match value {
        Value::Object(all) => {
            all.iter().flat_map(|(key, v)| numbers(v, format!("{at}/{key}"))).collect()
        }
        Value::Array(all) => {
            (0..).zip(all).flat_map(|(i, v)| numbers(v, format!("{at}/{i}"))).collect()
        }
        _ => Vec::from_iter(value.is_number().then_some(at)),
    }
}

#[test]
fn strided_normalized_and_sparse_accessors_are_read() {
    let mesh = open(glb(&document())).unwrap();
    assert_eq!(triangles(&mesh).into_iter().map(area).collect::<Vec<_>>(), [Vec3::Z / 2.0; 2]);
    assert!(mesh.vertices().iter().all(|vertex| vertex.lightmap_uv == vec2(1.0, 0.2)));
    let colors: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.color).collect();
    assert_eq!(colors, [Vec4::W, Vec4::W, Vec4::X + Vec4::W, Vec4::W]);
}

#[test]
fn buffers_may_be_data_uris_or_files() {
    let folder = Folder::new();
    folder.write("my data.bin", buffer());
    let digits = base64::engine::general_purpose::STANDARD.encode(buffer());
    for uri in [format!("data:application/octet-stream;base64,{digits}"), "my%20data.bin".into()] {
        let mut text = document();
        text["buffers"][0]["uri"] = uri.into();
        let mesh = Mesh::open(folder.write("model.gltf", format!("\u{feff}{text}")));
        assert_eq!(mesh.unwrap(), open(glb(&document())).unwrap());
    }
}

#[test]
fn nodes_are_nested_and_mirrored_ones_keep_their_fronts() {
    let nodes = json!([
        { "children": [1], "translation": [0, 0, 5], "rotation": [1, 0, 0, 0] },
        { "mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1] },
    ]);
    let mesh = open_with("/nodes", nodes).unwrap();
    assert_eq!(
        (mesh.bounds().min, mesh.bounds().max),
        (vec3(-2.0, -2.0, 5.0), vec3(0.0, -1.0, 5.0))
    );
    assert!(
        triangles(&mesh).iter().all(|&face| area(face) == -Vec3::Z && face[0].normal == -Vec3::Z)
    );
}

#[test]
fn every_mode_is_read() {
    let cases: [(_, _, &[u32]); 5] = [
        (0, Topology::Points, &[0, 1, 2, 3]),
        (1, Topology::Lines, &[0, 1, 2, 3]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (4, Topology::Triangles, &[0, 1, 2]),
    ];
    for (mode, topology, indices) in cases {
        let mesh = open_with("/meshes/0/primitives/0/mode", mode.into()).unwrap();
        assert_eq!((mesh.topology(), mesh.indices().unwrap()), (topology, indices));
    }
    let fan = triangles(&open_with("/meshes/0/primitives/0/mode", 6.into()).unwrap());
    assert_eq!(fan[1].map(|vertex| vertex.position), [Vec3::Y, Vec3::X + Vec3::Y, Vec3::ZERO]);
}

#[test]
fn inconsistent_files_say_what_is_wrong() {
    refused(open_with("/nodes/0/children/0", 0.into()), "node 0 has two parents");
    refused(open_with("/nodes/1/mesh", 7.into()), "mesh 7");
    refused(open_with("/accessors/1/count", 3.into()), "accessor 1");
    refused(open_with("/accessors/0/count", 4_000_000_000_u64.into()), "the limit");
    refused(open_with("/accessors/3/bufferView", 1.into()), "index 255");
    refused(open_with("/asset/version", "1.0".into()), "version 1.0");
    refused(open(r#"{"nodes": {}, "asset": {"version": "1.0"}}"#), "version 1.0");
    refused(open(r#"{"extensionsRequired": ["ACME_b", "ACME_a"]}"#), "ACME_a, ACME_b");
    assert_eq!(refused(open("{\n\"nodes\": [\n7]}"), "not valid glTF"), Some(3));
}

#[test]
fn truncation_is_an_error_and_no_number_causes_a_panic() {
    let whole = glb(&document());
    for length in 0..whole.len() {
        refused(open(&whole[..length]), "model.glb");
    }
    for pointer in numbers(&document(), String::new()) {
        for number in [0, 1, 3, 5123, u64::MAX] {
            if let Err(error) = open_with(&pointer, number.into()) {
                assert!(error.file().is_some(), "{error}");
            }
        }
    }
}
