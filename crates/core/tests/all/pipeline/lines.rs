use goldraster_core::glam::I64Vec2;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::seeded;

/// Whether the point `offset / scale` from a pixel's centre is in its diamond.
fn in_diamond(offset: I64Vec2, scale: i64, is_steep: bool) -> bool {
    let (distance, radius) = (offset.abs().element_sum(), 128 * scale);
    let is_right_corner = offset == I64Vec2::new(radius, 0);
    distance < radius || (distance == radius && (offset.y > 0 || (is_steep && is_right_corner)))
}

/// A line is nearest a centre at one of its ends, or where it passes straight above or beside it.
fn leaves_diamond(from: IVec2, to: IVec2, pixel: IVec2) -> bool {
    let (start, along) = ((from - pixel * 256 - 128).as_i64vec2(), (to - from).as_i64vec2());
    let is_steep = along.y.abs() > along.x.abs();
    let level_with = |axis: usize| (-start[axis] * along[axis].signum(), along[axis].abs());
    let meets = [(0, 1), level_with(0), level_with(1)].into_iter().any(|(part, whole)| {
        whole > 0
            && (0..=whole).contains(&part)
            && in_diamond(start * whole + along * part, whole, is_steep)
    });
    meets && !in_diamond(start + along, 1, is_steep)
}

fn ends() -> impl Strategy<Value = [IVec2; 2]> {
    let near = |reach: i32| (-reach..reach, -reach..reach).prop_map(IVec2::from);
    let end = move || prop_oneof![near(30_000), near(700)];
    ([end(), end()], select(&[1, 64, 128]))
        .prop_map(|(ends, snap)| ends.map(|end| end / snap * snap + 64 * 256))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_line_covers_the_pixels_whose_diamond_it_leaves([from, to] in ends()) {
        let drawn = hits(Topology::Lines, &[from, to].map(at_steps), adding(), 1);
        let expected: Vec<_> = pixels().map(|pixel| u32::from(leaves_diamond(from, to, pixel))).collect();
        prop_assert_eq!(first_difference(&drawn, &expected), None);
    }
}

#[test]
fn a_strip_of_lines_draws_its_joints_once() {
    let corners = [at_pixels(0.5, 0.5), at_pixels(20.5, 0.5), at_pixels(20.5, 10.5)];
    let drawn = hits(Topology::LineStrip, &corners, adding(), 1);
    assert_eq!((drawn.iter().sum::<u32>(), drawn.iter().max()), (30, Some(&1)));
}

#[test]
fn a_multisampled_line_is_1_4_pixels_wide() {
    let drawn = hits(Topology::Lines, &[at_pixels(10.0, 5.5), at_pixels(100.0, 5.5)], adding(), 8);
    let near = |row: i32| {
        let distance = |at: &IVec2| (f64::from(row * 256 + at.y) / 256.0 - 5.5).abs();
        sample_places(8).iter().filter(|at| distance(at) < 0.7).count() as u32
    };
    let expected: Vec<_> =
        pixels().map(|at| near(at.y) * u32::from((10..100).contains(&at.x))).collect();
    assert_eq!(first_difference(&drawn, &expected), None);
}

#[test]
fn a_line_is_cut_at_the_near_plane_and_keeps_its_varyings() {
    let ends =
        [(at_pixels(0.0, 0.5).with_z(-1.0), 0.0), (at_pixels(128.0, 0.5).with_z(1.0), 128.0)];
    let (mut pass, mut target) = (Pass::new(), floats(1));
    pass.draw(Primitives::new(Topology::Lines, &ends), State::new(), |&end| end, |f| **f);
    pass.render(&mut target).unwrap();
    for (x, color) in colors(&target)[..128].iter().enumerate() {
        let expected = if x < 64 { 0.0 } else { x as f32 + 0.5 };
        assert!((color.x - expected).abs() < 1e-4, "{x}: {color}");
    }
}
