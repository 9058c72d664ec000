//! What a closure sees and sets of a pixel's samples, and the blends that have names.

use goldraster_core::glam::vec4;
use goldraster_core::{Outcome, Vec4s};

use super::*;

#[test]
fn shading_by_sample_runs_at_each_sample_and_a_trace_shows_each_run() {
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    let state = State::new().sample_shading(true);
    pass.draw(
        &corners,
        state,
        |&at| (at, ()),
        |f| f.position().xy().extend(f.sample_index() as f32).extend(f.sample_mask().as_floats()),
    );
    let trace = pass.trace(&floats(4), 70, 9).unwrap();
    let outputs: Vec<_> = trace.fragments.iter().map(|fragment| fragment.output).collect();
    let right = (0..).zip(sample_places(4)).map(|(sample, place)| {
        (IVec2::new(70, 9).as_vec2() + place.as_vec2() / 256.0)
            .extend(sample as f32)
            .extend((1 << sample) as f32)
    });
    assert_eq!(outputs, right.collect::<Vec<_>>());
    let mut target = floats(4);
    pass.render(&mut target).unwrap();
    assert_eq!(target.to_image().pixel(70, 9), Some(vec4(70.5, 9.5, 1.5, 3.75)));
}

#[test]
fn a_closure_sees_the_samples_that_it_covers_hidden_or_not() {
    // Its edge runs down the middle of column 3, so the samples at x = 6 and 2 sixteenths are in.
    let left = [at_pixels(3.5, -50.0), at_pixels(3.5, 50.0), at_pixels(-50.0, 0.0)];
    let front = everywhere(0.25);
    let mut pass = Pass::new();
    pass.draw(&front, State::new().sample_mask(0b0100), |&at| (at, ()), |_| ());
    pass.draw(&left, State::new(), |&at| (at, ()), |f| f.sample_mask().as_floats());
    let mut target = floats(4);
    pass.render(&mut target).unwrap();
    assert_eq!([2, 3, 4].map(|x| target.pixel(x, 0).unwrap().x), [15.0, 5.0, 0.0]);
}

#[test]
fn a_closure_keeps_the_samples_of_its_mask_if_its_state_discards() {
    let corners = everywhere(0.5);
    let drawn = |state: State, is_wide: bool| {
        let mut pass = Pass::new();
        if is_wide {
            pass.draw(
                &corners,
                state,
                |&at| (at, ()),
                |f| {
                    f.set_sample_mask(f.position().x.as_ints());
                    Vec4s::from(4.0)
                },
            );
        } else {
            pass.draw_per_pixel(
                &corners,
                state,
                |&at| (at, ()),
                |pixel| {
                    pixel.set_sample_mask(pixel.position().x as u32);
                    Vec4::splat(4.0)
                },
            );
        }
        let mut target = floats(4);
        pass.render(&mut target)?;
        assert_eq!(pass.trace(&floats(4), 0, 0)?.fragments[0].outcome, Outcome::Discarded);
        Ok::<_, goldraster_core::Error>((colors(&target), target.to_depth()))
    };
    for is_wide in [true, false] {
        let (colors, depths) = drawn(State::new().discards(true), is_wide).unwrap();
        assert!(
            (0..16_usize)
                .all(|x| colors[x].x == x.count_ones() as f32 && depths[x] == [1.0, 0.5][x % 2])
        );
        assert!(drawn(State::new(), is_wide).unwrap_err().to_string().contains("discards"));
    }
}

#[test]
fn straight_and_premultiplied_alpha_lay_the_same_layer() {
    let over = |blend, color| {
        let mut target = floats(1);
        target.clear(vec4(0.0, 0.0, 1.0, 1.0), 1.0);
        fill(&mut target, (&everywhere(0.5)).into(), State::new().blend(blend), color);
        colors(&target)[0]
    };
    assert_eq!(over(Blend::ALPHA, vec4(1.0, 0.0, 0.0, 0.25)), vec4(0.25, 0.0, 0.75, 1.0));
    assert_eq!(over(Blend::PREMULTIPLIED, vec4(0.25, 0.0, 0.0, 0.25)), vec4(0.25, 0.0, 0.75, 1.0));
}

#[test]
fn a_depth_range_outside_its_bounds_is_refused() {
    let corners = everywhere(0.5);
    for range in [[-0.1, 1.0], [0.0, 1.5], [f32::NAN, 1.0]] {
        let mut pass = Pass::new();
        pass.draw(&corners, State::new().depth_range(range), |&at| (at, ()), |_| ());
        assert!(pass.render(&mut floats(1)).unwrap_err().to_string().contains("depth range"));
    }
}
