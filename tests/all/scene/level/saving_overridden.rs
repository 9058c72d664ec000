//! Saving a level that was opened with a variant or with settings.

use std::fs;

use goldraster::glam::{Vec3, vec3};
use goldraster::{Level, Overrides, Result, Variable};

use super::{Sketch, assert_says};

const BASE: &str = "
[presets.lever]
links = ['b']

[presets.crate]
matrix = [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,0,1]

[[nodes]]
name = 'a'
links = ['b']

[[nodes]]
name = 'b'

[[nodes]]
name = 'c'
preset = 'crate'

[[nodes]]
preset = 'lever'
";

type Change = fn(&mut Level) -> Result<()>;

/// The file after a save, and how that went.
fn save(text: &str, overrides: Overrides, change: Change) -> (String, Result<()>) {
    let sketch = Sketch::new(text);
    let mut scene = sketch.open_with(&overrides).unwrap();
    scene.play(change).unwrap();
    let outcome = scene.save(sketch.path("scene.toml"));
    sketch.open(&[]).unwrap();
    (fs::read_to_string(sketch.path("scene.toml")).unwrap(), outcome)
}

#[test]
fn a_change_to_what_the_variant_gives_is_saved_in_the_variant() {
    let cases: [(&str, Change, &str); 9] = [
        ("nodes.a.links = ['c']", |it| it.link("a", 0), r#"nodes.a.links = ["c", "a"]"#),
        ("nodes.0 = { links = ['c'] }", |it| it.unlink("a", "c"), "nodes.0 = { links = [] }"),
        (
            "presets.lever.links = ['c']",
            |it| it.link(3, 0),
            "presets.lever.links = ['c']\nnodes.3.links = [\"c\", \"a\"]",
        ),
        ("nodes.b.visible = false", |it| it.set_visible("b", true), "nodes.b.visible = true"),
        (
            "nodes.b.light.radius = 1",
            |it| it.set_lit("b", false),
            "nodes.b.light.radius = 1\nnodes.b.light.active = false",
        ),
        (
            "nodes.c.scale = 5",
            |it| it.move_to("c", Vec3::X),
            "nodes.c.scale = 5\nnodes.c.position = [1, 0, 0]",
        ),
        (
            "nodes.c.name = 'gate'",
            |it| it.link("b", "gate"),
            "nodes.c.name = 'gate'\nnodes.b.links = [\"gate\"]",
        ),
        (
            "nodes.c.name = 'gate'",
            |it| it.link("gate", "gate"),
            "nodes.c.name = 'gate'\nnodes.2.links = [\"gate\"]",
        ),
        (
            "presets.lever.variables.x = 1",
            |it| it.set_preset_variable("lever", "x", Variable::Integer(2)),
            "presets.lever.variables.x = 2",
        ),
    ];
    for (before, change, after) in cases {
        let file = |variant| format!("{BASE}\n[variants.v]\n{variant}\n");
        let (saved, outcome) = save(&file(before), Overrides::new().variant("v"), change);
        outcome.unwrap();
        assert_eq!(saved, file(after));
    }
}

#[test]
fn any_other_change_is_saved_in_the_scene() {
    let text = format!("{BASE}\n[variants.v]\nnodes.a.links = ['c']\nnodes.b.scale = 2\n");
    let (saved, _) = save(&text, Overrides::new().variant("v"), |level| level.link("b", "c"));
    assert_eq!(saved, text.replace("name = 'b'", "name = 'b'\nlinks = [\"c\"]"));
}

#[test]
fn nothing_of_a_setting_is_saved_with_a_change() {
    let links = "name = 'a'\nlinks = ['b']";
    let cases: [(&str, Change, [&str; 2]); 6] = [
        ("nodes.a.links=['c']", |it| it.link(0, 0), [links, "name = 'a'\nlinks = [\"b\", \"a\"]"]),
        ("nodes.a.links=['c', 'b']", |it| it.unlink(0, 1), [links, "name = 'a'\nlinks = []"]),
        ("nodes.a.links=['c']", |it| it.unlink(0, 2), [links, links]),
        ("nodes.c.name=gate", |it| it.link(0, 2), [links, "name = 'a'\nlinks = [\"b\", \"c\"]"]),
        (
            "presets.lever.links=['c']",
            |it| it.link(3, 0),
            ["preset = 'lever'", "preset = 'lever'\nlinks = [\"b\", \"a\"]"],
        ),
        (
            "nodes.c.scale=5",
            |it| it.move_to("c", vec3(7.0, 8.0, 9.0)),
            ["'crate'", "'crate'\nmatrix = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 7, 8, 9, 1]"],
        ),
    ];
    for (setting, change, [old, new]) in cases {
        let (saved, outcome) = save(BASE, Overrides::new().set(setting), change);
        outcome.unwrap();
        assert_eq!(saved, BASE.replace(old, new), "{setting}");
    }
}

#[test]
fn a_link_to_a_node_that_only_a_setting_names_gives_it_that_name() {
    let (saved, _) = save(BASE, Overrides::new().set("nodes.3.name=d"), |it| it.link("b", "d"));
    let linked = BASE.replace("name = 'b'", "name = 'b'\nlinks = [\"d\"]");
    assert_eq!(saved, linked.replace("= 'lever'", "= 'lever'\nname = \"d\""));
}

#[test]
fn a_change_that_has_no_place_in_the_file_is_refused() {
    let text = format!("{BASE}\n[variants.v]\nnodes.a.links.0 = 'c'\n");
    let set = |setting| Overrides::new().set(setting);
    let cases: [(Overrides, Change, &str); 5] = [
        (set("nodes.b.light.radius=1"), |it| it.set_lit("b", false), "needs `radius`"),
        (set("nodes=[{}, {}, {}, {}]"), |it| it.set_visible(3, false), "an override"),
        (set("nodes.3={}"), |it| it.set_visible(3, false), "an override"),
        (set("nodes.3={}"), |it| it.link(0, 3), "an override"),
        (Overrides::new().variant("v"), |it| it.link(0, 1), "one whole list"),
    ];
    for (overrides, change, cause) in cases {
        let (saved, outcome) = save(&text, overrides, change);
        assert_says(&outcome.unwrap_err(), cause);
        assert_eq!(saved, text);
    }
}
