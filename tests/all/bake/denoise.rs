//! The denoiser, and the cache that paths end in.

use goldraster::glam::Vec3;

use super::*;

/// The root mean square of the difference from the truth, over its mean.
fn error(baked: &Baked, truth: &Baked) -> f32 {
    let [found, right] = [baked, truth].map(Baked::texels);
    let squares: f32 = found.iter().zip(&right).map(|(a, b)| a.distance_squared(*b)).sum();
    (squares * right.len() as f32).sqrt() / right.iter().map(|it| it.length()).sum::<f32>()
}

#[test]
fn it_takes_most_of_the_noise_away_and_none_of_the_light() {
    let (scene, _folder) = written(
        "lighting.sky = [1, 1, 1]
        nodes = [
            { mesh = 'quad', color = '#000000' },
            { mesh = 'quad', position = [0.5, 0, 0.7], lightmap_scale = 0 },
        ]",
    );
    let options = small(48, 2);
    let truth = Baked::new(&scene, &options.clone().passes(64).seed(1).denoise(false));
    let [raw, clean] = [false, true].map(|it| Baked::new(&scene, &options.clone().denoise(it)));
    let errors = [&raw, &clean].map(|baked| error(baked, &truth));
    assert!(errors[1] < 0.4 * errors[0], "{errors:?}");
    let [before, after] = [raw, clean].map(|it| it.texels().iter().sum::<Vec3>());
    assert_close(after / before, Vec3::ONE, 0.01);
}

#[test]
fn no_light_is_smoothed_or_cached_through_a_wall_that_stands_on_one_floor() {
    for turn in [0, 30] {
        let scene = format!(
            "{ROOM}
            lighting.sky = [100, 100, 100]
            materials.a.color = [0.7, 0.7, 0.7]
            nodes = [
                {{ name = 'floor', mesh = 'quad', material = 'a', scale = 2 }},
                {{ name = 'room', mesh = 'room', material = 'a', position = [0.013, 0, 0.9], rotation = [0, 0, {turn}] }},
                {{ mesh = 'sphere', material = 'a', position = [1.6, 0, 0.3], scale = 0.2 }},
            ]"
        );
        let baked = Baked::of(&scene, &small(96, 1));
        assert!(baked.at("floor", [-0.9, 0.9, 0.0]).x > 20.0);
        for step in -8..=8 {
            assert_eq!(baked.at("floor", [step as f32 / 20.0, 0.0, 0.0]), Vec3::ZERO);
            assert_eq!(baked.at("room", [step as f32 / 10.0, 0.0, 1.0]), Vec3::ZERO);
        }
    }
}

#[test]
fn a_suns_shadow_stays_sharp_among_noisy_light() {
    let scene = "lighting.sky = [0.2, 0.2, 0.2]
        nodes = [
            { name = 'ground', mesh = 'quad' },
            { mesh = 'quad', position = [1, 0, 1], color = '#000000', lightmap_scale = 0 },
            { light = { sun = true, direction = [0, 0, -1] } },
        ]";
    let baked = Baked::of(scene, &small(42, 4));
    let [lit, shaded] = [-0.03, 0.03].map(|x| baked.at("ground", [x, 0.0, 0.0]));
    assert_close(lit - shaded, Vec3::ONE, 0.02);
}
