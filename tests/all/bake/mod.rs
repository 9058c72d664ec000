//! Lightmaps and probes.

mod atlas;
#[cfg(feature = "cli")]
mod command;
mod denoise;
mod exact;
mod faults;
mod game;
mod layout;
mod lights;
mod output;
mod probes;
mod progress;
mod sides;

use std::path::{Path, PathBuf};

use goldraster::glam::{Vec2, Vec3};
use goldraster::{
    Bake, BakeMethod, BakeOptions, BakedFiles, Image, Mesh, Overrides, Sampler, Scene, Texture,
    Vertex, Wrap,
};
use tempfile::TempDir;

const METHODS: [BakeMethod; 2] = [BakeMethod::Batched, BakeMethod::Literal];
const CORNELL: &str = "scenes/bake/cornell.toml";

fn small(side: u32, passes: u32) -> BakeOptions {
    BakeOptions::new().atlas([side; 2]).passes(passes)
}

fn open(path: impl AsRef<Path>, settings: &[&str]) -> Scene {
    Scene::open_with(path, &settings.iter().copied().fold(Overrides::new(), Overrides::set))
        .unwrap()
}

/// One of the scenes that each show a fault.
fn sample(name: &str, settings: &[&str]) -> Scene {
    open(format!("tests/data/bake/{name}.toml"), settings)
}

/// A scene of this text, in a folder of its own.
fn written(text: &str) -> (Scene, TempDir) {
    written_with(text, |_| {})
}

fn written_with(text: &str, add_files: impl FnOnce(&Path)) -> (Scene, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    add_files(folder.path());
    std::fs::write(folder.path().join("in.toml"), format!("format = 1\n{text}")).unwrap();
    (open(folder.path().join("in.toml"), &[]), folder)
}

/// A finished bake and its files.
struct Baked {
    folder: TempDir,
    files: BakedFiles,
    lightmap: Image,
    warnings: Vec<String>,
}

impl Baked {
    fn new(scene: &Scene, options: &BakeOptions) -> Self {
        let (mut bake, folder) = (Bake::new(scene, options).unwrap(), tempfile::tempdir().unwrap());
        bake.run().unwrap();
        let files = bake.save(&folder).unwrap();
        let warnings = bake.warnings().iter().map(ToString::to_string).collect();
        Self {
            lightmap: Image::open(files.exr.as_ref().unwrap()).unwrap(),
            folder,
            files,
            warnings,
        }
    }

    fn of(text: &str, options: &BakeOptions) -> Self {
        Self::new(&written(text).0, options)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn triangles(&self, node: &str) -> Vec<[Vertex; 3]> {
        let mesh = Mesh::open(self.path(&format!("models/{node}.glb"))).unwrap();
        let faces = mesh.indices().unwrap().as_chunks::<3>().0.iter();
        faces.map(|face| face.map(|at| mesh.vertices()[at as usize])).collect()
    }

    /// What a shader reads at a point of a node's mesh, in the mesh's own space.
    #[track_caller]
    fn at(&self, node: &str, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into();
        let place = |corners: [Vertex; 3]| {
            let [a, b, c] = corners.map(|corner| corner.position - point);
            let areas = Vec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
            let weights = areas / (b - a).cross(c - a).length();
            let uv: Vec2 = (0..3).map(|at| corners[at].lightmap_uv * weights[at]).sum();
            (weights.element_sum() < 1.0001).then_some(uv)
        };
        let uv =
            self.triangles(node).into_iter().find_map(place).expect("the point is on the mesh");
        Texture::new(self.lightmap.clone(), Sampler::new().wrap(Wrap::Clamp)).at(uv).truncate()
    }

    /// What the baked scene shows along a ray.
    fn seen(&self, eye: impl Into<Vec3>, way: Vec3) -> Vec3 {
        let eye = eye.into();
        let target = eye + way;
        let camera = format!(
            "camera={{ kind = 'orthographic', position = {eye}, target = {target}, height = 0.01, near = 0.001 }}"
        );
        let scene =
            open(&self.files.scene, &[&camera, "output.format=rgba32f", "output.size=[1, 1]"]);
        scene.render().unwrap().pixel(0, 0).unwrap().truncate()
    }

    /// Those whose alpha is 1.
    fn texels(&self) -> Vec<Vec3> {
        let floats = self.lightmap.to_rgba32f();
        floats.chunks(4).filter(|texel| texel[3] == 1.0).map(Vec3::from_slice).collect()
    }
}

#[track_caller]
fn assert_close(found: Vec3, expected: impl Into<Vec3>, slack: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, slack), "{found} is not within {slack} of {expected}");
}

#[track_caller]
fn assert_says(text: impl ToString, expected: &str) {
    let text = text.to_string();
    assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
}

/// A cube from -1 to 1 whose faces look inwards.
const ROOM: &str = "meshes.room.positions = [[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [1, 1, -1], [-1, -1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, 1]]
meshes.room.indices = [0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 4, 1, 1, 4, 5, 2, 3, 6, 3, 7, 6, 0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7]";
