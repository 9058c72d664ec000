//! Tiles reorder and skip work. None of that may show.

use goldraster_core::{Simd, Workers};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::seeded;

type Corners = Vec<(Vec4, Vec4)>;

fn triangle() -> impl Strategy<Value = [(Vec4, Vec4); 3]> {
    let corner = || {
        ([-1.0f32..1.0, -1.0..1.0], select(&[0.25, 0.5, 0.75]), prop::array::uniform4(0.0f32..1.0))
    };
    ([corner(), corner(), corner()], select(&[0.03, 0.1, 1.2])).prop_map(|(corners, size)| {
        corners.map(|([x, y], z, color)| (Vec4::new(x * size, y * size, z, 1.0), color.into()))
    })
}

fn state() -> impl Strategy<Value = State> {
    let test = select(&[Compare::LessEqual, Compare::Less, Compare::Greater, Compare::Always]);
    let blend = select(&[Blend::NONE, Blend::NONE, Blend::NORMAL]);
    (test, blend, any::<[bool; 3]>(), 0..5).prop_map(
        |(test, blend, [write, discards, quads], masked)| {
            let state =
                State::new().depth_test(test).blend(blend).depth_write(write).discards(discards);
            state.derivatives(quads).color_mask([masked > 0, true, true, true])
        },
    )
}

fn draws() -> impl Strategy<Value = Vec<(Corners, State)>> {
    let corners = prop::collection::vec(triangle(), 1..12).prop_map(|triangles| triangles.concat());
    prop::collection::vec((corners, state()), 1..6)
}

fn record<'a>(pass: &mut Pass<'a>, corners: &'a [(Vec4, Vec4)], state: State) {
    pass.draw(
        corners,
        state,
        |&corner| corner,
        #[inline(always)]
        move |f| {
            f.discard(f.x.cmplt(0.4) & state.discards.into());
            **f
        },
    );
}

fn contents(target: &Target) -> Vec<(Vec4, f32)> {
    colors(target).into_iter().zip(target.to_depth()).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_pass_equals_its_triangles_one_at_a_time_and_its_traces(
        draws in draws(),
        format in select(&[Format::Rgba8, Format::Rgba8Srgb, Format::Rgba16f]),
        samples in select(&[1, 4]),
    ) {
        let blank = Target::with_format(SIDE as u32, SIDE as u32, format, samples).unwrap();
        let (mut pass, mut together, mut apart) = (Pass::new(), blank.clone(), blank.clone());
        for (corners, state) in &draws {
            record(&mut pass, corners, *state);
            for triangle in corners.chunks(3) {
                let mut alone = Pass::new();
                record(&mut alone, triangle, *state);
                alone.render(&mut apart).unwrap();
            }
        }
        pass.render(&mut together).unwrap();
        let drawn = contents(&together);
        prop_assert_eq!(first_difference(&drawn, &contents(&apart)), None);
        for at in 60..68 {
            let trace = pass.trace(&blank, at, at).unwrap();
            prop_assert_eq!((trace.color, trace.depth), drawn[at as usize * (SIDE as usize + 1)]);
        }
    }

    #[test]
    fn threads_and_instruction_sets_change_no_bit(draws in draws(), samples in select(&[1, 8])) {
        let mut pass = Pass::new();
        draws.iter().for_each(|(corners, state)| record(&mut pass, corners, *state));
        let render = || {
            let mut target = floats(samples);
            pass.render(&mut target).unwrap();
            contents(&target)
        };
        let expected = render();
        for (simd, threads) in Simd::available().into_iter().zip([1, 3, 2, 7]) {
            let drawn = Workers::new(threads, simd).unwrap().run(render);
            prop_assert_eq!(first_difference(&drawn, &expected), None, "{}", simd);
        }
    }
}

#[test]
fn order_holds_across_the_chunks_of_a_large_draw() {
    // Every pixel gets 40 points, and the vertices are reused in an order that defeats any cache.
    let vertices: Vec<_> = (0..40_960)
        .map(|at| (at_pixels((at % 32) as f32 + 48.5, (at / 32 % 32) as f32 + 48.5), at as f32))
        .collect();
    let indices: Vec<u32> = (0..40_960).map(|at| at * 4097 % 40_960).collect();
    let (mut pass, mut target) = (Pass::new(), floats(1));
    let points = Primitives::indexed(Topology::Points, &vertices, &indices);
    pass.draw(points, State::new(), |&point| point, |f| **f);
    pass.render(&mut target).unwrap();
    let image = target.to_image();
    for &index in &indices[indices.len() - 1024..] {
        assert_eq!(
            image.pixel(index % 32 + 48, index / 32 % 32 + 48),
            Some(Vec4::splat(index as f32))
        );
    }
}
