//! Linking, firing and walking.

use std::fs;
use std::time::Duration;

use glam::{Vec2, vec2};

use super::{Button, ESCAPE, OUTPUT, Studio, User};
use crate::window::input::SAVE;
use crate::{Level, Overrides, Scene, Window};

const ROOM: &str = "
nodes = [
    { name = 'switch', mesh = 'quad', scale = 30, position = [100, 100] }, # Mine
    { mesh = 'quad', scale = 30, position = [300, 100] },
    { name = 'unseen', position = [200, 50] },
]
";
const SWITCH: Vec2 = vec2(80.0, 80.0);
const DOOR: Vec2 = vec2(280.0, 120.0);

impl User<'_> {
    fn press_at(&mut self, pointer: Vec2, key: char) {
        self.input.pointer = pointer;
        self.press(&key.to_string());
    }

    fn link(&mut self, ends: [Vec2; 2]) {
        ends.into_iter().for_each(|end| self.press_at(end, 'l'));
    }

    fn hold(&mut self, key: char, frames: usize) {
        self.input.held = vec![key];
        (0..frames).for_each(|_| _ = self.tick(Duration::from_millis(100)));
        self.input.held.clear();
    }

    fn level(&self) -> &Level {
        self.viewer.stage.game().unwrap().scene.level()
    }
}

#[test]
fn links_are_made_drawn_hidden_fired_and_saved_without_what_was_played() {
    let studio = Studio::new();
    studio.write(&[ROOM, OUTPUT]);
    let mut user = studio.user();
    let path = studio.path("scenes/box.toml");
    let home = studio.scene().render().unwrap();
    user.link([SWITCH, DOOR]);
    assert_ne!(user.viewer.canvas.pixels[100 * 400 + 170], 0);
    user.press("k");
    assert!(user.sees_rows(&home, 0..250) && user.viewer.title().contains(".toml*"));

    user.input.pointer = SWITCH;
    user.drag(Button::Left, Vec2::ZERO);
    assert!(!user.sees_rows(&home, 0..250) && user.results().is_empty());
    let played = user.viewer.canvas.pixels[..250 * 400].to_vec();
    user.press(&SAVE.to_string());
    let linked = ROOM.replace("100, 100]", "100, 100], links = [\"node-1\"]");
    let expected = linked.replace("300, 100]", "300, 100], name = \"node-1\"") + OUTPUT;
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    user.wait();
    assert!(user.sees(&home) && !user.viewer.title().contains('*'));
    user.press("f");
    let fired = Scene::open_with(&path, &Overrides::new().fire("switch")).unwrap();
    assert!(user.sees_rows(&fired.render().unwrap(), 0..250));
    assert_eq!(user.viewer.canvas.pixels[..250 * 400], played);
    user.press("r");
    assert!(user.sees_rows(&home, 0..250));
}

#[test]
fn an_unseen_node_is_linked_by_its_mark_and_unsaved_links_outlast_a_reload_and_one_escape() {
    let studio = Studio::new();
    studio.write(&[ROOM, OUTPUT]);
    let mut user = studio.user();
    user.link([SWITCH, vec2(203.0, 52.0)]);
    user.link([SWITCH, DOOR]);
    user.link([SWITCH, DOOR]);
    studio.write(&[&ROOM.replace("    { name = 'unseen'", "{},\n{ name = 'unseen'"), OUTPUT]);
    user.wait();
    assert_eq!(user.level().nodes()[0].links, [3]);
    user.press(&ESCAPE.to_string());
    assert!(!user.viewer.is_closed && user.viewer.printed.messages.contains("unsaved"));
    user.press(&ESCAPE.to_string());
    assert!(user.viewer.is_closed);
}

#[test]
fn an_unsaved_link_stays_on_its_nodes_whatever_an_editor_does() {
    let switch = "{ name = 'switch', mesh = 'quad', scale = 30, position = [100, 100] }";
    let door = "{ mesh = 'quad', scale = 30, position = [300, 100] }";
    let other = "{ mesh = 'quad', scale = 30, position = [200, 200] }";
    let renamed = &switch.replace("'switch'", "'lever'");
    let named = &door.replace("mesh", "name = 'door', mesh");
    let moved = &door.replace("300", "310");
    let cases: [(&[&str], Option<[usize; 2]>); 9] = [
        (&["{}", switch, other, door, other], Some([1, 3])),
        (&[other, door, switch], Some([2, 1])),
        (&[door, switch], Some([1, 0])),
        (&[other, renamed, named], Some([1, 2])),
        (&[switch, moved, other], Some([0, 1])),
        (&[switch, other], None),
        (&[switch, other, other], None),
        (&[switch, "{ mesh = 'cube' }", other], None),
        (&[door, other], None),
    ];
    for (nodes, expected) in cases {
        let studio = Studio::new();
        let write =
            |nodes: &[&str]| studio.write(&["nodes = [", &nodes.join(",\n"), "]\n", OUTPUT]);
        let saved_links = |user: &mut User| {
            user.press(&SAVE.to_string());
            let scene = studio.scene();
            let nodes = scene.level().nodes().iter().enumerate();
            let links = nodes.flat_map(|(from, it)| it.links.iter().map(move |&to| [from, to]));
            links.collect::<Vec<_>>()
        };
        write(&[switch, door, other]);
        let mut user = studio.user();
        user.link([SWITCH, DOOR]);
        write(nodes);
        user.wait();
        assert_eq!(saved_links(&mut user), expected.as_slice(), "{nodes:?}");
        assert_eq!(user.viewer.printed.messages.contains("set aside"), expected.is_none());
        if expected.is_none() {
            write(&[other, switch, door]);
            user.wait();
            assert_eq!(saved_links(&mut user), [[1, 2]], "{nodes:?}");
        }
    }
}

#[test]
fn a_link_is_saved_without_those_of_the_overrides() {
    let variant = "[variants.v]\nnodes.switch.links = ['unseen']\n";
    let named = ROOM.replace("{ mesh", "{ name = 'door', mesh");
    let linked = named.replace("100, 100]", "100, 100], links = [\"door\"]");
    let in_variant = variant.replace("'unseen'", "\"unseen\", \"door\"");
    for (overrides, expected) in [
        (Overrides::new().variant("v"), [&*named, OUTPUT, &in_variant]),
        (Overrides::new().set("nodes.switch.links=['unseen']"), [&*linked, OUTPUT, variant]),
    ] {
        let studio = Studio::new();
        studio.write(&[&named, OUTPUT, variant]);
        let path = studio.path("scenes/box.toml");
        let mut user =
            User::of(Window::of_scene(&path, &overrides, None, &studio.workers).unwrap());
        user.link([SWITCH, DOOR]);
        user.press(&SAVE.to_string());
        assert_eq!(fs::read_to_string(&path).unwrap(), expected.concat());
    }
}

#[test]
fn the_camera_walks_on_the_floor_sets_off_a_trigger_and_stops_at_a_wall() {
    let studio = Studio::new();
    studio.write(&[
        "nodes = [
            { mesh = 'cube', position = [0, -1, 0], scale = [20, 1, 20] },
            { mesh = 'cube', position = [0, 1, -6] },
            { collider = { box = [-1, -3, 1, -2], height = [0, 1] }, touch = 'fire', links = ['lamp'] },
            { name = 'lamp', light = { radius = 5, active = false } },
        ]
        camera = { kind = 'perspective', position = [0, 1.5, 0], target = [0, 1, -1] }\n",
        OUTPUT,
    ]);
    let mut user = studio.user();
    user.press("g");
    user.hold('w', 30);
    let eye = user.viewer.stage.view().unwrap().eye;
    assert!(eye.abs_diff_eq(glam::dvec3(0.0, 1.5, -4.75), 0.01), "{eye}");
    assert!(user.level().node("lamp").unwrap().is_lit);
    assert!(user.viewer.stage.view().unwrap().forward.abs_diff_eq(glam::DVec3::NEG_Z, 1e-5));
    user.press("g");
    user.hold('w', 30);
    assert!(user.viewer.stage.view().unwrap().eye.z < -7.0);
}

#[test]
fn in_a_room_the_camera_follows_the_player() {
    let studio = Studio::new();
    studio.write(&[ROOM, "level.player = 'switch'\n", OUTPUT]);
    let mut user = studio.user();
    user.press("g");
    user.hold('d', 10);
    user.hold('w', 1);
    let player = user.level().nodes()[0].position.truncate();
    let eye = user.viewer.stage.view().unwrap().eye.as_vec3().truncate();
    assert!(player.abs_diff_eq(vec2(240.0, 70.0), 0.1), "{player}");
    assert!((eye - player).abs_diff_eq(vec2(100.0, 50.0), 0.01), "{eye}");

    studio.write(&[ROOM, "level.player = 'switch' # Edited\n", OUTPUT]);
    user.wait();
    user.hold('d', 1);
    assert_eq!(user.level().nodes()[0].position.round().x, 130.0);
    assert_eq!(user.viewer.stage.view().unwrap().eye.round().x, 230.0);
}
