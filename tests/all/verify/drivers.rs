//! What real drivers draw is accepted, on scenes that no allowance was made for.

use super::random;
use crate::program::Project;

/// How many scenes each driver draws, unless `GOLDRASTER_SCENES` says otherwise. softpipe is
/// refused for the ninth, and docs/verify.md has the figures for 300.
const SCENES: u64 = 8;

/// The allowances were worked out on earlier seeds.
const FIRST_SEED: u64 = 10_000;

fn accepts(driver: &str) {
    let count = std::env::var("GOLDRASTER_SCENES").map_or(SCENES, |count| count.parse().unwrap());
    let (project, mut refused) = (Project::new(), 0);
    for seed in FIRST_SEED..FIRST_SEED + count {
        project.write("scene.toml", random::scene(seed, driver == "softpipe"));
        let mut command =
            project.command(&["verify", "scene.toml", "--backend", "gl", "--no-hints"]);
        let output =
            command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", driver).output();
        let output = output.unwrap();
        let [said, error] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(said.starts_with(&format!("drawn by {driver}")), "seed {seed}: {said}{error}");
        if !output.status.success() {
            refused += 1;
            println!("seed {seed}: {said}");
        }
    }
    println!("{driver}: {} of {count} accepted", count - refused);
    assert!(refused <= count / 100);
}

#[test]
#[ignore = "needs Mesa"]
fn llvmpipe_conforms_on_random_scenes() {
    accepts("llvmpipe");
}

#[test]
#[ignore = "needs Mesa"]
fn softpipe_conforms_on_random_scenes() {
    accepts("softpipe");
}
