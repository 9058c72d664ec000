//! Generates the scenes' pictures, models and particles in `scenes/assets/`.
//!
//! Run it with `cargo run --example art`. Every run, on any machine, writes the same files.

mod fluid;
mod ground;
mod masonry;
mod models;
mod noise;
mod paint;
mod plants;
mod samples;
mod scenery;
mod shape;
mod tiles;

use std::path::{Path, PathBuf};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    masonry::save()?;
    ground::save()?;
    plants::save()?;
    scenery::save()?;
    tiles::save()?;
    models::save()?;
    samples::save()?;
    fluid::save()
}

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/assets").join(name)
}
