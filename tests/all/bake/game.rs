//! What goes into a game: the user's own glTF, and GameMaker's buffers and shader.

use base64::prelude::*;
use goldraster::glam::Vec3;
use goldraster::{Comparison, Tolerance};
use serde_json::{Value, json};

use super::*;

fn document(glb: &Path) -> Value {
    let bytes = std::fs::read(glb).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

/// Two nodes of one triangle under a door, one of them mirrored, and an unlit one.
fn users_file() -> Value {
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    let data = BASE64_STANDARD.encode(corners.as_flattened());
    let mesh = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
    json!({
        "asset": { "version": "2.0", "copyright": "mine" },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": 3 }] } },
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "name": "Door", "children": [1, 2, 3, 4, 5], "extras": { "locked": true } },
            { "name": "Leaf.001", "mesh": 0, "extras": { "lightmap_scale": 2 } },
            { "name": "Mirrored", "mesh": 0, "scale": [-1, 1, 1], "translation": [-1, 0, 0] },
            { "name": "Sign", "mesh": 1, "translation": [0, 2, 0] },
            { "name": "Spawn" },
            { "name": "Sun", "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        ],
        "meshes": [mesh(0), mesh(1)],
        "materials": [
            { "name": "brass", "pbrMetallicRoughness": { "metallicFactor": 0.7 }, "doubleSided": true },
            { "extensions": { "KHR_materials_unlit": {} } },
        ],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}

#[test]
fn the_level_is_the_users_own_file_with_lightmaps_whether_opened_or_placed() {
    let mine = users_file();
    let placing =
        "output.format = 'rgba8_srgb'\nlighting.sky = [1, 1, 1]\nnodes = [{ mesh = 'a.gltf' }]";
    let (placed, folder) =
        written_with(placing, |it| std::fs::write(it.join("a.gltf"), mine.to_string()).unwrap());
    for scene in [open(folder.path().join("a.gltf"), &[]), placed] {
        let baked = Baked::new(&scene, &small(64, 1));
        let mut level = document(&baked.path("level.glb"));
        let copy = std::mem::replace(&mut level["nodes"][2]["mesh"], 0.into());
        for key in ["asset", "nodes", "materials", "extensions", "scenes"] {
            assert_eq!(level[key], mine[key]);
        }
        assert_eq!(level["meshes"][1], mine["meshes"][1]);
        let extras = &level["meshes"][copy.as_u64().unwrap() as usize]["primitives"][0]["extras"];
        assert_eq!(extras["lightmap"]["uri"], "lightmap.png");
        assert_eq!([&extras["lightmap"]["texCoord"], &extras["lightmap_back"]["texCoord"]], [1, 2]);

        // Each corner has the coordinates that the baked scene gives that place of the world.
        let level = Mesh::open(baked.path("level.glb")).unwrap();
        let again = open(&baked.files.scene, &[]).description(&baked.folder).unwrap();
        let name = if again.nodes[0].parts.is_some() { "node-0_2" } else { "Mirrored" };
        for corner in baked.triangles(name)[0] {
            let expected = (corner.position - Vec3::X, corner.lightmap_uv);
            assert!(level.vertices().iter().any(|at| (at.position, at.lightmap_uv) == expected));
        }
    }
}

#[test]
fn a_level_made_from_a_scene_has_linear_colours_its_lights_and_faces_the_right_way() {
    let scene = "materials.a = { shader = 'lit', color = '#808080', cull = 'back' }
        meshes.a = { positions = [[0, 0], [0, 1], [1, 0]], normals = [[0, 0, 2], [0, 0, 2], [0, 0, 2]] }
        nodes = [
            { name = 'wall', mesh = 'a', material = 'a' },
            { name = 'start', position = [1, 2, 3] },
            { name = 'lamp', position = [0, 0, 1], light = { falloff = 'inverse_square', brightness = 2 } },
        ]";
    let baked = Baked::of(scene, &small(16, 1));
    let level = document(&baked.path("level.glb"));
    let names: Vec<_> = level["nodes"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["wall", "start", "lamp"]);
    let number = |pointer| level.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert!((number("/materials/0/pbrMetallicRoughness/baseColorFactor/0") - 0.21586).abs() < 1e-4);
    assert!(
        (number("/extensions/KHR_lights_punctual/lights/0/intensity") - std::f64::consts::TAU)
            .abs()
            < 1e-4
    );
    let mesh = Mesh::open(baked.path("level.glb")).unwrap();
    let [a, b, c] = mesh.primitives().next().unwrap().map(|at| mesh.vertices()[at as usize]);
    assert_eq!([(b.position - a.position).cross(c.position - a.position), a.normal], [Vec3::Z; 2]);
}

/// A scene that draws the GameMaker folder as the manual's code does.
fn as_gamemaker_draws(list: &Value, view: &str) -> String {
    let flag = |value: &Value| u8::from(value.is_string() || *value == true);
    let file = |value: &Value| value.as_str().unwrap_or("white.png").to_owned();
    let level = json!([list["range"], list["gain"], flag(&list["linear"]), flag(&list["srgb"])]);
    let batch = |(at, it): (usize, &Value)| {
        let [emission, glow, light] = [&it["emission"], &it["emission_map"], &it["lightmap"]];
        let emission = json!([emission[0], emission[1], emission[2], it["alpha_test"]]);
        format!(
            "[meshes.m{at}]\nfile = {}\nlayout = ['position', 'normal', 'uv', 'color', 'uv']
            [materials.m{at}]\nshader = 'glsl'\nprogram = 'shd_lightmap'\ntexture = '{}'\ncull = '{}'
            uniforms = {{ u_level = {level}, u_colour = {}, u_emission = {emission}, u_has = [{}, {}], u_lightmap = '{}', u_emission_map = '{}' }}
            [[nodes]]\nmesh = 'm{at}'\nmaterial = 'm{at}'\n",
            it["buffer"], file(&it["texture"]), ["none", "back"][usize::from(flag(&it["cull"]))],
            it["color"], flag(light), flag(glow), file(light), file(glow),
        )
    };
    view.to_owned()
        + &list["batches"].as_array().unwrap().iter().enumerate().map(batch).collect::<String>()
}

#[test]
fn gamemakers_buffers_and_shader_show_what_the_baked_scene_does() {
    let view = "output.size = [64, 48]
        camera = { kind = 'perspective', position = [0.5, 1, 6], target = [0, 0, 0] }\n";
    for (format, srgb) in [("rgba8", false), ("rgba8_srgb", true), ("rgba8_srgb", false)] {
        let scene = format!(
            "{view}output.format = '{format}'
            output.exposure = 0.5
            lighting.sky = [0.2, 0.3, 0.4]
            textures.a = {{ file = 'a.png', srgb = {srgb} }}
            materials.wall = {{ shader = 'lit', texture = 'a', color = [0.9, 0.8, 0.7], double_sided = true }}
            materials.sign = {{ shader = 'lit', color = '#202020', emission = [0.5, 0.2, 0], emission_map = 'a' }}
            nodes = [
                {{ mesh = 'quad', material = 'wall', position = [-2.2, 0, 0], rotation = [0, 160, 0] }},
                {{ mesh = 'cube', material = 'wall', scale = [-0.7, 0.7, 0.7] }},
                {{ mesh = 'sphere', material = 'sign', position = [2, 0, 0] }},
                {{ position = [0, 3, 4], light = {{ radius = 20 }} }},
            ]"
        );
        let grey = Image::from_rgba8(1, 1, vec![120, 160, 200, 255]).unwrap();
        let (scene, _folder) = written_with(&scene, |it| grey.save(it.join("a.png")).unwrap());
        let baked = Baked::new(&scene, &small(128, 2));
        let list: Value =
            serde_json::from_slice(&std::fs::read(baked.path("gamemaker/level.json")).unwrap())
                .unwrap();
        assert!(list["batches"].as_array().unwrap().len() <= 3);
        Image::from_rgba8(1, 1, vec![255; 4])
            .unwrap()
            .save(baked.path("gamemaker/white.png"))
            .unwrap();
        std::fs::write(baked.path("gamemaker/game.toml"), as_gamemaker_draws(&list, view)).unwrap();
        let [ours, theirs] = ["scene.toml", "gamemaker/game.toml"]
            .map(|it| open(baked.path(it), &[]).render().unwrap());
        let found = Comparison::new(&ours, &theirs, Tolerance::default());
        assert!(found.max_levels <= 3.0, "{format}: {found}");
    }
}

#[test]
fn a_texture_with_alpha_is_blended_in_a_game() {
    let frond = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/assets/frond.png");
    let baked =
        Baked::of(&format!("nodes = [{{ mesh = 'quad', texture = '{frond}' }}]"), &small(16, 1));
    assert_eq!(document(&baked.path("level.glb"))["materials"][0]["alphaMode"], "BLEND");
    let list = std::fs::read(baked.path("gamemaker/level.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&list).unwrap()["batches"][0]["blend"], true);
}

#[test]
fn a_model_that_is_exported_again_meanwhile_gets_no_lightmap_of_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("level.gltf");
    std::fs::write(&model, users_file().to_string()).unwrap();
    let scene = open(&model, &[]);
    let mut bake = Bake::new(&scene, &small(32, 1)).unwrap();
    bake.run().unwrap();
    let is_the_users = |name: &str| {
        let files = bake.save(folder.path().join(name)).unwrap();
        let level = document(&folder.path().join(name).join("level.glb"));
        [!files.is_outdated, level["asset"]["copyright"] == "mine"]
    };
    assert_eq!(is_the_users("before"), [true; 2]);
    let file = std::fs::File::options().write(true).open(&model).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(is_the_users("after"), [false; 2]);
}
