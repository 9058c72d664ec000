//! One pixel's history.

use goldraster::Outcome;
use goldraster::glam::vec3;

use super::{Sketch, assert_says, bytes, small_scenes};

pub const LAYERS: &str = "
    output.size = [2, 1]
    meshes.corner = { positions = [[0, 0], [2, 0], [0, 2]], uvs = [[0, 0], [1, 0], [0, 1]] }
    materials.solid = { color = '#ff0000', blend = 'none' }
    materials.glass.color = [0, 0, 1, 0.2]
    materials.cut.alpha_test = 1
    materials.back.cull = 'front'
    materials.fenced.scissor = [1, 0, 1, 1]
    nodes = [
        { name = 'wall', mesh = 'corner', material = 'solid' },
        { name = 'far away', mesh = 'corner', position = [100, 0] },
        { name = 'unseen', mesh = 'corner', visible = false },
        { name = 'behind', mesh = 'corner', position = [0, 0, 5] },
        { name = 'leaf', mesh = 'corner', material = 'cut' },
        { name = 'turned', mesh = 'corner', material = 'back' },
        { name = 'fenced', mesh = 'corner', material = 'fenced' },
        { mesh = 'corner', material = 'glass' },
    ]";

#[test]
fn every_fragment_is_listed_with_its_node_and_outcome() {
    let pixel = Sketch::new(LAYERS).open(&[]).unwrap().explain(0, 0).unwrap();
    let story: Vec<_> = pixel.fragments.iter().map(|f| (f.node.index, f.trace.outcome)).collect();
    let expected = [
        (0, Outcome::Written),
        (3, Outcome::FailedDepth),
        (4, Outcome::Discarded),
        (5, Outcome::Culled),
        (6, Outcome::Scissored),
        (7, Outcome::Blended),
    ];
    assert_eq!(story, expected);
    assert_eq!(pixel.to_rgba8(), [204, 0, 51, 255]);
    assert_eq!(pixel.fragments[0].trace.barycentrics, vec3(0.5, 0.25, 0.25));
    let text = pixel.to_string();
    for line in [
        "pixel (0, 0) is [204, 0, 51, 255]",
        "1. written: node `wall`, front of triangle 0, material `solid`",
        "uv             [0.25, 0.25]",
        "2. failed depth: node `behind`",
        "6. blended: node 7",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn the_final_colour_is_always_the_pictures() {
    for (name, scene) in small_scenes() {
        let picture = scene.render().unwrap();
        for (x, y) in (0..12).map(|step| (3 + step * 6, (20 + step * 17) % 54)) {
            let pixel = scene.explain(x, y).unwrap();
            assert_eq!(Some(pixel.color), picture.pixel(x, y), "{name} at {x}, {y}");
            assert_eq!(pixel.to_rgba8(), bytes(&picture, x, y), "{name} at {x}, {y}");
        }
    }
}

#[test]
fn edges_agree_in_every_format_and_sample_count() {
    let sketch = Sketch::new(LAYERS);
    for format in ["rgba8", "rgba8_srgb", "rgba16f", "rgba32f"] {
        for samples in [1, 2, 4, 8] {
            let output = format!(
                "output={{ size = [2, 2], format = '{format}', samples = {samples}, alpha = true }}"
            );
            let scene = sketch.open(&[&output]).unwrap();
            let picture = scene.render().unwrap();
            for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                assert_eq!(
                    Some(scene.explain(x, y).unwrap().color),
                    picture.pixel(x, y),
                    "{output}"
                );
            }
        }
    }
}

#[test]
fn a_fragment_names_its_surfaces_and_they_can_be_explained() {
    let mut scene = goldraster::Scene::open("scenes/features/metaballs.toml").unwrap();
    assert_eq!(scene.explain(70, 118).unwrap().fragments[0].surfaces, ["world", "water"]);
    assert_says(&scene.select_surface(Some("watr")).unwrap_err(), "did you mean `water`?");
    scene.select_surface(Some("water")).unwrap();
    let pixel = scene.explain(70, 118).unwrap();
    assert_eq!(pixel.fragments[0].material.as_deref(), Some("drop"));
    assert_eq!(Some(pixel.color), scene.render().unwrap().pixel(70, 118));
    assert_says(&scene.explain(192, 0).unwrap_err(), "x runs from 0 to 191");
}
