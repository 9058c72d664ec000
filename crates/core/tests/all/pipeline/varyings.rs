use goldraster_core::glam::{Mat3, Vec2, Vec3};
use goldraster_core::{Flat, Floats, Vec4s};
use proptest::prelude::*;

use super::clipping::{around, intersect};
use super::*;
use crate::seeded;

/// A corner on a whole step, so that snapping does not move it, with a w that keeps it exact.
fn snapped_corner() -> impl Strategy<Value = Vec4> {
    (-9000..42_000, -9000..42_000, 0.0f32..1.0, 1..200)
        .prop_map(|(x, y, z, w)| at_steps(IVec2::new(x, y)).with_z(z) * (w as f32 / 8.0))
}

/// Each drawn pixel's shares of the three vertices, with its 1 / w, and the depth buffer.
fn shares(triangle: [Vec4; 3]) -> impl Iterator<Item = (IVec2, Vec4, f32)> {
    let corners = [0, 1, 2].map(|at| (triangle[at], Vec3::AXES[at]));
    let (mut pass, mut target) = (Pass::new(), floats(1));
    pass.draw(&corners, State::new(), |&corner| corner, |f| f.extend(f.position().w));
    pass.render(&mut target).unwrap();
    let all = pixels().zip(colors(&target)).zip(target.to_depth());
    all.map(|((pixel, color), depth)| (pixel, color, depth)).filter(|(_, color, _)| color.w != 0.0)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn varyings_and_depth_equal_a_ray_intersection(triangle in [snapped_corner(), snapped_corner(), snapped_corner()]) {
        for (pixel, color, stored) in shares(triangle) {
            let (expected, [depth, w]) = intersect(triangle, pixel.as_dvec2() + 0.5);
            prop_assert!(color.truncate().as_dvec3().abs_diff_eq(expected, 1e-6), "{pixel}: {color}, not {expected}");
            prop_assert!((f64::from(stored) - depth).abs() < 2e-7 && (f64::from(color.w) * w - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn clipping_moves_varyings_no_more_than_snapping_does(a in snapped_corner(), b in snapped_corner(), x in -9.0f32..9.0) {
        let triangle = [a, Vec4::new(x, -3.0, -2.0, -1.5), b];
        for (pixel, color, _) in shares(triangle) {
            let near = around(pixel).map(|at| intersect(triangle, at).0.as_vec3());
            let (low, high) = (near.into_iter().fold(Vec3::MAX, Vec3::min), near.into_iter().fold(Vec3::MIN, Vec3::max));
            prop_assert!(color.truncate().clamp(low, high).abs_diff_eq(color.truncate(), 1e-5), "{pixel}: {color}");
        }
    }

    #[test]
    fn a_value_equal_at_all_vertices_arrives_unchanged(
        triangle in [snapped_corner(), snapped_corner(), snapped_corner()],
        value in prop_oneof![any::<f32>(), Just(f32::INFINITY), Just(-0.0)],
    ) {
        let mut target = floats(1);
        fill(&mut target, (&triangle).into(), State::new(), Vec4::new(value, 0.0, 0.0, 1.0));
        prop_assert!(colors(&target).iter().all(|color| color.w == 0.0 || color.x.to_bits() == value.to_bits()));
    }
}

#[test]
fn flat_varyings_come_from_the_first_vertex_even_when_it_is_clipped_away() {
    let square = [(0.0, 0.0), (0.0, 128.0), (128.0, 0.0), (128.0, 128.0)];
    let mut corners: Vec<_> =
        square.iter().zip(1..).map(|(&(x, y), id)| (at_pixels(x, y), id)).collect();
    corners[0].0.z = -0.2;
    let (mut pass, mut target) = (Pass::new(), floats(1));
    let vertex =
        |&(position, id): &(Vec4, i32)| (position, (Flat(id as f32), -id, u32::MAX - id as u32));
    pass.draw(Primitives::new(Topology::TriangleStrip, &corners), State::new(), vertex, |f| {
        Vec4s::new(f.0, f.1.as_floats(), (f.2 & 255).as_floats(), 1.0)
    });
    pass.render(&mut target).unwrap();
    let image = target.to_image();
    assert_eq!(image.pixel(0, 0), Some(Vec4::ZERO));
    assert_eq!(image.pixel(50, 50), Some(Vec4::new(1.0, -1.0, 254.0, 1.0)));
    assert_eq!(image.pixel(99, 99), Some(Vec4::new(2.0, -2.0, 253.0, 1.0)));
}

goldraster_core::varyings! {
    struct Mine => MineWide { basis: Mat3, pair: (f32, Flat<Vec2>), last: f32 }
}

#[test]
fn a_users_own_struct_arrives_field_by_field() {
    let basis = Mat3::from_cols_array(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    let corners = everywhere(0.5);
    let (mut pass, mut target) = (Pass::new(), floats(1));
    let vertex =
        |&at: &Vec4| (at, Mine { basis, pair: (at.x, Flat(Vec2::new(at.x, 7.0))), last: at.y });
    pass.draw(&corners, State::new(), vertex, |f| {
        Vec4s::new(f.basis[2].y, f.pair.0, f.pair.1.x, f.last)
    });
    pass.render(&mut target).unwrap();
    assert_eq!(
        target.to_image().pixel(96, 31),
        Some(Vec4::new(8.0, 65.0 / 128.0, -1.0, 65.0 / 128.0))
    );
    let traced = &pass.trace(&target, 0, 0).unwrap().fragments[0].varyings;
    let names: Vec<_> =
        traced.iter().map(|varying| (&*varying.name, varying.value.len())).collect();
    assert_eq!(names, [("basis", 9), ("pair.0", 1), ("pair.1", 2), ("last", 1)]);
}

#[test]
fn derivatives_are_differences_within_quads_even_for_a_lone_pixel() {
    let speck = [at_pixels(5.2, 9.2), at_pixels(5.9, 9.4), at_pixels(5.4, 9.9)];
    let (mut pass, mut target) = (Pass::new(), floats(1));
    pass.draw(
        &speck,
        State::new(),
        |&at| (at, at.y),
        |f| {
            let (x, y) = (f.position().x, f.position().y);
            let product: Floats = x * x * y;
            Vec4s::new(product.ddx(), product.ddy(), f.ddx(), f.ddy())
        },
    );
    pass.render(&mut target).unwrap();
    let expected = Vec4::new((5.5 * 5.5 - 4.5 * 4.5) * 9.5, 5.5 * 5.5, 0.0, -1.0 / 64.0);
    assert!(target.to_image().pixel(5, 9).unwrap().abs_diff_eq(expected, 1e-6));
    assert_eq!(colors(&target).iter().filter(|&&color| color != Vec4::ZERO).count(), 1);
}
