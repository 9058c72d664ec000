//! `render`, `check`, `bench` and `explain`, as people run them.

use std::fs;
use std::process::Stdio;

use goldraster::glam::vec4;
use goldraster::{Image, Simd};
use serde_json::json;

use super::bytes;
use super::explain::LAYERS;
use crate::program::Project;

const RED: &str = "output.size = [4, 2]
materials.m.color = [2, 0, 0]
nodes = [{ name = 'all', mesh = 'screen', material = 'm' }]
surfaces.spare = { size = [3, 3], clear = '#00ff0080' }
variants.blue.materials.m.color = '#0000ff'";

fn project() -> Project {
    let project = Project::new();
    project.write("rooms/red & é.toml", RED);
    project.write("red.toml", RED);
    project
}

#[test]
fn render_names_its_picture_after_the_scene() {
    let project = project();
    for (flags, name) in [
        (&[][..], "red & é.png"),
        (&["--variant", "blue"], "red & é@blue.png"),
        (&["--show", "uv"], "red & é.uv.png"),
        (&["--surface", "spare"], "red & é.spare.png"),
        (&["-o", "new/"], "new/red & é.png"),
        (&["-o", "a/b/c.png"], "a/b/c.png"),
    ] {
        let printed = project.run(0, &[&["render", "rooms/red & é.toml"], flags].concat());
        assert!(printed.stdout.starts_with(&format!("wrote {name} (")), "{}", printed.stdout);
        assert!(printed.stderr.is_empty() && project.path(name).is_file());
    }
    let pixel = |name| bytes(&Image::open(project.path(name)).unwrap(), 0, 0);
    assert_eq!(pixel("red & é.png"), [255, 0, 0, 255]);
    assert_eq!(pixel("red & é@blue.png"), [0, 0, 255, 255]);
    assert_eq!(pixel("red & é.spare.png"), [0, 255, 0, 128]);
}

#[test]
fn an_exr_keeps_floats_and_flags_change_the_scene() {
    let project = project();
    let flags =
        ["--set", "output.format=rgba16f", "--size", "6x5", "--threads", "3", "--simd", "baseline"];
    let found = project.json(0, &[&["render", "red.toml", "-o", "red.exr"], &flags[..]].concat());
    assert_eq!(found, json!({ "driver": null, "output": "red.exr", "width": 6, "height": 5 }));
    let picture = Image::open(project.path("red.exr")).unwrap();
    assert_eq!(picture.pixel(5, 4), Some(vec4(2.0, 0.0, 0.0, 1.0)));
}

#[test]
fn render_never_writes_over_an_input() {
    let project = project();
    project.run(0, &["render", "red.toml"]);
    let before = fs::read(project.path("red.png")).unwrap();
    let textured =
        ["render", "red.toml", "--variant", "blue", "--set", "materials.m.texture=red.png"];
    let printed = project.run(2, &[&textured[..], &["-o", "rooms/../red.png"]].concat());
    assert!(printed.stderr.contains("one of the inputs"), "{}", printed.stderr);
    assert_eq!(fs::read(project.path("red.png")).unwrap(), before);
}

#[test]
fn every_wrong_call_has_status_2_and_one_json_error() {
    let project = project();
    let lacking = if Simd::available().contains(&Simd::Neon) { "avx2" } else { "neon" };
    for (words, expected) in [
        (&["render"][..], "<SCENE>"),
        (&["rendr", "red.toml"], "render"),
        (&["render", "gone.toml"], "no such file"),
        (&["render", "rooms"], "a folder"),
        (&["render", "red.toml", "--size", "big"], "1920x1080"),
        (&["render", "red.toml", "--size", "99999x1"], "from 1 to 16384"),
        (&["render", "red.toml", "--set", "output.sample=4"], "did you mean `samples`?"),
        (&["render", "red.toml", "--variant", "blu"], "did you mean `blue`?"),
        (&["render", "red.toml", "--simd", lacking], "this CPU cannot"),
        (&["render", "red.toml", "--threads", "100000"], "too many"),
        (&["render", "red.toml", "--show", "wire"], "did you mean `wireframe`?"),
        (&["render", "red.toml", "-o", "red.gif"], ".png"),
        (&["bench", "red.toml", "--frames", "0"], "--frames"),
        (&["explain", "red.toml", "4", "0"], "outside the 4x2 picture"),
        (&["explain", "red.toml", "-1", "0"], "from 0"),
    ] {
        let printed = project.run(2, words);
        assert!(
            printed.stdout.is_empty() && printed.stderr.contains(expected),
            "{}",
            printed.stderr
        );
        assert!(project.json(2, words)["error"].as_str().unwrap().contains(expected), "{words:?}");
    }
    assert!(!project.path("red.png").exists());
}

#[test]
fn check_goes_through_every_file_and_variant() {
    let project = project();
    assert_eq!(project.json(0, &["check", "red.toml", "rooms/red & é.toml"])["passed"], 2);
    project.write("bad.toml", "format = 1\nsize = 3");
    project.write("bad variant.toml", format!("{RED}\nvariants.odd.output.samples = 3"));
    let found = project.json(2, &["check", "bad.toml", "red.toml", "bad variant.toml"]);
    assert_eq!((&found["passed"], &found["failed"]), (&json!(1), &json!(2)));
    assert_eq!(
        [0, 1, 2].map(|file| found["files"][file]["line"].as_u64()),
        [Some(2), None, Some(6)]
    );
    assert!(found["error"].as_str().unwrap().contains("bad variant.toml:6"));
}

#[test]
fn bench_reports_what_it_ran_on() {
    let words = ["bench", "red.toml", "--frames", "3", "--threads", "3", "--simd", "baseline"];
    let found = project().json(0, &words);
    let [min, median, max] =
        ["min_ms", "median_ms", "max_ms"].map(|key| found[key].as_f64().unwrap());
    assert!(0.0 < min && min <= median && median <= max);
    assert_eq!(
        [&found["frames"], &found["threads"], &found["simd"]],
        [&json!(3), &json!(3), &json!("baseline")]
    );
}

#[test]
fn explain_gives_the_colour_and_each_fragment() {
    let project = Project::new();
    project.write("layers.toml", LAYERS);
    let found = project.json(0, &["explain", "layers.toml", "0", "0"]);
    assert_eq!(found["color"], json!([204, 0, 51, 255]));
    let brief =
        |at: usize| ["node", "triangle", "outcome"].map(|key| found["fragments"][at][key].clone());
    assert_eq!(brief(1), [json!("behind"), json!(0), json!("failed_depth")]);
    assert_eq!(brief(5), [json!("7"), json!(0), json!("blended")]);
    assert_eq!(found["fragments"][5]["output"], json!([0.0, 0.0, 1.0, 0.2]));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let project = project();
    let rename = r#"nodes.all.name="\u001b[2J""#;
    for command in
        [&["explain", "red.toml", "0", "0"][..], &["render", "red.toml", "--show", "nodes"]]
    {
        let printed = project.run(0, &[command, &["--set", rename]].concat());
        assert!(printed.stdout.contains("[2J") && !printed.stdout.contains('\u{1b}'));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = project();
    let mut command = project.command(&["explain", "red.toml", "0", "0"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
