//! Small model files that ask for a great deal.

use std::path::PathBuf;

use goldraster::{Mesh, Scene};
use serde_json::{Value, json};

use super::{Folder, hollow_png, numbered, refused};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A file whose one accessor has `count` positions, with room for 30,000, and `more` keys.
fn gltf(folder: &Folder, count: usize, mut more: Value) -> PathBuf {
    folder.write("a.bin", vec![0; 360_000]);
    let mut file = json!({
        "buffers": [{ "uri": "a.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 360_000 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    });
    file.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    folder.write("a.gltf", file.to_string())
}

#[test]
fn an_accessor_must_have_its_data() {
    let folder = Folder::new();
    refused(Mesh::open(gltf(&folder, 15_999_999, json!({}))), "runs past the end");
    let blank = json!([{ "componentType": 5126, "count": 65_537, "type": "VEC3" }]);
    refused(Mesh::open(gltf(&folder, 0, json!({ "accessors": blank }))), "no buffer view");
}

#[test]
fn nodes_cannot_multiply_parts_or_poses() {
    let folder = Folder::new();
    let open = |count, more| Mesh::open(gltf(&folder, count, more));
    let (plain, nodes) =
        (json!({ "attributes": { "POSITION": 0 } }), vec![json!({ "mesh": 0 }); 1001]);
    let parts = json!({ "meshes": [{ "primitives": vec![&plain; 1000] }], "nodes": nodes });
    refused(open(3, parts), "more than 1000000 nodes");
    let targets = vec![json!({ "POSITION": 0 }); 4000];
    let primitives = json!([{ "attributes": { "POSITION": 0 }, "targets": targets }]);
    let morphs = json!({ "meshes": [{ "primitives": primitives, "weights": vec![1; 4000] }] });
    refused(open(30_000, morphs), "more than 100000000 steps");
    let nodes = vec![json!({ "mesh": 0, "skin": 0 }); 10_000];
    let joints = json!({ "skins": [{ "joints": vec![0; 10_001] }], "nodes": nodes });
    refused(open(3, joints), "more than 100000000 steps");
}

#[test]
fn a_file_that_many_buffers_name_is_read_once() {
    let folder = Folder::new();
    let buffers =
        json!({ "buffers": [{ "uri": "a.bin" }, { "uri": "./a.bin" }, { "uri": "A.BIN" }] });
    let model = gltf(&folder, 3, buffers);
    assert_eq!(Scene::open(&model).unwrap().files(), [model, folder.path("a.bin")]);
}

#[test]
fn the_maps_that_materials_need_are_added_up() {
    let folder = Folder::new();
    folder.write("a.png", hollow_png());
    let rough = |factor: u8| {
        let (factor, texture) = (f32::from(factor) / 8.0, json!({ "index": 0 }));
        json!({ "pbrMetallicRoughness": { "roughnessFactor": factor, "metallicRoughnessTexture": texture } })
    };
    let materials: Value = (0..8).map(rough).collect();
    let more = json!({ "images": [{ "uri": "a.png" }], "textures": [{ "source": 0 }], "materials": materials });
    refused(Scene::open(gltf(&folder, 3, more)), "the pictures need 9216 MiB");
}

#[test]
fn a_models_parts_count_in_every_pass() {
    let folder = Folder::new();
    let primitives = vec![json!({ "attributes": { "POSITION": 0 }, "material": 0 }); 1000];
    gltf(&folder, 3, json!({ "meshes": [{ "primitives": primitives }], "materials": [{}] }));
    let passes = "[[passes]]\nnodes = ['a']\n".repeat(4001);
    let scene = format!("nodes = [{{ name = 'a', mesh = 'a.gltf' }}]\n{passes}");
    refused(folder.render(&scene), "at most 4000000 draws");
}

#[test]
fn an_objs_names_and_libraries_have_limits() {
    let folder = Folder::new();
    let open = |more: String| Mesh::open_with_warnings(folder.write("a.obj", more + TRIANGLE));
    refused(open(format!("o {}\n", "x".repeat(1025))), "at most 1024 bytes");
    refused(open(numbered(1025, |at| format!("mtllib {at}.mtl\n"))), "at most 1024 libraries");
    assert_eq!(open("mtllib gone.mtl\n".repeat(5000)).unwrap().1.len(), 1);
}
