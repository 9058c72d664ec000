//! The project's scenes, held against this machine's OpenGL driver.

use goldraster::{GlRenderer, Image, Overrides, Scene};

/// The share of pixels that are off by over two levels.
pub fn share_off(ours: &Image, theirs: &Image) -> f64 {
    let (ours, theirs) = (ours.to_rgba8(), theirs.to_rgba8());
    assert_eq!(ours.len(), theirs.len());
    let pairs = ours.chunks(4).zip(theirs.chunks(4));
    let off = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2));
    off.count() as f64 / (ours.len() / 4) as f64
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn every_scene_matches_the_driver() {
    let (mut drawn, mut failures) = (0, Vec::new());
    let files = walkdir::WalkDir::new("scenes").sort_by_file_name().into_iter();
    let paths = files.map(|entry| entry.unwrap().into_path());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "toml")) {
        let variants =
            Scene::variants(&path).unwrap().into_iter().map(|name| Overrides::new().variant(&name));
        for overrides in [Overrides::new()].into_iter().chain(variants) {
            let scene = Scene::open_with(&path, &overrides).unwrap();
            let theirs = GlRenderer::new(&scene).and_then(|mut gl| gl.render());
            match theirs.map(|theirs| share_off(&scene.render().unwrap(), &theirs)) {
                Ok(share) if share <= 0.005 => drawn += 1,
                outcome => failures.push(format!("{} {overrides:?}: {outcome:?}", path.display())),
            }
        }
    }
    assert!(failures.is_empty() && drawn > 50, "{}", failures.join("\n"));
}
