//! The same bits, however the work is divided.

use std::time::Duration;

use goldraster::{Simd, Workers};

use super::*;

fn bits(bake: &Bake) -> Vec<u32> {
    bake.lightmap().unwrap().to_rgba32f().iter().map(|float| float.to_bits()).collect()
}

fn unbroken(scene: &Scene, options: &BakeOptions) -> Vec<u32> {
    let mut bake = Bake::new(scene, options).unwrap();
    bake.run().unwrap();
    bits(&bake)
}

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    let (interior, cornell) = (open("scenes/bake/interior.toml", &[]), open(CORNELL, &[]));
    let all = || {
        let options = small(128, 1).padding(1).probe_views(8);
        let probes = Bake::new(&interior, &options).unwrap().probes().unwrap();
        (
            unbroken(&interior, &options),
            probes,
            unbroken(&cornell, &small(32, 2).method(BakeMethod::Literal)),
        )
    };
    let first = Workers::new(1, Simd::Baseline).unwrap().run(all);
    for (simd, threads) in Simd::available().into_iter().skip(1).zip([3, 2, 5]) {
        assert!(
            Workers::new(threads, simd).unwrap().run(all) == first,
            "{simd} on {threads} threads"
        );
    }
}

/// Whoever updates this golden also raises `REVISION` in crates/bake/src/fingerprint.rs.
#[test]
fn every_machine_bakes_the_same_floats() {
    let scene = open("scenes/bake/interior.toml", &[]);
    let mut bake = Bake::new(&scene, &small(128, 2).padding(1)).unwrap();
    bake.run().unwrap();
    goldraster::check_golden(&bake.lightmap().unwrap(), "tests/data/bake/interior.exr").unwrap();
}

#[test]
fn a_seed_changes_the_noise() {
    let scene = open(CORNELL, &[]);
    assert!(unbroken(&scene, &small(32, 1)) != unbroken(&scene, &small(32, 1).seed(1)));
}

#[test]
fn a_bake_that_is_resumed_at_every_step_or_given_more_passes_is_an_unbroken_one() {
    let (scene, file) = (open(CORNELL, &[]), tempfile::NamedTempFile::new().unwrap());
    Bake::new(&scene, &small(32, 3)).unwrap().save_progress(&file).unwrap();
    let mut steps = 0;
    for passes in [3, 13] {
        let bake = loop {
            let mut bake = Bake::new(&scene, &small(32, passes)).unwrap();
            bake.load_progress(&file).unwrap();
            if bake.is_done() {
                break bake;
            }
            bake.run_for(Duration::ZERO).unwrap();
            bake.save_progress(&file).unwrap();
            steps += 1;
        };
        assert_eq!((bake.progress(), bake.views()), (1.0, 0));
        assert!(bits(&bake) == unbroken(&scene, &small(32, passes)));
    }
    assert!(steps > 8, "{steps}");
}

#[test]
fn merged_shards_are_an_unbroken_bake() {
    let (scene, file) = (open(CORNELL, &[]), tempfile::NamedTempFile::new().unwrap());
    let mut merged = Bake::new(&scene, &small(48, 4)).unwrap();
    for shard in [3, 1, 2] {
        assert!(!merged.is_done());
        let mut bake = Bake::new(&scene, &small(48, 4).shard([shard, 3])).unwrap();
        bake.run().unwrap();
        bake.save_progress(&file).unwrap();
        merged.load_progress(&file).unwrap();
    }
    assert!(merged.is_done() && bits(&merged) == unbroken(&scene, &small(48, 4)));
}

#[test]
fn progress_is_refused_if_anything_that_it_rests_on_has_changed() {
    let (file, options) = (tempfile::NamedTempFile::new().unwrap(), small(48, 2));
    let load = |settings: &[&str], options: &BakeOptions| {
        Bake::new(&open(CORNELL, settings), options).unwrap().load_progress(&file)
    };
    let scene = open(CORNELL, &[]);
    let mut bake = Bake::new(&scene, &options).unwrap();
    bake.run().unwrap();
    bake.save_progress(&file).unwrap();
    load(&["camera.fov=20"], &options.clone().curve(2.0).passes(9)).unwrap();
    for setting in [
        "nodes.tall.position=[-0.33, 0.6, -0.281]",
        "materials.red.color=#ff0000",
        "materials.red.texture=../assets/wall.png",
        "materials.red.vegetation=true",
        "materials.glow.emission=[1, 1, 1]",
        "lighting.sky=[1, 1, 1]",
        "nodes.tall.light.radius=1",
    ] {
        assert_says(load(&[setting], &options).unwrap_err(), "have changed");
    }
    for other in [
        small(49, 2),
        options.clone().seed(1),
        options.clone().scatter(0.5),
        options.clone().padding(3),
    ] {
        assert_says(load(&[], &other).unwrap_err(), "have changed");
    }
    assert_says(load(&[], &small(48, 1)).unwrap_err(), "has 2 passes, and 1");

    let bytes = std::fs::read(&file).unwrap();
    for length in [0, 17, 24, 40, bytes.len() - 1] {
        std::fs::write(&file, &bytes[..length]).unwrap();
        assert_says(
            load(&[], &options).unwrap_err(),
            if length == 0 { "not the progress" } else { "damaged" },
        );
    }
}

#[test]
fn a_repainted_texture_is_noticed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let [first, second] = [1, 2].map(|red| {
        let paint = |folder: &Path| {
            Image::from_rgba8(1, 1, vec![red, 0, 0, 255])
                .unwrap()
                .save(folder.join("a.png"))
                .unwrap()
        };
        written_with(
            "materials.a.texture = 'a.png'\nnodes = [{ mesh = 'quad', material = 'a' }]",
            paint,
        )
        .0
    });
    Bake::new(&first, &small(16, 1)).unwrap().save_progress(&file).unwrap();
    assert_says(
        Bake::new(&second, &small(16, 1)).unwrap().load_progress(&file).unwrap_err(),
        "have changed",
    );
}
