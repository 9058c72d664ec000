//! A bake's folder, and its progress.

use std::process::Stdio;
use std::time::Duration;

use super::*;

const YARD: &str = "materials.a.shader = 'lit'
lighting.sky = [1, 1, 1]
nodes = [{ name = 'a', mesh = 'quad', material = 'a' }, { name = 'b', mesh = 'cube', material = 'a', position = [0, 0, 3] }]
";

fn project() -> Project {
    let project = Project::new();
    project.write("yard.toml", YARD);
    project
}

/// The call with these flags, and small sizes unless they give others.
fn bake(flags: &str) -> String {
    let mut call = format!("bake yard.toml {flags}");
    for (flag, value) in [("-o ", "out"), ("--atlas ", "32x32"), ("--passes ", "2")] {
        if !flags.contains(flag) {
            call += &format!(" {flag}{value}");
        }
    }
    call.replace("  ", " ")
}

const FILES: [&str; 6] =
    ["scene.toml", "level.glb", "lightmap.exr", "probes.json", "models/a.glb", "models/b.vbuff"];

#[test]
fn a_file_that_no_bake_wrote_stops_it_until_it_is_forced() {
    for name in FILES.into_iter().chain(["lightmap.png", ".baked"]) {
        let project = project();
        project.write(&format!("out/{name}"), MINE);
        project.assert_refuses(&bake("--probes 1x1x1"), name);
        project.call(0, &bake("--probes 1x1x1 --force"));
        assert!(project.read(&format!("out/{name}")) != MINE, "{name}");
    }
}

#[test]
fn an_edited_file_stops_it_too() {
    let project = project();
    project.call(0, &bake("--probes 1x1x1"));
    for name in FILES.map(|name| format!("out/{name}")) {
        let untouched = project.read(&name);
        project.edit(&name);
        project.assert_refuses(&bake("--probes 1x1x1 --seed 1"), "was edited");
        project.write(&name, untouched);
    }
    let painted = project.edit("out/lightmap.png");
    project.call(0, &bake("--seed 1"));
    assert_eq!(project.read("out/lightmap.painted-1.png"), painted);
}

#[test]
fn a_second_bake_leaves_nothing_of_the_first_but_what_was_edited() {
    let project = project();
    let smaller = "--set nodes.b.visible=false --atlas 24x24";
    project.call(0, &bake(&format!("{smaller} -o fresh")));
    project.call(0, &bake("--probes 1x1x1"));
    let edited = project.edit("out/models/b.glb");
    project.write("out/models/mine.glb", MINE);
    project.call(0, &bake(smaller));
    let mut expected = project.files("fresh");
    expected.extend([("models/b.glb".into(), edited), ("models/mine.glb".into(), MINE.into())]);
    assert!(project.files("out") == expected);
}

#[test]
fn a_stale_file_that_the_scene_has_come_to_read_stays() {
    let project = project();
    project.call(0, &bake("--probes 1x1x1"));
    project.write("yard.toml", format!("{YARD}variants.lit.lighting.probes = 'out/probes.json'"));
    project.call(0, &bake("--seed 1"));
    assert!(project.has("out/probes.json"));
}

#[test]
fn kept_progress_outlives_every_other_run_and_is_found_again() {
    let others = ["--passes 1", "--passes 4", "--passes 8", "--atlas 24x24", "--seed 1 --force"];
    for other in
        others.into_iter().chain(["--passes 1 --keep-progress", "--seed 1 --keep-progress"])
    {
        let project = project();
        project.call(0, &bake("--passes 4 --keep-progress"));
        let kept = project.read("out/bake.progress");
        project.call(0, &bake(other));
        assert!(project.files("out").values().any(|bytes| *bytes == kept), "{other}");
        assert_eq!(project.call_json(0, &bake("--passes 4"))["views"], 0, "{other}");
    }
}

#[test]
fn neither_a_merge_nor_another_bakes_shard_loses_progress() {
    let project = project();
    project.call(0, &bake("--seed 1 --keep-progress"));
    project.call(0, &bake("--seed 1 --shard 1/1"));
    let kept = ["out/bake.progress", "out/shard-1-of-1.progress"].map(|name| project.read(name));
    project.call(0, &bake("--shard 1/1"));
    project.call(0, &bake("--merge"));
    let after = ["out/bake.progress", "out/shard-1-of-1.kept-1.progress"];
    assert!(after.map(|name| project.read(name)) == kept);
}

#[test]
fn an_interrupted_bakes_progress_goes_once_it_is_complete() {
    let project = project();
    let scene = goldraster::Scene::open(project.path("yard.toml")).unwrap();
    let options = goldraster::BakeOptions::new().atlas([32, 32]).passes(16);
    let mut begun = goldraster::Bake::new(&scene, &options).unwrap();
    begun.run_for(Duration::ZERO).unwrap();
    begun.save_progress(project.path("out/bake.progress")).unwrap();
    assert!(project.call_json(0, &bake("--passes 16"))["resumed"].as_f64() > Some(0.0));
    assert!(!project.has("out/bake.progress"));
}

#[test]
fn a_running_bake_keeps_a_second_out_and_leaves_the_last_complete_one_alone() {
    let project = project();
    project.call(0, &bake(""));
    let complete = project.files("out");
    let endless = bake("--atlas 256x256 --passes 65536 --threads 1");
    let mut running = project.command(&endless.split(' ').collect::<Vec<_>>());
    let mut running = running.stderr(Stdio::null()).spawn().unwrap();
    while !project.has("out/bake.progress") && running.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    let second = project.command(&bake("").split(' ').collect::<Vec<_>>()).output().unwrap();
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("another bake is writing"));
    let left = project.files("out");
    assert!(complete.iter().all(|(name, bytes)| left.get(name) == Some(bytes)));
    project.call(0, &bake("--seed 1"));
}
