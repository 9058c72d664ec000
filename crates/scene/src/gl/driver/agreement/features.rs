//! The features that only closures reach.

use glam::{Vec4, vec2};
use goldraster_core::{Blend, Compare, Sampler, State, Vec2s, Vec4s};

use super::rig::Rig;

fn shown(uv: Vec2s) -> Vec4s {
    uv.extend(0.0).extend(0.5)
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn instances_blend_in_order_into_two_targets() {
    let rig = Rig { instances: 3, state: State::new().blend(Blend::NORMAL), ..Rig::new() };
    rig.agrees(1e-5, "first = vec4(uv, 0, 0.5); second = 1.0 - first;", &|f| {
        [shown(f.0), 1.0 - shown(f.0)]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_closures_depth_decides_what_is_seen() {
    let rig = Rig { instances: 3, state: State::new().sets_depth(true), ..Rig::new() };
    rig.agrees(1e-5, "first = second = vec4(uv, 0, 0.5); gl_FragDepth = abs(uv.y - 0.41);", &|f| {
        f.set_depth((f.0.y - 0.41).abs());
        [shown(f.0); 2]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn centroids_are_the_first_covered_sample() {
    let body = "first = vec4(inner, 0, 0.5); second = vec4(uv, 0, 0.5);";
    Rig { samples: 4, ..Rig::new() }.agrees(1e-5, body, &|f| [shown(f.1), shown(f.0)]);
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn levels_bias_gradients_and_fetch_read_the_same_texels() {
    let rig = Rig::new();
    let map = Rig::new().texture();
    let body = "first = textureLod(map, uv, 1.25); second = texelFetch(map, ivec2(gl_FragCoord.xy) / 2, 2);";
    rig.agrees(1e-3, body, &|f| {
        let at = f.position() / 2.0;
        [map.sample_level(f.0, 1.25), map.fetch(at.x.as_ints(), at.y.as_ints(), 2)]
    });
    // The driver's logarithm is exact only at powers of two.
    let body = "first = texture(map, uv, 1.0); second = textureGrad(map, uv, vec2(0.125, 0), vec2(0, 0.01));";
    rig.agrees(1e-3, body, &|f| {
        [
            map.sample_bias(f.0, 1.0),
            map.sample_gradients(f.0, vec2(0.125, 0.0).into(), vec2(0.0, 0.01).into()),
        ]
    });
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_shadow_map_is_compared_and_then_filtered() {
    let rig = Rig { is_shadow: true, sampler: Sampler::new().border(Vec4::ONE), ..Rig::new() };
    let map = rig.texture();
    let body = "first = vec4(texture(map, vec3(uv * 1.3 - 0.2, 0.6))); second = vec4(texture(map, vec3(uv.yx * 0.7, 0.3)));";
    rig.agrees(1e-3, body, &|f| {
        let reads = [(f.0 * 1.3 - 0.2, 0.6), (Vec2s::new(f.0.y, f.0.x) * 0.7, 0.3)];
        reads.map(|(uv, depth)| map.compare(uv, Compare::LessEqual, depth).into())
    });
}

/// Every driver has a formula of its own, so this asks only that both keep the stripes that lie
/// along the footprint, which the trilinear filter turns to grey.
#[test]
#[ignore = "needs an OpenGL driver"]
fn anisotropy_keeps_what_the_driver_keeps() {
    let rig = Rig { sampler: Rig::new().sampler.anisotropy(16), ..Rig::new() };
    let body = "first = second = texture(map, uv * vec2(0.125, 2.0)).rrra;";
    let [sharp, blurred] = [rig.texture(), Rig::new().texture()].map(|map| {
        rig.difference(&rig.shots(body), &|f| {
            [Vec4s::from(map.sample_red(f.0 * vec2(0.125, 2.0))).xyz().extend(1.0); 2]
        })
    });
    assert!(sharp < 0.2 && blurred > 0.45, "{sharp} and {blurred}");
}
