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
    println!("| scene | one render | a pass | a speck | all wrong |\n|---|---|---|---|---|");
    for path in paths {
        let scene = Scene::open_with(&path, &Overrides::new().size(1920, 1080))?;
        let good = scene.render()?;
        let mut targets = Targets::new();
        let render = fastest(7, || scene.render_on(&mut targets).map(drop))?;
        let cost = |shot: &Image, conforms: bool| {
            let judge = || Verifier::new().hints(false).verify_scene(&scene, shot);
            let seconds = fastest(3, || judge().map(|found| assert_eq!(found.conforms, conforms)));
            seconds.map(|seconds| seconds / render)
        };
        let pass = cost(&good, true)?;
        // So few pixels are wrong that every replay is tried.
        let speck = cost(&spoilt(&good, 16)?, false)?;
        let all = cost(&spoilt(&good, usize::MAX)?, false)?;
        println!("| {path} | {:.1} ms | {pass:.0} | {speck:.0} | {all:.0} |", render * 1e3);
    }
    Ok(())
}

/// `picture` with its first pixels far off.
fn spoilt(picture: &Image, pixels: usize) -> Result<Image> {
    let mut bytes = picture.to_rgba8().into_owned();
    bytes.chunks_mut(4).take(pixels).for_each(|color| color[1] ^= 128);
    Image::from_rgba8(picture.width(), picture.height(), bytes)
}

/// In seconds.
fn fastest(runs: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::MAX, |least, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64()))
    })
}
