//! The one test binary: a module for each topic.

mod assets;
mod bake;
#[cfg(feature = "cli")]
mod capture;
#[cfg(all(feature = "cli", feature = "gl"))]
mod driver;
mod examples;
#[cfg(feature = "cli")]
mod first_steps;
mod geometry;
mod glsl;
mod goldens;
mod input;
mod judge;
mod lanes;
mod models;
#[cfg(feature = "cli")]
mod program;
mod rooms;
#[cfg(all(feature = "cli", unix))]
mod run;
#[cfg(feature = "cli")]
mod scale;
mod scene;
#[cfg(feature = "cli")]
mod sparing;
mod techniques;
mod verify;
#[cfg(all(feature = "cli", feature = "window", target_os = "linux"))]
mod window;
#[cfg(feature = "cli")]
mod writing;

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}
