//! The keys of sampling, against closed forms.

use goldraster::Image;

use super::{Sketch, assert_says, outline};

/// The red of a texture that is one row, and of its mipmaps.
const LEVELS: [&[f32]; 4] = [
    &[0.0, 1.0, 0.5, 0.0, 0.25, 0.75, 1.0, 1.0],
    &[0.5, 0.25, 0.5, 1.0],
    &[0.375, 0.75],
    &[0.5625],
];

const U: f32 = 0.4;

/// The red of a pixel whose middle is at [`U`], and which spans 2^`lod` texels.
fn sampled(keys: &str, lod: f32) -> f32 {
    let half = libm::exp2f(lod) / 16.0;
    let [left, right] = [U - half, U + half];
    let sketch = Sketch::new(&format!(
        "output = {{ size = [1, 1], format = 'rgba32f' }}
        textures.t = {{ file = 't.exr', wrap = 'clamp', {keys} }}
        nodes = [{{ mesh = 'm', texture = 't' }}]
        [meshes.m]
        positions = [[0, 0], [1, 0], [0, 1], [1, 1]]
        uvs = [[{left}, 0.5], [{right}, 0.5], [{left}, 0.5], [{right}, 0.5]]
        topology = 'triangle_strip'"
    ));
    let row =
        Image::from_rgba32f(8, 1, LEVELS[0].iter().flat_map(|&red| [red, 0.0, 0.0, 1.0]).collect());
    row.unwrap().save(sketch.path("t.exr")).unwrap();
    sketch.render(&[]).pixel(0, 0).unwrap().x
}

fn texels(level: usize, filter: &str) -> f32 {
    let row = LEVELS[level];
    let texel = |at: f32| row[(at.max(0.0) as usize).min(row.len() - 1)];
    let at = U * row.len() as f32;
    let share = (at - 0.5).rem_euclid(1.0);
    match filter {
        "nearest" => texel(at),
        _ => texel(at - 0.5) * (1.0 - share) + texel(at + 0.5) * share,
    }
}

#[track_caller]
fn assert_samples(keys: &str, lod: f32, expected: f32) {
    let found = sampled(keys, lod);
    // Weights have eight bits.
    assert!((found - expected).abs() < 0.005, "{keys} at {lod}: {found} is not {expected}");
}

#[test]
fn each_filter_rules_its_own_range_of_detail() {
    for minify in ["nearest", "linear"] {
        for magnify in ["nearest", "linear"] {
            let keys = |mip| format!("minify = '{minify}', magnify = '{magnify}', mip = '{mip}'");
            let level = |level| texels(level, minify);
            for mip in ["none", "nearest", "linear"] {
                assert_samples(&keys(mip), -1.0, texels(0, magnify));
            }
            assert_samples(&keys("none"), 1.25, level(0));
            assert_samples(&keys("nearest"), 1.25, level(1));
            assert_samples(&keys("nearest"), 1.75, level(2));
            assert_samples(&keys("linear"), 1.25, 0.75 * level(1) + 0.25 * level(2));
        }
    }
}

#[test]
fn filter_is_the_default_of_the_other_three() {
    assert_samples("filter = 'trilinear', minify = 'nearest'", 1.0, texels(1, "nearest"));
    assert_samples("filter = 'trilinear', mip = 'none'", 2.0, texels(0, "linear"));
    assert_samples("filter = 'nearest', mip = 'nearest'", 2.0, texels(2, "nearest"));
}

#[test]
fn the_level_of_detail_is_biased_and_then_held() {
    for (keys, level) in [
        ("lod_bias = 1", 2),
        ("lod_bias = -1", 0),
        ("min_lod = 3", 3),
        ("max_lod = 0", 0),
        ("lod_bias = 16, max_lod = 2", 2),
        ("lod_bias = -16, min_lod = 1, max_lod = 1", 1),
    ] {
        assert_samples(&format!("filter = 'trilinear', {keys}"), 1.0, texels(level, "linear"));
    }
}

#[test]
fn each_axis_has_its_own_wrap() {
    let sketch = Sketch::new(
        "output.size = [4, 4]
        surfaces.s = { size = [2, 2], filter = 'nearest' }
        meshes.dot.sprites = { positions = [[0.5, 0.5]], size = 1 }
        nodes = [{ mesh = 'dot', surface = 's' }, { mesh = 'm', texture = 's' }]
        [meshes.m]
        positions = [[0, 0], [4, 0], [0, 4], [4, 4]]
        uvs = [[0, 0], [2, 0], [0, 2], [2, 2]]
        topology = 'triangle_strip'",
    );
    let drawn = |keys: &[&str]| outline(&sketch.render(keys));
    assert_eq!(drawn(&["surfaces.s.wrap=['repeat', 'mirror']"]), "#.#. .... .... #.#.");
    assert_eq!(drawn(&["surfaces.s.wrap=['clamp', 'repeat']"]), "#... .... #... ....");
    let border = ["surfaces.s.wrap=['repeat', 'border']", "surfaces.s.border=#ff0000"];
    assert_eq!(drawn(&border), "#.#. .... #### ####");
}

#[test]
fn keys_that_could_do_nothing_are_refused() {
    for (keys, expected) in [
        ("lod_bias = 1", "needs mipmaps"),
        ("mip = 'linear', lod_bias = 17", "from -16 to 16"),
        ("mip = 'linear', min_lod = 2, max_lod = 1", "the wrong way round"),
        ("mip = 'none', anisotropy = 4", "another `mip`"),
        ("minify = 'trilinear'", "did you mean `linear`?"),
        ("wrap = ['clamp', 'clamp', 'clamp']", "one for u and one for v"),
        ("wrap = ['clamp', 'mirror'], border = '#ffffff'", "needs `wrap = \"border\"`"),
        ("format = 'rgba8_uint'", "cannot be `rgba8_uint`"),
    ] {
        let error = Sketch::new(&format!("surfaces.s = {{ {keys} }}")).open(&[]).unwrap_err();
        assert_says(&error, expected);
    }
}
