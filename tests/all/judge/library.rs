//! Goldens from Rust.

use std::fs;

use goldraster::{ErrorKind, Image, Judge, PIXEL_REVISION, TestOutcome};
use png::{BitDepth, ColorType};

use super::{GREY, foreign_png, picture};

const RED: [u8; 4] = [255, 0, 0, 255];

#[test]
fn a_golden_is_written_only_on_request_and_a_failure_names_its_evidence() {
    let folder = tempfile::tempdir().unwrap();
    let golden = folder.path().join("new/grey.png");
    let mut judge = Judge::new().evidence(folder.path().join("evidence"));
    let missing = judge.require(&picture(GREY, &[]), &golden).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Mismatch);
    let missing = missing.to_string();
    assert!(missing.contains("missing golden") && missing.contains("GOLDRASTER_UPDATE=1"));
    assert!(!golden.exists());

    judge.update = true;
    judge.require(&picture(GREY, &[]), &golden).unwrap();
    judge.update = false;
    judge.require(&picture(GREY, &[]), &golden).unwrap();

    let changed = picture(GREY, &[(3, 4, RED)]);
    let message = judge.require(&changed, &golden).unwrap_err().to_string();
    assert!(message.contains("1 of 100 pixels differs"), "{message}");
    let named =
        |label| message.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim();
    assert_eq!(Image::open(named("actual:")).unwrap(), changed);
    assert_eq!(Image::open(named("difference:")).unwrap().width(), 10);
    assert!(fs::read_to_string(named("report:")).unwrap().contains("data:image/png"));
}

#[test]
fn the_pixel_revision_tells_a_changed_scene_from_a_changed_renderer() {
    let folder = tempfile::tempdir().unwrap();
    let golden = folder.path().join("grey.png");
    let cause = |revision: Option<u32>| {
        let text = revision.map(|revision| revision.to_string());
        let texts: Vec<_> =
            text.iter().map(|text| ("goldraster pixel revision", &**text)).collect();
        let file = foreign_png(10, (ColorType::Grayscale, BitDepth::Eight), &[100; 100], &texts);
        fs::write(&golden, file).unwrap();
        let check = |color| Judge::default().check("grey", &picture(color, &[]), &golden).unwrap();
        assert_eq!(check(GREY).outcome, TestOutcome::Passed);
        check(RED).findings()
    };
    assert!(cause(Some(PIXEL_REVISION)).contains("your scene changed"));
    assert!(cause(Some(PIXEL_REVISION - 1)).contains("the renderer changed"));
    assert!(cause(Some(PIXEL_REVISION + 1)).contains("upgrade"));
    assert!(!cause(None).contains("renderer"));
}

#[test]
fn a_float_picture_meets_a_png_at_eight_bits_and_an_exr_at_full_precision() {
    let folder = tempfile::tempdir().unwrap();
    let bright = |red| Image::from_rgba32f(1, 1, vec![red, 0.3, 0.0, 1.0]).unwrap();
    let writer = Judge::new().update(true);
    for (name, outcome) in [("a.png", TestOutcome::Passed), ("a.exr", TestOutcome::Differs)] {
        let golden = folder.path().join(name);
        writer.require(&bright(2.0), &golden).unwrap();
        let check = |red| Judge::default().check("a", &bright(red), &golden).unwrap().outcome;
        assert_eq!((check(2.0), check(3.0)), (TestOutcome::Passed, outcome));
    }
}

#[test]
fn a_golden_with_nans_passes_the_same_nans_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let golden = folder.path().join("a.exr");
    let pixel = |red, green| Image::from_rgba32f(1, 1, vec![red, green, 0.0, 1.0]).unwrap();
    Judge::new().update(true).require(&pixel(f32::NAN, 0.0), &golden).unwrap();
    Judge::new().require(&pixel(f32::NAN, 0.0), &golden).unwrap();
    for other in [pixel(0.0, 0.0), pixel(0.0, f32::NAN), pixel(f32::NAN, f32::NAN)] {
        Judge::new().require(&other, &golden).unwrap_err();
    }
}

#[test]
fn evidence_that_cannot_be_saved_does_not_hide_the_failure() {
    let folder = tempfile::tempdir().unwrap();
    let [golden, in_the_way] = ["grey.png", "file"].map(|name| folder.path().join(name));
    picture(GREY, &[]).save(&golden).unwrap();
    fs::write(&in_the_way, "").unwrap();
    let judge = Judge::new().evidence(in_the_way);
    let message = judge.require(&picture(RED, &[]), &golden).unwrap_err().to_string();
    assert!(message.contains("100 of 100 pixels differ") && message.contains("cannot write"));
}
