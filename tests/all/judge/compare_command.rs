//! `goldraster compare`.

use std::path::PathBuf;

use goldraster::Image;
use png::{BitDepth, ColorType};
use serde_json::json;

use super::{GREY, foreign_png, picture};
use crate::program::Project;

fn project() -> Project {
    let project = Project::new();
    picture(GREY, &[]).save(project.path("a.png")).unwrap();
    picture(GREY, &[(1, 2, [103, 100, 100, 255])]).save(project.path("b.png")).unwrap();
    project
}

#[test]
fn it_is_exact_unless_a_threshold_is_given() {
    let project = project();
    project.run(0, &["compare", "a.png", "a.png"]);
    let found = project.json(1, &["compare", "a.png", "b.png", "--diff", "out/heat.png"]);
    assert_eq!((&found["differing_pixels"], &found["max_difference"]), (&json!(1), &json!(3)));
    assert!(found["flip_mean"].as_f64().unwrap() > 0.0);
    assert_eq!(Image::open(project.path("out/heat.png")).unwrap().width(), 10);
    project.run(0, &["compare", "a.png", "b.png", "--max-levels", "3"]);
    let failed = project.run(1, &["compare", "a.png", "b.png", "--max-levels", "2"]);
    assert!(failed.stdout.contains("over 2 levels: 1, allowed 0"));
}

#[test]
fn every_kind_of_png_is_read_at_full_precision() {
    let project = project();
    let mut deep = [100; 200];
    project
        .write("palette.png", foreign_png(10, (ColorType::Indexed, BitDepth::One), &[0; 20], &[]));
    project
        .write("deep.png", foreign_png(10, (ColorType::Grayscale, BitDepth::Sixteen), &deep, &[]));
    deep[199] = 101;
    project
        .write("low.png", foreign_png(10, (ColorType::Grayscale, BitDepth::Sixteen), &deep, &[]));
    project.run(0, &["compare", "a.png", "palette.png"]);
    project.run(0, &["compare", "a.png", "deep.png"]);
    let found = project.json(1, &["compare", "deep.png", "low.png"]);
    assert_eq!(found["differing_pixels"], 1);
    assert!((found["max_difference"].as_f64().unwrap() - 1.0 / 257.0).abs() < 1e-5);
    project.run(0, &["compare", "deep.png", "b.png", "--max-levels", "3"]);
}

#[test]
fn different_sizes_are_a_failure_and_bad_input_an_error() {
    let project = project();
    Image::from_rgba8(2, 1, GREY.repeat(2)).unwrap().save(project.path("small.png")).unwrap();
    let sizes = project.run(1, &["compare", "a.png", "small.png", "--diff", "heat.png"]);
    assert!(sizes.stdout.contains("10x10") && sizes.stdout.contains("2x1"));
    project.write("text.png", "not a picture");
    for words in [
        &["a.png", "text.png"][..],
        &["nothing.png", "a.png"],
        &["a.png", "."],
        &["a.png", "b.png", "--diff", "b.png"],
        &[".", ".", "--diff", "heat.png"],
        &["a.png", "b.png", "--max-flip-mean", "2"],
        &["a.png", "b.png", "--max-levels", "NaN"],
    ] {
        assert!(project.json(2, &[&["compare"], words].concat())["error"].is_string());
    }
}

#[test]
fn folders_are_paired_by_name_and_a_picture_on_one_side_only_fails() {
    let project = project();
    let copy = |from, to| project.write(to, std::fs::read(project.path(from)).unwrap());
    for same in [
        "old/deep/same.PNG",
        "new/deep/same.PNG",
        "old/changed.png",
        "old/gone.png",
        "new/extra.png",
    ] {
        copy("a.png", same);
    }
    copy("b.png", "new/changed.png");
    project.write("new/notes.txt", "");
    let found = project.json(1, &["compare", "old", "new", "--report", "out"]);
    let outcomes = found["pictures"].as_array().unwrap().iter().map(|found| &found["outcome"]);
    assert!(outcomes.eq(["differs", "passed", "missing_picture", "missing_picture"].iter()));
    assert!(project.path(found["report"].as_str().unwrap()).exists());
    project.run(0, &["compare", "old/deep", "new/deep"]);
}

#[test]
fn every_file_in_a_folder_is_compared_or_named() {
    for name in [".hidden.png", ".cache/a.png", "a.tga", "a.jfif", "no-ending"] {
        let project = project();
        for (side, picture) in [("old", "a.png"), ("new", "b.png")] {
            project.write(&format!("{side}/same.png"), project.read("a.png"));
            project.write(&format!("{side}/{name}"), project.read(picture));
            project.write(&format!("{side}/same.gif"), "GIF89a");
        }
        project.write("new/notes.txt", "");
        let found = project.json(1, &["compare", "old", "new"]);
        assert_eq!((&found["passed"], &found["failed"]), (&json!(1), &json!(1)), "{name}");
        assert_eq!(found["skipped"].as_array().unwrap().len(), 3, "{name}");
        assert!(project.run(1, &["compare", "old", "new"]).stdout.contains("notes.txt"));
    }
}

#[test]
fn a_report_inside_a_folder_is_not_compared() {
    let project = project();
    project.write("old/a.png", project.read("a.png"));
    for (status, picture) in [(1, "b.png"), (0, "a.png")] {
        project.write("new/a.png", project.read(picture));
        project.run(status, &["compare", "old", "new", "--report", "new/report"]);
    }
    assert!(project.files("new/report").into_keys().eq([PathBuf::from(".gitignore")]));
}

/// An RGB EXR with a frame of 8x8 pixels. It stores the square of this side that starts at `corner`.
fn windowed(corner: i32, side: usize, grey: impl Fn(usize, usize) -> f32 + Sync) -> Vec<u8> {
    use exr::prelude::{IntegerBounds, SpecificChannels, Vec2, WritableImage};

    let channels = SpecificChannels::rgb(|Vec2(x, y)| (grey(x, y), grey(x, y), grey(x, y)));
    let mut image = exr::prelude::Image::from_channels((side, side), channels);
    image.attributes.display_window = IntegerBounds::from_dimensions((8, 8));
    image.layer_data.attributes.layer_position = Vec2(corner, corner);
    let mut file = std::io::Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn an_exr_is_compared_where_its_data_window_lies() {
    let project = Project::new();
    let differing = |status, expected: Vec<u8>, actual: Vec<u8>| {
        project.write("a.exr", expected);
        project.write("b.exr", actual);
        project.json(status, &["compare", "a.exr", "b.exr"])["differing_pixels"].take()
    };
    let white = |corner, side| windowed(corner, side, |_, _| 1.0);
    assert_eq!(differing(1, white(0, 4), white(4, 4)), 32);
    assert_eq!(differing(0, white(4, 4), windowed(0, 8, |x, y| f32::from(x.min(y) >= 4))), 0);
    // What is stored outside the frame counts too.
    assert_eq!(differing(1, white(-1, 10), white(0, 8)), 36);
}

#[test]
fn no_threshold_passes_a_nan_or_an_infinity_that_the_other_picture_lacks() {
    let project = Project::new();
    let spotted = |spot: f32| windowed(0, 8, |x, y| if x + y == 0 { spot } else { 0.0 });
    project.write("black.exr", spotted(0.0));
    let thresholds = [
        "--max-levels=inf",
        "--max-pixels=64",
        "--max-pixels-percent=100",
        "--min-psnr-db=0",
        "--max-flip-mean=1",
    ];
    for spot in [f32::NAN, f32::INFINITY] {
        project.write("spot.exr", spotted(spot));
        project.run(0, &["compare", "spot.exr", "spot.exr"]);
        for threshold in thresholds {
            project.run(1, &["compare", "black.exr", "spot.exr", threshold]);
            project.run(1, &["compare", "spot.exr", "black.exr", threshold]);
        }
    }
}
