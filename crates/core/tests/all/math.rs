//! The reproducible functions against double precision, and the lane types against glam.

use goldraster_core::glam::{Mat3, Vec3, Vec4, Vec4Swizzles};
use goldraster_core::{Floats, Format, Fragment, Pass, Simd, State, Target, Vec4s, Workers, math};
use proptest::prelude::*;

use crate::seeded;

/// What a wide closure makes of one value.
pub fn wide(value: Vec4, closure: &(dyn Fn(Vec4s) -> Vec4s + Sync)) -> Vec4 {
    let corners = [
        Vec4::new(-1.0, -1.0, 0.0, 1.0),
        Vec4::new(3.0, -1.0, 0.0, 1.0),
        Vec4::new(-1.0, 3.0, 0.0, 1.0),
    ];
    let mut pass = Pass::new();
    let mut target = Target::with_format(1, 1, Format::Rgba32f, 1).unwrap();
    pass.draw(&corners, State::new(), |&at| (at, value), |f: &Fragment<Vec4>| closure(**f));
    pass.render(&mut target).unwrap();
    target.to_image().pixel(0, 0).unwrap()
}

fn absolute(value: f32, exact: f64) -> f64 {
    libm::log2((f64::from(value) - exact).abs())
}

fn relative(value: f32, exact: f64) -> f64 {
    absolute(value, exact) - libm::log2(exact.abs().max(f64::MIN_POSITIVE))
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn exponentials_and_logarithms_keep_their_stated_error(
        power in prop_oneof![-126.0f32..127.99, -1.0f32..1.0],
        positive in prop_oneof![prop::num::f32::POSITIVE | prop::num::f32::NORMAL, 0.5f32..2.0],
    ) {
        prop_assert!(relative(math::exp2(power), libm::exp2(power.into())) < -22.0);
        prop_assert!(relative(math::log2(positive), libm::log2(positive.into())) < -21.0);
        prop_assert!(relative(math::ln(positive), libm::log(positive.into())) < -21.0);
    }

    #[test]
    fn highlights_are_exact_to_a_millionth(x in 0.0f32..1.0, y in 0.1f32..1000.0) {
        prop_assert!(absolute(math::pow(x, y), libm::pow(x.into(), y.into())) < -20.0);
    }

    #[test]
    fn trigonometry_keeps_its_stated_error(angle in prop_oneof![-7.0f32..7.0, -1e6f32..1e6], x in -1.0f32..=1.0, y in -9.0f32..9.0) {
        prop_assert!(absolute(math::sin(angle), libm::sin(angle.into())) < -23.0);
        prop_assert!(absolute(math::cos(angle), libm::cos(angle.into())) < -23.0);
        prop_assert!(absolute(math::atan2(y, x), libm::atan2(y.into(), x.into())) < -21.0);
        prop_assert!(absolute(math::asin(x), libm::asin(x.into())) < -21.0);
        prop_assert!(absolute(math::acos(x), libm::acos(x.into())) < -21.0);
    }
}

#[test]
fn special_values_follow_direct3d() {
    let infinity = f32::INFINITY;
    assert_eq!(
        [-infinity, -200.0, -3.0, 0.0, 127.0, 128.0].map(math::exp2),
        [0.0, 0.0, 0.125, 1.0, 1.701_411_8e38, infinity]
    );
    assert_eq!(
        [0.0, 1e-40, 1.0, 8.0, infinity].map(math::log2),
        [-infinity, -infinity, 0.0, 3.0, infinity]
    );
    assert_eq!([math::pow(0.0, 2.0), math::pow(0.0, 0.0), math::pow(1.0, 999.0)], [0.0, 1.0, 1.0]);
    let undefined = [
        math::log2(-1.0),
        math::log2(f32::NAN),
        math::exp2(f32::NAN),
        math::sin(infinity),
        math::asin(2.0),
    ];
    assert!(undefined.iter().all(|value| value.is_nan()));
    assert_eq!(
        [math::max(f32::NAN, 2.0), math::max(2.0, f32::NAN), math::min(2.0, f32::NAN)],
        [2.0; 3]
    );
    assert_eq!([math::saturate(f32::NAN), math::atan2(0.0, 0.0)], [0.0; 2]);
}

#[test]
fn wide_functions_equal_plain_ones_on_every_instruction_set() {
    type Pair = (fn(Floats, Floats) -> Floats, fn(f32, f32) -> f32);
    let pairs: [Pair; 12] = [
        (|x, y| x.powf(y), math::pow),
        (|x, y| x.atan2(y), math::atan2),
        (|x, y| x.max(y), math::max),
        (|x, y| x.min(y), math::min),
        (|x, y| x.smoothstep(y, 3.0), |x, y| math::smoothstep(y, 3.0, x)),
        (|x, y| x.modulo(y), |x, y| x - y * (x / y).floor()),
        (|x, y| x.exp() + y.exp2(), |x, y| math::exp(x) + math::exp2(y)),
        (|x, y| x.ln() + y.log2(), |x, y| math::ln(x) + math::log2(y)),
        (|x, y| x.sin() + y.cos() + x.tan(), |x, y| math::sin(x) + math::cos(y) + math::tan(x)),
        (|x, y| x.asin() - y.acos(), |x, y| math::asin(x) - math::acos(y)),
        (
            |x, y| x.cmple(y).select(x.ceil(), y.round_ties_even()),
            |x, y| if x <= y { x.ceil() } else { y.round_ties_even() },
        ),
        (
            |x, y| (((x.as_ints() * 77) ^ 5) >> 1).as_floats() + y,
            |x, y| (((x as i32).wrapping_mul(77) ^ 5) >> 1) as f32 + y,
        ),
    ];
    let values = [0.0, 0.3, -0.7, 2.5, 1e-41, -3e9, f32::INFINITY, f32::NAN];
    for simd in Simd::available() {
        Workers::new(1, simd).unwrap().run(|| {
            for (number, (lanes, plain)) in pairs.into_iter().enumerate() {
                for (x, y) in values.into_iter().flat_map(|x| values.map(|y| (x, y))) {
                    // A target stores every NaN as one pattern.
                    let expected = if plain(x, y).is_nan() { f32::NAN } else { plain(x, y) };
                    let drawn = wide(Vec4::new(x, y, 0.0, 0.0), &|v| lanes(v.x, v.y).into()).x;
                    assert_eq!(
                        drawn.to_bits(),
                        expected.to_bits(),
                        "pair {number} of {x} and {y} on {simd}"
                    );
                }
            }
        });
    }
}

#[test]
fn wide_vectors_equal_glams() {
    let value = Vec4::new(0.3, -1.7, 2.9, 0.4);
    let other = Vec3::new(0.6, 0.0, -0.8);
    let v = value.xyz();
    let turn = Mat3::from_mat4(goldraster_core::portable::from_rotation_x(0.5));
    let check = |closure: &(dyn Fn(Vec4s) -> Vec4s + Sync), expected: Vec4| {
        assert!(wide(value, closure).abs_diff_eq(expected, 1e-6), "{expected}");
    };
    check(
        &|w| w.xyz().cross(other).extend(w.xyz().dot(other)),
        v.cross(other).extend(v.dot(other)),
    );
    check(
        &|w| w.xyz().normalize().extend(w.length()),
        v.normalize().extend(value.as_dvec4().length() as f32),
    );
    check(
        &|w| w.xyz().reflect(other).extend(w.xyz().distance(other)),
        v.reflect(other).extend(v.distance(other)),
    );
    check(&|w| (turn * w.xyz()).extend(1.0 - w.w), (turn * v).extend(0.6));
    check(
        &|w| w.lerp(Vec4::ONE, w.w).clamp(-0.5, 2.0),
        value.lerp(Vec4::ONE, 0.4).clamp(Vec4::splat(-0.5), Vec4::splat(2.0)),
    );
    check(&|w| 2.0 / -w.fract_gl(), 2.0 / -value.map(|x| x - x.floor()));
    check(&|w| Vec4s::from_fn(|lane| w.lane(lane).wzyx()), value.wzyx());
    check(&|w| Floats::from_fn(|lane| w.y.lane(lane)).into(), Vec4::splat(value.y));
}
