//! What a verdict costs, in plain renders of the same scene.
//!
//! `cargo bench --bench verify` takes the showcase scenes at 1920×1080; `-- SCENE...` takes others.

use std::time::Instant;

use goldraster::{Image, Overrides, Result, Scene, Targets, Verifier};

const SHOWCASE: [&str; 4] = ["interior", "terrain", "track-perspective", "water"];

fn main() -> Result<()> {
    let mut paths: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if paths.is_empty() {
        paths.extend(SHOWCASE.map(|name| format!("scenes/{name}.toml")));
    }
    println!("| scene | one render | a pass | a failure |");
    for path in paths {
        let scene = Scene::open_with(&path, &Overrides::new().size(1920, 1080))?;
        let (good, mut targets) = (scene.render()?, Targets::new());
        let render = fastest(7, || scene.render_on(&mut targets).map(drop))?;
        let cost = |shot: &Image| {
            let verifier = Verifier::new().hints(false);
            fastest(2, || verifier.verify_scene(&scene, shot).map(drop)).map(|it| it / render)
        };
        let (pass, failure) = (cost(&good)?, cost(&with_a_speck(&good)?)?);
        println!("| {path} | {:.1} ms | {pass:.0} | {failure:.0} |", render * 1e3);
    }
    Ok(())
}

/// The dearest failure: so few pixels are wrong that every replay is tried.
fn with_a_speck(picture: &Image) -> Result<Image> {
    let mut bytes = picture.to_rgba8().into_owned();
    bytes[..64].iter_mut().for_each(|level| *level ^= 128);
    Image::from_rgba8(picture.width(), picture.height(), bytes)
}

/// In seconds.
fn fastest(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::MAX, |least, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64()))
    })
}
