use goldraster_core::glam::{DMat3, DVec2, DVec3, Vec3, Vec4Swizzles};
use goldraster_core::{Filter, Image, Rect, Sampler, Texture, Vec4s};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::seeded;

/// Where the ray through a point of the screen meets a triangle's plane, as the vertices' shares
/// and the position there. Behind the eye, w is negative.
pub fn intersect(triangle: [Vec4; 3], pixel: DVec2) -> (DVec3, [f64; 2]) {
    let [a, b, c] = triangle.map(|corner| corner.xyw().as_dvec3());
    let ndc = pixel / f64::from(SIDE / 2) - 1.0;
    let over_w = DMat3::from_cols(a, b, c).inverse_or_zero() * DVec3::new(ndc.x, -ndc.y, 1.0);
    let depth = over_w.dot(Vec3::from(triangle.map(|corner| corner.z)).as_dvec3());
    (over_w / over_w.element_sum(), [depth, 1.0 / over_w.element_sum()])
}

/// The corners of the square that snapping could move a pixel's centre within, relative to edges.
pub fn around(pixel: IVec2) -> [DVec2; 4] {
    [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
        .map(|to| pixel.as_dvec2() + 0.5 + DVec2::from(to) / 200.0)
}

fn corner() -> impl Strategy<Value = Vec4> {
    let w = prop_oneof![4 => -1.0f32..3.0, 1 => Just(0.0), 1 => -1e-3f32..1e-3];
    (-3.0f32..3.0, -3.0f32..3.0, -1.0f32..2.0, w, select(&[1.0, 1.0, 1000.0]))
        .prop_map(|(x, y, z, w, far)| Vec4::new(x * far, y * far, z, w))
}

fn any_float() -> impl Strategy<Value = f32> {
    let odd =
        select(&[f32::NAN, f32::INFINITY, -f32::INFINITY, f32::MAX, f32::MIN, 0.0, -0.0, 1e-45]);
    prop_oneof![2 => any::<u32>().prop_map(f32::from_bits), 1 => odd, 4 => -2.0f32..2.0]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn clipping_keeps_what_is_inside_and_nothing_else(triangle in [corner(), corner(), corner()]) {
        let drawn = hits(Topology::Triangles, &triangle, adding(), 1);
        for (pixel, count) in pixels().zip(drawn) {
            let tests = around(pixel).map(|at| {
                let (shares, [depth, w]) = intersect(triangle, at);
                let over_w = shares / w;
                [over_w.x, over_w.y, over_w.z, depth, 1.0 - depth].map(|margin| margin > 0.0)
            });
            if tests.as_flattened().iter().all(|&passes| passes) {
                prop_assert_eq!(count, 1, "{}", pixel);
            } else if (0..5).any(|test| tests.iter().all(|passes| !passes[test])) {
                prop_assert_eq!(count, 0, "{}", pixel);
            }
        }
    }

    #[test]
    fn a_closed_shape_around_the_eye_covers_each_sample_once(
        jitter in prop::array::uniform6([-0.3f32..0.3, -0.3..0.3, -0.3..0.3]),
        samples in select(&[1, 4]),
    ) {
        let tip = |axis: usize, side: usize| {
            let at = Vec3::AXES[axis] * [1.0, -1.0][side] + Vec3::from(jitter[2 * axis + side]);
            Vec4::new(at.x, at.y, 0.9 * at.z - 0.001, at.z)
        };
        let octahedron: Vec<_> = (0..8).flat_map(|face| [0, 1, 2].map(|axis| tip(axis, face >> axis & 1))).collect();
        prop_assert!(hits(Topology::Triangles, &octahedron, adding(), samples).iter().all(|&count| count == samples));
    }

    #[test]
    fn any_floats_draw_without_a_panic_and_store_one_nan(
        numbers in prop::collection::vec(prop::array::uniform8(any_float()), 0..24),
        topology in select(&[Topology::Triangles, Topology::TriangleFan, Topology::LineStrip, Topology::Points]),
        format in select(&[Format::Rgba8, Format::Rgba8Srgb, Format::Rgba16f, Format::Rgba32f]),
        samples in select(&[1, 4]),
        (x, width, bias) in (-200..200, 0u32..20_000, select(&[0.0, f32::MAX, f32::MIN])),
    ) {
        let image = Image::from_fn(5, 3, |x, y| Vec4::splat((x + y) as f32 / 8.0)).unwrap();
        let texture = Texture::new(image, Sampler::new().filter(Filter::Trilinear));
        let state = State::new().blend(Blend::NORMAL).depth_bias([bias; 2]).viewport(Rect { x, y: 0, width, height: 70 });
        let (mut pass, mut target) = (Pass::new(), Target::with_format(70, 67, format, samples).unwrap());
        let vertex = |numbers: &[f32; 8]| (Vec4::from_slice(numbers), Vec4::from_slice(&numbers[4..]));
        pass.draw(Primitives::new(topology, &numbers), state, vertex, |f| {
            texture.sample(f.xy()) + texture.sample_within(f.xy(), **f) * Vec4s::from(f.x.powf(f.y) + f.z.sin())
        });
        pass.render(&mut target).unwrap();
        prop_assert!(target.to_image().to_rgba32f().iter().all(|channel| !channel.is_nan() || channel.to_bits() == 0x7fc0_0000));
        prop_assert!(target.to_depth().iter().all(|depth| (0.0..=1.0).contains(depth)));
    }
}

#[test]
fn a_nan_or_infinite_position_drops_only_its_own_primitive() {
    for bad in [f32::NAN, f32::INFINITY] {
        for axis in 0..4 {
            let mut corners = [everywhere(0.5), everywhere(0.5)];
            corners[0][1][axis] = bad;
            assert!(
                hits(Topology::Triangles, corners.as_flattened(), adding(), 1)
                    .iter()
                    .all(|&count| count == 1)
            );
        }
    }
}

#[test]
fn the_near_and_far_planes_themselves_are_inside() {
    for (z, count) in [(0.0, 1), (1.0, 1), (-1e-7, 0), (1.000_000_1, 0)] {
        assert!(
            hits(Topology::Triangles, &everywhere(z), adding(), 1).iter().all(|&hit| hit == count),
            "{z}"
        );
    }
}
