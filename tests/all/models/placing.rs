//! Models within scene files.

use serde_json::json;

use super::*;

const TEXELS: [[u8; 4]; 4] = [RED, GREEN, BLUE, GREY];

fn scene(studio: Studio, text: &str) -> Studio {
    let camera =
        "camera = { kind = 'orthographic', position = [0, 0, 5], target = [0, 0, 0], height = 2 }";
    studio.picture("t.png", &TEXELS).write("scene.toml", format!("{camera}\n{text}"))
}

#[test]
fn a_node_with_no_material_takes_the_models_own() {
    let model = Studio::with(&[unlit(), textured(), ("nodes/0/translation", json!([3, 0, 0]))]);
    let studio = scene(
        model,
        "textures.first.file = 't.png'\nnodes = [{ name = 'a', mesh = 'model.gltf', position = [-3, 0] }]",
    );
    assert_eq!(studio.draw("scene.toml", &[]), opaque(TEXELS));
    assert_eq!(studio.draw("scene.toml", &["output.format=rgba8_srgb"]), opaque(TEXELS));
    assert_eq!(studio.draw("scene.toml", &["nodes.a.visible=false"]), BLACK);
    assert_eq!(
        studio.draw("scene.toml", &["nodes.a.material=m", "materials.m.color=#0000ff"]),
        opaque([BLUE; 4])
    );
    let mirrored =
        studio.draw("scene.toml", &["nodes.a.position=[3, 0]", "nodes.a.scale=[-1, 1, 1]"]);
    assert_eq!(mirrored, opaque([GREEN, RED, GREY, BLUE]));
    let explanation =
        studio.open("scene.toml", &[]).unwrap().explain(300, 100).unwrap().to_string();
    assert!(explanation.contains("node `a`") && explanation.contains("paint"), "{explanation}");
}

#[test]
fn a_placed_model_has_its_colours_with_or_without_gamma() {
    let color = ("materials/0/pbrMetallicRoughness/baseColorFactor", json!([0.2, 0.2, 0.2, 1]));
    let studio = scene(Studio::with(&[unlit(), color]), "nodes = [{ mesh = 'model.gltf' }]");
    for format in ["output.format=rgba8", "output.format=rgba8_srgb"] {
        assert_close(studio.draw("scene.toml", &[format])[0][0], level(0.2));
    }
}

#[test]
fn one_model_serves_nodes_with_and_without_a_material() {
    let nodes = "meshes.m.file = 'model.gltf'\nmaterials.blue.color = '#0000ff'
        nodes = [{ mesh = 'm', position = [-1, 0] }, { mesh = 'm', material = 'blue', position = [1, 0] }]";
    let studio = scene(Studio::with(&[unlit(), textured()]), nodes);
    assert_eq!(studio.draw("scene.toml", &[]), opaque([GREEN, BLUE, GREY, BLUE]));
}

#[test]
fn a_part_is_one_mesh_or_image_of_a_model() {
    let text = "meshes.m = { file = 'model.gltf', part = 'square' }
        textures.t = { file = 'model.gltf', part = 't' }
        materials.m.texture = 't'
        nodes = [{ mesh = 'm', material = 'm' }]";
    let studio =
        scene(Studio::with(&[textured(), ("nodes/0/translation", json!([9, 0, 0]))]), text);
    assert_eq!(studio.draw("scene.toml", &[]), opaque(TEXELS));
    assert!(studio.open("scene.toml", &[]).unwrap().files().contains(&studio.path("t.png")));
    let error = studio.open("scene.toml", &["meshes.m.part=sqare"]).unwrap_err().to_string();
    assert!(error.contains("`square`"), "{error}");
}

#[test]
fn a_model_with_no_materials_is_lit_grey_as_it_is_alone() {
    let obj = "mtllib gone.mtl\nusemtl a\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n";
    let studio = scene(Studio::new().write("m.obj", obj), "nodes = [{ mesh = 'm.obj' }]");
    let settings = ["lighting.ambient=[1, 1, 1]", "output.format=rgba8_srgb"];
    assert_eq!(studio.draw("scene.toml", &settings), [[level(0.8); 3]; 4]);
    assert_eq!(warnings(studio.open("scene.toml", &[])).matches("is missing").count(), 1);
}

#[test]
fn a_placed_models_glass_is_drawn_from_back_to_front() {
    let pane = |name: &str, z: i32| {
        format!("usemtl {name}\nv -9 -9 {z}\nv 9 -9 {z}\nv 0 9 {z}\nf -3 -2 -1\n")
    };
    let studio = Studio::new()
        .write("m.obj", pane("red", 1) + &pane("blue", 0))
        .write("m.mtl", "newmtl red\nKe 1 0 0\nd 0.75\nnewmtl blue\nKe 0 0 1\nd 0.75");
    let studio =
        scene(studio, "output.format = 'rgba8_srgb'\nnodes = [{ name = 'a', mesh = 'm.obj' }]");
    let [near, far] = [level(0.75), level(0.75 * 0.25)];
    for (turn, right) in [(0, [near, 0, far]), (180, [far, 0, near])] {
        let found = studio.draw("scene.toml", &[&format!("nodes.a.rotation=[0, {turn}, 0]")])[0];
        found.into_iter().zip(right).for_each(|(found, right)| assert_close(found, right));
    }
}
