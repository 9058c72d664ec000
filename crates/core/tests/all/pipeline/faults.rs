//! Faults that other rasterizers have shipped, one test for each kind.

use goldraster_core::glam::{Vec2, Vec4Swizzles};
use goldraster_core::{Image, Sampler, Texture, Wrap};

use super::*;

fn square(left: f32, top: f32, side: f32) -> [Vec4; 6] {
    [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)]
        .map(|(x, y)| at_pixels(left + x as f32 * side, top + y as f32 * side))
}

#[test]
fn a_triangle_through_the_eyes_plane_is_drawn_though_its_divided_vertices_are_all_above() {
    let corners = [
        Vec4::new(-50.0, 2.0, 0.5, 1.0),
        Vec4::new(50.0, 2.0, 0.5, 1.0),
        Vec4::new(0.0, -20.0, 0.0, -1.0),
    ];
    assert!(corners.iter().all(|corner| corner.y / corner.w > 1.0));
    assert!(hits(Topology::Triangles, &corners, adding(), 1).iter().all(|&count| count == 1));
}

#[test]
fn shared_edges_through_centres_and_fractional_fans_draw_each_pixel_once() {
    let grid: Vec<_> = (0..81)
        .flat_map(|at| square((at % 9 * 17) as f32 - 8.5, (at / 9 * 17) as f32 - 8.5, 17.0))
        .collect();
    let rim =
        [(-9.3, -7.1), (64.5, -3.7), (140.2, -1.9), (131.6, 133.3), (-2.4, 150.8), (-9.3, -7.1)];
    let fan: Vec<_> = [(64.5, 63.5)].iter().chain(&rim).map(|&(x, y)| at_pixels(x, y)).collect();
    for (topology, corners) in [(Topology::Triangles, grid), (Topology::TriangleFan, fan)] {
        assert!(hits(topology, &corners, adding(), 1).iter().all(|&count| count == 1));
    }
}

#[test]
fn screen_and_pixel_sized_quads_are_drawn_in_both_windings() {
    for (mut quad, area) in [(square(0.0, 0.0, 128.0), 128 * 128), (square(63.0, 64.0, 1.0), 1)] {
        for _ in 0..2 {
            assert_eq!(hits(Topology::Triangles, &quad, adding(), 1).iter().sum::<u32>(), area);
            quad.reverse();
        }
    }
}

#[test]
fn two_translucent_triangles_of_one_draw_have_the_same_colour() {
    let mut target = Target::new(128, 128).unwrap();
    fill(
        &mut target,
        (&square(0.0, 0.0, 128.0)).into(),
        State::new().blend(Blend::NORMAL),
        Vec4::ONE.with_w(0.6),
    );
    assert!(target.to_image().to_rgba8().chunks(4).all(|pixel| pixel == [153, 153, 153, 92]));
}

#[test]
fn whole_blocks_and_packed_pixels_give_the_same_bits() {
    let image =
        Image::from_fn(7, 5, |x, y| Vec4::new(x as f32 / 7.0, y as f32 / 5.0, 0.3, 0.6)).unwrap();
    let texture = Texture::new(image, Sampler::new().wrap(Wrap::Clamp));
    let quad = square(-3.3, -2.1, 140.0);
    for uv_scale in [Vec2::splat(0.9), Vec2::ZERO] {
        let draw = |scissors: &[goldraster_core::Rect]| {
            let (mut pass, mut target) = (Pass::new(), floats(1));
            for &scissor in scissors {
                let state = State::new().blend(Blend::NORMAL).scissor(scissor);
                pass.draw(
                    &quad,
                    state,
                    |&at| (at, at.xy() * uv_scale + 0.5),
                    |f| texture.sample(**f),
                );
            }
            pass.render(&mut target).unwrap();
            colors(&target)
        };
        let column = |x, width| goldraster_core::Rect { x, y: 0, width, height: 128 };
        let slivers: Vec<_> = (0..43).map(|at| column(at * 3, 3)).collect();
        assert_eq!(first_difference(&draw(&[column(0, 128)]), &draw(&slivers)), None);
    }
}

#[test]
fn a_line_from_the_centre_of_pixel_0_to_that_of_pixel_3_covers_three() {
    let drawn = hits(Topology::Lines, &[at_pixels(0.5, 0.5), at_pixels(3.5, 0.5)], adding(), 1);
    assert_eq!((&drawn[..4], drawn.iter().sum::<u32>()), (&[1, 1, 1, 0][..], 3));
}

#[test]
fn what_is_half_off_the_screen_equals_a_crop_of_a_wider_picture() {
    let places = [(3.25, 7.5), (120.0, 40.75), (30.5, 125.0), (110.25, 3.0)];
    for topology in [Topology::TriangleStrip, Topology::LineStrip] {
        let draw = |shift: f32| {
            let corners: Vec<_> = places
                .iter()
                .map(|&(x, y)| (at_pixels(x - shift, y), Vec4::new(x, y, x * y, 1.0)))
                .collect();
            let (mut pass, mut target) = (Pass::new(), floats(1));
            pass.draw(Primitives::new(topology, &corners), State::new(), |&corner| corner, |f| **f);
            pass.render(&mut target).unwrap();
            colors(&target)
        };
        let (whole, cropped) = (draw(0.0), draw(61.0));
        assert!(
            whole
                .chunks(128)
                .zip(cropped.chunks(128))
                .all(|(whole, cropped)| whole[61..] == cropped[..67])
        );
    }
}

#[test]
fn three_quarters_added_to_three_quarters_stores_255() {
    let mut target = Target::new(1, 1).unwrap();
    fill(&mut target, [everywhere(0.5); 2].as_flattened().into(), adding(), Vec4::splat(0.75));
    assert_eq!(*target.to_image().to_rgba8(), [255; 4]);
}
