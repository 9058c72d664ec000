use goldraster::glam::{Mat3, Vec3, Vec4, vec4};
use goldraster::{Format, Ints, LANES, Pass, State, Target, Vec3s};

const VALUES: [i32; 11] = [0, 1, -1, 2, 7, -7, 31, 32, -40, i32::MAX, i32::MIN];

/// Holds `wide` on every pair of [`VALUES`] to `exact`, which works in 64 bits and then wraps.
#[track_caller]
fn assert_pairs(wide: impl Fn(Ints, i32) -> Ints, exact: impl Fn(i64, i64) -> i64) {
    let all = Ints::from_fn(|lane| VALUES[lane % VALUES.len()]);
    for b in VALUES {
        let found = wide(all, b);
        for (lane, a) in VALUES.into_iter().enumerate() {
            assert_eq!(found.lane(lane), exact(a.into(), b.into()) as i32, "for {a} and {b}");
        }
    }
}

#[test]
fn arithmetic_wraps_and_never_panics() {
    assert_pairs(|a, b| b - a * 3, |a, b| b - a * 3);
    assert_pairs(|a, b| -a + b, |a, b| -a + b);
    assert_pairs(|a, b| a / b, |a, b| a.checked_div(b).unwrap_or(0));
    assert_pairs(|a, b| b % a, |a, b| b.checked_rem(a).unwrap_or(0));
    assert_pairs(Ints::div_euclid, |a, b| a.checked_div_euclid(b).unwrap_or(0));
    assert_pairs(Ints::rem_euclid, |a, b| a.checked_rem_euclid(b).unwrap_or(0));
    assert_pairs(|a, _| a.abs(), |a, _| a.abs());
    assert_pairs(|a, _| a.signum(), |a, _| a.signum());
    assert_pairs(|a, b| a.clamp(b, 5), |a, b| a.max(b).min(5));
}

#[test]
fn bits_move_as_in_a_u32() {
    let unsigned = |a: i64| a & 0xffff_ffff;
    assert_pairs(|a, b| !a & b, |a, b| !a & b);
    assert_pairs(|a, b| a >> b, |a, b| a >> (b & 31));
    assert_pairs(Ints::unsigned_shr, |a, b| unsigned(a) >> (b & 31));
    assert_pairs(Ints::rotate_left, |a, b| a << (b & 31) | unsigned(a) >> (32 - (b & 31)));
    assert_pairs(|a, _| a.count_ones(), |a, _| (0..32).map(|bit| a >> bit & 1).sum());
    assert_eq!(Ints::splat(i32::MIN).unsigned_as_floats().lane(0), 2_147_483_648.0);
}

#[test]
fn a_lookup_reads_the_nearer_end_of_any_table() {
    let index = Ints::from_fn(|lane| VALUES[lane % VALUES.len()]);
    for lane in 0..LANES {
        let at = index.lane(lane).clamp(0, 2) as usize;
        assert_eq!(index.lookup(&[4.0, 5.0, 6.0]).lane(lane), 4.0 + at as f32);
        assert_eq!(index.lookup(&[9, 8, u32::MAX]).lane(lane), [9, 8, -1][at]);
        assert_eq!(index.lookup(&Vec3::AXES).lane(lane), Vec3::AXES[at]);
        let matrices = [1.0, 2.0, 3.0].map(|scale| Mat3::IDENTITY * scale);
        let scaled = index.lookup(&matrices) * Vec3s::from(Vec3::Y);
        assert_eq!(scaled.lane(lane), Vec3::Y * (1.0 + at as f32));
        assert_eq!(index.lookup::<f32>(&[]).lane(lane), 0.0);
    }
}

#[test]
fn a_lookup_is_safe_on_the_lanes_round_a_small_triangle() {
    // The index runs from 0 to 3 within one pixel, and so far out of range in the next.
    let corners = [(-0.3, 0.2, 0.0), (-0.2, 0.2, 3.0), (-0.25, 0.3, 1.5)];
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        State::new(),
        |&(x, y, index)| (vec4(x, y, 0.0, 1.0), index),
        |index: &goldraster::Fragment<f32>| index.as_ints().lookup(&Vec4::AXES),
    );
    let mut target = Target::with_format(4, 4, Format::Rgba32f, 1).unwrap();
    pass.render(&mut target).unwrap();
    assert_eq!(target.to_image().pixel(1, 1), Some(Vec4::Y));
}
