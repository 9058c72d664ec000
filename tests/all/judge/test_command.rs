//! `goldraster test`.

use std::fs;
use std::path::PathBuf;

use goldraster::Image;
use serde_json::{Value, json};

use crate::program::Project;

fn scene(color: &str) -> String {
    format!("[output]\nsize = [8, 4]\nclear = \"{color}\"\n")
}

const VARIANT: &str = "[variants.night]\noutput.clear = \"#000040\"\n";

/// Three tests, with their goldens: `hall`, `hall@night` and `rooms/v1.2`.
fn project() -> Project {
    let project = Project::new();
    project.write("scenes/hall.toml", scene("#ff0000") + VARIANT);
    project.write("scenes/rooms/v1.2.toml", scene("#00ff00"));
    project.write("scenes/.hall.toml", "an editor's leftovers");
    assert_eq!(project.json(0, &["test", "--update"])["added"], 3);
    project
}

fn column(results: &Value, key: &str) -> Vec<String> {
    let tests = results["tests"].as_array().unwrap();
    tests.iter().map(|test| test[key].as_str().unwrap().to_owned()).collect()
}

fn corner(project: &Project, file: &str) -> Vec<u8> {
    Image::open(project.path(file)).unwrap().to_rgba8()[..4].to_vec()
}

#[test]
fn goldens_have_their_scenes_names_and_pictures() {
    let project = project();
    assert_eq!(corner(&project, "golden/hall.png"), [255, 0, 0, 255]);
    assert_eq!(corner(&project, "golden/hall@night.png"), [0, 0, 64, 255]);
    assert_eq!(corner(&project, "golden/rooms/v1.2.png"), [0, 255, 0, 255]);
    let results = project.json(0, &["test"]);
    assert_eq!((&results["passed"], &results["failed"]), (&json!(3), &json!(0)));
    assert!(!project.path("goldraster-report").exists());
}

#[test]
fn each_kind_of_failure_is_named_and_none_stops_the_rest_or_writes_a_golden() {
    let project = project();
    project.write("scenes/hall.toml", scene("#fe0000") + VARIANT);
    project.write("golden/rooms/v1.2.png", "not a picture");
    project.write("scenes/broken.toml", "[output]\nsize = 3 4\n");
    project.write("golden/broken@day.png", "");
    project.write("scenes/new.toml", scene("#ffffff"));
    project.write("golden/old.png", "");
    let results = project.json(1, &["test", "--junit", "junit.xml"]);
    let outcomes = ["broken_scene", "differs", "passed", "missing_golden", "broken_golden"];
    assert_eq!(column(&results, "outcome"), outcomes);
    assert_eq!((&results["passed"], &results["failed"]), (&json!(1), &json!(4)));
    assert_eq!(results["orphans"].as_array().unwrap().len(), 1);
    assert!(column(&results, "message")[0].contains("broken.toml:2"));
    assert!(column(&results, "message")[1].contains("your scene changed"));
    assert!(!project.path("golden/new.png").exists());
    assert_eq!(corner(&project, "golden/hall.png"), [255, 0, 0, 255]);
    assert_eq!(corner(&project, "goldraster-report/hall.actual.png"), [254, 0, 0, 255]);
    let junit = fs::read_to_string(project.path("junit.xml")).unwrap();
    assert!(junit.contains(r#"tests="5" failures="2" errors="2""#), "{junit}");

    let results = project.json(1, &["test", "--update"]);
    let outcomes = ["broken_scene", "updated", "passed", "added", "updated"];
    assert_eq!(column(&results, "outcome"), outcomes);
    assert!(project.path("golden/old.png").exists());
    assert_eq!(project.read("goldraster-report/rooms/v1.2.replaced-1.png"), b"not a picture");
}

#[test]
fn update_leaves_a_golden_with_the_right_pixels_untouched() {
    let project = project();
    let path = project.path("golden/hall.png");
    // Saved again, it has other bytes.
    Image::open(&path).unwrap().save(&path).unwrap();
    let before = fs::read(&path).unwrap();
    project.write("scenes/rooms/v1.2.toml", scene("#0000ff"));
    let said = project.run(0, &["test", "--update"]).stdout;
    assert!(said.contains("updated: rooms/v1.2") && !said.contains("hall"), "{said}");
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn filters_and_shards_pick_tests_and_make_no_orphans() {
    let project = project();
    let names = |words: &[&str]| {
        let results = project.json(0, &[&["test"], words].concat());
        assert_eq!(results["orphans"], json!([]));
        column(&results, "name")
    };
    assert_eq!(names(&["--filter", "HALL"]), ["hall", "hall@night"]);
    assert_eq!(names(&["--only", "hall", "--filter", "rooms/"]), ["hall", "rooms/v1.2"]);
    assert_eq!(names(&["--variant", "night"]), ["hall@night"]);
    assert_eq!(names(&["--shard", "1/2"]), ["hall", "rooms/v1.2"]);
    assert_eq!(names(&["--shard", "2/2"]), ["hall@night"]);
    assert!(names(&["--shard", "4/4"]).is_empty());
}

#[test]
fn a_run_that_would_test_nothing_is_an_error() {
    let project = project();
    let calls = [&["golden"][..], &["nowhere"], &["scenes/hall.toml"], &["--filter", "cellar"]];
    let more =
        [&["--only", "hal"][..], &["--variant", "day"], &["--shard", "0/2"], &["--shard", "3/2"]];
    for words in calls.into_iter().chain(more) {
        assert!(project.json(2, &[&["test"], words].concat())["error"].is_string());
    }
    project.write("scenes/hall@night.toml", scene("#000000"));
    assert!(project.run(2, &["test"]).stderr.contains("both need the golden"));
}

#[test]
fn an_exr_golden_guards_what_eight_bits_cannot_hold() {
    let project = Project::new();
    let glow =
        |red| format!("[output]\nsize = [2, 2]\nformat = \"rgba32f\"\nclear = [{red}, 0.3, 0]");
    project.write("scenes/glow.toml", glow(2));
    project.run(0, &["render", "scenes/glow.toml", "-o", "golden/glow.exr"]);
    project.run(0, &["test"]);
    project.write("scenes/glow.toml", glow(3));
    assert_eq!(project.json(1, &["test"])["tests"][0]["max_difference"], 255);
    project.run(0, &["test", "--update"]);
    assert_eq!(Image::open(project.path("golden/glow.exr")).unwrap().pixel(0, 0).unwrap().x, 3.0);
}

#[test]
fn a_float_scene_gets_an_exr_golden_that_knows_its_revision() {
    let project = Project::new();
    project.write(
        "scenes/glow.toml",
        "output = { size = [2, 2], format = 'rgba16f', clear = [4, 0, 0] }",
    );
    project.run(1, &["test"]);
    assert!(project.path("goldraster-report/glow.actual.exr").exists());
    project.run(0, &["test", "--update"]);
    assert!(project.files("golden").into_keys().eq([PathBuf::from("glow.exr")]));
    assert!(!project.run(0, &["test"]).stderr.contains("eight bits"));
    let results = project.json(1, &["test", "--set", "output.clear.0=400"]);
    assert_eq!(results["tests"][0]["max_difference"], 396 * 255);
    assert!(column(&results, "message")[0].contains("your scene changed"));
}

#[test]
fn a_scenes_warnings_are_shown_even_if_it_passes() {
    let project = Project::new();
    project
        .write("scenes/a.obj", "mtllib gone.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    project.write("scenes/a.toml", "output.size = [8, 8]\nnodes = [{ mesh = 'a.obj' }]");
    for words in [&["test", "--update"][..], &["test"], &["test", "--shots", "golden"]] {
        assert!(project.run(0, words).stderr.contains("gone.mtl"), "{words:?}");
    }
    let results = project.json(0, &["test", "--junit", "junit.xml"]);
    assert!(results["tests"][0]["warnings"][0].as_str().unwrap().contains("gone.mtl"));
    assert!(fs::read_to_string(project.path("junit.xml")).unwrap().contains("gone.mtl"));
}

#[cfg(unix)]
#[test]
fn the_command_that_accepts_a_change_keeps_what_shaped_the_picture() {
    let words = ["test", "--filter=hall", "--set", "output.clear=#102030", "--size=2x2"];
    let said = project().run(1, &words).stdout;
    let same = "--size 2x2 --set 'output.clear=#102030' --update";
    assert!(said.contains(&format!(" test {same} --only hall\n")), "{said}");
    assert!(said.ends_with(&format!(" test --filter hall {same}\n")), "{said}");
}

#[cfg(unix)]
#[test]
fn an_awkward_name_stays_text_and_its_command_accepts_only_that_change() {
    let project = project();
    let name = "-l'été <b>& $HOME";
    project.write(&format!("scenes/{name}.toml"), scene("#ffffff"));
    project.write("scenes/hall.toml", scene("#fe0000") + VARIANT);
    let said = project
        .run(
            1,
            &["test", "scenes", "--shard=1/1", "--junit", "junit.xml", "--force", "--threads", "1"],
        )
        .stdout;
    for file in ["junit.xml", "goldraster-report/report.html"] {
        let text = fs::read_to_string(project.path(file)).unwrap();
        assert!(text.contains("-l'été &lt;b&gt;&amp; $HOME") && !text.contains("<b>"));
    }

    let mut commands = said.lines().filter_map(|line| line.trim().strip_prefix("to accept:"));
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(project.path("")).args(["-c", commands.next().unwrap()]);
    assert!(shell.output().unwrap().status.success());
    assert_eq!(column(&project.json(1, &["test"]), "outcome")[..2], ["passed", "differs"]);

    project.run(0, &["test", "--update"]);
    let left = fs::read_dir(project.path("goldraster-report")).unwrap();
    assert!(left.map(|file| file.unwrap().file_name()).eq([".gitignore"]));
}
