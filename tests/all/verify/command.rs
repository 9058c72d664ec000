//! `goldraster verify` and `goldraster test --shots`.

use goldraster::Image;
use serde_json::json;

use super::changed;
use crate::program::Project;

const SCENE: &str = r##"format = 1
output = { size = [32, 24], clear = "#204060" }
meshes.box.sprites = { positions = [[10, 10]], size = 8 }
materials.red.color = "#c03010"
nodes = [{ name = "<box>", mesh = "box", material = "red" }]
"##;

/// The scene, its right picture in `good.png`, and one with no box in `bad.png`.
fn project() -> (Project, Image) {
    let project = Project::new();
    project.write("scenes/room.toml", SCENE);
    let bare = Image::from_rgba8(32, 24, [0x20, 0x40, 0x60, 255].repeat(32 * 24)).unwrap();
    let is_box = |at| (6..14).contains(&at);
    let good = changed(
        &bare,
        |x, y, color| if is_box(x) && is_box(y) { [0xc0, 0x30, 0x10, 255] } else { color },
    );
    good.save(project.path("good.png")).unwrap();
    bare.save(project.path("bad.png")).unwrap();
    (project, good)
}

fn words<'a>(shot: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["verify", "scenes/room.toml", shot], flags].concat()
}

/// A 24-bit bitmap, whose rows need no padding at this width.
fn bmp(picture: &Image) -> Vec<u8> {
    let header = [54 + 32 * 24 * 3, 0, 54, 40, 32, 24, 1 | 24 << 16, 0, 0, 0, 0, 0, 0_u32];
    let bytes = picture.to_rgba8();
    let pixels =
        bytes.rchunks(32 * 4).flat_map(|row| row.chunks(4)).flat_map(|it| [it[2], it[1], it[0]]);
    b"BM"
        .iter()
        .copied()
        .chain(header.iter().flat_map(|word| word.to_le_bytes()))
        .chain(pixels)
        .collect()
}

#[test]
fn a_pass_says_what_it_proves_and_writes_nothing() {
    let (project, _) = project();
    let found = project.json(0, &words("good.png", &["--gpu", "d3d11"]));
    for (key, value) in [
        ("conforms", json!(true)),
        ("outside_pixels", json!(0)),
        ("tight_pixels", json!(32 * 24)),
        ("hints", json!([])),
        ("profile", json!("d3d11")),
    ] {
        assert_eq!(found[key], value, "{key}");
    }
    assert!(project.run(0, &words("good.png", &[])).stdout.contains("100% of its 768 pixels"));
    assert!(!project.path("goldraster-report").exists());
}

#[test]
fn a_failure_shows_where_and_why() {
    let (project, good) = project();
    let found = project.json(1, &words("bad.png", &["--diff", "heat.png"]));
    assert_eq!((&found["conforms"], &found["outside_pixels"]), (&json!(false), &json!(64)));
    assert_eq!(
        (&found["region"], &found["causes"][0]),
        (&json!([6, 6, 13, 13]), &json!("missing_node"))
    );
    assert_eq!(found["nodes"], json!([{ "node": "<box>", "node_index": 0, "outside_pixels": 64 }]));
    assert_eq!(Image::open(project.path("heat.png")).unwrap().width(), 32);
    assert_eq!(Image::open(project.path("goldraster-report/bad.expected.png")).unwrap(), good);
    let page = std::fs::read_to_string(project.path("goldraster-report/report.html")).unwrap();
    assert_eq!(page.matches("<img ").count(), 3);
    assert!(page.contains("hint: node `&lt;box&gt;` is missing") && !page.contains("<box>"));

    assert_eq!(project.json(1, &words("bad.png", &["--no-hints"]))["hints"], json!([]));
    project.run(0, &words("bad.png", &["--ignore", "6,6,8,4", "--ignore", "0, 10, 99, 4"]));
    project.run(0, &words("bad.png", &["--set", "nodes.0.visible=false"]));
}

#[test]
fn alpha_counts_if_the_scene_keeps_it() {
    let (project, good) = project();
    changed(&good, |_, _, [r, g, b, _]| [r, g, b, 7]).save(project.path("faint.png")).unwrap();
    project.write("good.bmp", bmp(&good));
    project.run(0, &words("faint.png", &[]));
    let keeps_alpha = ["--set", "output.alpha=true", "--set", "output.clear=#20406080"];
    project.run(1, &words("faint.png", &keeps_alpha));
    assert_eq!(project.json(1, &words("good.bmp", &keeps_alpha))["causes"], json!(["no_alpha"]));
    project.run(0, &words("good.bmp", &keeps_alpha[..2]));
}

#[test]
fn a_float_shot_is_judged_as_floats_alone_and_in_a_folder() {
    let project = Project::new();
    project.write(
        "scenes/glow.toml",
        "output = { size = [4, 4], format = 'rgba16f' }
        materials.m = { color = [0, 0, 0, 1], emission = [4, 4, 4] }
        nodes = [{ mesh = 'screen', material = 'm' }]",
    );
    for (grey, status) in [(4.0, 0), (400.0, 1)] {
        let shot = Image::from_rgba32f(4, 4, [grey, grey, grey, 1.0].repeat(16)).unwrap();
        shot.save(project.path("shots/glow.exr")).unwrap();
        project.run(status, &["verify", "scenes/glow.toml", "shots/glow.exr"]);
        project.run(status, &["test", "--shots", "shots"]);
    }
}

#[test]
fn what_cannot_be_judged_is_refused_with_the_reason() {
    let (project, good) = project();
    project.write("photo.png", std::fs::read("tests/data/gradient.jpg").unwrap());
    let resized = |width, height| Image::from_fn(width, height, |_, _| Default::default()).unwrap();
    resized(48, 36).save(project.path("large.png")).unwrap();
    resized(34, 50).save(project.path("framed.png")).unwrap();
    for (words, reason) in [
        (words("photo.png", &[]), "a JPEG cannot be judged"),
        (words("large.png", &[]), "a scaled picture cannot be judged"),
        (words("framed.png", &[]), "--size 34x50"),
        (words("nowhere.png", &[]), "nowhere.png"),
        (words("good.png", &["--gpu", "d3d1"]), "did you mean `d3d11`"),
        (words("good.png", &["--ignore", "1,2,3"]), "left, top, width and height"),
        (words("good.png", &["--diff", "good.png"]), "one of the inputs"),
        (words("good.png", &["--backend", "gl"]), "cannot be used with"),
        (vec!["verify", "scenes/room.toml"], "SHOT"),
        (vec!["test", "--gpu", "d3d11"], "--shots"),
        (vec!["test", "--shots", ".", "--update"], "cannot be used with"),
        (vec!["test", "--shots", ".", "--max-levels", "3"], "cannot be used with"),
        (vec!["test", "--shots", "nowhere"], "nowhere"),
    ] {
        let error = project.json(2, &words)["error"].to_string();
        assert!(error.contains(reason), "{words:?}: {error}");
    }
    assert_eq!(Image::open(project.path("good.png")).unwrap(), good);
}

#[test]
fn a_folder_of_shots_is_judged_scene_by_scene() {
    let (project, good) = project();
    for name in ["a/lost", "a/photo", "wrong"] {
        project.write(&format!("scenes/{name}.toml"), SCENE);
    }
    project.write("shots/room.BMP", bmp(&good));
    project.write("shots/stray.bmp", bmp(&good));
    project.write("shots/a/photo.jpg", std::fs::read("tests/data/gradient.jpg").unwrap());
    std::fs::copy(project.path("bad.png"), project.path("shots/wrong.png")).unwrap();
    let found = project.json(1, &["test", "--shots", "shots", "--junit", "out.xml"]);
    let outcomes: Vec<_> =
        found["tests"].as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
    assert_eq!(outcomes, ["missing_picture", "broken_picture", "passed", "nonconforming"]);
    assert_eq!((&found["passed"], &found["failed"]), (&json!(1), &json!(3)));
    assert!(found["orphans"][0].as_str().unwrap().ends_with("stray.bmp"));
    assert!(std::fs::read_to_string(project.path("out.xml")).unwrap().contains("is missing"));
    project.run(0, &["test", "--shots", "shots", "--only", "wrong", "--ignore", "6,6,8,8"]);
}
