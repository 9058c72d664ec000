//! Firing, chains, loops, and what is spilled and collected.

use goldraster::glam::{Vec3, vec3};
use goldraster::{Event, Light, Object, Overrides};
use proptest::prelude::*;

use super::super::outline;
use super::{Sketch, assert_says, level, open, shown, warnings};

const ROW: &str = "
output.size = [3, 1]
meshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }
nodes = [
    { name = 'a', mesh = 'dot', links = ['b'] },
    { name = 'b', mesh = 'dot', position = [1, 0], links = ['c'] },
    { name = 'c', mesh = 'dot', position = [2, 0], visible = false },
]
variants.once.play = [{ fire = 'a' }]";

#[test]
fn firing_toggles_down_a_chain_in_the_order_given() {
    let draw =
        |overrides| outline(&Sketch::new(ROW).open_with(&overrides).unwrap().render().unwrap());
    let fired = |nodes: &[&str]| nodes.iter().copied().fold(Overrides::new(), Overrides::fire);
    assert_eq!(draw(fired(&[])), "##.");
    assert_eq!(draw(fired(&["a"])), "#.#");
    assert_eq!(draw(fired(&["a", "1"])), "#..");
    assert_eq!(draw(fired(&["a", "a"])), "##.");
    assert_eq!(draw(fired(&["b"]).variant("once")), "#..");
    assert_eq!(draw(fired(&["a"]).set("nodes.b.links=[]")), "#..");
}

#[cfg(feature = "cli")]
#[test]
fn the_flag_fires_and_says_when_it_cannot() {
    let project = crate::program::Project::new();
    project.write("row.toml", ROW);
    let json = project.json(0, &["explain", "row.toml", "2", "0", "--fire", "a"]);
    assert_eq!(json["color"][0], 255);
    let warning = project.run(0, &["render", "row.toml", "--fire", "c"]).stderr;
    assert!(warning.contains("`c` has no links"), "{warning}");
    let error = project.run(2, &["render", "row.toml", "--fire", "d"]).stderr;
    assert!(error.contains("--fire d: no node is named `d`"), "{error}");
}

#[test]
fn a_node_with_a_light_toggles_that_and_the_light_follows_it() {
    let mut level = level(
        "nodes = [{ name = 'switch', links = ['lamp'] }, { name = 'lamp', rotation = [0, 90, 0], \
         light = { radius = 4, offset = [1, 0, 0], active = false } }]",
    );
    assert_eq!(level.lights(), []);
    level.fire("switch").unwrap();
    level.move_to("lamp", vec3(0.0, 5.0, 0.0)).unwrap();
    assert_eq!(shown(&level), "switch lamp");
    assert_eq!(level.lights(), [Light::point(vec3(1.0, 5.0, 0.0), 4.0, Vec3::ONE)]);
    level.destroy("lamp").unwrap();
    assert_eq!(level.lights(), []);
}

#[test]
fn each_action_does_its_own_and_passes_the_firing_on() {
    let mut level = level(
        "nodes = [
            { links = ['on'] },
            { name = 'on', action = 'on', visible = false, links = ['off'] },
            { name = 'off', action = 'off', links = ['none'] },
            { name = 'none', action = 'none', links = ['destroy'] },
            { name = 'destroy', action = 'destroy', links = ['toggle'] },
            { name = 'toggle' },
        ]",
    );
    for _ in 0..2 {
        level.fire(0).unwrap();
        assert_eq!(shown(&level), "on none");
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn in_any_graph_exactly_the_nodes_within_reach_toggle(
        links in prop::collection::vec((0..8_usize, 0..8_usize), 0..20),
    ) {
        let mut level = level(&"[[nodes]]\n".repeat(8));
        links.iter().for_each(|&(from, to)| level.link(from, to).unwrap());
        level.fire(0).unwrap();
        let mut is_reached = [false; 8];
        for &(from, to) in links.iter().cycle().take(8 * links.len()) {
            is_reached[to] |= from == 0 || is_reached[from];
        }
        let is_hidden: Vec<_> = level.nodes().iter().map(|node| !node.is_visible).collect();
        prop_assert_eq!(is_hidden, is_reached);
    }
}

#[test]
fn a_long_ring_ends_without_filling_the_stack() {
    let node = |at| {
        format!("{{ name = 'n{at}', action = 'destroy', links = ['n{}'] }},", (at + 1) % 30_000)
    };
    let mut level = level(&format!("nodes = [{}]", (0..30_000).map(node).collect::<String>()));
    level.fire("n0").unwrap();
    assert_eq!(shown(&level), "");
}

#[test]
fn an_object_has_its_own_action_and_decides_whether_the_chain_goes_on() {
    let lift = Object::new().action(|level, lift| {
        let above = level.node(lift)?.position + Vec3::X;
        level.move_to(lift, above)?;
        if above.x == 2.0 { level.fire(lift).map(drop) } else { Ok(()) }
    });
    let overrides = Overrides::new().set("nodes.b.object=lift").object("lift", lift);
    let sketch = Sketch::new(&ROW.replace("position = [1, 0], ", "").replace("[2, 0]", "[0, 0]"));
    let mut scene = sketch.open_with(&overrides.set("nodes.a.visible=false")).unwrap();
    let mut fire =
        || (scene.play(|level| level.fire("a")).unwrap(), outline(&scene.render().unwrap()));
    assert_eq!(fire(), (vec![Event::Fired(0), Event::SetOff(1)], ".#.".into()));
    assert_eq!(fire().1, "#.#");
}

const CHEST: &str = "
level.up = [0, 1, 0]
presets = { gem = { mesh = 'cube', scale = 0.1 }, crystal = { preset = 'gem', links = ['bell'] } }
nodes = [
    { name = 'chest', mesh = 'cube', position = [5, 1, 5], inventory = { crystal = 3, gem = 4 }, links = ['alarm'] },
    { name = 'wall', mesh = 'cube', position = [6.1, 1, 5], scale = [1, 1, 9] },
    { name = 'alarm' }, { name = 'bell' }, { name = 'thief' },
]";

#[test]
fn a_destroyed_owner_spills_collectable_nodes_apart_on_its_floor_and_clear_of_walls() {
    let mut level = level(CHEST);
    level.destroy("chest").unwrap();
    let spilled = "crystal-1 crystal-2 crystal-3 gem-1 gem-2 gem-3 gem-4";
    assert_eq!(shown(&level), format!("wall bell thief {spilled}"));
    assert_eq!(level.collisions(), [[0; 2]; 0]);
    for item in &level.nodes()[5..] {
        assert!(item.bounds().unwrap().min.y.abs() < 1e-6 && !item.is_solid);
        assert!(item.position.distance(vec3(5.0, 0.0, 5.0)) < 3.0);
    }
    assert_eq!(level.destroy("chest").unwrap(), []);
    for item in ["crystal-2", "gem-1", "gem-4", "gem-4"] {
        level.collect(item, "thief").unwrap();
    }
    let carried = [("crystal".into(), 1), ("gem".into(), 2)].into();
    assert_eq!(level.node("thief").unwrap().inventory, carried);
    assert!(!level.node("bell").unwrap().is_visible);
}

#[test]
fn a_spill_that_cannot_be_made_changes_nothing() {
    let mut level = level(&CHEST.replace("gem = 4", "gem = 4000000000"));
    assert_says(&level.destroy("chest").unwrap_err(), "the limit is 1000000 nodes");
    assert_eq!(shown(&level), "chest wall alarm bell thief");
    let scene = open(&CHEST.replace("scale = 0.1", "light.active = true"));
    assert!(warnings(&scene).contains("`gem` cannot be spilled: a light needs `radius`"));
}

#[test]
fn a_static_node_shines_and_does_nothing_else() {
    let mut level =
        level("nodes = [{ mesh = 'cube', static = true, light.radius = 1 }, { mesh = 'cube' }]");
    assert_eq!((level.lights().len(), level.collisions().len()), (1, 0));
    assert_says(&level.move_to(0, Vec3::X).unwrap_err(), "static");
    assert_says(&level.link(1, 0).unwrap_err(), "static");
}

#[test]
fn firing_cannot_pass_the_limit_on_lights() {
    let lamps = "[[nodes]]\nlight.radius = 1\n".repeat(1024);
    let last = "[[nodes]]\nname = 'a'\nlinks = ['a']\nlight = { radius = 1, active = false }";
    let error = Sketch::new(&(lamps + last)).open_with(&Overrides::new().fire("a")).unwrap_err();
    assert_says(&error, "at most 1024 active lights");
}
