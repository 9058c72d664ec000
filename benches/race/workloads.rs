//! The scenes that speed is judged on, all 1920×1080.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use goldraster::{Image, math};
use serde_json::json;

use crate::Result;

const CAMERA: &str = "[camera]\nkind = \"perspective\"\ntarget = [0, 0, 0]\nfov = 50\n";

const BLUR: &str = "mask = \"gloss.png\"\ndirection = [0.002, 0.001]\nradius = 4
    weights = [1, 0.9, 0.7, 0.4, 0.2]";
const MARCH: &str = "size.from = \"target_size\"\nballs = [
    { centre = [-1.2, -0.2, 4], radius = 0.8, color = [1, 0, 0] },
    { centre = [1.1, 0.2, 3.6], radius = 0.7, color = [0, 1, 0] },
    { centre = [0, -0.1, 5.2], radius = 0.9, color = [0, 0, 1] }]";

/// Writes the ten scenes of the race, and what they load.
pub fn write_race(folder: &Path) -> Result<()> {
    write_assets(folder)?;
    fs::write(folder.join("blur.fsh"), include_str!("../../scenes/shaders/blur.fsh"))?;
    fs::write(folder.join("march.fsh"), include_str!("../../scenes/shaders/march.fsh"))?;
    write_ring(&folder.join("ring-100k"), 400, 125)?;
    let ring = |name| {
        format!("[[nodes]]\nmesh = \"{name}.gltf\"\nmaterial = \"shiny\"\nposition = [0, 0.4, 0]\n")
    };
    write_scenes(
        folder,
        [
            ("floor", floor()),
            ("terrain", terrain()),
            ("water", water()),
            ("lights-8", lit(&ring("ring-2k"), 8, 12.0)),
            ("lights-32", lit(&ring("ring-2k"), 32, 3.0)),
            ("crowd", lit(&crowd("ring-2k.gltf", 40, 0.4), 8, 6.0)),
            ("mesh-100k", lit(&ring("ring-100k"), 4, 12.0)),
            ("mesh-1m", lit(&ring("ring-1m"), 4, 12.0)),
            ("glsl-blur", over_screen("blur.fsh", BLUR)),
            ("glsl-march", over_screen("march.fsh", MARCH)),
        ],
    )
}

/// Adds the scenes that have ten times the triangles or nodes of another.
pub fn write_growth(folder: &Path) -> Result<()> {
    write_ring(&folder.join("ring-10m"), 4000, 1250)?;
    let larger = fs::read_to_string(folder.join("mesh-1m.toml"))?.replace("ring-1m", "ring-10m");
    fs::write(folder.join("mesh-10m.toml"), larger)?;
    write_scenes(
        folder,
        [
            ("nodes-2k", lit(&crowd("cube", 2000, 0.03), 4, 12.0)),
            ("nodes-20k", lit(&crowd("cube", 20_000, 0.03), 4, 12.0)),
        ],
    )
}

fn write_scenes<const N: usize>(folder: &Path, scenes: [(&str, String); N]) -> Result<()> {
    for (name, body) in scenes {
        let text = format!("format = 1\n[output]\nsize = [1920, 1080]\n{body}");
        fs::write(folder.join(name).with_extension("toml"), text)?;
    }
    Ok(())
}

/// A game's own fragment shader on every pixel.
fn over_screen(shader: &str, uniforms: &str) -> String {
    format!(
        "[[nodes]]\nmesh = \"screen\"\nmaterial = \"own\"
        [materials.own]\nshader = \"glsl\"\nfragment = \"{shader}\"\ntexture = \"paint.png\"
        [materials.own.uniforms]\n{uniforms}\n"
    )
}

/// One trilinear texture at a slant.
fn floor() -> String {
    format!(
        "{CAMERA}position = [0, 1.2, 3]
        [textures.paint]\nfile = \"paint.png\"\nfilter = \"trilinear\"
        [materials.paint]\ntexture = \"paint\"
        [[nodes]]\nmesh = \"floor.gltf\"\nmaterial = \"paint\"\n"
    )
}

/// Three blended layers of tiles.
fn terrain() -> String {
    let mut text = String::from(
        "[textures.tiles]\nfile = \"tiles.png\"\nfilter = \"nearest\"
        [materials.ground]\nshader = \"terrain\"\ntexture = \"tiles\"\nterrain = \"paint.png\"\n",
    );
    let mut dice = Dice(1);
    for layer in 0..3 {
        let tiles = [(); 17].map(|()| [(); 30].map(|()| (dice.roll() * 16.0) as u32));
        let _ = writeln!(
            text,
            "[meshes.layer{layer}]\ntilemap = {{ tile_size = 64, sheet = [4, 4], tiles = {tiles:?} }}
            [[nodes]]\nmesh = \"layer{layer}\"\nmaterial = \"ground\""
        );
    }
    text
}

/// 10,000 sprites into a surface, and the metaball closure over the screen.
fn water() -> String {
    let mut dice = Dice(2);
    let drop =
        |_| dice.between(vec3(0.0, 400.0, 0.0), vec3(1920.0, 1080.0, 0.0)).truncate().to_array();
    let drops: Vec<_> = (0..10_000).map(drop).collect();
    format!(
        "[meshes.drops]\nsprites = {{ size = 24, positions = {drops:?} }}
        [surfaces.world]\n[surfaces.water]
        [materials.ground]\ntexture = \"paint.png\"
        [materials.drop]\ntexture = \"drop.png\"\nblend = [\"src_alpha\", \"inv_src_alpha\", \"one\", \"one\"]
        [materials.fluid]\nshader = \"metaball\"\ntexture = \"world\"\nwater = \"water\"\nrefraction = 8\nmagnify = 0.01
        [[nodes]]\nmesh = \"screen\"\nmaterial = \"ground\"\nsurface = \"world\"
        [[nodes]]\nmesh = \"drops\"\nmaterial = \"drop\"\nsurface = \"water\"
        [[nodes]]\nmesh = \"screen\"\nmaterial = \"fluid\"\n"
    )
}

/// `nodes` on a floor, with three textures, highlights and point lights.
fn lit(nodes: &str, lights: usize, radius: f32) -> String {
    let mut text = format!(
        "{CAMERA}position = [0, 2.1, 1.7]\n[lighting]\nbounce = 0.2
        [materials.shiny]\nshader = \"lit\"\ntexture = \"paint.png\"\nnormal_map = \"bumps.png\"
        gloss_map = \"gloss.png\"\nreflectivity = 0.6\ncull = \"back\"
        [[nodes]]\nmesh = \"floor.gltf\"\nmaterial = \"shiny\"\n{nodes}"
    );
    let mut dice = Dice(3);
    for _ in 0..lights {
        let position = dice.between(vec3(-3.0, 0.6, -3.0), vec3(3.0, 2.0, 2.0));
        let color = dice.between(Vec3::splat(0.1), Vec3::splat(0.4));
        let _ = writeln!(
            text,
            "[[nodes]]\nposition = {position}\nlight = {{ radius = {radius}, color = {color} }}"
        );
    }
    text
}

fn crowd(mesh: &str, count: usize, scale: f32) -> String {
    let mut dice = Dice(4);
    let node = |_| {
        let position = dice.between(vec3(-2.0, 0.2, -2.0), vec3(2.0, 0.9, 1.0));
        let rotation = dice.between(Vec3::ZERO, Vec3::splat(180.0));
        format!(
            "[[nodes]]\nmesh = \"{mesh}\"\nmaterial = \"shiny\"\nposition = {position}\nrotation = {rotation}\nscale = {scale}\n"
        )
    };
    (0..count).map(node).collect()
}

fn write_assets(folder: &Path) -> Result<()> {
    let ripple = |at: Vec2, cycles: Vec2| math::sin(TAU * at.dot(cycles));
    let save = |name: &str, side: u32, color: &dyn Fn(Vec2) -> Vec4| {
        let centre = |x, y| (vec2(x as f32, y as f32) + 0.5) / side as f32;
        Image::from_fn(side, side, |x, y| color(centre(x, y)))?.save(folder.join(name))
    };
    save("paint.png", 1024, &|at| {
        let waves =
            [vec2(19.0, 7.0), vec2(-11.0, 23.0), vec2(5.0, -17.0)].map(|cycles| ripple(at, cycles));
        (Vec3::from(waves) * 0.2 + 0.5 + (at * 4.0).floor().element_sum() % 2.0 * 0.3).extend(1.0)
    })?;
    save("bumps.png", 512, &|at| {
        let normal =
            vec3(ripple(at, vec2(12.0, 5.0)), ripple(at, vec2(-7.0, 11.0)), 2.0).normalize();
        (normal * 0.5 + 0.5).extend(1.0)
    })?;
    save("gloss.png", 512, &|at| Vec3::splat(0.5 + 0.5 * ripple(at, vec2(8.0, 3.0))).extend(1.0))?;
    save("tiles.png", 256, &|at| {
        let tile = (at * 4.0).floor();
        let inside = (at * 4.0).fract();
        Vec3::splat(0.6 + 0.3 * inside.x).extend(8.0 * (1.0 - inside.dot(tile / 3.0)))
    })?;
    save("drop.png", 32, &|at| vec4(0.35, 0.65, 1.0, 1.0 - (at * 2.0 - 1.0).length()))?;
    let ground = |at: Vec2| (vec3(at.x * 24.0 - 12.0, 0.0, at.y * 24.0 - 12.0), Vec3::Y, Vec3::X);
    write_grid(&folder.join("floor"), [4, 4], Vec2::splat(6.0), ground)?;
    write_ring(&folder.join("ring-2k"), 50, 20)?;
    write_ring(&folder.join("ring-1m"), 1250, 400)
}

fn write_ring(path: &Path, columns: u32, rows: u32) -> Result<()> {
    write_grid(path, [columns, rows], vec2(3.0, 1.0), |at| {
        let [around, tube] =
            (at * TAU).to_array().map(|angle| vec2(math::cos(angle), -math::sin(angle)));
        let outwards = vec3(around.x, 0.0, around.y);
        let normal = outwards * tube.x + Vec3::Y * tube.y;
        (outwards + normal * 0.45, normal, vec3(around.y, 0.0, -around.x))
    })
}

/// A glTF model of a grid whose position, normal and tangent `point` gives.
fn write_grid(
    path: &Path,
    [columns, rows]: [u32; 2],
    repeats: Vec2,
    point: impl Fn(Vec2) -> (Vec3, Vec3, Vec3),
) -> Result<()> {
    let mut floats = Vec::new();
    let mut indices = Vec::new();
    for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
        let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let (position, normal, tangent) = point(at);
        let first = row * (columns + 1) + column;
        floats.extend([position, normal, tangent].map(|vector| vector.to_array()).as_flattened());
        floats.extend([1.0, at.x * repeats.x, at.y * repeats.y]);
        if column < columns && row < rows {
            indices
                .extend([0, columns + 1, 1, 1, columns + 1, columns + 2].map(|step| first + step));
        }
    }
    let vertex_bytes = floats.len() * 4;
    let index_bytes = indices.len() * 4;
    let binary = path.with_extension("bin");
    let attribute = |kind, offset| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": floats.len() / 12, "type": kind });
    let document = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "TANGENT": 2, "TEXCOORD_0": 3 }, "indices": 4 }] }],
        "accessors": [
            attribute("VEC3", 0), attribute("VEC3", 12), attribute("VEC4", 24), attribute("VEC2", 40),
            { "bufferView": 1, "componentType": 5125, "count": indices.len(), "type": "SCALAR" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": vertex_bytes, "byteStride": 48 },
            { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes },
        ],
        "buffers": [{ "uri": binary.file_name().map(|name| name.to_string_lossy()), "byteLength": vertex_bytes + index_bytes }],
    });
    let words = floats.iter().map(|float| float.to_bits()).chain(indices);
    fs::write(binary, words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
    Ok(fs::write(path.with_extension("gltf"), document.to_string())?)
}

/// The same random numbers on every run.
struct Dice(u64);

impl Dice {
    /// From 0 up to 1.
    fn roll(&mut self) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn between(&mut self, low: Vec3, high: Vec3) -> Vec3 {
        low + (high - low) * vec3(self.roll(), self.roll(), self.roll())
    }
}
