//! A model's cameras and lights, and those that stand in for them.

use std::f64::consts::PI;

use goldraster::Overrides;
use serde_json::json;

use super::*;

const LIGHT: &str = "extensions/KHR_lights_punctual/lights/0";

#[test]
fn a_perspective_camera_keeps_its_shape_angle_and_roll() {
    let lens = json!({ "perspective": { "yfov": std::f64::consts::FRAC_PI_2, "aspectRatio": 2, "znear": 0.1 } });
    let eye = json!({ "camera": 0, "translation": [1, 0, 2], "rotation": [0, 0, 1, 0], "scale": [3, 3, 3] });
    let studio = Studio::with(&[unlit(), ("cameras/0", lens), ("nodes/1", eye)]);
    assert_eq!(studio.open("model.gltf", &[]).unwrap().size(), [1280, 640]);
    let picture = studio.open("model.gltf", &["output.size=[8, 4]"]).unwrap().render().unwrap();
    let marks: String = picture
        .to_rgba8()
        .iter()
        .step_by(4)
        .map(|&red| if red == 255 { '#' } else { '.' })
        .collect();
    assert_eq!(marks, ["........", "....##..", "....##..", "........"].concat());
}

#[test]
fn further_cameras_are_variants() {
    let studio = Studio::with(&[(
        "nodes/2",
        json!({ "name": "Side.001", "camera": 0, "translation": [7, 0, 9] }),
    )]);
    assert_eq!(Scene::variants(studio.path("model.gltf")).unwrap(), ["eye", "Side_001"]);
    let scene = Scene::open_with(studio.path("model.gltf"), &Overrides::new().variant("Side_001"));
    assert_eq!(scene.unwrap().camera().unwrap().eye.to_array(), [7.0, 0.0, 9.0]);
}

#[test]
fn a_model_of_any_size_anywhere_is_framed_and_lit() {
    for (size, place) in [(1e-4, 0.0), (1.0, 5000.0), (1e7, -1e7)] {
        let node =
            json!([{ "mesh": 0, "scale": [size, size, size], "translation": [place, place, 0] }]);
        let scene = Studio::with(&[("nodes", node)]).open("model.gltf", &["output.size=[32, 32]"]);
        let picture = scene.unwrap().render().unwrap();
        let is_lit = |at: &u32| picture.pixel(at % 32, at / 32).unwrap().x > 0.6;
        let lit: Vec<u32> = (0..32 * 32).filter(is_lit).collect();
        assert!(lit.len() > 500, "{size}: {}", lit.len());
        assert!(lit.iter().all(|at| (1..31).contains(&(at % 32)) && (1..31).contains(&(at / 32))));
    }
}

/// The red of the square's top-left quarter, under a lamp 4 above its middle.
fn under_a_lamp(generator: &str, intensity: f64) -> u8 {
    let studio = Studio::with(&[
        (LIGHT, json!({ "type": "point", "intensity": intensity })),
        ("nodes/2/translation", json!([0, 0, 4])),
        ("asset/generator", generator.into()),
    ]);
    studio.draw("model.gltf", &["materials.paint.reflectivity=0"])[0][0]
}

/// What a white surface there shows of a lamp of so many candela.
fn inverse_square(candela: f64) -> u8 {
    level(candela / PI / 16.5 * 4.0 / 16.5_f64.sqrt())
}

#[test]
fn blenders_watts_are_exposed_as_cycles_exposes_them_however_many_they_are() {
    for watts in [1.0, 10.0, 15.0, 100.0, 600.0] {
        let right = inverse_square(watts / (4.0 * PI));
        let converted =
            under_a_lamp("Khronos glTF Blender I/O v4.2.57", watts / (4.0 * PI) * 683.0);
        let as_they_are = under_a_lamp("Khronos glTF Blender I/O v3.3.32", watts);
        assert!(converted.abs_diff(right) <= 1 && as_they_are.abs_diff(right) <= 1, "{watts}");
    }
}

#[test]
fn other_lamps_are_dimmed_only_if_they_would_be_above_white() {
    assert!(under_a_lamp("", 20.0).abs_diff(inverse_square(20.0)) <= 1);
    let levels = [1.0, 10.0, 50.0, 60.0, 1e3, 1e6].map(|candela| under_a_lamp("", candela));
    assert!(levels.is_sorted() && levels[5] > 245, "{levels:?}");
}

#[test]
fn a_spot_keeps_its_cone_colour_and_range() {
    let lit = |range: f64| {
        let cone = json!({ "innerConeAngle": 0.2, "outerConeAngle": 0.4 });
        let spot = json!({ "type": "spot", "intensity": 5, "color": [0, 1, 0], "range": range, "spot": cone });
        Studio::with(&[(LIGHT, spot), ("nodes/2/translation", json!([0.5, 0.5, 2]))]).quarters()
    };
    assert_eq!(
        lit(5.0).map(|color| color.map(|channel| channel > 0)),
        [[false; 3], [false, true, false], [false; 3], [false; 3]]
    );
    assert_eq!(lit(1.9), BLACK);
}

#[test]
fn a_room_with_no_light_gets_a_lamp_and_a_solid_does_not() {
    let has_lamp = |file: &str| {
        let setting = Overrides::new().set("nodes.room_light.light.active=false");
        Scene::open_with(format!("scenes/assets/{file}"), &setting).is_ok()
    };
    assert_eq!(["room/room.obj", "gem.glb", "knot.obj"].map(has_lamp), [true, false, false]);
}
