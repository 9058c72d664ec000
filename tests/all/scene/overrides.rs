//! Settings, variants and sizes.

use goldraster::glam::vec2;
use goldraster::{Camera, Overrides, Scene};

use super::{Sketch, assert_says, bytes, outline};

const DOTS: &str = "
output.size = [4, 1]
meshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }
materials.paint.color = '#ff0000'

[[nodes]]
name = 'left'
mesh = 'dot'
material = 'paint'

[[nodes]]
name = 'lamp.001 = é'
mesh = 'dot'
position = [3, 0]

[variants.moved]
nodes.left = { position = [1, 0] }

[variants.'new paint']
materials.dark.color = '#800000'
nodes.left.material = 'dark'

[variants.broken]
nodes.left.visibel = false";

#[test]
fn a_setting_finds_nodes_by_name_or_number() {
    let sketch = Sketch::new(DOTS);
    for (setting, expected) in [
        ("nodes.left.visible=false", "...#"),
        (" nodes . left . position = [2, 0] ", "..##"),
        ("nodes.\"lamp.001 = é\".visible=false", "#..."),
        ("nodes.1.position.0=1", "##.."),
        ("nodes=[{ mesh = 'screen' }]", "####"),
        ("camera.position=[3, 0]", "#..."),
    ] {
        assert_eq!(outline(&sketch.render(&[setting])), expected, "{setting}");
    }
}

#[test]
fn a_renamed_node_goes_by_its_new_name() {
    let (sketch, rename) = (Sketch::new(DOTS), "nodes.left.name=first");
    assert_eq!(outline(&sketch.render(&[rename, "nodes.first.visible=false"])), "...#");
    assert_says(
        &sketch.open(&[rename, "nodes.left.visible=false"]).unwrap_err(),
        "no node is named",
    );
}

#[test]
fn a_bare_word_is_a_string_and_the_last_setting_wins() {
    let picture = Sketch::new(DOTS).render(&["output.clear=#ffffff", "output.clear=#102030"]);
    assert_eq!(bytes(&picture, 1, 0), [16, 32, 48, 255]);
}

#[test]
fn a_wrong_setting_is_named_in_place_of_a_line() {
    for (setting, expected) in [
        ("nodes.lft.visible=false", "did you mean `left`?"),
        ("nodes.2.visible=false", "a list of 2 has no item 2"),
        ("materials.pant.color=#ffffff", "did you mean `paint`?"),
        ("materials.paint.colr=#ffffff", "did you mean `color`?"),
        ("ouput.samples=4", "did you mean `output`?"),
        ("output={ size = [1, nan] }", "whole number"),
        ("output.size=[1, 2", "not valid TOML"),
        ("nodes.left.mesh.x=1", "cannot be set inside"),
        ("nodes.left.light.active=true", "needs `radius`"),
        ("materials.paint.texture=none.png", "no such file"),
        ("variants.moved.output.samples=4", "cannot change the variants"),
        ("output.samples", "KEY=VALUE"),
        ("=4", "KEY=VALUE"),
    ] {
        let error = Sketch::new(DOTS).open(&["output.alpha=true", setting]).expect_err(setting);
        assert_says(&error, &format!("--set {setting}: "));
        assert_says(&error, expected);
        assert_eq!(error.line(), None);
    }
}

#[test]
fn a_mistake_in_the_file_keeps_its_line_under_settings() {
    let error = Sketch::new("[output]\nsamples = 3").open(&["output.size=[1, 1]"]).unwrap_err();
    assert_eq!(error.line(), Some(2));
}

#[test]
fn changing_a_kind_drops_the_keys_of_the_old_one() {
    let sketch = Sketch::new(
        "camera = { kind = 'perspective', position = [0, 0, 5], target = [0, 0, 0], fov = 9 }",
    );
    let scene = sketch.open(&["camera.height=4", "camera.kind=orthographic"]).unwrap();
    assert_eq!(scene.camera().unwrap().projection.y_axis.y, 0.5);
    let error = sketch.open(&["camera.kind=orthographic", "camera.fov=3"]).unwrap_err();
    assert_says(&error, "does not apply");
}

#[test]
fn a_variant_merges_into_the_scene_before_the_settings() {
    let sketch = Sketch::new(DOTS);
    let draw = |overrides| sketch.open_with(&overrides).unwrap().render().unwrap();
    assert_eq!(
        Scene::variants(sketch.path("scene.toml")).unwrap(),
        ["moved", "new paint", "broken"]
    );
    assert_eq!(outline(&draw(Overrides::new().variant("moved"))), ".#.#");
    assert_eq!(
        outline(&draw(Overrides::new().set("nodes.left.position.0=2").variant("moved"))),
        "..##"
    );
    assert_eq!(bytes(&draw(Overrides::new().variant("new paint")), 0, 0), [128, 0, 0, 255]);
}

#[test]
fn a_wrong_variant_shows_its_line_or_the_nearest_name() {
    let open =
        |name: &str| Sketch::new(DOTS).open_with(&Overrides::new().variant(name)).unwrap_err();
    assert_eq!(open("broken").line(), Some(DOTS.lines().count()));
    assert_says(&open("broken"), "did you mean `visible`?");
    assert_says(&open("move"), "did you mean `moved`?");
    assert_says(&Sketch::new("[variants.'../up']").open(&[]).unwrap_err(), "a file's name");
}

#[test]
fn another_size_shows_the_same_view() {
    let sketch = Sketch::new(DOTS);
    let sized = |width, height| sketch.open_with(&Overrides::new().size(width, height));
    assert_eq!(outline(&sized(8, 2).unwrap().render().unwrap()), "##....## ##....##");
    assert_eq!(outline(&sketch.render(&["output.size=[8, 1]"])), "#..#....");
    assert_says(&sized(0, 2).unwrap_err(), "from 1 to 16384");
}

#[test]
fn viewports_and_scissors_scale_with_the_targets_that_follow_the_size() {
    let sketch = Sketch::new(
        "output.size = [4, 1]
        surfaces = { follows = {}, fixed.size = [4, 1] }
        materials = { a.viewport = [0, 0, 1, 1], b.scissor = [2, 0, 1, 1] }
        nodes = [
            { mesh = 'screen', material = 'a' },
            { mesh = 'screen', material = 'b' },
            { mesh = 'screen', material = 'b', surface = 'follows' },
            { mesh = 'screen', material = 'b', surface = 'fixed' },
        ]",
    );
    let mut scene = sketch.open_with(&Overrides::new().size(8, 1)).unwrap();
    for (surface, expected) in
        [(Some("follows"), "....##.."), (Some("fixed"), "..#."), (None, "##..##..")]
    {
        scene.select_surface(surface).unwrap();
        assert_eq!(outline(&scene.render().unwrap()), expected);
    }
    scene.set_size(1, 1).unwrap();
    assert_eq!(outline(&scene.render().unwrap()), ".");
}

#[test]
fn the_camera_changes_without_reloading() {
    let mut scene = Sketch::new(DOTS).open(&[]).unwrap();
    scene.set_camera(Camera::pixel(vec2(2.0, 0.0), vec2(2.0, 1.0)).unwrap());
    assert_eq!(outline(&scene.render().unwrap()), "..##");
}
