//! Indices, restarts and vertex numbers.

use goldraster_core::Flat;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

fn picture(lists: &[Primitives<Vec4>]) -> Vec<Vec4> {
    let mut target = floats(1);
    lists.iter().for_each(|&primitives| fill(&mut target, primitives, adding(), Vec4::ONE));
    colors(&target)
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn a_restart_equals_a_new_draw_with_either_size_of_index(
        places in prop::collection::vec([0.0_f32..128.0, 0.0..128.0], 9),
        strips in prop::collection::vec(prop::collection::vec(0_u32..9, 0..7), 1..6),
        topology in select(Topology::ALL),
    ) {
        let vertices: Vec<_> = places.iter().map(|&[x, y]| at_pixels(x, y)).collect();
        let apart: Vec<_> = strips.iter().map(|strip| Primitives::indexed(topology, &vertices, strip)).collect();
        let long = strips.join(&u32::MAX);
        let short: Vec<_> = long.iter().map(|&index| index as u16).collect();
        for joined in [Primitives::indexed(topology, &vertices, &long), Primitives::indexed16(topology, &vertices, &short)] {
            prop_assert_eq!(first_difference(&picture(&[joined.with_restart()]), &picture(&apart)), None);
        }
    }
}

#[test]
fn without_restart_the_greatest_index_is_an_index() {
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    let primitives = Primitives::indexed16(Topology::Triangles, &corners, &[0, 1, u16::MAX]);
    pass.draw(primitives, State::new(), |&at| (at, ()), |_| Vec4::ONE);
    assert!(pass.render(&mut floats(1)).unwrap_err().to_string().contains("index 65535"));
}

#[test]
fn a_vertex_closure_can_work_from_its_index_alone() {
    let mut pass = Pass::new();
    pass.draw_numbered(
        Primitives::numbered(Topology::Points, 5),
        3,
        State::new(),
        |(), index| {
            let [x, y] = [index.vertex, index.instance].map(|number| number as f32);
            (at_pixels(x + 0.5, y + 0.5), Flat(Vec4::new(x, y, 0.0, 1.0)))
        },
        |color| **color,
    );
    let mut target = floats(1);
    pass.render(&mut target).unwrap();
    for (pixel, color) in pixels().zip(colors(&target)) {
        let right = if pixel.x < 5 && pixel.y < 3 {
            pixel.as_vec2().extend(0.0).extend(1.0)
        } else {
            Vec4::ZERO
        };
        assert_eq!(color, right);
    }
}

/// Its chunks take more memory than one wave may, so the tiles are kept from wave to wave.
#[test]
fn a_frame_of_several_waves_keeps_its_order_and_an_error_in_the_last_stores_nothing() {
    const POINTS: usize = 600_000;
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw_numbered(
        Primitives::numbered(Topology::Points, POINTS),
        1,
        State::new(),
        |(), index| {
            let pixel = index.vertex % (SIDE * SIDE) as u32;
            (
                at_pixels((pixel % SIDE as u32) as f32 + 0.5, (pixel / SIDE as u32) as f32 + 0.5),
                index.vertex as f32,
            )
        },
        |number| **number,
    );
    let device = crate::device(true);
    let mut target = floats(1);
    device.run(|| pass.render(&mut target)).unwrap();
    let count = (SIDE * SIDE) as usize;
    let last = |pixel: usize| (pixel..POINTS).step_by(count).next_back().unwrap() as f32;
    assert!(colors(&target).iter().enumerate().all(|(pixel, color)| color.x == last(pixel)));

    pass.draw(
        Primitives::indexed(Topology::Points, &corners, &[3]),
        State::new(),
        |&at| (at, ()),
        |_| Vec4::ONE,
    );
    fill(&mut target, (&corners).into(), State::new(), Vec4::X);
    assert!(device.run(|| pass.render(&mut target)).is_err());
    assert!(colors(&target).iter().all(|&color| color == Vec4::X));
}
