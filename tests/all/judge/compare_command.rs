//! `goldraster compare`.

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
fn a_page_that_is_no_report_is_not_removed() {
    let project = project();
    project.write("report.html", "<p>mine</p>".repeat(100));
    project.run(0, &["compare", "a.png", "a.png", "--report", "."]);
    assert!(project.path("report.html").exists());
}
