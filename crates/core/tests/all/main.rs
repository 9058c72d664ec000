//! The core, through its public API, against closed forms and simple independent versions.

mod device;
mod formats;
mod math;
mod oracle;
mod pipeline;
mod resources;
mod sampling;
mod textures;

use goldraster_core::{Device, DeviceOptions};
use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

fn device(fast_paths: bool) -> Device {
    Device::new(DeviceOptions { threads: 2, fast_paths, ..DeviceOptions::default() }).unwrap()
}
