//! What a glTF material becomes.

use serde_json::{Value, json};

use super::*;

const TEXELS: [[u8; 4]; 4] = [RED, GREEN, BLUE, GREY];
const COLOR: &str = "materials/0/pbrMetallicRoughness/baseColorFactor";
const MATT: &[&str] = &["materials.paint.reflectivity=0"];

fn painted(changes: &[(&str, Value)]) -> Studio {
    Studio::with(&[&[unlit(), textured()], changes].concat()).picture("t.png", &TEXELS)
}

#[test]
fn textures_are_srgb_and_factors_and_vertex_colours_are_linear() {
    assert_eq!(painted(&[]).quarters(), opaque(TEXELS));
    let colors = ("meshes/0/primitives/0/attributes/COLOR_0", json!(3));
    let tinted = painted(&[(COLOR, json!([0.5, 1, 1, 1])), colors]).quarters();
    assert_close(tinted[0][0], level(0.125));
    assert_close(tinted[1][1], level(0.25));
}

#[test]
fn an_embedded_jpeg_is_read_as_the_file_is() {
    let jpeg = std::fs::read("tests/data/gradient.jpg").unwrap();
    let outside = painted(&[]).write("t.png", &jpeg).quarters();
    assert_eq!(painted(&[("images/0/uri", data_uri(&jpeg).into())]).quarters(), outside);
    assert_ne!(outside[0], outside[3]);
}

#[test]
fn textures_follow_their_transform_uv_set_and_wrap_modes() {
    let transform =
        "materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    let shown = |value: Value, wraps: [u32; 2]| {
        let wraps =
            ("samplers/0", json!({ "magFilter": 9728, "wrapS": wraps[0], "wrapT": wraps[1] }));
        painted(&[(transform, value), wraps]).quarters()
    };
    let (repeat, clamp, mirror) = (10497, 33071, 33648);
    assert_eq!(
        shown(json!({ "offset": [0.5, 0] }), [repeat, clamp]),
        opaque([GREEN, RED, GREY, BLUE])
    );
    assert_eq!(
        shown(json!({ "offset": [0, 0.5] }), [repeat, clamp]),
        opaque([BLUE, GREY, BLUE, GREY])
    );
    assert_eq!(shown(json!({ "offset": [1, 0] }), [mirror; 2]), opaque([GREEN, RED, GREY, BLUE]));
    assert_eq!(shown(json!({ "scale": [0.5, 1] }), [repeat; 2]), opaque([RED, RED, BLUE, BLUE]));
    assert_eq!(shown(json!({ "texCoord": 1 }), [repeat; 2]), opaque([GREEN, RED, GREY, BLUE]));
    // The uvs turn counter-clockwise, so the picture turns clockwise.
    let turn = json!({ "rotation": std::f64::consts::FRAC_PI_2 });
    assert_eq!(shown(turn, [repeat; 2]), opaque([BLUE, RED, GREY, GREEN]));
}

#[test]
fn each_axis_has_its_own_wrap_where_both_leave_the_image() {
    let transform =
        "materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    let sampler = json!({ "magFilter": 9728, "wrapS": 10497, "wrapT": 33071 });
    let studio = painted(&[(transform, json!({ "offset": [0.5, 0.5] })), ("samplers/0", sampler)]);
    assert_eq!(studio.quarters(), opaque([GREY, BLUE, GREY, BLUE]));
    assert_eq!(warnings(studio.open("model.gltf", &[])), "");
}

#[test]
fn every_filter_draws_as_the_keys_of_its_name() {
    let transform =
        "materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    let minify = [
        (9728, "nearest", "none"),
        (9729, "linear", "none"),
        (9984, "nearest", "nearest"),
        (9985, "linear", "nearest"),
        (9986, "nearest", "linear"),
        (9987, "linear", "linear"),
    ];
    let texels: Vec<_> = (0..64_u32).map(|at| [(at * at * 37) as u8, 0, 0, 255]).collect();
    let mut seen = std::collections::BTreeSet::new();
    for (min_number, minify, mip) in minify {
        for (mag_number, magnify) in [(9728, "nearest"), (9729, "linear")] {
            // A pixel spans 0.4 texels, and then 2.6.
            seen.insert([0.1, 0.65].map(|scale| {
                let draw = |sampler: Value, settings: &[&str]| {
                    let scaled = (transform, json!({ "scale": [scale, scale] }));
                    let studio = painted(&[scaled, ("samplers/0", sampler)]);
                    studio.picture("t.png", &texels).draw("model.gltf", settings)
                };
                let keys = [("minify", minify), ("magnify", magnify), ("mip", mip)];
                let keys = keys.map(|(key, value)| format!("textures.t.{key}={value}"));
                let own = draw(json!({ "minFilter": min_number, "magFilter": mag_number }), &[]);
                assert_eq!(own, draw(json!({}), &keys.each_ref().map(String::as_str)), "{keys:?}");
                own
            }));
        }
    }
    assert_eq!(seen.len(), 12);
}

#[test]
fn green_is_up_on_mirrored_uvs_and_mirrored_nodes() {
    // Leaning 45 degrees up the image, or to its right; and suns from 45 degrees above or right.
    let (up, right) = ([128, 218, 218, 255], [218, 128, 218, 255]);
    let (above, aside) =
        ("nodes.light.light.direction=[0, -1, -1]", "nodes.light.light.direction=[-1, 0, -1]");
    let lit = |texel, sun, set: u32, scale: [i32; 3]| {
        let map = ("materials/0/normalTexture", json!({ "index": 0, "texCoord": set }));
        let studio =
            Studio::with(&[map, ("nodes/0/scale", json!(scale))]).picture("t.png", &[texel]);
        studio.draw("model.gltf", &[MATT[0], sun])[0][0]
    };
    for (set, x) in [(0, 1), (1, 1), (0, -1), (1, -1)] {
        assert_close(lit(up, above, set, [x, 1, 1]), 255);
        let is_turned = (set == 1) != (x == -1);
        assert_eq!(lit(right, aside, set, [x, 1, 1]) > 250, !is_turned);
    }
    assert!(lit(up, above, 0, [1, -1, 1]) < 20);
}

#[test]
fn a_back_is_culled_unless_it_is_double_sided_and_then_it_is_lit() {
    let turned = ("nodes/0/rotation", json!([0, 1, 0, 0]));
    assert_eq!(Studio::with(std::slice::from_ref(&turned)).quarters(), BLACK);
    assert_eq!(
        Studio::with(&[turned, ("materials/0/doubleSided", true.into())]).quarters(),
        [[255; 3]; 4]
    );
}

#[test]
fn emission_is_its_factor_times_its_strength_times_its_texture() {
    let studio = Studio::with(&[
        (COLOR, json!([0, 0, 0, 1])),
        ("materials/0/emissiveFactor", json!([0.1, 0.2, 0])),
        ("materials/0/emissiveTexture", json!({ "index": 0 })),
        ("materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", json!(4)),
    ]);
    let found = studio.picture("t.png", &TEXELS).draw("model.gltf", MATT);
    assert_eq!(found[..3], [[level(0.4), 0, 0], [0, level(0.8), 0], [0; 3]]);
}

#[test]
fn alpha_is_ignored_tested_or_blended() {
    let red = |mode: &str, alpha: f64| {
        let changes =
            [unlit(), (COLOR, json!([1, 0, 0, alpha])), ("materials/0/alphaMode", mode.into())];
        Studio::with(&changes).quarters()[0][0]
    };
    assert_eq!([red("OPAQUE", 0.1), red("MASK", 0.5), red("MASK", 0.49)], [255, 255, 0]);
    assert_close(red("BLEND", 0.25), level(0.25));
}

#[test]
fn what_blends_is_drawn_last_and_from_far_to_near() {
    let material = |color: Value, mode: &str| json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": color }, "extensions": { "KHR_materials_unlit": {} } });
    let mesh = |material: u32| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": material }] });
    let node = |mesh: i32| json!({ "mesh": mesh, "translation": [0, 0, -mesh] });
    let studio = Studio::with(&[
        (
            "materials",
            json!([
                material(json!([1, 0, 0, 0.5]), "BLEND"),
                material(json!([0, 1, 0, 0.5]), "BLEND"),
                material(json!([0, 0, 1, 1]), "OPAQUE")
            ]),
        ),
        ("meshes", json!([0, 1, 2].map(mesh))),
        ("nodes", json!([node(0), node(1), node(2), square()["nodes"][1]])),
    ]);
    studio.quarters()[0]
        .into_iter()
        .zip([0.5, 0.25, 0.25])
        .for_each(|(found, share)| assert_close(found, level(share)));
}

#[test]
fn a_smoother_surface_has_a_brighter_and_narrower_highlight() {
    let highlight = |roughness: f64, texel: Option<u8>, sun: &str| {
        let mut pbr = json!({ "baseColorFactor": [0, 0, 0, 1], "roughnessFactor": roughness });
        texel.iter().for_each(|_| pbr["metallicRoughnessTexture"] = json!({ "index": 0 }));
        let studio = Studio::with(&[("materials/0/pbrMetallicRoughness", pbr)]);
        let studio = studio.picture("t.png", &[[0, texel.unwrap_or(0), 0, 255]]);
        studio.draw("model.gltf", &[&format!("nodes.light.light.direction={sun}")])[0][0]
    };
    let (ahead, aside) = ("[0, 0, -1]", "[1, 0, -1]");
    // GGX head on: 0.04 / (4 roughness⁴).
    assert_close(highlight(0.4, None, ahead), level(0.01 / 0.0256));
    assert!(highlight(0.4, None, aside) < 5 && highlight(0.8, None, aside) > 30);
    for sun in [ahead, "[0.3, 0, -1]"] {
        assert!(highlight(1.0, Some(102), sun).abs_diff(highlight(0.4, None, sun)) <= 2);
    }
}

#[test]
fn lines_are_drawn_beside_faces_and_take_no_light() {
    let face = square()["meshes"][0]["primitives"][0].clone();
    let studio = Studio::with(&[(
        "meshes/0/primitives",
        json!([face, { "attributes": { "POSITION": 0 }, "mode": 3 }]),
    )]);
    let scene = studio
        .open("model.gltf", &["output.size=[8, 8]", "nodes.light.light.active=false"])
        .unwrap();
    let reds: Vec<_> = scene.render().unwrap().to_rgba8().iter().step_by(4).copied().collect();
    assert!(reds.contains(&level(0.8)) && reds.contains(&level(0.1)), "{reds:?}");
}

#[test]
fn skins_and_morph_targets_show_their_rest_pose() {
    let left_half = [[255; 3], [0; 3], [255; 3], [0; 3]];
    let attributes = "meshes/0/primitives/0/attributes";
    let skinned = [
        unlit(),
        ("nodes/0", json!({ "mesh": 0, "skin": 0, "translation": [9, 9, 9] })),
        ("nodes/2", json!({ "translation": [-1, 0, 0] })),
        ("skins", json!([{ "joints": [2] }])),
        ("accessors/1", json!({ "componentType": 5121, "count": 4, "type": "VEC4" })),
        (
            "accessors/2",
            json!({ "bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 4, "type": "VEC4" }),
        ),
        (attributes, json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 })),
    ];
    assert_eq!(Studio::with(&skinned).quarters(), left_half);
    let mirrored = [
        ("nodes/0", json!({ "mesh": 0, "skin": 0, "scale": [-1, 1, 1] })),
        ("nodes/2", json!({ "translation": [-1, 0, 0], "scale": [-1, 1, 1] })),
    ];
    assert_eq!(Studio::with(&[&skinned[..], &mirrored].concat()).quarters(), left_half);
    // A stride is from one matrix to the next, and not between columns.
    let bind = goldraster::glam::Mat4::from_translation([2.0, 0.0, 0.0].into()).to_cols_array();
    let mut document = square();
    let mut extended = |list: &str, item| {
        document[list].as_array_mut().unwrap().push(item);
        document[list].clone()
    };
    let bound = [
        ("buffers", extended("buffers", json!({ "uri": data_uri(bytemuck::cast_slice(&bind)) }))),
        (
            "bufferViews",
            extended("bufferViews", json!({ "buffer": 1, "byteLength": 64, "byteStride": 64 })),
        ),
        (
            "accessors/3",
            json!({ "bufferView": 1, "componentType": 5126, "count": 1, "type": "MAT4" }),
        ),
        ("skins/0/inverseBindMatrices", json!(3)),
    ];
    let right_half = [[0; 3], [255; 3], [0; 3], [255; 3]];
    assert_eq!(Studio::with(&[&skinned[..], &bound].concat()).quarters(), right_half);
    let targets = ("meshes/0/primitives/0/targets", json!([{ "POSITION": 3 }]));
    let morphed = Studio::with(&[unlit(), targets, ("meshes/0/weights", json!([-4]))]);
    assert_eq!(morphed.quarters(), [[0; 3], [0; 3], [255; 3], [0; 3]]);
}

#[test]
fn what_is_missing_is_named() {
    let sheen = json!(["KHR_materials_sheen", "KHR_materials_unlit"]);
    let optional =
        warnings(Studio::with(&[("extensionsUsed", sheen.clone())]).open("model.gltf", &[]));
    assert!(optional.contains("KHR_materials_sheen") && !optional.contains("unlit"), "{optional}");
    let required = Studio::with(&[("extensionsRequired", sheen)]).open("model.gltf", &[]);
    assert_eq!(warnings(required).lines().count(), 1);
    assert!(
        warnings(Studio::with(&[textured()]).open("model.gltf", &[]))
            .contains("t.png: no such file")
    );
}

#[test]
fn no_number_causes_a_panic() {
    let mut document = square();
    document["materials"][0] = json!({ "normalTexture": { "index": 0, "scale": 2 }, "alphaMode": "MASK", "alphaCutoff": 1, "emissiveFactor": [1, 1, 1] });
    document["extensions"]["KHR_lights_punctual"]["lights"][0] =
        json!({ "type": "spot", "intensity": 1, "range": 2, "spot": { "outerConeAngle": 1 } });
    document["nodes"][0]["scale"] = json!([1, 1, 1]);
    for pointer in crate::assets::gltf::numbers(&document, String::new()) {
        for number in [json!(0), json!(2), json!(-1e38), json!(1e300)] {
            let mut changed = document.clone();
            *changed.pointer_mut(&pointer).unwrap() = number;
            let studio =
                Studio::new().write("m.gltf", changed.to_string()).picture("t.png", &[BLUE]);
            match studio.open("m.gltf", &["output.size=[2, 2]"]) {
                Ok(scene) => _ = scene.render().unwrap(),
                Err(error) => {
                    assert!(error.file().is_some() && error.line() <= Some(1), "{pointer}: {error}")
                }
            }
        }
    }
}

#[test]
fn clear_glass_is_blended_even_if_it_has_a_mask() {
    let extensions = json!({ "KHR_materials_unlit": {}, "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let glass = json!({ "alphaMode": "MASK", "extensions": extensions });
    assert_close(Studio::with(&[("materials/0", glass)]).quarters()[0][0], level(0.2));
}
