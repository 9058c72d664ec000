//! glTF's extensions, and models that lie far from the origin.

use super::*;

const WHITE: [u8; 3] = [255; 3];
const DARK: [u8; 3] = [0; 3];

#[test]
fn the_manual_lists_only_extensions_that_are_taken_in_silence() {
    let manual = std::fs::read_to_string("docs/models.md").unwrap();
    let rows = manual.lines().filter(|line| line.starts_with("| `"));
    let is_name = |word: &&str| ["KHR_", "EXT_", "MSFT_"].iter().any(|it| word.starts_with(it));
    let names: Vec<_> = rows.flat_map(|row| row.split('`').filter(is_name)).collect();
    assert!(names.len() >= 15);
    let studio =
        Studio::with(&[("extensionsUsed", json!(names)), ("extensionsRequired", json!(names))]);
    assert_eq!(warnings(studio.open("model.gltf", &[])), "");
}

#[test]
fn a_refusal_names_every_extension_that_is_missing() {
    let names = json!(["EXT_texture_avif", "KHR_materials_unlit", "ACME_gears"]);
    let error = Studio::with(&[("extensionsRequired", names)]).open("model.gltf", &[]).unwrap_err();
    assert_eq!(
        error.message(),
        "it requires the extensions ACME_gears, EXT_texture_avif, which are not supported"
    );
}

#[test]
fn instances_are_scaled_turned_and_moved_within_their_node() {
    // The second is turned to face away, and is culled.
    let numbers: [&[f32]; 3] = [
        &[-0.5, 0.5, 0.0, 0.5, 0.5, 0.0, 0.5, 1.5, 0.0],
        &[0.5; 9],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
    ];
    let bytes: Vec<u8> = numbers.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    let mut document = square();
    let mut push = |list: &str, item| document[list].as_array_mut().unwrap().push(item);
    push("buffers", json!({ "uri": data_uri(&bytes), "byteLength": bytes.len() }));
    push("bufferViews", json!({ "buffer": 1, "byteLength": bytes.len() }));
    for (offset, shape) in [(0, "VEC3"), (36, "VEC3"), (72, "VEC4")] {
        push(
            "accessors",
            json!({ "bufferView": 1, "byteOffset": offset, "componentType": 5126, "count": 3, "type": shape }),
        );
    }
    let attributes = json!({ "TRANSLATION": 4, "SCALE": 5, "ROTATION": 6 });
    document["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    document["nodes"][0]["translation"] = json!([0, -1, 0]);
    let studio = Studio::new().write("model.gltf", document.to_string());
    let lit = studio.quarters().map(|color| color[0] > 0);
    assert_eq!(lit, [false, true, true, false]);
}

#[test]
fn a_hidden_node_hides_its_children_and_lights_but_not_its_camera() {
    let hiding = |children: Value| {
        let node = json!({ "children": children, "extensions": { "KHR_node_visibility": { "visible": false } } });
        let mut document = square();
        document["materials"][0]["extensions"]["KHR_materials_unlit"] = json!({});
        document["nodes"][0]["translation"] = json!([-1, 0, 0]);
        let nodes = document["nodes"].as_array_mut().unwrap();
        nodes.extend([
            json!({ "mesh": 0, "translation": [1, 0, 0] }),
            json!({ "children": [3] }),
            node,
        ]);
        Studio::new().write("model.gltf", document.to_string())
    };
    assert_eq!(hiding(json!([])).quarters(), [WHITE; 4]);
    let studio = hiding(json!([1, 2, 4]));
    assert_eq!(studio.quarters(), [WHITE, DARK, WHITE, DARK]);
    assert!(studio.open("model.gltf", &["nodes.light.light.active=false"]).is_err());
}

#[test]
fn specular_glossiness_takes_the_place_of_metallic_roughness() {
    let shown = |keys: Value| {
        let blue = ("materials/0/pbrMetallicRoughness/baseColorFactor", json!([0, 0, 1, 1]));
        let studio = Studio::with(&[
            blue,
            ("materials/0/extensions/KHR_materials_pbrSpecularGlossiness", keys),
        ]);
        studio.picture("t.png", &[RED, GREEN, BLUE, GREY]).quarters()
    };
    let matt = json!({ "diffuseTexture": { "index": 0 }, "specularFactor": [0, 0, 0] });
    assert_eq!(shown(matt), opaque([RED, GREEN, BLUE, GREY]));
    // Head on, a highlight is F / 4r⁴.
    let shiny = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.5 });
    assert_close(shown(shiny)[0][2], level(0.16));
}

#[test]
fn a_texture_may_be_only_in_an_extension() {
    for (name, file) in [
        ("EXT_texture_webp", "ramp.webp"),
        ("KHR_texture_basisu", "ramp-uastc.ktx2"),
        ("MSFT_texture_dds", "ramp.dds"),
    ] {
        let uri = data_uri(&std::fs::read(format!("tests/data/formats/{file}")).unwrap());
        let texture = json!({ "sampler": 0, "extensions": { name: { "source": 0 } } });
        let studio = Studio::with(&[
            unlit(),
            textured(),
            ("textures/0", texture),
            ("images/0/uri", uri.into()),
        ]);
        assert!(studio.quarters().iter().all(|color| color[2].abs_diff(128) < 9), "{name}");
    }
}

#[test]
fn a_model_in_map_coordinates_keeps_its_shape() {
    let picture = |east: f64, north: f64, scene: &str| {
        let points = [[0.0, 0.0], [0.9, 0.1], [0.3, 0.2], [0.1, 0.8]];
        let obj: String =
            points.iter().map(|[x, y]| format!("v {} {} 0\n", east + x, north + y)).collect();
        let placed = format!(
            "camera = {{ kind = 'orthographic', position = [0, 0, 5], target = [0, 0, 0], height = 2 }}
            nodes = [{{ mesh = 'm.obj', position = [{}, {}] }}]", -east, -north
        );
        let studio = Studio::new().write("m.obj", obj + "f 1 2 3 4").write("placed.toml", placed);
        studio
            .open(scene, &["output.size=[48, 48]"])
            .unwrap()
            .render()
            .unwrap()
            .to_rgba8()
            .into_owned()
    };
    for scene in ["m.obj", "placed.toml"] {
        let here = picture(0.0, 0.0, scene);
        let there = picture(500_000.0, 5_400_000.0, scene);
        assert!(
            here.iter().zip(&there).filter(|(a, b)| a.abs_diff(**b) > 1).count() <= 3,
            "{scene}"
        );
        assert!(here.chunks(4).filter(|pixel| *pixel != &here[..4]).count() > 50, "{scene}");
    }
}
