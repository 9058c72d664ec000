//! Soft shadows, skies, highlights, normal maps, and how the result is shown.

use goldraster::glam::{Vec3, Vec4, vec3, vec4};
use goldraster::{Show, math};

use super::*;

#[test]
fn a_light_with_a_size_has_the_penumbra_of_a_disc() {
    // Each looks 0.2 wide from the ground, at the height of the roof's edge.
    let sun = "{ light = { sun = true, direction = [0, 0, -1], angle = 22.62 } }";
    let lamp = "{ position = [0, 0, 100], light = { falloff = 'inverse_square', brightness = 10000, size = 20 } }";
    for light in [sun, lamp] {
        let scene = format!(
            "nodes = [
                {{ name = 'ground', mesh = 'quad', scale = [1, 0.1, 1] }},
                {{ mesh = 'quad', position = [2, 0, 1], scale = 2, lightmap_scale = 0 }},
                {light}
            ]"
        );
        let baked = Baked::of(&scene, &small(96, 32));
        // A chord at half the radius cuts off 0.1955 of a disc.
        for (x, share) in [(-0.3, 1.0), (-0.1, 0.8045), (0.0, 0.5), (0.1, 0.1955), (0.3, 0.0)] {
            assert_close(baked.at("ground", [x, 0.0, 0.0]), [share; 3], 0.025);
        }
    }
}

#[test]
fn a_sky_picture_lights_from_its_directions_and_its_sun_is_aimed_at() {
    // Red above the horizon, and one green texel just above +x.
    let paint = |folder: &Path| {
        let green = |at| if at == 31 * 128 + 64 { 1000.0 } else { 0.0 };
        let texels = (0..128 * 64).flat_map(|at| [f32::from(at < 32 * 128), green(at), 0.0, 1.0]);
        let picture = Image::from_rgba32f(128, 64, texels.collect());
        picture.unwrap().save(folder.join("sky.exr")).unwrap()
    };
    let step = std::f32::consts::PI / 64.0;
    let sun = 1000.0 * step * math::sin(step) / std::f32::consts::PI;
    for (turn, lit_side) in [(0, Vec3::X), (90, -Vec3::Z)] {
        let scene = format!(
            "lighting = {{ sky_map = 'sky.exr', sky_rotation = [0, {turn}, 0] }}
            nodes = [{{ name = 'a', mesh = 'cube' }}]"
        );
        let baked = Baked::new(&written_with(&scene, paint).0, &small(32, 32));
        assert_close(baked.at("a", lit_side), [0.5, sun, 0.0], 0.02);
        assert_close(baked.at("a", -lit_side), [0.5, 0.0, 0.0], 0.02);
        assert_close(baked.at("a", -Vec3::Y), Vec3::ZERO, 1e-6);
    }
}

#[test]
fn the_bright_spot_of_an_emission_map_is_aimed_at() {
    let paint = |folder: &Path| {
        let texel = |x, y| Vec4::splat(f32::from(x / 2 == 40 && y / 2 == 64));
        Image::from_fn(256, 256, texel).unwrap().save(folder.join("a.png")).unwrap()
    };
    let scene = "textures.a = { file = 'a.png', filter = 'nearest' }
        materials.a = { shader = 'lit', color = '#000000', emission = [9000, 9000, 9000], emission_map = 'a' }
        nodes = [{ name = 'ground', mesh = 'quad' }, { mesh = 'quad', material = 'a', position = [0, 0, 2], rotation = [180, 0, 0] }]";
    let baked = Baked::new(&written_with(scene, paint).0, &small(32, 8).denoise(false));
    let spot = vec3(81.0 / 128.0 - 1.0, 0.0, 2.0);
    for x in [-0.8, -0.3, 0.2, 0.7] {
        let squared = spot.distance_squared(Vec3::X * x);
        let expected = 9000.0 / 4096.0 * 4.0 / (squared * squared) / std::f32::consts::PI;
        assert_close(baked.at("ground", [x, 0.0, 0.0]), [expected; 3], 0.1 * expected);
    }
}

#[test]
fn a_highlight_stays_out_of_its_own_lights_shadow() {
    for kind in ["baked = true", "moving = true"] {
        let scene = format!(
            "materials.a = {{ shader = 'lit', color = '#000000', reflectivity = 1 }}
            nodes = [
                {{ mesh = 'quad', material = 'a', {kind} }},
                {{ mesh = 'quad', position = [0, 0, 2], scale = 2, color = '#000000' }},
                {{ probe = true, position = [0, 0, 0.5] }},
                {{ light = {{ sun = true, direction = [0, 0, -1], color = [1, 0, 0] }} }},
                {{ position = [0, 0, 1], light = {{ radius = 2, color = [0, 1, 0] }} }},
            ]"
        );
        let baked = Baked::of(&scene, &small(32, 1));
        assert_close(baked.seen([0.0, 0.0, 0.5], -Vec3::Z), [0.0, 0.5, 0.0], 0.01);
    }
}

#[test]
fn a_normal_map_shades_baked_light_as_it_does_a_lamps() {
    let paint = |folder: &Path| {
        let tilted = Image::from_fn(1, 1, |_, _| vec4(0.8, 0.5, 0.9, 1.0));
        tilted.unwrap().save(folder.join("a.exr")).unwrap()
    };
    let sun = |x: f32| format!("nodes.sun.light.direction=[{x}, 0, -0.8]");
    let scene = "materials.a = { shader = 'lit', normal_map = 'a.exr' }
        nodes = [{ mesh = 'quad', material = 'a' }, { name = 'sun', light = { sun = true, direction = [0, 0, -1] } }]";
    let (_, folder) = written_with(scene, paint);
    let sky = ["lighting.sky=[1, 1, 1]".into(), "nodes.sun.light.active=false".into()];
    // The normal is (0.6, 0, 0.8), and an even sky gives it (1 + cos) / 2.
    for (settings, expected) in [(&[sun(-0.6)][..], 1.0), (&[sun(0.6)], 0.28), (&sky, 0.9)] {
        let settings: Vec<_> = settings.iter().map(String::as_str).collect();
        let baked = Baked::new(&open(folder.path().join("in.toml"), &settings), &small(16, 32));
        assert_close(baked.seen([0.0, 0.0, 1.0], -Vec3::Z), [expected; 3], 0.03);
    }
}

#[test]
fn a_small_patch_of_strong_light_is_not_clipped() {
    let sun = "{ light = { sun = true, direction = [0, 0, -1], brightness = 40 } }";
    let spot = "{ position = [0, 0, 9], light = { radius = 18, brightness = 80, direction = [0, 0, -1], cone = [5, 6] } }";
    let slit = |x: f32, y: f32| {
        format!(
            "{{ mesh = 'quad', position = [{x}, {y}, 0.1], scale = 4, lightmap_scale = 0, color = [0, 0, 0, 0.999] }}"
        )
    };
    for light in [sun, spot] {
        let roof = [slit(4.2, 0.0), slit(-4.2, 0.0), slit(0.0, 4.2), slit(0.0, -4.2)].join(", ");
        let scene = format!("nodes = [{{ mesh = 'quad', scale = 4 }}, {roof}, {light}]");
        let baked = Baked::of(&scene, &small(96, 1));
        assert_close(baked.seen([0.0, 0.0, 0.05], -Vec3::Z), [40.0; 3], 0.1);
    }
}

#[test]
fn exposure_and_tone_curves_follow_their_formulas() {
    for shader in ["lit", "unlit"] {
        let (_, folder) = written(&format!(
            "output = {{ size = [2, 2], format = 'rgba32f', exposure = 1 }}
            lighting.ambient = [1, 1, 1]
            materials.a = {{ shader = '{shader}', color = [1, 0.25, 0.125] }}
            nodes = [{{ mesh = 'screen', material = 'a' }}]"
        ));
        for (curve, expected) in [
            ("none", [2.0, 0.5, 0.25]),
            ("reinhard", [2.0 / 3.0, 1.0 / 3.0, 0.2]),
            ("neutral", [0.96, 0.321_136, 0.214_658]),
        ] {
            let scene =
                open(folder.path().join("in.toml"), &[&format!("output.tone_curve={curve}")]);
            assert_close(scene.render().unwrap().pixel(0, 0).unwrap().truncate(), expected, 1e-5);
        }
    }
}

#[test]
fn the_light_and_the_texels_can_be_shown_alone() {
    let scene = "lighting.sky = [0.4, 0.4, 0.4]
        output.size = [8, 8]
        camera = { kind = 'orthographic', position = [0, 0, 1], target = [0, 0, 0], height = 2 }
        materials.a = { color = '#ff0000', emission = [0, 0, 1] }
        nodes = [{ mesh = 'quad', material = 'a' }]";
    let files = Baked::of(scene, &small(6, 1));
    let baked = open(&files.files.scene, &[]);
    let pixel = |show, x| baked.show(show).unwrap().picture.pixel(x, 0).unwrap().truncate();
    assert_close(pixel(Show::Light, 3), [0.4; 3], 0.005);
    let squares = [0, 1, 2, 3, 4].map(|x| pixel(Show::Texels, x));
    assert!(squares[0] == squares[1] && squares[1] != squares[2] && squares[4] == squares[0]);
}

#[test]
fn made_up_lights_and_lost_variants_are_announced() {
    let (_, folder) = written_with("", |it| {
        std::fs::write(it.join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap()
    });
    let baked = Baked::new(&open(folder.path().join("a.obj"), &[]), &small(16, 1));
    assert_says(baked.warnings.concat(), "made-up ones are baked: `key_light`, `fill_light`");
    let scene = "lighting.sky = [1, 1, 1]
        nodes = [{ mesh = 'quad' }]
        variants = { night.lighting.sky = [0, 0, 0], wide.output.size = [8, 2] }";
    assert_says(Baked::of(scene, &small(16, 1)).warnings.concat(), "change the level: `night`\n");
}
