//! Each fast path, against a way to draw the same thing that cannot take it.

use std::sync::atomic::{AtomicUsize, Ordering};

use goldraster::glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use goldraster::{
    Blend, Camera, Compare, Factor, Filter, Format, Image, Light, Lighting, Lit, Mesh, Pass,
    Primitives, Sampler, State, Target, Texture, Topology, Vec4s, Wrap,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::{SIDE, at_pixels, colors, everywhere, floats, pixels};

type Triangle = [(Vec4, Vec4); 3];

/// Its colours run beyond 0..1, so that much of it is opaque.
fn triangle(reach: f32) -> impl Strategy<Value = Triangle> {
    let corner =
        ([-reach..reach, -reach..reach], 0.0_f32..1.0, prop::array::uniform4(-0.5_f32..2.0));
    ([0.0_f32..128.0, 0.0_f32..128.0], [corner.clone(), corner.clone(), corner]).prop_map(
        |([x, y], corners)| {
            corners.map(|([dx, dy], z, color)| (at_pixels(x + dx, y + dy).with_z(z), color.into()))
        },
    )
}

fn blend() -> impl Strategy<Value = Blend> {
    let factor = || select(&[Factor::Zero, Factor::One, Factor::SrcAlpha, Factor::InvSrcAlpha][..]);
    let any = [factor(), factor(), factor(), factor()]
        .prop_map(|[a, b, c, d]| Blend::new(a, b).with_alpha(c, d));
    prop_oneof![Just(Blend::NORMAL), any]
}

fn record<'a>(pass: &mut Pass<'a>, corners: &'a Triangle, state: State) {
    pass.draw(corners, state, |&corner| corner, |f| **f);
}

fn cleared(format: Format, samples: u32) -> Target {
    let mut target =
        Target::with_format(SIDE as u32 - 3, SIDE as u32 - 5, format, samples).unwrap();
    target.clear(vec4(0.2, 0.4, 0.6, 0.8), 0.7);
    target
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    /// A colour mask takes the general blender, and a pass with one triangle has nothing to hide.
    #[test]
    fn blended_layers_equal_themselves_one_by_one(
        layers in prop::collection::vec((triangle(150.0), blend()), 2..7),
        samples in select(&[1_u32, 2][..]),
    ) {
        let (mut together, mut apart) = (Pass::new(), cleared(Format::Rgba8, samples));
        for (corners, blend) in &layers {
            let state = State::new().blend(*blend).depth_write(false);
            record(&mut together, corners, state);
            for mask in [[true, true, true, false], [false, false, false, true]] {
                let mut pass = Pass::new();
                record(&mut pass, corners, state.color_mask(mask));
                pass.render(&mut apart).unwrap();
            }
        }
        prop_assert!(together.render_image(&cleared(Format::Rgba8, samples), None).unwrap() == apart.to_image());
    }

    /// A depth bias, however small, keeps a draw from being skipped whole.
    #[test]
    fn skipping_hidden_draws_changes_nothing(
        walls in prop::collection::vec(triangle(150.0), 2),
        things in prop::collection::vec((triangle(9.0), 0.0_f32..1.0), 60),
        test in select(&[Compare::Less, Compare::LessEqual, Compare::Greater, Compare::GreaterEqual][..]),
    ) {
        let thin = |(corners, z): &(Triangle, f32)| corners.map(|(at, color)| (at.with_z(z * 0.9 + at.z * 0.1), color));
        let all: Vec<_> = walls.into_iter().chain(things.iter().map(thin)).collect();
        let [skipping, plain] = [0.0, 1e-30].map(|bias| {
            let (mut pass, mut target) = (Pass::new(), cleared(Format::Rgba8, 2));
            all.iter().for_each(|corners| record(&mut pass, corners, State::new().depth_test(test).depth_bias([bias, 0.0])));
            pass.render(&mut target).unwrap();
            (target.to_image(), target.to_depth())
        });
        prop_assert!(skipping == plain);
    }

    /// A closure that may discard has its depth tested later, a block at a time.
    #[test]
    fn tiny_triangles_have_the_depths_of_whole_blocks(
        specks in prop::collection::vec(triangle(3.0), 300),
        test in select(&[Compare::Less, Compare::GreaterEqual, Compare::Always][..]),
        bias in select(&[[0.0, 0.0], [5.0, -0.25]][..]),
    ) {
        let [early, late] = [false, true].map(|discards| {
            let (mut pass, mut target) = (Pass::new(), cleared(Format::Rgba32f, 1));
            let state = State::new().depth_test(test).depth_bias(bias).discards(discards);
            pass.draw(specks.as_flattened(), state, |&corner| corner, |f| **f);
            pass.render(&mut target).unwrap();
            (target.to_image(), target.to_depth())
        });
        prop_assert!(early == late);
    }

    #[test]
    fn indices_into_a_run_of_vertices_equal_a_plain_list(
        corners in prop::collection::vec(triangle(40.0), 10),
        indices in prop::collection::vec(7_u32..28, 120),
    ) {
        let vertices = corners.as_flattened();
        let listed: Vec<_> = indices.iter().map(|&index| vertices[index as usize]).collect();
        let both = [Primitives::indexed(Topology::Triangles, vertices, &indices), listed[..].into()];
        let [indexed, plain] = both.map(|primitives| {
            let mut pass = Pass::new();
            pass.draw(primitives, State::new(), |&corner| corner, |f| **f);
            pass.render_image(&cleared(Format::Rgba32f, 1), None).unwrap()
        });
        prop_assert!(indexed == plain);
    }

    #[test]
    fn no_light_that_reaches_a_pixel_is_skipped(
        lamps in prop::collection::vec(([-1.2_f32..1.2, -1.2_f32..1.2], 0.01_f32..0.2, 0.02_f32..0.4), 20),
    ) {
        let mut lighting = Lighting::default();
        lighting.ambient = Vec3::ZERO;
        lighting.lights = lamps.iter().map(|&([x, y], z, radius)| Light::point(vec3(x, y, z), radius, Vec3::ONE)).collect();
        let (card, mut pass, mut target) = (Mesh::quad(), Pass::new(), floats(1));
        let camera = Camera::from_matrices(Mat4::from_translation(Vec3::Z * 0.5), Mat4::IDENTITY);
        Lit::new(&lighting).draw(&mut pass, &card, Mat4::from_scale(Vec3::splat(3.0)), &camera, State::new());
        pass.render(&mut target).unwrap();
        for (pixel, color) in pixels().zip(colors(&target)) {
            let place = ((pixel.as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0) * vec2(1.0, -1.0);
            let each = lamps.iter().map(|&(at, height, radius)| {
                let distance = (Vec2::from(at) - place).extend(height).length();
                (1.0 - distance / radius).max(0.0) * height / distance
            });
            prop_assert!((color.x - each.sum::<f32>()).abs() < 1e-4, "{pixel}");
        }
    }

    #[test]
    fn a_batch_reads_the_texels_that_one_pixel_does(
        [width, height] in [1_u32..40, 1_u32..40],
        wrap in select(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror][..]),
        filter in select(&[Filter::Nearest, Filter::Linear, Filter::Linear][..]),
        plain in any::<[bool; 2]>(),
    ) {
        let noise = |x: u32, y: u32, channel: u32| match plain[channel as usize / 3] {
            true => 0.6,
            false => ((x * 37 + y * 101 + channel).pow(2) % 256) as f32 / 255.0,
        };
        let image = Image::from_fn(width, height, |x, y| [0, 1, 2, 3].map(|at| noise(x, y, at)).into());
        let texture = Texture::new(image.unwrap(), Sampler::new().filter(filter).wrap(wrap));
        let (corners, target) = (everywhere(0.5), cleared(Format::Rgba32f, 1));
        let vertex = |at: &Vec4| -> (Vec4, Vec2) { (*at, vec2(at.x * 1.5 + at.y * 0.1, at.y * 1.5)) };
        let [mut wide, mut in_place, mut single] = [(); 3].map(|()| Pass::new());
        wide.draw(&corners, State::new(), vertex, |uv| texture.sample(**uv).xyz().extend(texture.sample_alpha(**uv)));
        single.draw_per_pixel(&corners, State::new(), vertex, |uv| texture.at(**uv));
        in_place.draw(&corners, State::new(), vertex, |uv| {
            let mut texel = Vec4s::from(f32::NAN);
            texture.sample_into(uv, &mut texel);
            Vec4s::from_fn(|lane| texel.lane(lane))
        });
        let [wide, in_place, single] = [wide, in_place, single].map(|pass| pass.render_image(&target, None).unwrap());
        prop_assert!(wide == single && in_place == single);
    }
}

#[test]
fn a_blended_layer_that_is_opaque_spares_those_below() {
    let (corners, calls, mut pass) = (everywhere(0.5), [0, 0].map(AtomicUsize::new), Pass::new());
    for calls in &calls {
        pass.draw(
            &corners,
            State::new().blend(Blend::NORMAL),
            |&at| (at, ()),
            |f| {
                calls.fetch_add(1, Ordering::Relaxed);
                Vec4s::from(f.position().x.cmplt(32.0).select(goldraster::Floats::splat(0.5), 1.0))
            },
        );
    }
    pass.render(&mut Target::new(128, 64).unwrap()).unwrap();
    let [below, above] = calls.each_ref().map(|calls| calls.load(Ordering::Relaxed));
    assert_eq!(below * 4, above);
}

#[test]
fn a_picture_drawn_directly_leaves_its_target_and_any_clone_of_the_spare() {
    let corners = [(3.0, 2.0), (120.0, 31.0), (40.0, 140.0)]
        .map(|(x, y)| (at_pixels(x, y), vec4(x / 99.0, 0.5, 2.0, 0.5)));
    let mut pass = Pass::new();
    record(&mut pass, &corners, State::new().blend(Blend::NORMAL));
    let mut spare = None;
    for (format, samples) in
        [(Format::Rgba8, 1), (Format::Rgba8Srgb, 4), (Format::Rg16f, 1), (Format::Rgba32f, 2)]
    {
        let mut target = cleared(format, samples);
        pass.render(&mut target).unwrap();
        let before = target.to_image();
        let direct = pass.render_image(&target, spare).unwrap();
        assert!(pass.render_image(&target, Some(before.clone())).unwrap() == direct);
        assert!(target.to_image() == before);
        pass.render(&mut target).unwrap();
        assert!(target.to_image() == direct && direct != before, "{format:?}");
        spare = Some(direct);
    }
}
