//! Every command on a stored capture, which a wgpu program of our own made with its picture.

use std::fs;

use goldraster::{Image, glam::Vec4};

use crate::program::Project;

const STORED: &str = "tests/data/captures/format-1";

fn project() -> Project {
    let project = Project::new();
    project.write("frames/lanterns.grc", fs::read(format!("{STORED}.grc")).unwrap());
    project.write("shots/lanterns.png", fs::read(format!("{STORED}.png")).unwrap());
    project
}

const CAPTURE: &str = "frames/lanterns.grc";

#[test]
fn it_is_drawn_with_the_bits_that_the_program_got() {
    let project = project();
    assert_eq!(
        project.run(0, &["render", CAPTURE, "--threads", "1", "--simd", "baseline"]).stderr,
        ""
    );
    project.run(0, &["compare", "shots/lanterns.png", "lanterns.png"]);
    assert_eq!(project.json(0, &["test", "frames", "--golden", "shots"])["passed"], 1);
    assert_eq!(project.json(0, &["test", "frames", "--shots", "shots"])["passed"], 1);
    assert_eq!(project.json(0, &["bench", CAPTURE, "--frames", "2"])["width"], 96);
    project.run(2, &["render", CAPTURE, "-o", CAPTURE]);
}

#[test]
fn its_passes_and_surfaces_are_listed_and_can_be_drawn() {
    let project = project();
    let listed = project.run(0, &["check", CAPTURE]).stdout;
    assert!(
        listed.contains("pass 0 `scene`: draws 0 to 2, on `samples`, `light`, `depth`"),
        "{listed}"
    );
    let found = &project.json(0, &["check", CAPTURE])["files"][0]["capture"];
    assert_eq!(
        (&found["draws"][1], &found["dispatches"]),
        (&"scene / middle / paper".into(), &1.into())
    );

    project.run(0, &["render", CAPTURE, "--surface", "depth", "--draw", "1", "-o", "depth.exr"]);
    let depth = Image::open(project.path("depth.exr")).unwrap();
    assert_eq!([19, 48, 77].map(|x| depth.pixel(x, 32).unwrap().x), [0.2, 0.4, 1.0]);
    project.run(0, &["render", CAPTURE, "--draw", "0"]);
    assert!(project.path("lanterns.draw0.png").exists());
}

#[test]
fn a_black_pixel_is_traced_to_the_draw_that_made_its_nan() {
    let project = project();
    let story = project.run(0, &["explain", CAPTURE, "76", "50"]).stdout;
    assert!(
        story.contains("NaN: first made by draw 2 `scene / right / paper` of pass 0"),
        "{story}"
    );
    let found = project.json(0, &["explain", CAPTURE, "48", "32"]);
    let fragment = &found["history"][1]["fragments"][0];
    assert_eq!((&found["history"][1]["surface"], &found["nan"]), (&"light".into(), &().into()));
    assert_eq!(
        (&fragment["node_index"], &fragment["varyings"]["number"][0]),
        (&1.into(), &1.0.into())
    );
    assert!(fragment["outputs"]["glow"].is_array(), "{fragment}");
}

#[test]
fn a_wrong_shot_is_refused_with_its_draw() {
    let project = project();
    project.run(0, &["verify", CAPTURE, "shots/lanterns.png"]);
    let good = Image::open(project.path("shots/lanterns.png")).unwrap();
    let is_spoilt = |x, y| (15..23).contains(&x) && (28..36).contains(&y);
    let color = |x, y| if is_spoilt(x, y) { Vec4::ONE } else { good.pixel(x, y).unwrap() };
    Image::from_fn(96, 64, color).unwrap().save(project.path("spoilt.png")).unwrap();
    let said = project.run(1, &["verify", CAPTURE, "spoilt.png", "--no-hints"]).stdout;
    assert!(said.contains("where: 64 on draw 0 `scene / left / paper` of pass 0"), "{said}");
}

#[test]
fn what_a_capture_cannot_do_is_refused_with_the_cure() {
    let project = project();
    project.write("cut.grc", &project.read(CAPTURE)[..900]);
    project.write("notes.grc", "mine");
    for (words, said) in [
        (&["render", CAPTURE, "--size", "8x8"][..], "as its program drew it"),
        (&["render", CAPTURE, "--show", "depth"], "--surface"),
        (&["render", CAPTURE, "--backend", "gl"], "run the program itself"),
        (&["explain", CAPTURE, "96", "0"], "outside the 96x64 picture"),
        (&["check", "cut.grc"], "cut.grc: the capture is damaged"),
        (&["run", "--capture", "frame.png", "--", "absent"], "ends in `.grc`"),
        (&["run", "--capture", "notes.grc", "--", "absent"], "--force"),
    ] {
        let printed = project.run(2, words).stderr;
        assert!(printed.contains(said), "{words:?}: {printed}");
    }
}

#[test]
fn a_shot_that_the_program_turned_over_is_judged_with_flip() {
    let project = project();
    let shot = Image::open(project.path("shots/lanterns.png")).unwrap();
    let rows: Vec<u8> = shot.to_rgba8().rchunks(96 * 4).flatten().copied().collect();
    Image::from_rgba8(96, 64, rows).unwrap().save(project.path("turned.png")).unwrap();
    project.run(1, &["verify", CAPTURE, "turned.png", "--no-hints"]);
    project.run(0, &["verify", CAPTURE, "turned.png", "--flip"]);
}
