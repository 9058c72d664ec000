use goldraster_core::glam::Vec4Swizzles;
use goldraster_core::{Cull, Filter, Image, Outcome, Rect, Sampler, Texture, Vec4s};

use super::*;

fn error_of<'a>(record: impl FnOnce(&mut Pass<'a>)) -> String {
    let mut pass = Pass::new();
    record(&mut pass);
    pass.render(&mut floats(1)).unwrap_err().to_string()
}

#[test]
fn a_one_pixel_closure_draws_the_bits_of_its_wide_twin() {
    let image = Image::from_fn(32, 32, |x, y| Vec4::new(x as f32 / 32.0, (y % 2) as f32, 0.5, 1.0))
        .unwrap();
    let texture = Texture::new(image, Sampler::new().filter(Filter::Trilinear));
    let corners = [at_pixels(0.0, 0.0), at_pixels(128.0, 0.0), at_pixels(0.0, 128.0)];
    let (state, vertex) = (State::new().discards(true), |&at: &Vec4| (at, at.xy() * 6.0));
    let (mut wide, mut plain, mut targets) = (Pass::new(), Pass::new(), [floats(1), floats(1)]);
    wide.draw(&corners, state, vertex, |f| {
        f.discard(f.position().x.cmplt(20.0));
        let shade = f.is_front().select(f.x.sin(), f.y.abs().powf(0.3)) + f.ddy().y;
        texture.sample(**f) * shade
    });
    plain.draw_per_pixel(&corners, state, vertex, |p| {
        if p.position().x < 20.0 {
            p.discard();
        }
        let shade = if p.is_front() {
            goldraster_core::math::sin(p.x)
        } else {
            goldraster_core::math::pow(p.y.abs(), 0.3)
        };
        texture.at_gradients(**p, p.ddx(), p.ddy()) * (shade + p.ddy().y)
    });
    wide.render(&mut targets[0]).unwrap();
    plain.render(&mut targets[1]).unwrap();
    assert_eq!(first_difference(&colors(&targets[0]), &colors(&targets[1])), None);
    assert_eq!(targets[0].to_depth()[19..21], [1.0, 0.5]);
}

#[test]
fn a_closure_that_breaks_its_states_promise_is_an_error() {
    let corners = everywhere(0.5);
    let undeclared = error_of(|pass| {
        pass.draw(
            &corners,
            State::new(),
            |&at| (at, at),
            |f| {
                f.discard(f.x.cmpgt(0.0));
                **f
            },
        );
    });
    assert!(undeclared.contains("discards(true)"), "{undeclared}");
    let state = State::new().derivatives(false);
    let derivative = error_of(|pass| pass.draw(&corners, state, |&at| (at, at), |f| f.ddx()));
    assert!(derivative.contains("takes derivatives"), "{derivative}");
}

#[test]
fn a_bad_draw_is_an_error_that_leaves_the_target_alone() {
    let corners = everywhere(0.5);
    let far_away = Rect { x: 40_000, y: 0, width: 1, height: 1 };
    for (indices, state, expected) in [
        (&[0, 1, 3], State::new(), "draw 1 of the pass has index 3, but only 3 vertices"),
        (&[0, 1, 2], State::new().depth_bias([f32::NAN, 0.0]), "depth bias"),
        (&[0, 1, 2], State::new().viewport(far_away), "viewport"),
    ] {
        let (mut pass, mut target) = (Pass::new(), floats(1));
        for (indices, state) in [(&[0, 1, 2], State::new()), (indices, state)] {
            pass.draw(
                Primitives::indexed(Topology::Triangles, &corners, indices),
                state,
                |&at| (at, at),
                |f| **f,
            );
        }
        assert!(pass.render(&mut target).unwrap_err().message().contains(expected), "{expected}");
        assert_eq!(target.to_image(), floats(1).to_image());
    }
}

#[test]
fn a_trace_gives_each_fragments_outcome() {
    let elsewhere = Rect { x: 50, y: 50, width: 9, height: 9 };
    let draws = [
        (everywhere(0.5), State::new(), Outcome::Written),
        (everywhere(0.6), State::new(), Outcome::FailedDepth),
        (everywhere(0.4), State::new().cull(Cull::Front), Outcome::Culled),
        (everywhere(0.4), State::new().scissor(elsewhere), Outcome::Scissored),
        (everywhere(0.4), State::new().alpha_test(0.5), Outcome::Discarded),
        (everywhere(0.25), State::new().blend(Blend::ADD), Outcome::Blended),
    ];
    let mut pass = Pass::new();
    for (corners, state, _) in &draws {
        pass.draw(corners, *state, |&at| (at, ()), |_| Vec4s::from(0.5));
    }
    let trace = pass.trace(&floats(1), 0, 127).unwrap();
    assert!(
        trace
            .fragments
            .iter()
            .map(|f| (f.draw, f.outcome))
            .eq(draws.iter().map(|draw| draw.2).enumerate())
    );
    assert_eq!(
        trace.fragments[1].barycentrics.to_array(),
        [255.0 / 256.0, 1.0 / 512.0, 1.0 / 512.0]
    );
    assert_eq!((trace.fragments[1].depth, trace.fragments[1].depth_after), (0.6, 0.5));
    assert_eq!(
        (trace.color_before, trace.color, trace.depth),
        (Vec4::ZERO, Vec4::splat(0.75), 0.25)
    );
    assert!(pass.trace(&floats(1), 128, 0).unwrap_err().message().contains("outside"));
}
