//! What real drivers draw is accepted, on scenes that no allowance was made for.

use std::ops::Range;

use goldraster::{Image, Scene, Verifier};

use super::changed;
use super::random::{self, Driver};
use crate::program::Project;

/// Which scenes each driver draws, unless `GOLDRASTER_SCENES` and `GOLDRASTER_SEED` say otherwise.
const SCENES: u64 = 12;
const FIRST_SEED: u64 = 10_000;

/// Whether the driver's picture of `scene` is accepted, and what is said of it.
fn verify_on(driver: &str, scene: &str) -> (bool, String) {
    let project = Project::new();
    project.write("scene.toml", scene);
    let mut command = project.command(&["verify", "scene.toml", "--backend", "gl", "--no-hints"]);
    let output = command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", driver).output();
    let output = output.unwrap();
    let [said, error] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(said.starts_with(&format!("drawn by {driver}")), "{scene}\n{said}{error}");
    (output.status.success(), said.into())
}

/// The seeds to draw, and who draws them.
fn plan(name: &str) -> (Range<u64>, Driver) {
    let setting = |key, usual| std::env::var(key).map_or(usual, |number| number.parse().unwrap());
    let (count, first) =
        (setting("GOLDRASTER_SCENES", SCENES), setting("GOLDRASTER_SEED", FIRST_SEED));
    let (_, said) = verify_on(name, "format = 1\noutput.size = [8, 8]");
    let version = said.split("Mesa ").nth(1).and_then(|rest| rest.split('.').next()?.parse().ok());
    let driver = Driver { is_softpipe: name == "softpipe", mesa_version: version.unwrap() };
    (first..first + count, driver)
}

fn accepts_random_scenes(name: &str) {
    let (seeds, driver) = plan(name);
    let count = seeds.end - seeds.start;
    let mut refused = 0;
    for seed in seeds {
        if let (false, said) = verify_on(name, &random::scene(seed, driver)) {
            refused += 1;
            println!("seed {seed}: {said}");
        }
    }
    println!("{name}: {} of {count} accepted", count - refused);
    assert!(refused <= count / 100);
}

#[test]
#[ignore = "needs Mesa"]
fn llvmpipe_conforms_on_random_scenes() {
    accepts_random_scenes("llvmpipe");
}

/// Each is a hint's cause, some text of a scene, and what a faulty program makes of that.
const MISTAKES: [(&str, &str, &str); 9] = [
    ("filter", "filter = \"linear\"", "filter = \"nearest\""),
    ("filter", "filter = \"nearest\"", "filter = \"linear\""),
    ("wrap", "wrap = \"repeat\"", "wrap = \"clamp\""),
    ("gamma", "srgb = false", "srgb = true"),
    ("alpha_blend", "blend = \"normal\"", "blend = \"none\""),
    ("premultiplied_alpha", "blend = \"normal\"", "blend = ['one', 'inv_src_alpha']"),
    ("missing_node", "material = 'm1'\n", "material = 'm1'\nvisible = false\n"),
    ("missing_light", "light = { sun", "light = { active = false, sun"),
    ("red_blue_swapped", "", ""),
];

/// A bug is visible if a hundredth of the pixels are off by over 8 levels.
fn is_visible(right: &Image, wrong: &Image) -> bool {
    let [right, wrong] = [right, wrong].map(Image::to_rgba8);
    let is_off = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    right.chunks(4).zip(wrong.chunks(4)).filter(is_off).count() >= right.len() / 400
}

#[test]
#[ignore = "needs Mesa"]
fn llvmpipe_is_refused_on_random_scenes_with_a_bug() {
    let (seeds, driver) = plan("llvmpipe");
    let project = Project::new();
    let draw = |text: &str| {
        project.write("drawn.toml", text);
        let mut command =
            project.command(&["render", "drawn.toml", "--backend", "gl", "-o", "drawn.png"]);
        let output =
            command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", "llvmpipe").output();
        assert!(output.unwrap().status.success(), "{text}");
        Image::open(project.path("drawn.png")).unwrap()
    };
    let (mut visible, mut refused, mut named) = (0, 0, 0);
    for seed in seeds {
        let text = random::scene(seed, driver);
        let mut mistakes = MISTAKES.iter().cycle().skip(seed as usize % MISTAKES.len());
        let &(cause, right, wrong) = mistakes.find(|(_, right, _)| text.contains(right)).unwrap();
        let good = draw(&text);
        let shot = match right {
            "" => changed(&good, |_, _, [r, g, b, a]| [b, g, r, a]),
            _ => draw(&text.replace(right, wrong)),
        };
        if !is_visible(&good, &shot) {
            continue;
        }
        project.write("scene.toml", &text);
        let scene = Scene::open(project.path("scene.toml")).unwrap();
        let found = Verifier::new().quiet(true).verify_scene(&scene, &shot).unwrap();
        visible += 1;
        refused += usize::from(!found.conforms);
        named += usize::from(found.hints.first().is_some_and(|hint| hint.cause == cause));
        if found.conforms {
            println!("seed {seed}, with {wrong}: {found}");
        }
    }
    println!("{refused} of {visible} visible bugs refused; the first hint names {named}");
    assert!(visible > 0 && refused * 10 >= visible * 9);
}

#[test]
#[ignore = "needs Mesa"]
fn softpipe_conforms_on_random_scenes() {
    accepts_random_scenes("softpipe");
}

#[test]
#[ignore = "needs Mesa"]
fn softpipe_blends_with_what_its_target_holds() {
    let scene = "format = 1
        output.size = [8, 8]
        materials.glare = { blend = 'none', emission = [2, 2, 2] }
        materials.shade = { blend = 'normal', color = [0, 0, 0, 0.5] }
        nodes = [{ mesh = 'screen', material = 'glare' }, { mesh = 'screen', material = 'shade' }]";
    let (conforms, said) = verify_on("softpipe", scene);
    assert!(conforms, "{said}");
}

#[test]
#[ignore = "needs Mesa"]
fn the_twin_reads_an_emission_map() {
    let scene = format!(
        "format = 1
        output.size = [64, 48]
        textures.glow = {{ file = '{}/scenes/assets/mosaic.png', filter = 'trilinear' }}
        materials.sign = {{ shader = 'lit', color = [0, 0, 0, 1], emission = [0.9, 0.5, 0.7], emission_map = 'glow' }}
        nodes = [{{ mesh = 'screen', material = 'sign' }}]",
        env!("CARGO_MANIFEST_DIR")
    );
    let (conforms, said) = verify_on("llvmpipe", &scene);
    assert!(conforms && !said.contains("all one colour"), "{said}");
}

/// Asserts that llvmpipe's picture is accepted. The scene has `picture` as its texture `a`.
fn accepts_with(picture: &str, sampler: &str, rest: &str) {
    let file = format!("{}/scenes/assets/{picture}.png", env!("CARGO_MANIFEST_DIR"));
    let scene = format!("format = 1\ntextures.a = {{ file = '{file}', {sampler} }}\n{rest}");
    let (conforms, said) = verify_on("llvmpipe", &scene);
    assert!(conforms, "{said}");
}

#[test]
#[ignore = "needs Mesa"]
fn a_faint_texel_may_be_rounded_up_to_a_sample() {
    let scene = "output = { size = [168, 121], samples = 4, clear = [1, 1, 1] }
        camera = { kind = 'orthographic', position = [2.3, 1.8, 2.2], target = [0, 0, 0], height = 3.7 }
        materials.hedge = { texture = 'a', blend = 'none', alpha_to_coverage = true }
        nodes = [{ mesh = 'cube', material = 'hedge' }]";
    accepts_with("frond", "filter = 'trilinear', wrap = 'clamp'", scene);
}

#[test]
#[ignore = "needs Mesa"]
fn a_line_may_take_its_varyings_a_little_way_along() {
    let scene = "output.size = [128, 96]
        materials.wire = { texture = 'a' }
        nodes = [{ mesh = 'star', material = 'wire' }]
        [meshes.star]
        topology = 'line_strip'
        positions = [[47.4, 58.0], [80.1, 6.3], [1.7, 80.4], [33.2, 22.5], [127.4, 45.1], [107.1, 45.7],
            [81.8, 14.5], [81.3, 83.3], [67.0, 71.2], [85.9, 6.1], [97.1, 56.7], [38.6, 3.0]]
        uvs = [[1.2, 0.4], [0.9, 1.3], [0.9, 1.3], [0.3, 1.1], [0.4, 1.4], [1.3, -0.3],
            [-0.2, -0.1], [1.4, 0.4], [0.8, 0.1], [0.5, 0.3], [0.2, 0.7], [0.7, 1.3]]";
    accepts_with("ivy", "filter = 'nearest'", scene);
}

#[test]
#[ignore = "needs Mesa"]
fn a_blend_may_round_either_way_on_both_sides_of_a_texel() {
    let scene = "output = { size = [101, 96], clear = [0.817, 0.698, 0.221] }
        camera = { kind = 'perspective', position = [1.8, 1.75, -2.8], target = [0, 0, 0], fov = 38 }
        materials.glass = { texture = 'a', color = [0.823, 0.567, 0.506, 0.277], blend = 'normal' }
        nodes = [{ mesh = 'cube', material = 'glass' }]";
    accepts_with("chequer", "filter = 'nearest'", scene);
}

#[test]
#[ignore = "needs Mesa"]
fn float_targets_are_judged_as_floats() {
    for format in ["rgba16f", "rgba32f"] {
        let scene = format!(
            "output = {{ size = [96, 64], format = '{format}' }}
            camera = {{ kind = 'perspective', position = [0, 1, 3], target = [0, 0, 0] }}
            materials.ball = {{ shader = 'lit', reflectivity = 1, shininess = 200, emission = [3, 0, 0.1] }}
            materials.haze = {{ blend = 'add', color = [0.3, 0.7, 0.1, 0.37] }}
            nodes = [{{ mesh = 'sphere', material = 'ball' }}, {{ mesh = 'screen', material = 'haze' }},
                {{ position = [1, 2, 2], light = {{ radius = 9, brightness = 30 }} }}]"
        );
        for driver in ["llvmpipe", "softpipe"] {
            let (conforms, said) = verify_on(driver, &scene);
            assert!(conforms && !said.contains("warning"), "{format}: {said}");
        }
    }
}

#[test]
#[ignore = "needs Mesa"]
fn multisampled_lines_and_points_have_enough_ink() {
    let places: Vec<_> = (0..40).map(|at| [at * 37 % 128, at * 53 % 96]).collect();
    for topology in ["lines", "points"] {
        let scene = format!(
            "output = {{ size = [128, 96], samples = 4 }}
            meshes.thin = {{ topology = '{topology}', positions = {places:?} }}
            nodes = [{{ mesh = 'thin' }}]"
        );
        let (conforms, said) = verify_on("llvmpipe", &scene);
        assert!(conforms, "{said}");
    }
}

#[test]
#[ignore = "needs Mesa"]
fn the_gallerys_foliage_is_accepted() {
    for name in ["interior", "track-perspective"] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes");
        let scene = std::fs::read_to_string(format!("{folder}/{name}.toml")).unwrap();
        let scene = scene.replace("\"assets/", &format!("\"{folder}/assets/"));
        let (conforms, said) = verify_on("llvmpipe", &scene);
        assert!(conforms, "{name}: {said}");
    }
}
