//! Scenes as game levels.

mod collision;
mod links;
mod presets;
mod saving;
mod saving_elsewhere;
mod saving_overridden;
mod variables;

use goldraster::{Level, Scene};

use super::{Sketch, assert_says};

#[track_caller]
fn open(text: &str) -> Scene {
    Sketch::new(text).open(&[]).unwrap()
}

#[track_caller]
fn level(text: &str) -> Level {
    open(text).level().clone()
}

fn warnings(scene: &Scene) -> String {
    scene.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

/// The names of the nodes that are shown, joined.
fn shown(level: &Level) -> String {
    let nodes = level.nodes().iter().filter(|node| node.is_visible && !node.is_destroyed);
    nodes.filter_map(|node| node.name.as_deref()).collect::<Vec<_>>().join(" ")
}

#[test]
fn mistakes_show_their_line_and_cure() {
    for (text, expected) in [
        ("[[nodes]]\nname = 'door'\nlinks = ['dor']", "did you mean `door`?"),
        ("[[nodes]]\nname = 'a'\nlinks = 'a'", "links = [\"NAME\"]"),
        ("[[nodes]]\nname = 'a'\nstatic = true\n[[nodes]]\nlinks = ['a']", "`a` is static"),
        ("[[nodes]]\nstatic = true\ntouch = 'fire'", "does not apply to a static node"),
        ("[[nodes]]\naction = 'toggel'", "did you mean `toggle`?"),
        ("[presets.gem]\n[[nodes]]\npreset = 'gems'", "did you mean `gem`?"),
        ("[[nodes]]\npreset = 'gem'", "no preset is named `gem`"),
        ("[presets.gem]\nvisibel = true", "did you mean `visible`?"),
        ("[presets.gem]\n[[nodes]]\ninventory.gen = 1", "did you mean `gem`?"),
        ("[presets.gem]\n[[nodes]]\ninventory.gem = -1", "a whole number from 0"),
        ("level.up = [0, 1, 0]\n[[nodes]]\ncollider.box = [0, 0, 1, 1]", "needs `height`"),
        ("[[nodes]]\ncollider.box = [1, 0, 0, 1]", "lower numbers first"),
        ("[[nodes]]\nname = 'me'\n[level]\nplayer = 'me'", "has no box"),
        ("[objects.a.variables]\nx = 3", "type = \"real\""),
        ("[objects.a.variables]\nx.type = 'colour'", "did you mean `color`?"),
        ("[objects.a.variables]\nx = { type = 'ratio', default = 2 }", "from 0 to 1"),
        ("format = 1\nplay = []", "belongs in a variant"),
    ] {
        let error = Sketch::new(text).open(&[]).expect_err(text);
        assert_says(&error, expected);
        assert_eq!(error.line(), Some(text.lines().count()), "{error}");
    }
}

#[test]
fn the_demo_can_be_played_on_foot() {
    use goldraster::glam::vec2;
    let mut scene = Scene::open("scenes/level.toml").unwrap();
    assert_eq!(warnings(&scene), "");
    let mut walk = |x, z| {
        scene.play(|level| level.walk("player", vec2(x, z))).unwrap();
        scene.level().clone()
    };
    let stopped = walk(0.0, -9.0);
    assert!((stopped.node("player").unwrap().position.z - 0.33).abs() < 0.01);
    walk(0.0, 1.3);
    assert!(!walk(-1.35, 0.0).node("door").unwrap().is_visible);
    walk(1.35, 0.0);
    let inside = walk(0.0, -2.5);
    assert!(inside.node("lamp").unwrap().is_lit && !inside.node("chest").unwrap().is_destroyed);
    let end = walk(0.0, -9.0);
    let carried: u32 = end.node("player").unwrap().inventory.values().sum();
    let lying = shown(&end).matches('-').count() as u32;
    assert!(carried > 0 && carried + lying == 7, "{carried} and {lying}");
}
