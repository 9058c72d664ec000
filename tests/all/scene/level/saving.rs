//! Writing a level back into its file.

use std::fs;

use goldraster::glam::{Vec3, vec2, vec3};
use goldraster::{Level, Overrides, Result, Scene, Variable};
use proptest::prelude::*;

use super::{Sketch, assert_says};

/// Saves over the scene's own file, and returns that.
pub fn saved(scene: &mut Scene) -> String {
    let path = scene.files()[0].clone();
    scene.save(&path).unwrap();
    fs::read_to_string(path).unwrap()
}

#[track_caller]
fn after<T>(text: &str, change: impl FnOnce(&mut Level) -> Result<T>) -> String {
    let sketch = Sketch::new(text);
    let mut scene = sketch.open(&[]).unwrap();
    scene.play(change).unwrap();
    let first = saved(&mut scene);
    assert_eq!(saved(&mut scene), first);
    first
}

#[test]
fn only_the_changed_values_are_touched() {
    let text = "# Top\n[[nodes]] # First\n  light.radius=0x10\n  name   = 'a'  # Mine\n  light.color = [ 1,1,1 ]\n\n# Second\n[[nodes]]\nvisible = true # Yes\n";
    let expected = "# Top\n[[nodes]] # First\n  light.radius=0x10\n  name   = 'a'  # Mine\n  light.color = [ 1,1,1 ]\n  light.active = false\n  links = [\"node-1\"]\n\n# Second\n[[nodes]]\nvisible = false # Yes\nname = \"node-1\"\n";
    assert_eq!(after(text, |_| Ok(())), text);
    let change = |level: &mut Level| {
        level.link(0, 1)?;
        level.fire(0)?;
        level.set_lit(0, false)
    };
    assert_eq!(after(text, change), expected);
}

#[test]
fn a_list_of_links_keeps_its_lines_and_comments() {
    let file = |links: &str| {
        format!(
            "nodes = [{{ name = 'a' }}, {{ name = 'b' }}, {{ name = 'c' }}, {{ links = {links} }}]"
        )
    };
    let change = |level: &mut Level| level.unlink(3, 0).and_then(|()| level.link(3, 2));
    for (before, expected) in [
        ("['a']", "[\"c\"]"),
        ("[\n  'a',\n  'b' # Bell\n]", "[\n  'b', # Bell\n  \"c\",\n]"),
        ("[\n  'b', # Bell\n  'a'\n]", "[\n  'b', # Bell\n  \"c\",\n]"),
    ] {
        assert_eq!(after(&file(before), change), file(expected));
    }
}

/// The same level, as different people would write it.
const STYLES: [&str; 4] = [
    "presets = { gem = { mesh = 'cube', scale = 0.1 } }
    nodes = [{ name = 'é \"1\"', light = { radius = 1 }, inventory = { gem = 2 } }, {}, { preset = 'gem' }]",
    "nodes = [ # All\n{ name = 'é \"1\"', light.radius = 1, inventory.gem = 2, links = [\n] },\n{ inventory = {} },\n{ preset = 'gem' } # Last\n]
    [presets.gem.collider]\nbox = [0, 0, 1, 1]",
    "[[nodes]]\nname = 'é \"1\"'\n[nodes.light]\nradius = 1\n[nodes.inventory]\ngem = 2\n[presets.gem]\nmesh = 'cube'
    [[nodes]]\n[[nodes]]\npreset = 'gem'\n[nodes.variables] # None",
    "presets.gem.matrix = [2,0,0,0, 0,2,0,0, 0,0,2,0, 1,1,1,1]\n[[nodes]]\ninventory.gem = 2\nname = 'é \"1\"'\nlight.radius = 1
    links = ['b' # B\n, 'b',\n'c']\n[[nodes]]\nname = 'b'\n[[nodes]]\npreset = 'gem'\nname = 'c'\n[output]\nsize = [1, 1]",
];

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn whatever_happens_reads_back_the_same(
        text in prop::sample::select(&STYLES[..]),
        steps in prop::collection::vec((0..10, 0..9_usize, 0..9_usize, any::<String>(), -9.0..9.0_f32), 0..12),
    ) {
        let sketch = Sketch::new(text);
        let mut scene = sketch.open(&[]).unwrap();
        for (step, a, b, word, x) in steps {
            let [a, b] = [a, b].map(|node| node % scene.level().nodes().len());
            let change = |level: &mut Level| match step {
                0 => level.link(a, b),
                1 => level.unlink(a, b),
                2 => level.fire(a).map(drop),
                3 => level.destroy(a).map(drop),
                4 => level.collect(a, b).map(drop),
                5 => level.move_to(a, vec3(x, 1e-9, 3e20)),
                6 => level.set_inventory(a, "gem", b as u32),
                7 => level.set_variable(a, "a note", Variable::Text(word + "\n'''")),
                8 => level.set_preset_variable("gem", "a note", Variable::Real(x.into())),
                _ => level.spawn("gem", Vec3::splat(x)).map(drop),
            };
            scene.play(change).unwrap();
        }
        let file = saved(&mut scene);
        prop_assert!(file.matches(" # ").count() >= text.matches(" # ").count());
        prop_assert_eq!(state(sketch.open(&[]).unwrap().level()), state(scene.level()), "{}", file);
    }
}

fn state(level: &Level) -> Vec<String> {
    let describe = |(at, node): (usize, &goldraster::LevelNode)| {
        let flags = [node.is_visible, node.is_lit, node.is_solid, node.is_destroyed];
        let (note, place) = (level.variable(at, "a note").ok(), (node.position, node.bounds()));
        format!(
            "{:?}",
            (&node.name, &node.preset, flags, place, &node.links, &node.inventory, note)
        )
    };
    level.nodes().iter().enumerate().map(describe).collect()
}

#[test]
fn a_saved_game_draws_the_same_and_plays_on_the_same() {
    let assets =
        std::path::absolute("scenes/assets").unwrap().display().to_string().replace('\\', "/");
    let text = fs::read_to_string("scenes/level.toml").unwrap().replace("assets", &assets);
    let (sketch, small) = (Sketch::new(&text), Overrides::new().size(160, 90));
    let mut scene = sketch.open_with(&small.clone().variant("spilled")).unwrap();
    saved(&mut scene);
    let mut again = sketch.open_with(&small).unwrap();
    for _ in 0..2 {
        assert!(scene.render().unwrap() == again.render().unwrap());
        let walk = |level: &mut Level| level.walk("player", vec2(0.3, -3.0));
        assert_eq!(scene.play(walk).unwrap(), again.play(walk).unwrap());
    }
}

#[test]
fn the_encoding_and_line_ends_stay() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let (sketch, text) = (Sketch::new(""), "# Café\r\n[[nodes]]\r\n");
        let path = sketch.path("scene.toml");
        fs::write(&path, encode(text)).unwrap();
        let mut scene = sketch.open(&[]).unwrap();
        scene.play(|level| level.set_visible(0, false)).unwrap();
        scene.save(&path).unwrap();
        assert_eq!(fs::read(path).unwrap(), encode(&format!("{text}visible = false\r\n")));
    }
}

#[test]
fn a_file_that_was_not_decoded_exactly_is_never_saved() {
    let latin1 = b"[[nodes]]\n# Caf\xe9\n";
    let sketch = Sketch::new("");
    fs::write(sketch.path("scene.toml"), latin1).unwrap();
    let mut scene = sketch.open(&[]).unwrap();
    scene.play(|level| level.set_visible(0, false)).unwrap();
    for name in ["scene.toml", "copy.toml"] {
        let error = scene.save(sketch.path(name)).unwrap_err();
        assert!(error.message().contains("line 2 is not valid UTF-8"), "{error}");
    }
    assert_eq!(fs::read(sketch.path("scene.toml")).unwrap(), latin1);
    assert!(!sketch.path("copy.toml").exists());
}

#[test]
fn text_that_was_not_decoded_exactly_is_not_saved_even_once_its_file_has_gone() {
    let sketch = Sketch::new("");
    let path = sketch.path("scene.toml");
    fs::write(&path, b"# Caf\xe9\n[[nodes]]\n").unwrap();
    let mut scene = sketch.open(&[]).unwrap();
    fs::remove_file(&path).unwrap();
    assert_says(&scene.save(&path).unwrap_err(), "saving would damage it");
    assert!(!path.exists());
}

#[test]
fn settings_are_not_saved_and_nobody_elses_edit_is_lost() {
    let sketch = Sketch::new("[[nodes]]\nname = 'a'\n");
    let mut scene = sketch.open(&["nodes.a.visible=false"]).unwrap();
    assert_eq!(saved(&mut scene), "[[nodes]]\nname = 'a'\n");
    let mut replaced = sketch.open(&["nodes=[{}, {}]"]).unwrap();
    assert_says(&replaced.save(sketch.path("scene.toml")).unwrap_err(), "an override");
    sketch.write("scene.toml", "# Newer");
    assert_says(&scene.save(sketch.path("scene.toml")).unwrap_err(), "has changed since");
    scene.save(sketch.path("copy.toml")).unwrap();
    assert_eq!(fs::read_to_string(sketch.path("scene.toml")).unwrap(), "# Newer");
}
