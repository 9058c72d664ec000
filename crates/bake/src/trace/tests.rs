//! Both methods against a plain ray test in doubles.

use glam::{DVec3, Vec3};
use goldraster_scene::Scene;
use goldraster_scene::scene::baking;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::ray::Ray;
use crate::light::Scenery;
use crate::options::BakeMethod;
use crate::world::interpolate;

/// The angle from an edge, in radians, beyond which the methods must agree.
const MARGIN: f64 = 1.0 / (1 << 18) as f64;

/// Surfaces whose depths are closer than this share may come in either order.
const TIE: f64 = 1.0 / (1 << 10) as f64;

const METHODS: [BakeMethod; 2] = [BakeMethod::Batched, BakeMethod::Literal];

fn scenery(text: &str) -> Scenery {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    std::fs::write(&file, format!("format = 1\n{text}")).unwrap();
    let scene = Scene::open(&file).unwrap();
    Scenery::new(&baking::parts(&scene).unwrap(), baking::lighting(&scene)).unwrap()
}

/// The triangle that is seen and its depth; an error if an edge or a tie is too near to say.
fn expected(scenery: &Scenery, ray: &Ray) -> Result<Option<(u32, f64)>, ()> {
    let direction = ray.direction.as_dvec3();
    let mut crossings = Vec::new();
    for (number, triangle) in (0..).zip(&scenery.world.triangles) {
        let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3() - ray.origin.as_dvec3());
        let sides = DVec3::from(
            [(a, b), (b, c), (c, a)].map(|(p, q)| p.cross(q).normalize().dot(direction)),
        );
        let depth = a.dot((b - a).cross(c - a)) / direction.dot((b - a).cross(c - a));
        let inside = sides.min_element().max(-sides.max_element());
        if inside.abs() < MARGIN {
            return Err(());
        }
        crossings.extend((inside > 0.0 && depth > 0.0).then_some((number, depth)));
    }
    crossings.push((u32::MAX, ray.t_max.into()));
    crossings.sort_by(|a, b| a.1.total_cmp(&b.1));
    let is_tied = crossings.get(1).is_some_and(|next| next.1 - crossings[0].1 < TIE * next.1);
    if is_tied { Err(()) } else { Ok(Some(crossings[0]).filter(|crossing| crossing.0 != u32::MAX)) }
}

fn point() -> impl Strategy<Value = Vec3> {
    [-1.0..1.0_f32, -1.0..1.0, -1.0..1.0].prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// Each ray is aimed just beside an edge, from as little as the margin away.
    #[test]
    fn both_methods_see_the_same_surface_except_at_an_edge(
        triangles in prop::collection::vec((point(), [point(), point(), point()], 0.02..1.0_f32), 1..400),
        aims in prop::collection::vec((point(), 0..400_usize, 0.0..1.0_f32, point(), 0..18, 0.5..4.0_f32), 200),
    ) {
        let corners = triangles.iter().flat_map(|(at, corners, size)| corners.map(|corner| (at + corner * size).to_array()));
        let scenery = scenery(&format!("nodes = [{{ mesh = 'a' }}]\nmeshes.a.positions = {:?}", corners.collect::<Vec<_>>()));
let mut tracers = METHODS.map(|method| scenery.tracer(method));
let mut judged = 0;
        for (origin, triangle, along, aside, fineness, t_max) in aims {
            let [a, b, _] = scenery.world.triangles[triangle % scenery.world.triangles.len()].corners;
            let direction = (a.lerp(b, along) - origin).normalize() + aside / (1 << fineness) as f32;
            let ray = Ray { origin, direction: direction.normalize(), t_max };
            let Ok(expected) = expected(&scenery, &ray) else { continue };
            judged += 1;
            for tracer in &mut tracers {
                let hit = tracer.closest_hit(&ray);
                prop_assert_eq!(hit.map(|hit| hit.triangle), expected.map(|crossing| crossing.0), "{:?}", ray);
                prop_assert_eq!(tracer.is_unoccluded(&ray), expected.is_none());
                if let Some((hit, (_, depth))) = hit.zip(expected) {
                    let seen = interpolate(scenery.world.triangles[hit.triangle as usize].corners, hit.barycentrics);
                    prop_assert!(seen.distance(origin + ray.direction * depth as f32) < 2e-3);
                }
            }
        }
        prop_assert!(judged > 100, "only {} rays were judged", judged);
    }
}

#[test]
fn no_ray_passes_between_the_triangles_of_a_closed_mesh() {
    let scenery =
        scenery("nodes = [{ mesh = 'sphere', rotation = [10, 20, 30], scale = [1, 3, 7] }]");
    for mut tracer in METHODS.map(|method| scenery.tracer(method)) {
        for triangle in scenery.world.triangles.iter().step_by(3) {
            let [a, b, _] = triangle.corners;
            let origin = Vec3::new(0.1, -0.2, 0.3);
            for target in [a, a.midpoint(b)] {
                assert!(
                    !tracer.is_unoccluded(&Ray::along(origin, (target - origin).normalize())),
                    "{target}"
                );
            }
        }
    }
}

#[test]
fn of_triangles_at_one_depth_the_last_is_seen() {
    let scenery = scenery(&format!("nodes = [{}]", "{ mesh = 'quad' },".repeat(40)));
    for mut tracer in METHODS.map(|method| scenery.tracer(method)) {
        let hit = tracer.closest_hit(&Ray::along(Vec3::new(0.5, 0.1, 1.0), -Vec3::Z)).unwrap();
        assert_eq!(scenery.world.triangles[hit.triangle as usize].instance, 39);
    }
}
