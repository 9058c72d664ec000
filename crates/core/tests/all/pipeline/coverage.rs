use goldraster_core::{BlendOp, Cull, Rect, Winding};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::seeded;

/// Anywhere in the guard band, near the screen, or on a lattice where ties are common.
fn point() -> impl Strategy<Value = IVec2> {
    let coordinate = prop_oneof![
        1 => -8_000_000..8_000_000,
        3 => -4000..36_000,
        3 => (-8..264).prop_map(|halves| halves * 128),
        2 => (1000..1060).prop_map(|sixteenths| sixteenths * 16),
    ];
    (coordinate.clone(), coordinate).prop_map(IVec2::from)
}

/// The top-left rule said another way: the sample, moved right by a hair and down by far less, is
/// strictly inside.
fn covers([a, b, c]: [IVec2; 3], sample: IVec2) -> bool {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
        let x = (i128::from(sample.x - from.x) << 60) + (1 << 30);
        let y = (i128::from(sample.y - from.y) << 60) + 1;
        (i128::from(to.x - from.x) * y - i128::from(to.y - from.y) * x).signum()
    });
    sides == [1; 3] || sides == [-1; 3]
}

fn naive_hits(triangle: [IVec2; 3], samples: u32) -> Vec<u32> {
    let places = sample_places(samples);
    let count = |pixel| places.iter().filter(|&&at| covers(triangle, pixel * 256 + at)).count();
    pixels().map(|pixel| count(pixel) as u32).collect()
}

/// Splits a triangle larger than the screen at each point in turn.
fn triangulate(points: &[IVec2]) -> Vec<IVec2> {
    let mut triangles = vec![[[-100, -100], [90_000, -100], [-100, 90_000]].map(IVec2::from)];
    for &point in points {
        let turn = |a: IVec2, b: IVec2| (b - a).as_i64vec2().perp_dot((point - a).as_i64vec2());
        let split = |[a, b, c]: [IVec2; 3]| {
            let pieces = [[a, b, point], [b, c, point], [c, a, point]];
            if pieces.iter().any(|piece| turn(piece[0], piece[1]) < 0) {
                return vec![[a, b, c]];
            }
            pieces.into_iter().filter(|piece| turn(piece[0], piece[1]) > 0).collect()
        };
        triangles = triangles.into_iter().flat_map(split).collect();
    }
    triangles.concat()
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn coverage_equals_a_naive_rasterizer(triangle in [point(), point(), point()], samples in select(&[1, 2, 4, 8])) {
        let drawn = hits(Topology::Triangles, &triangle.map(at_steps), adding(), samples);
        prop_assert_eq!(first_difference(&drawn, &naive_hits(triangle, samples)), None);
    }

    #[test]
    fn so_does_that_of_a_triangle_of_a_few_pixels(at in [-300..33_000, -300..33_000], corners in [[0..14, 0..14], [0..14, 0..14], [0..14, 0..14]], snap in select(&[1, 128])) {
        let triangle = corners.map(|halves| IVec2::from(at) / snap * snap + IVec2::from(halves) * 128);
        let drawn = hits(Topology::Triangles, &triangle.map(at_steps), adding(), 1);
        prop_assert_eq!(first_difference(&drawn, &naive_hits(triangle, 1)), None);
    }

    #[test]
    fn a_triangulation_covers_each_sample_once(points in prop::collection::vec(point(), 1..80), samples in select(&[1, 2, 4, 8])) {
        let corners: Vec<_> = triangulate(&points).into_iter().map(at_steps).collect();
        // The sum finds a sample drawn twice, and the maximum a hole that would hide it.
        for state in [adding(), adding().blend(Blend::NONE.with_op(BlendOp::Max))] {
            let drawn = hits(Topology::Triangles, &corners, state, samples);
            prop_assert!(drawn.iter().all(|&count| count == samples));
        }
    }

    #[test]
    fn a_point_is_a_unit_square(centre in (-300..33_000, -300..33_000), snap in select(&[1, 16, 128]), samples in select(&[1, 4, 8])) {
        let centre = IVec2::from(centre) / snap * snap;
        let inside = |at: IVec2| (at - centre + 128).to_array().iter().all(|offset| (0..256).contains(offset));
        let places = sample_places(samples);
        let expected: Vec<_> = pixels().map(|pixel| places.iter().filter(|&&at| inside(pixel * 256 + at)).count() as u32).collect();
        let drawn = hits(Topology::Points, &[at_steps(centre)], adding().cull(Cull::Front), samples);
        prop_assert_eq!(first_difference(&drawn, &expected), None);
    }
}

#[test]
fn vertices_snap_to_the_nearest_step_with_ties_to_even() {
    // A left edge covers the centres at step 128 only if it snaps to 128 or less.
    for (steps, is_covered) in [(128.4, true), (128.5, true), (128.6, false), (127.5, true)] {
        let left = Vec4::X * steps / (SIDE * 128) as f32;
        let triangle =
            [at_pixels(0.0, 0.0) + left, at_pixels(0.0, 9.0) + left, at_pixels(9.0, 0.0)];
        assert_eq!(
            hits(Topology::Triangles, &triangle, adding(), 1)[0] == 1,
            is_covered,
            "{steps}"
        );
    }
}

#[test]
fn culling_follows_the_winding_in_the_picture() {
    let clockwise = [at_pixels(0.0, 0.0), at_pixels(9.0, 0.0), at_pixels(0.0, 9.0)];
    for (front, cull, is_drawn) in [
        (Winding::Clockwise, Cull::Back, true),
        (Winding::Clockwise, Cull::Front, false),
        (Winding::CounterClockwise, Cull::Back, false),
        (Winding::CounterClockwise, Cull::Front, true),
    ] {
        let drawn = hits(Topology::Triangles, &clockwise, adding().front(front).cull(cull), 1);
        assert_eq!(drawn[0] == 1, is_drawn, "{front:?} {cull:?}");
    }
}

#[test]
fn every_triangle_of_a_strip_or_fan_faces_the_same_way() {
    let state = adding().front(Winding::Clockwise).cull(Cull::Back);
    let strip = [(0.0, 8.0), (0.0, 0.0), (8.0, 8.0), (8.0, 0.0), (16.0, 8.0), (16.0, 0.0)];
    let fan = [(0.0, 0.0), (16.0, 0.0), (16.0, 8.0), (8.0, 8.0), (0.0, 8.0)];
    let expected: Vec<_> = pixels().map(|at| u32::from(at.x < 16 && at.y < 8)).collect();
    for (topology, corners) in
        [(Topology::TriangleStrip, &strip[..]), (Topology::TriangleFan, &fan)]
    {
        let corners: Vec<_> = corners.iter().map(|&(x, y)| at_pixels(x, y)).collect();
        assert_eq!(first_difference(&hits(topology, &corners, state, 1), &expected), None);
    }
}

#[test]
fn only_what_the_viewport_and_scissor_share_is_drawn() {
    let viewport = Rect { x: -10, y: 21, width: 90, height: 500 };
    let scissor = Rect { x: 3, y: i32::MIN, width: u32::MAX, height: (1 << 31) + 70 };
    let drawn = hits(
        Topology::Triangles,
        &everywhere(0.5),
        adding().viewport(viewport).scissor(scissor),
        1,
    );
    let inside = |at: IVec2| (3..80).contains(&at.x) && (21..70).contains(&at.y);
    let expected: Vec<_> = pixels().map(|at| u32::from(inside(at))).collect();
    assert_eq!(first_difference(&drawn, &expected), None);
}
