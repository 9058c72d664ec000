//! The project's scenes, held against this machine's OpenGL driver.

use std::ffi::OsStr;
use std::process::Command;

use goldraster::{Case, Image, Overrides, Suite};

/// The share of pixels that are off by over two levels.
pub fn share_off(ours: &Image, theirs: &Image) -> f64 {
    let (ours, theirs) = (ours.to_rgba8(), theirs.to_rgba8());
    assert_eq!(ours.len(), theirs.len());
    let pairs = ours.chunks(4).zip(theirs.chunks(4));
    let off = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2));
    off.count() as f64 / (ours.len() / 4) as f64
}

/// Runs a command of the program on the driver, and gives its complaint if it has one.
fn on_driver(command: &str, case: &Case, more: &[&OsStr]) -> Result<(), String> {
    let output = Command::new(env!("CARGO_BIN_EXE_goldraster"))
        .args([command, "--backend", "gl"])
        .arg(&case.source)
        .args(case.variant.iter().flat_map(|name| ["--variant", name]))
        .args(more)
        // By default llvmpipe filters in 8 bits and only estimates the level of detail.
        .env("GALLIVM_PERF", "no_aos_sampling,no_rho_approx")
        .output()
        .unwrap();
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn every_scene_matches_the_driver() {
    let (folder, suite) =
        (tempfile::tempdir().unwrap(), Suite::of_scenes("scenes", "golden").unwrap());
    let check = |case: &Case| {
        let (ours, file) = (case.render(&Overrides::new()).unwrap(), folder.path().join("gl.png"));
        let drawn = on_driver("render", case, &["-o".as_ref(), file.as_ref()]);
        match drawn.map(|()| share_off(&ours, &Image::open(&file).unwrap())) {
            Ok(share) if share <= 0.005 => None,
            // With the nearest filter or without mipmaps, the least shift picks other texels.
            Ok(_) if case.name.contains("filters@") || case.name.ends_with("/samplers") => {
                on_driver("verify", case, &[]).err()
            }
            // llvmpipe has only 1 and 4 samples, and must say so.
            Err(error)
                if case.name.contains("multisampling@") && error.contains("`samples = 4`") =>
            {
                None
            }
            outcome => Some(format!("{}: {outcome:?}", case.name)),
        }
    };
    let failures: Vec<_> = suite.cases.iter().filter_map(check).collect();
    assert!(failures.is_empty() && suite.cases.len() > 50, "{}", failures.join("\n"));
}
