//! `goldraster bake`.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::{CORNELL, assert_says};
use crate::program::Project;

fn project() -> Project {
    let project = Project::new();
    project.write("box.toml", fs::read(CORNELL).unwrap());
    project
}

fn bake<'a>(folder: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    let passes: &[_] = if more.contains(&"--passes") { &[] } else { &["--passes", "4"] };
    [&["bake", "box.toml", "-o", folder, "--atlas", "48x48"], passes, more].concat()
}

#[track_caller]
fn assert_same_files(project: &Project, [a, b]: [&str; 2]) {
    for name in ["lightmap.exr", "lightmap.png", "scene.toml", "models/tall.glb"] {
        let [a, b] = [a, b].map(|folder| fs::read(project.path(folder).join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }
}

#[test]
fn it_writes_a_scene_that_renders_and_counts_its_views() {
    let project = project();
    let report = project
        .json(0, &bake("new/out", &["--set", "nodes.short.visible=false", "--probes", "2x1x1"]));
    let [views, texels] = ["views", "texels"].map(|key| report[key].as_u64().unwrap());
    assert!(views > 4 * texels && texels > 500 && report["seconds"].as_f64() > Some(0.0));
    project.run(0, &["render", "new/out/scene.toml", "--size", "32x32"]);
    let exists = |name| project.path("new/out").join(name).exists();
    assert!(exists("probes.json") && !exists("models/short.glb") && !exists("bake.progress"));
}

#[test]
fn it_never_replaces_its_input() {
    let project = project();
    project.run(0, &bake("out", &[]));
    let before = fs::read(project.path("out/scene.toml")).unwrap();
    assert_says(
        project.run(2, &["bake", "out/scene.toml", "-o", "out/../out"]).stderr,
        "never replaces its input",
    );
    let uses_png = bake("out", &["--set", "materials.red.texture=out/lightmap.png"]);
    assert_says(project.run(2, &uses_png).stderr, "lightmap.png");
    assert_says(project.run(2, &bake("box.toml", &[])).stderr, "not a folder");
    assert_eq!(fs::read(project.path("out/scene.toml")).unwrap(), before);
}

#[test]
fn shards_merge_to_the_same_files() {
    let project = project();
    project.run(0, &bake("whole", &[]));
    assert_says(project.run(2, &bake("parts", &["--merge"])).stderr, "no shards");
    project.run(0, &bake("parts", &["--shard", "2/2"]));
    assert_says(project.run(2, &bake("parts", &["--merge"])).stderr, "shard 1/2 is missing");
    project.run(0, &bake("parts", &["--shard", "1/2", "--threads", "1", "--simd", "baseline"]));
    assert_says(project.run(2, &bake("parts", &["--merge", "--seed", "1"])).stderr, "have changed");
    assert_eq!(project.json(0, &bake("parts", &["--merge"]))["views"], 0);
    assert_same_files(&project, ["whole", "parts"]);
}

#[test]
fn kept_progress_takes_more_passes_unless_the_scene_has_changed() {
    let project = project();
    project.run(0, &bake("whole", &["--passes", "8"]));
    project.run(0, &bake("out", &["--keep-progress"]));
    assert_eq!(
        project.json(0, &bake("out", &["--passes", "8", "--keep-progress"]))["resumed"],
        0.5
    );
    assert_same_files(&project, ["whole", "out"]);
    let changed =
        project.run(0, &bake("out", &["--passes", "8", "--set", "lighting.sky=[1, 1, 1]"]));
    assert_says(changed.stderr, "starts again");
}

#[test]
fn a_killed_bake_leaves_its_progress_and_a_preview() {
    let (project, start) = (project(), Instant::now());
    let long = ["--passes", "65536", "--threads", "1"];
    let mut child = project.command(&bake("out", &long)).stderr(Stdio::null()).spawn().unwrap();
    while !project.path("out/scene.toml").exists() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    project.run(0, &["render", "out/scene.toml", "--size", "32x32"]);
    assert!(!project.path("out/lightmap.exr").exists());

    let scene = goldraster::Scene::open(CORNELL).unwrap();
    let mut resumed = goldraster::Bake::new(&scene, &super::small(48, 65_536)).unwrap();
    resumed.load_progress(project.path("out/bake.progress")).unwrap();
    assert!(resumed.progress() > 0.0);
}
