use goldraster::glam::{FloatExt, Vec2, Vec4};
use goldraster::{Floats, Format, LANES, Mask, Mesh, Pass, State, Target, Vec4s, math};
use proptest::prelude::*;

use super::{assert_lanes, numbers};
use crate::seeded;

#[test]
fn functions_of_one_float_equal_rusts() {
    let x = numbers(0);
    assert_lanes(x.trunc(), |i| x.lane(i).trunc());
    assert_lanes(x.round(), |i| x.lane(i).round());
    assert_lanes(x.fract(), |i| x.lane(i).fract());
    assert_lanes(x.signum(), |i| x.lane(i).signum());
    assert_lanes(x.sign(), |i| f32::from(x.lane(i) > 0.0) - f32::from(x.lane(i) < 0.0));
    assert_lanes(x.to_radians(), |i| x.lane(i).to_radians());
    assert_lanes(x.to_degrees(), |i| x.lane(i).to_degrees());
    assert_lanes(x.inverse_sqrt(), |i| 1.0 / x.lane(i).sqrt());
    assert_lanes(x.atan(), |i| math::atan(x.lane(i)));
    assert_lanes(x.sinh(), |i| math::sinh(x.lane(i)));
    assert_lanes(x.cosh(), |i| math::cosh(x.lane(i)));
    assert_lanes(x.tanh(), |i| math::tanh(x.lane(i)));
    assert_lanes(x.sin_cos().0, |i| math::sin(x.lane(i)));
    assert_lanes(x.sin_cos().1, |i| math::cos(x.lane(i)));
    assert_lanes(x.is_nan().as_floats(), |i| x.lane(i).is_nan().into());
    assert_lanes(x.is_finite().as_floats(), |i| x.lane(i).is_finite().into());
    assert_lanes(Floats::from_bits(x.to_bits() ^ i32::MIN), |i| -x.lane(i));
}

#[test]
fn functions_of_two_floats_equal_rusts_and_glams() {
    let x = numbers(0);
    for y in (0..LANES).map(numbers) {
        assert_lanes(x.step(y), |i| x.lane(i).step(y.lane(i)));
        assert_lanes(x.copysign(y), |i| x.lane(i).copysign(y.lane(i)));
        assert_lanes(x.rem_euclid(y), |i| x.lane(i).rem_euclid(y.lane(i)));
        assert_lanes(x % y, |i| x.lane(i) % y.lane(i));
        assert_lanes([x, y, x].into_iter().sum(), |i| 0.0 + x.lane(i) + y.lane(i) + x.lane(i));
    }
}

#[test]
fn whole_powers_are_products_and_take_negative_bases() {
    let x = numbers(0);
    assert_lanes(x.powi(0), |_| 1.0);
    assert_lanes(x.powi(1), |i| x.lane(i));
    assert_lanes(x.powi(3), |i| x.lane(i) * (x.lane(i) * x.lane(i)));
    assert_lanes(x.powi(-2), |i| 1.0 / (x.lane(i) * x.lane(i)));
    assert_lanes(x.powi(13), |i| math::powi(x.lane(i), 13));
    assert_eq!([5, -3, 10].map(|exponent| math::powi(-2.0, exponent)), [-32.0, -0.125, 1024.0]);
    assert_eq!([math::powi(-1.0, i32::MIN), math::powi(-1.0, i32::MAX)], [1.0, -1.0]);
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn hyperbolic_functions_and_the_arctangent_are_near_doubles(x in prop_oneof![-1.0f32..1.0, -9.0f32..9.0]) {
        let error = |found: f32, exact: fn(f64) -> f64| (f64::from(found) - exact(x.into())).abs();
        let stated = libm::exp2(-21.0);
        prop_assert!(error(math::tanh(x), libm::tanh) < stated);
        prop_assert!(error(math::atan(x), libm::atan) < stated);
        prop_assert!(error(math::sinh(x), libm::sinh) < 1e-6 * libm::cosh(x.into()));
        prop_assert!(error(math::cosh(x), libm::cosh) < 1e-6 * libm::cosh(x.into()));
    }
}

#[test]
fn far_arguments_reach_their_limits() {
    let far = [f32::NEG_INFINITY, -200.0, 200.0, f32::INFINITY];
    assert_eq!(far.map(math::tanh), [-1.0, -1.0, 1.0, 1.0]);
    assert_eq!(math::atan(f32::INFINITY), std::f32::consts::FRAC_PI_2);
}

#[test]
fn a_mask_selects_between_plain_and_wide_values_in_any_mix() {
    let x = numbers(0);
    let is_odd = Mask::from_fn(|lane| lane % 2 == 1);
    assert_lanes(is_odd.select(2.0, 3.0).abs(), |i| [3.0, 2.0][i % 2]);
    assert_lanes(is_odd.select(2.0, x), |i| [x.lane(i), 2.0][i % 2]);
    assert_lanes(is_odd.select(x, 3.0), |i| [3.0, x.lane(i)][i % 2]);
    assert_lanes(is_odd.select(2, 3).as_floats(), |i| [3.0, 2.0][i % 2]);
    assert_lanes(is_odd.select(Vec2::X, Vec2::Y).y, |i| [1.0, 0.0][i % 2]);
    assert_lanes(is_odd.select(0.5, Vec4::W).w, |i| [1.0, 0.5][i % 2]);
    assert_lanes(is_odd.select(Vec4::W, Vec4s::from(x)).z, |i| [x.lane(i), 0.0][i % 2]);
    let picked = is_odd.select(x.cmpgt(0.0), true);
    assert!((0..LANES).all(|i| picked.lane(i) == (i % 2 == 0 || x.lane(i) > 0.0)));
}

#[test]
fn a_range_holds_every_lane() {
    let mut x = Floats::from_fn(|lane| lane as f32 - 9.0);
    assert_eq!(x.range(), -9.0..=LANES as f32 - 10.0);
    x.set_lane(3, f32::NAN);
    assert!(x.range().start().is_infinite() || x.range().end().is_infinite());
}

#[test]
fn fwidth_is_the_sum_of_the_slopes_magnitudes() {
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |v| (v.position.extend(1.0), v.uv),
        |uv| uv.fwidth().extend((3.0 * uv.x - 8.0 * uv.y).fwidth()).extend(1.0),
    );
    let mut target = Target::with_format(8, 4, Format::Rgba32f, 1).unwrap();
    pass.render(&mut target).unwrap();
    let expected = Vec4::new(1.0 / 8.0, 1.0 / 4.0, 3.0 / 8.0 + 8.0 / 4.0, 1.0);
    assert_eq!(target.to_image().pixel(5, 1), Some(expected));
}
