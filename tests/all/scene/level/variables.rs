//! Typed variables, and files that are older than their objects.

use goldraster::Variable::{Boolean, Color, Integer, Preset, Ratio, Real, Text};
use goldraster::glam::Vec4;
use goldraster::{Object, Overrides};

use super::{Sketch, assert_says, level, warnings};

#[test]
fn a_value_is_converted_where_nothing_is_lost_and_otherwise_warned_of_and_kept() {
    let (real, text) = (Real(-1.0), |text: &str| Text(text.into()));
    for (written, default, converted) in [
        ("3", real.clone(), Some(Real(3.0))),
        ("true", real.clone(), Some(Real(1.0))),
        ("'2.50'", real.clone(), Some(Real(2.5))),
        ("9007199254740993", real.clone(), None),
        ("nan", real.clone(), None),
        ("1979-05-27", real.clone(), None),
        ("{ x = 1 }", real, None),
        ("4.0", Integer(-1), Some(Integer(4))),
        ("'9007199254740993'", Integer(-1), Some(Integer(9_007_199_254_740_993))),
        ("4.5", Integer(-1), None),
        ("1e30", Integer(-1), None),
        ("'007'", Integer(-1), None),
        ("1", Ratio(0.5), Some(Ratio(1.0))),
        ("1.5", Ratio(0.5), None),
        ("1", Boolean(false), Some(Boolean(true))),
        ("'true'", Boolean(false), Some(Boolean(true))),
        ("2", Boolean(false), None),
        ("12", text(""), Some(text("12"))),
        ("[1, 0, 0]", text(""), Some(text("#ff0000"))),
        ("[0.3, 0, 0]", text(""), None),
        ("'#00ff00'", Color(Vec4::ONE), Some(Color(Vec4::Y + Vec4::W))),
        ("'green'", Color(Vec4::ONE), None),
        ("'gem'", Preset(String::new()), Some(Preset("gem".into()))),
        ("'gone'", Preset(String::new()), None),
    ] {
        let file = format!(
            "[presets.gem]\n[[nodes]]\nmesh = 'cube'\nobject = 'o'\nvariables.speed = {written}\n"
        );
        let sketch = Sketch::new(&file);
        let object = Object::new().variable("speed", default.clone());
        let mut scene = sketch.open_with(&Overrides::new().object("o", object)).unwrap();
        assert_eq!(warnings(&scene).contains("`speed`"), converted.is_none(), "{written}");
        assert_eq!(scene.level().variable(0, "speed").unwrap(), converted.unwrap_or(default));
        scene.play(|level| level.set_visible(0, false)).unwrap();
        assert_eq!(super::saving::saved(&mut scene), file + "visible = false\n");
    }
}

const GUARDS: &str = "
objects.guard.variables = { health = { type = 'integer', default = 10 }, zeal.type = 'ratio' }
presets.soldier = { object = 'guard', mesh = 'cube', variables.health = 20 }
presets.captain = { preset = 'soldier', variables.zeal = 1 }
nodes = [{ object = 'guard' }, { preset = 'soldier' }, { preset = 'captain' }, { preset = 'captain', variables.health = 5 }]";

#[test]
fn a_preset_is_a_shared_record_that_own_values_override() {
    let mut level = level(GUARDS);
    let all =
        |level: &goldraster::Level| [0, 1, 2, 3].map(|at| level.variable(at, "health").unwrap());
    assert_eq!(all(&level), [10, 20, 20, 5].map(Integer));
    level.set_preset_variable("soldier", "health", Real(30.0)).unwrap();
    assert_eq!(all(&level), [10, 30, 30, 5].map(Integer));
    let recruit = level.spawn("captain", Default::default()).unwrap();
    assert_eq!(level.variable(recruit, "health").unwrap(), Integer(30));
    assert_eq!(level.preset_variable("captain", "zeal").unwrap(), Ratio(1.0));
    assert_says(&level.set_variable(0, "zeal", Real(2.0)).unwrap_err(), "ratio");
    assert_says(&level.variable(0, "helth").unwrap_err(), "did you mean `health`?");
}

#[test]
fn what_the_objects_no_longer_know_is_warned_of_once() {
    let warned =
        |from, to| warnings(&Sketch::new(&GUARDS.replacen(from, to, 1)).open(&[]).unwrap());
    assert_eq!(warned("", ""), "");
    assert_eq!(warned("health", "life").matches("has no variable `health`").count(), 1);
    assert_eq!(warned("guard", "sentry").matches("no object is named `guard`").count(), 1);
    assert!(warned("'integer', default = 10", "'boolean'").contains("must be true or false"));
}

#[test]
fn an_object_loads_and_saves_a_height_map_and_a_broken_one_is_kept() {
    let load = |text: &str| {
        text.split_whitespace().map(|n| n.parse().map_err(|_| format!("bad {n}"))).collect()
    };
    let save = |heights: &Vec<u8>| heights.iter().map(|height| format!("{height}\n")).collect();
    let overrides = Overrides::new().object("hill", Object::new().data(load, save));
    let sketch = Sketch::new(
        "nodes = [{ object = 'hill', data = '1 2' }, { object = 'hill', data = '1 x' }]",
    );
    let mut scene = sketch.open_with(&overrides).unwrap();
    assert!(warnings(&scene).contains("cannot load `data`: bad x"));
    assert_eq!(scene.level().data::<Vec<u8>>(0).unwrap(), &[1, 2]);
    assert!(scene.play(|level| level.set_data(0, "another type")).is_err());
    scene.play(|level| level.set_data(0, vec![7_u8, 8, 9])).unwrap();
    assert!(super::saving::saved(&mut scene).contains("data = '1 x'"));
    let again = sketch.open_with(&overrides).unwrap();
    assert_eq!(again.level().data::<Vec<u8>>(0).unwrap(), &[7, 8, 9]);
}
