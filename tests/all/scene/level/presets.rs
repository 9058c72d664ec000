//! What nodes inherit.

use goldraster::Light;
use goldraster::glam::{Vec3, vec3};

use super::{Sketch, assert_says, level, open, warnings};

const LAMPS: &str = "
presets.dim = { position = [1, 2, 3], light = { color = [1, 0, 0], brightness = 0.5 } }
presets.wide = { preset = 'dim', light.radius = 9 }
nodes = [
    { name = 'a', preset = 'wide' },
    { name = 'b', preset = 'wide', position = [4, 5], light.color = [0, 1, 0] },
    { preset = 'dim', light.radius = 2, matrix = [1,0,0,0, 0,1,0,0, 0,0,1,0, 7,8,9,1] },
    { preset = 'wide', light = { sun = true, direction = [0, 1, 0] } },
]";

#[test]
fn own_keys_win_table_by_table_down_a_chain() {
    let expected = [
        Light::point(vec3(1.0, 2.0, 3.0), 9.0, Vec3::X / 2.0),
        Light::point(vec3(4.0, 5.0, 0.0), 9.0, Vec3::Y / 2.0),
        Light::point(vec3(7.0, 8.0, 9.0), 2.0, Vec3::X / 2.0),
        Light::sun(Vec3::Y, Vec3::X / 2.0),
    ];
    assert_eq!(level(LAMPS).lights(), expected);
}

#[test]
fn a_setting_changes_every_user_of_a_preset_or_just_one() {
    let settings = ["presets.dim.light.brightness=2", "nodes.a.light.active=false"];
    let lights = Sketch::new(LAMPS).open(&settings).unwrap().level().lights();
    let colors: Vec<_> = lights.iter().map(|light| light.color).collect();
    assert_eq!(colors, [Vec3::Y * 2.0, Vec3::X * 2.0, Vec3::X * 2.0]);
    let error = Sketch::new(LAMPS).open(&["presets.wid.visible=false"]).unwrap_err();
    assert_says(&error, "did you mean `wide`?");
}

#[test]
fn one_preset_serves_instances_and_static_nodes() {
    let level = level(
        "presets.coin = { mesh = 'cube', touch = 'collect' }
        nodes = [{ preset = 'coin' }, { preset = 'coin', static = true }]",
    );
    assert!(level.nodes()[0].bounds().is_some() && level.nodes()[1].bounds().is_none());
}

#[test]
fn a_cycle_names_its_members_even_if_nothing_uses_it() {
    let error = Sketch::new("[presets]\na.preset = 'b'\nb.preset = 'c'\nc.preset = 'b'").open(&[]);
    assert_says(&error.unwrap_err(), "cycle: `b` starts from `c` starts from `b`");
}

#[test]
fn a_mistake_points_into_the_preset_used_or_not() {
    let preset = "[presets.lamp]\nlight = { radius = -1 }\n[[nodes]]\nmesh = 'cube'\n";
    assert!(warnings(&open(preset)).contains("scene.toml:2"));
    let error = Sketch::new(&format!("{preset}preset = 'lamp'")).open(&[]).unwrap_err();
    assert_eq!(error.line(), Some(2));
}

#[test]
fn a_small_file_cannot_ask_for_endless_copies() {
    let link = |at| format!("p{at}.preset = 'p{}'\n", at + 1);
    let chain = format!("[presets]\n{}p70 = {{}}", (0..70).map(link).collect::<String>());
    assert_says(&Sketch::new(&chain).open(&[]).unwrap_err(), "at most 64");
    let (links, users) = ("'a',".repeat(5000), "{ preset = 'p' },".repeat(5000));
    let wide = format!("presets.p.links = [{links}]\nnodes = [{users}]");
    assert_says(&Sketch::new(&wide).open(&[]).unwrap_err(), "at most 16000000 values");
}
