//! Model files as scenes: drawn by themselves, placed by a node, and imported.

mod blender;
mod extensions;
mod gltf;
mod import;
mod obj;
mod placing;
mod sights;

use std::path::PathBuf;

use base64::Engine;
use goldraster::{Image, Overrides, Result, Scene};
use serde_json::{Value, json};

/// A temporary folder with a model in it.
struct Studio(tempfile::TempDir);

impl Studio {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `model.gltf`: [`square`], with each value put at its pointer.
    fn with(changes: &[(&str, Value)]) -> Self {
        let (studio, mut document) = (Self::new(), square());
        for (pointer, value) in changes {
            let place =
                pointer.split('/').fold(&mut document, |parent, key| match key.parse::<usize>() {
                    Ok(index) => &mut parent[index],
                    Err(_) => &mut parent[key],
                });
            *place = value.clone();
        }
        studio.write("model.gltf", document.to_string())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), text).unwrap();
        self
    }

    /// Adds a square picture.
    fn picture(self, name: &str, texels: &[[u8; 4]]) -> Self {
        let side = texels.len().isqrt() as u32;
        Image::from_rgba8(side, side, texels.concat()).unwrap().save(self.path(name)).unwrap();
        self
    }

    fn open(&self, name: &str, settings: &[&str]) -> Result<Scene> {
        let overrides = settings.iter().copied().fold(Overrides::new(), Overrides::set);
        Scene::open_with(self.path(name), &overrides)
    }

    /// The four pixels of a 2x2 picture.
    #[track_caller]
    fn draw(&self, name: &str, settings: &[&str]) -> [[u8; 3]; 4] {
        let settings = [
            &["output.size=[2, 2]", "output.clear=[0, 0, 0]", "lighting.ambient=[0, 0, 0]"],
            settings,
        ];
        let picture = self.open(name, &settings.concat()).unwrap().render().unwrap();
        std::array::from_fn(|at| {
            std::array::from_fn(|channel| picture.to_rgba8()[4 * at + channel])
        })
    }

    #[track_caller]
    fn quarters(&self) -> [[u8; 3]; 4] {
        self.draw("model.gltf", &[])
    }
}

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const GREY: [u8; 4] = [100, 100, 100, 255];
const BLACK: [[u8; 3]; 4] = [[0; 3]; 4];

/// A square that fills its camera's view, under a sun from straight ahead that gives white exactly.
/// Its second uvs are mirrored, and its one texture is `t.png`.
fn square() -> Value {
    let corners = [-1., -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0.];
    let uvs = [0., 1., 1., 1., 0., 0., 1., 0., 1., 1., 0., 1., 1., 0., 0., 0.];
    let bytes: Vec<u8> =
        [&corners[..], &uvs, &[0.25; 12]].concat().into_iter().flat_map(f32::to_le_bytes).collect();
    let accessor = |offset: usize, shape: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": shape });
    json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "square", "mesh": 0 },
            { "name": "eye", "camera": 0, "translation": [0, 0, 500] },
            { "name": "light", "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        ],
        "cameras": [{ "orthographic": { "xmag": 1, "ymag": 1, "znear": 1, "zfar": 1000 } }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": std::f64::consts::PI }] } },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2 }, "mode": 5, "material": 0 }] }],
        "materials": [{ "name": "paint" }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": 9728 }],
        "images": [{ "uri": "t.png" }],
        "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2"), accessor(80, "VEC2"), accessor(112, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": data_uri(&bytes), "byteLength": bytes.len() }],
    })
}

fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

fn unlit() -> (&'static str, Value) {
    ("materials/0/extensions/KHR_materials_unlit", json!({}))
}

fn textured() -> (&'static str, Value) {
    ("materials/0/pbrMetallicRoughness/baseColorTexture", json!({ "index": 0 }))
}

fn opaque(texels: [[u8; 4]; 4]) -> [[u8; 3]; 4] {
    texels.map(|[r, g, b, _]| [r, g, b])
}

/// The sRGB level of a linear value.
fn level(linear: f64) -> u8 {
    ((1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055) * 255.0).round() as u8
}

#[track_caller]
fn assert_close(found: u8, expected: u8) {
    assert!(found.abs_diff(expected) <= 1, "{found} is not {expected}");
}

fn warnings(scene: Result<Scene>) -> String {
    scene.unwrap().warnings().iter().map(|warning| format!("{warning}\n")).collect()
}
