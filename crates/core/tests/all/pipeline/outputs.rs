//! Several targets, narrow formats, a closure's depth, instances, alpha to coverage and centroids.

use goldraster_core::glam::{Vec2, Vec4, vec2, vec4};
use goldraster_core::{
    Blend, Centroid, Factor, Format, Outcome, Pass, Primitives, State, Target, Topology, Vec4s,
};

use super::{
    SIDE, adding, at_pixels, colors, everywhere, fill, first_difference, floats, pixels,
    sample_places,
};

#[test]
fn each_target_gets_its_own_colour_and_the_first_has_the_depth() {
    let (near, middle, far) = (everywhere(0.2), everywhere(0.5), everywhere(0.8));
    let mut pass = Pass::new();
    pass.draw(&middle, State::new(), |&at| (at, ()), |_| [1.0, 2.0, 3.0].map(Vec4s::from));
    pass.draw_per_pixel(&far, State::new(), |&at| (at, ()), |_| [Vec4::NEG_ONE; 4]);
    pass.draw_per_pixel(&near, State::new(), |&at| (at, ()), |_| [5.0, 6.0].map(Vec4::splat));
    let mut targets = [(); 4].map(|()| floats(1));
    let traces = pass.trace_all(&targets.each_ref(), 70, 3).unwrap();
    pass.render_all(&mut targets.each_mut()).unwrap();
    for ((target, trace), value) in targets.iter().zip(&traces).zip([5.0, 6.0, 3.0, 0.0]) {
        assert!(colors(target).iter().all(|&color| color == Vec4::splat(value)), "{value}");
        assert_eq!(trace.color, Vec4::splat(value));
    }
    let outcomes: Vec<_> = traces[2].fragments.iter().map(|it| it.outcome).collect();
    assert_eq!(outcomes, [Outcome::Written, Outcome::FailedDepth, Outcome::Masked]);
    assert_eq!(targets.each_ref().map(|target| target.to_depth()[0]), [0.2, 1.0, 1.0, 1.0]);
}

#[test]
fn targets_that_do_not_go_together_are_refused() {
    let error =
        |targets: &mut [&mut Target]| Pass::new().render_all(targets).unwrap_err().to_string();
    assert!(error(&mut []).contains("0 targets"));
    assert!(error(&mut [(); 9].map(|()| floats(1)).each_mut()).contains("9 targets"));
    assert!(error(&mut [&mut floats(1), &mut floats(4)]).contains("target 1"));
    assert!(error(&mut [&mut floats(1), &mut Target::new(2, 2).unwrap()]).contains("target 1"));
}

#[test]
fn a_narrow_format_keeps_its_channels_and_blends_as_if_opaque() {
    use Format::*;
    let state = adding().blend(Blend::new(Factor::One, Factor::DestAlpha));
    for (format, green) in
        [(R8, 0.0), (Rg8, 0.8), (R16f, 0.0), (Rg16f, 0.8), (R32f, 0.0), (Rg32f, 0.8)]
    {
        let mut target = Target::with_format(9, 9, format, 2).unwrap();
        assert_eq!(colors(&target)[0], Vec4::W, "{format:?}");
        target.clear_color(vec4(0.2, 0.4, 0.9, 0.0));
        fill(&mut target, (&everywhere(0.5)).into(), state, vec4(0.2, 0.4, 0.9, 0.0));
        let right = |color: &Vec4| color.abs_diff_eq(vec4(0.4, green, 0.0, 1.0), 4e-4);
        assert!(colors(&target).iter().all(right), "{format:?}: {}", colors(&target)[0]);
    }
}

#[test]
fn a_closure_sets_depth_for_the_pixels_that_it_chooses() {
    let (corners, mut target) = (everywhere(0.25), floats(1));
    let run = |state, target: &mut Target| {
        let mut pass = Pass::new();
        pass.draw_per_pixel(
            &corners,
            state,
            |&at| (at, ()),
            |pixel| {
                if pixel.position().y > 3.0 {
                    pixel.set_depth(pixel.position().x / 64.0 - 0.5);
                }
                Vec4::ONE
            },
        );
        pass.render(target)
    };
    assert!(run(State::new(), &mut floats(1)).unwrap_err().to_string().contains("sets_depth"));
    run(State::new().sets_depth(true), &mut target).unwrap();
    let depth = |x: i32| ((x as f32 + 0.5) / 64.0 - 0.5).clamp(0.0, 1.0);
    let expected: Vec<_> = pixels().map(|at| if at.y < 3 { 0.25 } else { depth(at.x) }).collect();
    assert_eq!(first_difference(&target.to_depth(), &expected), None);
}

#[test]
fn instances_are_draws_one_after_another() {
    let strip = [vec2(0.0, 0.0), vec2(9.0, 1.0), vec2(1.0, 7.0), vec2(8.5, 9.5), vec2(2.0, 13.0)];
    let primitives = Primitives::indexed(Topology::TriangleStrip, &strip, &[0, 1, 2, 3, 4]);
    // Enough that an instance straddles two chunks.
    let instances: Vec<_> = (0..1500_u16).map(f32::from).collect();
    let vertex = |at: &Vec2, number: &f32| {
        let color = vec4(number / 1500.0, at.x / 9.0, 0.5, 0.5);
        (at_pixels(at.x + number * 7.3 % 120.0, at.y + number * 0.08), color)
    };
    let (state, mut together, mut apart) =
        (State::new().blend(Blend::NORMAL), Pass::new(), Pass::new());
    together.draw_instanced(primitives, &instances, state, vertex, |f| **f);
    together.draw_instanced(primitives, &[], state, vertex, |f| **f);
    for number in &instances {
        apart.draw(primitives, state, move |at| vertex(at, number), |f| **f);
    }
    let [mut a, mut b] = [floats(1), floats(1)];
    let [ours, theirs] = [&together, &apart].map(|pass| pass.trace(&a, 60, 100).unwrap().fragments);
    assert!(!ours.is_empty());
    assert!(
        ours.iter()
            .map(|it| (it.instance, it.primitive))
            .eq(theirs.iter().map(|it| (it.draw, it.primitive)))
    );
    together.render(&mut a).and(apart.render(&mut b)).unwrap();
    assert_eq!(first_difference(&colors(&a), &colors(&b)), None);

    let (mut bad, beyond) =
        (Pass::new(), Primitives::indexed(Topology::Triangles, &strip, &[0, 1, 5]));
    bad.draw_instanced(beyond, &instances, state, vertex, |f| **f);
    assert!(bad.render(&mut a).unwrap_err().to_string().contains("index 5"));
}

#[test]
fn alpha_covers_the_nearest_number_of_samples() {
    for samples in [1, 2, 4, 8] {
        let (corners, mut target, mut pass) = (everywhere(0.5), floats(samples), Pass::new());
        pass.draw(
            &corners,
            State::new().alpha_to_coverage(true),
            |&at| (at, ()),
            |f| Vec4s::new(1.0, 0.0, 0.0, f.position().x / SIDE as f32),
        );
        pass.render(&mut target).unwrap();
        let share =
            |x: i32| ((x as f32 + 0.5) / SIDE as f32 * samples as f32).round() / samples as f32;
        for ((at, color), depth) in pixels().zip(colors(&target)).zip(target.to_depth()) {
            assert_eq!(
                (color.x, depth == 0.5),
                (share(at.x), share(at.x) > 0.0),
                "{samples} at {at}"
            );
        }
    }
}

#[test]
fn a_centroid_is_the_first_covered_sample_of_a_pixel_that_is_not_whole() {
    let corners = [vec2(3.0, 2.0), vec2(120.25, 31.0), vec2(40.0, 111.5)];
    let is_inside = |point: Vec2| {
        (0..3).all(|at| (corners[(at + 1) % 3] - corners[at]).perp_dot(point - corners[at]) > 0.0)
    };
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        State::new(),
        |&at| (at_pixels(at.x, at.y), (Centroid(at), at)),
        |f| Vec4s::new(f.0.x - f.1.x, f.0.y - f.1.y, 0.0, 1.0),
    );
    let (mut target, mut partial) = (floats(4), 0);
    pass.render(&mut target).unwrap();
    for (at, color) in pixels().zip(colors(&target)) {
        let offsets = sample_places(4).into_iter().map(|place| place.as_vec2() / 256.0);
        let covered: Vec<_> = offsets.filter(|&offset| is_inside(at.as_vec2() + offset)).collect();
        // A sample exactly on an edge is the coverage tests' affair.
        if color.w > 0.0 && color.w == covered.len() as f32 / 4.0 {
            let expected = if covered.len() == 4 { Vec2::ZERO } else { covered[0] - 0.5 };
            assert!(
                (vec2(color.x, color.y) / color.w).abs_diff_eq(expected, 1e-3),
                "{at}: {color}"
            );
            partial += usize::from(covered.len() < 4);
        }
    }
    assert!(partial > 200);
}
