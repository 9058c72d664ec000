//! `[[passes]]`, `stencil`, and a surface's depth as a texture.

use goldraster::{Outcome, Show, Targets};

use super::{Sketch, assert_says, bytes, outline};

const SCENE: &str = r##"
nodes = [
    { name = "left", mesh = "left", material = "red" },
    { name = "far", mesh = "screen", material = "green" },
    { name = "from_a", mesh = "screen", material = "a" },
    { name = "from_b", mesh = "screen", material = "b" },
]
[output]
size = [4, 1]
[surfaces]
a = { clear = [0, 0, 0.2], depth = "a_depth" }
b = {}
[meshes.left]
positions = [[2, -9], [2, 9], [-9, 0]]
[materials]
red = { color = [0.2, 0, 0], stencil = { pass = "replace", reference = 7 } }
green = { color = [0, 1, 0], stencil = { test = "not_equal", reference = 7 } }
a = { texture = "a", blend = "add" }
b = { texture = "b", blend = "add" }
"##;

fn with(passes: &str) -> Sketch {
    Sketch::new(&format!("passes = [{passes}]{SCENE}"))
}

#[test]
fn two_surfaces_feed_each_other() {
    let turn = r#"{ target = "b", nodes = ["from_a"] }, { target = "a", nodes = ["from_b"], clear = false }, "#;
    let scene = with(&format!(
        r#"{{ target = "a", nodes = ["left"] }}, {turn}{turn}{{ nodes = ["from_a"] }}"#
    ));
    let (scene, mut targets) = (scene.open(&[]).unwrap(), Targets::new());
    for _ in 0..2 {
        let picture = scene.render_on(&mut targets).unwrap();
        assert_eq!([0, 3].map(|x| bytes(&picture, x, 0)), [[204, 0, 0, 255], [0, 0, 204, 255]]);
    }
}

#[test]
fn a_pass_that_does_not_clear_keeps_the_stencil_and_is_explained_with_the_one_before() {
    let sketch =
        with(r#"{ nodes = ["far"] }, { nodes = ["left"] }, { nodes = ["far"], clear = false }"#);
    assert_eq!(outline(&sketch.render(&[])), "##..");
    assert_eq!(bytes(&sketch.render(&[]), 3, 0), [0, 255, 0, 255]);
    let scene = sketch.open(&[]).unwrap();
    let pixel = scene.explain(0, 0).unwrap();
    let outcomes: Vec<_> =
        pixel.fragments.iter().map(|it| (it.node.index, it.trace.outcome)).collect();
    assert_eq!(
        (outcomes, pixel.stencil),
        (vec![(0, Outcome::Blended), (1, Outcome::FailedStencil)], 7)
    );
    assert_eq!(scene.show(Show::Nodes).unwrap().legend.len(), 2);
}

#[test]
fn a_surface_that_no_pass_has_drawn_is_its_clear_colour() {
    let sketch =
        with(r#"{ nodes = ["from_a"], clear = false }, { target = "a", nodes = ["far"] }"#);
    assert_eq!(bytes(&sketch.render(&[]), 0, 0), [0, 0, 51, 255]);
    let mut scene = sketch.open(&[]).unwrap();
    assert_says(&scene.warnings()[0], "no pass draws node `left`");
    for (name, color) in [("a", [0, 255, 0, 255]), ("b", [0; 4])] {
        scene.select_surface(Some(name)).unwrap();
        assert_eq!(bytes(&scene.render().unwrap(), 0, 0), color);
    }
}

#[test]
fn a_pass_has_its_own_camera_and_its_depth_can_be_sampled() {
    let sketch = with(
        r#"{ target = ["a", "b"], nodes = ["left"], camera = { position = [1, 0] } }, { nodes = ["from_a"] }"#,
    );
    assert_eq!(outline(&sketch.render(&[])), "#...");
    let depths = sketch.render(&["materials.a.texture=a_depth"]);
    assert_eq!([0, 1].map(|x| bytes(&depths, x, 0)), [[127, 0, 0, 255], [255, 0, 0, 255]]);
}

#[test]
fn mistakes_in_passes_are_named() {
    let cases = [
        (r#"{ nodes = ["lft"] }"#, "`left`"),
        (r#"{ target = "c" }"#, "no surface is named `c`"),
        (r#"{ target = [] }"#, "1 to 4 surfaces"),
        (r#"{ target = ["a", "a"] }"#, "already"),
        (r#"{ target = "a", nodes = ["from_a"] }"#, "take turns"),
        (r#"{ node = [] }"#, "`nodes`"),
    ];
    for (passes, expected) in cases {
        assert_says(&with(passes).open(&[]).unwrap_err(), expected);
    }
    let pair = with(r#"{ target = ["a", "b"] }"#);
    assert_says(&pair.open(&["surfaces.b.samples=4"]).unwrap_err(), "cannot be drawn together");
    assert_says(&pair.open(&["materials.red.stencil.reference=256"]).unwrap_err(), "0 to 255");
    assert_says(&pair.open(&["surfaces.b.depth=a"]).unwrap_err(), "both named `a`");
}

const LOOT: &str = r#"
output.size = [4, 1]
meshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }
presets.gem.mesh = "dot"
nodes = [{ name = "chest", position = [2, 0], inventory.gem = 1 }, { preset = "gem" }]
"#;

#[test]
fn a_pass_draws_the_nodes_of_its_presets_whenever_they_were_made() {
    let sketch = Sketch::new(&format!("passes = [{{ presets = ['gem'] }}]{LOOT}"));
    let mut scene = sketch.open(&[]).unwrap();
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    assert_eq!(outline(&scene.render().unwrap()), "#...");
    scene.play(|level| level.spawn("gem", [3.0, 0.0, 0.0].into())).unwrap();
    assert_eq!(outline(&scene.render().unwrap()), "#..#");
    scene.save(sketch.path("scene.toml")).unwrap();
    assert_eq!(outline(&sketch.render(&[])), "#..#");
    assert_says(&sketch.open(&["passes.0.presets=['gen']"]).unwrap_err(), "did you mean `gem`?");
}

#[test]
fn a_spill_that_no_pass_would_draw_is_a_warning() {
    let scene = Sketch::new(&format!("passes = [{{}}]{LOOT}")).open(&[]).unwrap();
    assert_says(scene.warnings().last().unwrap(), r#"presets = ["gem"]"#);
}

#[test]
fn a_preset_may_not_sample_its_passes_target() {
    let sketch = with("{ target = 'a', presets = ['p'] }");
    let error = sketch.open(&["presets.p={ mesh = 'screen', material = 'a' }"]).unwrap_err();
    assert_says(&error, "samples `a`, which its pass draws on");
}
