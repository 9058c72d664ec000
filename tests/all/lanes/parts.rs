//! The parts of the built-in shaders that a user's closure may call.

use goldraster::glam::{Vec3, vec3};
use goldraster::{LANES, Light, Vec3s, normal_matrix, world_matrix};

#[test]
fn a_lamp_fades_evenly_to_nothing_at_its_radius() {
    let lamp = Light::point(Vec3::Y, 8.0, Vec3::ONE);
    let distance = |lane: usize| (lane + 1) as f32 / 4.0;
    let points = Vec3s::from_fn(|lane| Vec3::Y + Vec3::X * distance(lane));
    let found = lamp.incidences(&points);
    for lane in 0..LANES {
        let expected = (1.0 - distance(lane) / 8.0).max(0.0);
        assert_eq!(found.attenuation.lane(lane), expected);
        assert!(found.direction.lane(lane).abs_diff_eq(Vec3::NEG_X, 1e-6));
        let alone = lamp.incidence(points.lane(lane));
        assert_eq!(alone.map_or(0.0, |alone| alone.attenuation), expected);
    }
    assert!(lamp.may_reach(&points.range()));
    assert!(!lamp.may_reach(&(points + Vec3::Z * 8.0).range()));
}

#[test]
fn a_normal_stays_across_its_surface_and_points_out_of_a_mirrored_one() {
    let normal = vec3(1.0, 1.0, 0.0);
    let turned = |scale| normal_matrix(world_matrix(Vec3::ONE, Vec3::ZERO, scale)) * normal;
    assert_eq!(turned(vec3(4.0, 1.0, 1.0)), vec3(0.25, 1.0, 0.0));
    assert_eq!(turned(vec3(-4.0, 1.0, 1.0)), vec3(-0.25, 1.0, 0.0));
    assert_eq!(turned(vec3(4.0, 0.0, 1.0)), Vec3::Y);
}
