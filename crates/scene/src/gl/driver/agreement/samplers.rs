//! Every part of a sampler, as the back end hands it to the driver.

use glam::{Vec2, Vec4, vec2, vec4};
use goldraster_core::FilterMode::{Linear, Nearest};
use goldraster_core::{Compare, Floats, Lookup, Sampler, Vec2s, Vec4s, Wrap};

use super::rig::Rig;
use crate::gl::tiles;

/// A read at `(uv - SHIFT) * scale`. The driver's level of detail is exact only at powers of two,
/// and these give -2 and 2. No pixel lands on the edge of a texel.
const SCALES: [f32; 2] = [0.125, 2.0];
const SHIFT: Vec2 = vec2(0.31, 0.43);

/// Each sampler, and one that lacks just one of its parts.
fn samplers() -> Vec<[Sampler; 2]> {
    let plain = Sampler::new();
    let trilinear = plain.mip(Linear);
    let between = trilinear.lod_bias(-0.75);
    vec![
        [plain.minify(Nearest), plain],
        [plain.magnify(Nearest), plain],
        [plain.magnify(Nearest).lod_bias(-3.0), plain.magnify(Nearest)],
        [trilinear, plain],
        [between, trilinear],
        [between.mip(Nearest), between],
        [between.minify(Nearest), between],
        [between.minify(Nearest).mip(Nearest), between.minify(Nearest)],
        [trilinear.magnify(Nearest), trilinear],
        [trilinear.min_lod(1.25), trilinear],
        [trilinear.max_lod(0.5), trilinear],
        [between.min_lod(3.0).max_lod(1.5), between.min_lod(3.0)],
    ]
}

/// `theirs` is GLSL that reads at `at`. A sampler's `other` must fail, or the test proves nothing.
#[track_caller]
fn holds(rig: Rig, other: Sampler, theirs: &str, bounds: Option<Vec4>) {
    let read = |target: &str, scale: f32| {
        format!("at = (uv - vec2({}, {})) * {scale:?}; {target} = {theirs};", SHIFT.x, SHIFT.y)
    };
    let tile = bounds.unwrap_or_default().to_array().map(|it| it.to_string()).join(", ");
    let [first, second] = [read("first", SCALES[0]), read("second", SCALES[1])];
    let shots = rig.shots(&format!("vec2 at; vec4 tile = vec4({tile}); {first} {second}"));
    let [own, others] = [rig.sampler, other].map(|sampler| {
        let map = Rig { sampler, ..Rig::new() }.texture();
        let sample = |at| match bounds {
            Some(bounds) => map.sample_within(at, bounds.into()),
            None => map.sample(at),
        };
        rig.difference(&shots, &|f| SCALES.map(|scale| sample((f.0 - SHIFT) * scale)))
    });
    assert!(own < 2e-3 && others > 0.02, "{own} and {others} for {:?}", rig.sampler);
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn the_driver_follows_each_filter_bias_and_clamp() {
    for [sampler, other] in samplers() {
        holds(Rig { sampler, ..Rig::new() }, other, "texture(map, at)", None);
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn the_driver_wraps_each_axis_in_its_own_way() {
    let plain = Sampler::new().border(vec4(0.25, 0.5, 0.75, 0.5));
    for [u, v] in
        [[Wrap::Clamp, Wrap::Repeat], [Wrap::Repeat, Wrap::Mirror], [Wrap::Border, Wrap::Clamp]]
    {
        let rig = Rig { sampler: plain.wraps([u, v, u]), ..Rig::new() };
        holds(rig, plain.wrap(u), "texture(map, at)", None);
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_tile_is_read_as_its_sampler_says_and_never_left() {
    for [sampler, other] in samplers() {
        let theirs = tiles::read(sampler, "map", "inset(tile, map, 0)");
        let rig = Rig { sampler, is_sheet: true, ..Rig::new() };
        holds(rig, other, &theirs, Some(vec4(0.0, 0.0, 0.5, 0.25)));
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_tiles_anisotropic_reads_lie_along_the_ellipse() {
    let sampler = Rig::new().sampler.anisotropy(4);
    let rig = Rig { sampler, is_sheet: true, ..Rig::new() };
    let body = format!(
        "vec2 at = vec2(uv.x + 2.5 * uv.y, 0.5 * uv.y - 0.3 * uv.x); vec4 tile = vec4(0.25, 0, 1, 0.25);
        first = second = {};",
        tiles::read(sampler, "map", "")
    );
    let map = rig.texture();
    let difference = rig.difference(&rig.shots(&body), &|f| {
        let at = Vec2s::new(f.0.x + 2.5 * f.0.y, 0.5 * f.0.y - 0.3 * f.0.x);
        [map.sample_within(at, vec4(0.25, 0.0, 1.0, 0.25).into()); 2]
    });
    assert!(difference < 2e-3, "{difference}");
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn the_driver_compares_as_the_sampler_says() {
    let sampler = Sampler::new().comparison(Compare::Greater);
    let rig = Rig { is_shadow: true, sampler, ..Rig::new() };
    let map = rig.texture();
    let body = "first = second = vec4(texture(map, vec3(uv.yx * 0.9, 0.4)));";
    let difference = rig.difference(&rig.shots(body), &|f| {
        let at = Vec2s::new(f.0.y, f.0.x) * 0.9;
        let depth = Floats::splat(0.4);
        [Vec4s::from(map.look_up(&Lookup::new(&at).reference(&depth)).x); 2]
    });
    assert!(difference < 1e-3, "{difference}");
}
