//! Light probes.

use goldraster::glam::{Vec3, vec3};
use goldraster::{Harmonics, Probe, Prober, Probes};

use super::*;

fn probe(scene: &Scene, options: &BakeOptions, place: Vec3) -> Option<Harmonics> {
    Prober::new(scene, options).unwrap().probes(&[place]).unwrap().all()[0].light
}

fn middle(scene: &Scene) -> Vec3 {
    scene.render().unwrap().pixel(8, 8).unwrap().truncate()
}

#[test]
fn one_pass_gives_an_even_sky_exactly() {
    let (scene, _folder) = written("lighting.sky = [0.5, 1, 2]");
    let light = probe(&scene, &small(1, 1), Vec3::ZERO).unwrap();
    for normal in [Vec3::X, -Vec3::Y, vec3(0.6, 0.0, 0.8)] {
        assert_close(light.light(normal), [0.5, 1.0, 2.0], 1e-6);
    }
}

#[test]
fn a_glowing_ground_gives_half_of_one_plus_the_cosine() {
    let (scene, _folder) = written(
        "materials.glow = { color = '#000000', emission = [1, 1, 1] }
        nodes = [{ mesh = 'quad', material = 'glow', scale = 1000 }]",
    );
    for (method, (passes, slack)) in METHODS.into_iter().zip([(32, 0.02), (1, 0.1)]) {
        let light = probe(&scene, &small(1, passes).method(method), Vec3::Z).unwrap();
        for normal in [Vec3::Z, -Vec3::Z, Vec3::X, vec3(0.0, 0.6, -0.8)] {
            assert_close(light.light(normal), [(1.0 - normal.z) / 2.0; 3], slack);
        }
    }
}

#[test]
fn a_small_emitter_and_a_lamp_give_the_harmonics_of_a_beam() {
    // Ramamoorthi and Hanrahan's three bands of the clamped cosine.
    let beam =
        |cosine: f32| (0.25 + 0.5 * cosine + 5.0 / 32.0 * (3.0 * cosine * cosine - 1.0)).max(0.0);
    let (lamp, _folder) =
        written("nodes = [{ position = [2, 4, 4], light = { radius = 12, brightness = 2 } }]");
    let speck = (
        sample("small-emitter", &["nodes.ground.visible=false"]),
        Vec3::Z,
        0.4 / std::f32::consts::PI,
    );
    for (scene, towards, strength) in [(lamp, vec3(1.0, 2.0, 2.0) / 3.0, 1.0), speck] {
        let light = probe(&scene, &small(1, 1), Vec3::ZERO).unwrap();
        for normal in [towards, Vec3::X, vec3(0.0, -0.6, 0.8), vec3(0.6, 0.8, 0.0)] {
            assert_close(light.light(normal), [strength * beam(normal.dot(towards)); 3], 0.002);
        }
    }
}

#[test]
fn a_probe_in_a_wall_is_invalid_and_darkens_nothing() {
    for shader in ["materials.ball.shader=lit", "materials.ball.shader=unlit"] {
        let baked = Baked::new(&sample("probes", &[shader]), &small(32, 2));
        let probes = Probes::open(baked.files.probes.as_ref().unwrap()).unwrap();
        assert_eq!(
            probes.all().iter().map(|probe| probe.light.is_some()).collect::<Vec<_>>(),
            [true, false]
        );
        assert_close(middle(&open(&baked.files.scene, &[])), [0.5; 3], 0.01);
    }
}

#[test]
fn a_baked_light_reaches_a_moving_node_once() {
    let scene = sample("probes", &["nodes.sun.light.active=true"]);
    for (indirect_only, sun) in [(false, 1.0625), (true, 1.0)] {
        let baked = Baked::new(&scene, &small(32, 2).indirect_only(indirect_only));
        assert_close(middle(&open(&baked.files.scene, &[])), [0.5 + sun; 3], 0.02);
    }
}

#[test]
fn no_probe_lights_what_is_behind_a_wall() {
    let (scene, _folder) = written(&format!(
        "{ROOM}
        nodes = [
            {{ mesh = 'room', position = [-1.01, 0, 0], color = '#808080' }},
            {{ mesh = 'room', position = [1.01, 0, 0], color = '#808080' }},
            {{ position = [-1, 0.5, 0], light = {{ radius = 10 }} }},
        ]"
    ));
    let probes = Bake::new(&scene, &small(32, 2).probe_grid([4, 2, 2])).unwrap().probes().unwrap();
    for [y, z] in [[0.0, 0.0], [-1.0, 0.3], [0.9, -0.95]] {
        let light = |x: f32| probes.at(vec3(x, y, z)).unwrap().terms[0].x;
        assert!(light(-0.05) > 0.3 && light(0.05) < 1e-4, "{} and {}", light(-0.05), light(0.05));
    }
}

#[test]
fn grids_have_a_probe_in_the_middle_of_each_cell() {
    let (scene, _folder) = written(
        "nodes = [{ mesh = 'cube', position = [9, 0, 0] }, { probe = [2, 1, 1], position = [0, 5, 0], scale = 4 }]",
    );
    let probes = Bake::new(&scene, &small(32, 1).probe_grid([1, 1, 2])).unwrap().probes().unwrap();
    let places: Vec<_> = probes.all().iter().map(|probe| probe.position.to_array()).collect();
    assert_eq!(places, [[-2.0, 5.0, 0.0], [2.0, 5.0, 0.0], [9.0, 0.0, -0.5], [9.0, 0.0, 0.5]]);
}

#[test]
fn light_changes_smoothly_from_probe_to_probe() {
    let at = |x: f32| Probe::new(Vec3::X * x, Some(Harmonics { terms: [Vec3::splat(x * x); 9] }));
    let probes: Probes = (0..20).map(|x| at(x as f32)).collect();
    let light = |x: f32| probes.at(Vec3::X * x).unwrap().terms[0].x;
    assert_eq!(light(7.0), 49.0);
    assert!((0..1900).all(|step| (light(step as f32 / 100.0) - light((step + 1) as f32 / 100.0)).abs() < 1.0));
    assert_eq!(Probes::default().at(Vec3::ZERO), None);
}

#[test]
fn the_file_reads_back_and_a_wrong_one_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let probes = Prober::new(&open(CORNELL, &[]), &small(1, 1))
        .unwrap()
        .probes(&[Vec3::Y * 1.5, vec3(0.3, 0.3, 0.4)])
        .unwrap();
    probes.save(&file).unwrap();
    assert_eq!(Probes::open(&file).unwrap(), probes);
    for (text, expected) in
        [("{\"format\":2,\"probes\":7}", "format 2"), ("{\"format\":1,\"probes\":[{}]}", ":1:24")]
    {
        std::fs::write(&file, text).unwrap();
        assert_says(Probes::open(&file).unwrap_err(), expected);
    }
}
