use super::*;

fn over(stored: f32, corners: [Vec4; 3], state: State) -> (bool, f32) {
    let mut target = floats(1);
    target.clear(Vec4::ZERO, stored);
    fill(&mut target, (&corners).into(), state, Vec4::ONE);
    (colors(&target)[0] == Vec4::ONE, target.to_depth()[0])
}

#[test]
fn each_test_passes_as_its_name_says() {
    let table = [
        (Compare::Never, [false, false, false]),
        (Compare::Less, [true, false, false]),
        (Compare::Equal, [false, true, false]),
        (Compare::LessEqual, [true, true, false]),
        (Compare::Greater, [false, false, true]),
        (Compare::NotEqual, [true, false, true]),
        (Compare::GreaterEqual, [false, true, true]),
        (Compare::Always, [true, true, true]),
    ];
    for (compare, passes) in table {
        for (z, passes) in [0.5f32.next_down(), 0.5, 0.5f32.next_up()].into_iter().zip(passes) {
            for (write, discards) in [(true, false), (false, false), (true, true)] {
                let state = State::new().depth_test(compare).depth_write(write).discards(discards);
                let stored = if passes && write { z } else { 0.5 };
                assert_eq!(over(0.5, everywhere(z), state), (passes, stored), "{compare:?} at {z}");
            }
        }
    }
}

#[test]
fn bias_adds_a_constant_and_a_share_of_the_steepest_slope() {
    let biased = |corners, bias| over(1.0, corners, State::new().depth_bias(bias)).1;
    assert_eq!(biased(everywhere(0.5), [4.0, 100.0]), 0.5 + 4.0 / 16_777_216.0);
    // The unit is a float's step at the greatest depth.
    assert_eq!(biased(everywhere(0.01), [3.0, 0.0]), 0.01_f32.next_up().next_up().next_up());
    // Depth changes by 1/512 a pixel along x, and by half that along y.
    let sloped = everywhere(0.0).map(|at| at.with_z(0.25 + at.x / 8.0 + at.y / 16.0));
    assert_eq!(biased(sloped, [0.0, -3.0]), biased(sloped, [0.0, 0.0]) - 3.0 / 512.0);
    assert_eq!(biased(sloped, [-1e9, 0.0]), 0.0);
}

#[test]
fn bias_has_one_unit_for_all_of_a_clipped_triangle_and_can_be_limited() {
    // The far plane cuts it into two pieces, and the top-left pixel has a depth of about 2⁻⁶.
    let corners = [(-1.0, 1.0, 1.0 / 64.0), (3.0, 1.0, 1.5), (-1.0, -3.0, 1.0 / 64.0)]
        .map(|(x, y, z)| Vec4::new(x, y, z, 1.0));
    let depth = |state: State| over(1.0, corners, state).1;
    let added = |state: State| depth(state) - depth(State::new());
    assert!((added(State::new().depth_bias([1024.0, 0.0])) - 1024.0 / 8_388_608.0).abs() < 1e-8);
    assert!(
        (added(State::new().depth_bias([1e6, 0.0]).depth_bias_clamp(0.001)) - 0.001).abs() < 1e-8
    );
    assert!(
        (added(State::new().depth_bias([-1e6, 0.0]).depth_bias_clamp(-0.001)) + 0.001).abs() < 1e-8
    );
}

#[test]
fn each_sample_has_its_own_depth() {
    // Two planes cross along the centres of column 64, so half of its samples show each.
    let mut target = floats(4);
    let centre = at_pixels(64.5, 0.0).x;
    fill(&mut target, (&everywhere(0.5)).into(), State::new(), Vec4::X);
    let sloped = everywhere(0.0).map(|at| at.with_z(0.5 + (at.x - centre) / 8.0));
    fill(&mut target, (&sloped).into(), State::new(), Vec4::Y);
    assert_eq!(colors(&target)[63..66], [Vec4::Y, (Vec4::X + Vec4::Y) / 2.0, Vec4::X]);
}

#[test]
fn the_alpha_test_drops_colour_and_depth_unless_alpha_is_above_it() {
    for (alpha, is_drawn) in [(0.25, false), (0.25f32.next_up(), true), (f32::NAN, false)] {
        let mut target = floats(1);
        fill(
            &mut target,
            (&everywhere(0.5)).into(),
            State::new().alpha_test(0.25),
            Vec4::ONE.with_w(alpha),
        );
        assert_eq!(
            (colors(&target)[0].x == 1.0, target.to_depth()[0] == 0.5),
            (is_drawn, is_drawn)
        );
    }
}
