//! Each fast path: that it runs, and that a device without it draws the same bits.

use std::sync::atomic::{AtomicUsize, Ordering};

use goldraster_core::device::FastPath;
use goldraster_core::glam::{Vec2, Vec4, vec2, vec4};
use goldraster_core::{
    Blend, Compare, Factor, Filter, FilterMode, Format, Image, Lookup, Pass, Primitives, Sampler,
    Simd, State, Target, Texture, TextureDescriptor, TextureStorage, Topology, Vec4s, Wrap, math,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::{SIDE, at_pixels, everywhere};
use crate::device;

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

const WRAPS: [Wrap; 4] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::Border];

fn noisy_texture(format: Format, width: u32, height: u32, sampler: Sampler) -> Texture {
    let mut storage = TextureStorage::new(TextureDescriptor::new(format, width, height)).unwrap();
    storage.write_image(0, 0, &noise(width, height, [false, true])).unwrap();
    Texture::from_view((&storage).into(), sampler)
}

/// Shows a texture, scaled and turned about a point near its corner.
fn assert_same_reads(path: FastPath, texture: &Texture, texels_a_pixel: f32, turn: f32) {
    let target = cleared(Format::Rgba32f, 1);
    let shorter_side = target.width().min(target.height()) as f32;
    let across = vec2(math::cos(turn), math::sin(turn)) * (texels_a_pixel * shorter_side / 2.0);
    let size = texture.size().as_vec2();
    let corners = everywhere(0.5);
    let place = move |&at: &Vec4| (at, (across * at.x + across.perp() * at.y) / size + 0.2);
    let mut pass = Pass::new();
    pass.draw(&corners, State::new(), place, |uv| texture.sample(**uv));
    assert_same_without(path, &pass, &target);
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

#[track_caller]
fn assert_same_without(path: FastPath, pass: &Pass, target: &Target) {
    let [fast, plain] = [true, false].map(|has_fast_paths| {
        let device = device(has_fast_paths);
        let mut target = target.clone();
        device.run(|| pass.render(&mut target)).unwrap();
        assert_eq!(device.usage().took(path), has_fast_paths, "{path:?}");
        let colors: Vec<_> =
            target.to_image().to_rgba32f().iter().map(|value| value.to_bits()).collect();
        (colors, target.to_depth())
    });
    assert!(fast == plain, "{path:?}");
}

/// If they are `plain`, its colour or its alpha is the same everywhere.
fn noise(width: u32, height: u32, plain: [bool; 2]) -> Image {
    let value = |x: u32, y: u32, channel: u32| match plain[channel as usize / 3] {
        true => 0.6,
        false => ((x * 37 + y * 101 + channel).pow(2) % 256) as f32 / 255.0,
    };
    Image::from_fn(width, height, |x, y| [0, 1, 2, 3].map(|at| value(x, y, at)).into()).unwrap()
}

fn slanted(at: &Vec4) -> (Vec4, Vec2) {
    (*at, vec2(at.x * 1.5 + at.y * 0.1, at.y * 1.5))
}

/// Over every pixel, at one depth.
fn wall(z: f32, color: Vec4) -> Triangle {
    everywhere(z).map(|at| (at, color))
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn blending_by_alpha(
        layers in prop::collection::vec((triangle(150.0), blend()), 2..7),
        format in select(&[Format::Rgba8, Format::Bgra8][..]),
        samples in select(&[1_u32, 2][..]),
    ) {
        let veil = wall(0.0, Vec4::splat(0.1));
        let mut pass = Pass::new();
        for (corners, blend) in layers.iter().map(|(corners, blend)| (corners, *blend)).chain([(&veil, Blend::ALPHA)]) {
            record(&mut pass, corners, State::new().blend(blend).depth_write(false));
        }
        assert_same_without(FastPath::AlphaBlend, &pass, &cleared(format, samples));
    }

    #[test]
    fn blended_layers_that_cover_others(
        layers in prop::collection::vec(triangle(150.0), 2..7),
        format in select(&[Format::Rgba8, Format::Rgba8Srgb, Format::Rg8][..]),
        samples in select(&[1_u32, 2][..]),
    ) {
        let under = [wall(0.5, Vec4::splat(0.3)), wall(0.5, Vec4::splat(0.6))];
        let mut pass = Pass::new();
        for corners in under.iter().chain(&layers) {
            record(&mut pass, corners, State::new().blend(Blend::NORMAL).depth_test(Compare::Always));
        }
        assert_same_without(FastPath::OpaqueBlend, &pass, &cleared(format, samples));
    }

    #[test]
    fn early_tests_and_overdraw(layers in prop::collection::vec((triangle(150.0), any::<bool>()), 2..7)) {
        let under = [wall(0.6, Vec4::X), wall(0.5, Vec4::Y)];
        let mut pass = Pass::new();
        under.iter().for_each(|corners| record(&mut pass, corners, State::new()));
        for (corners, is_cut_out) in &layers {
            record(&mut pass, corners, if *is_cut_out { State::new().alpha_test(0.5) } else { State::new() });
        }
        for path in [FastPath::EarlyZ, FastPath::Overdraw] {
            assert_same_without(path, &pass, &cleared(Format::Rgba16f, 4));
        }
    }

    #[test]
    fn skipping_hidden_draws(
        things in prop::collection::vec((triangle(9.0), 0.0_f32..1.0), 60),
        test in select(&[Compare::Less, Compare::LessEqual, Compare::Greater, Compare::GreaterEqual][..]),
    ) {
        let thin = |(corners, z): &(Triangle, f32)| corners.map(|(at, color)| (at.with_z(z * 0.9 + at.z * 0.1), color));
        let things: Vec<_> = things.iter().map(thin).collect();
        let mut pass = Pass::new();
        things.iter().for_each(|corners| record(&mut pass, corners, State::new().depth_test(test)));
        assert_same_without(FastPath::HiZ, &pass, &cleared(Format::Rgba8, 2));
    }

    #[test]
    fn tiny_triangles(
        specks in prop::collection::vec(triangle(3.0), 300),
        test in select(&[Compare::Less, Compare::GreaterEqual, Compare::Always][..]),
        bias in select(&[[0.0, 0.0], [5.0, -0.25]][..]),
    ) {
        let mut pass = Pass::new();
        pass.draw(specks.as_flattened(), State::new().depth_test(test).depth_bias(bias), |&corner| corner, |f| **f);
        assert_same_without(FastPath::TinyTriangles, &pass, &cleared(Format::Rgba32f, 1));
    }

    #[test]
    fn indices_into_a_run_of_vertices(
        corners in prop::collection::vec(triangle(40.0), 10),
        indices in prop::collection::vec(7_u32..28, 120),
    ) {
        let primitives = Primitives::indexed(Topology::Triangles, corners.as_flattened(), &indices);
        let mut pass = Pass::new();
        pass.draw(primitives, State::new(), |&corner| corner, |f| **f);
        assert_same_without(FastPath::DenseIndices, &pass, &cleared(Format::Rgba32f, 1));
    }

    #[test]
    fn a_batch_of_bilinear_reads(
        [width, height] in [40_u32..90, 40_u32..90],
        texels_a_pixel in 0.6_f32..2.0,
        turn in prop_oneof![Just(0.0), -3.2_f32..3.2],
        wrap in select(&WRAPS[..]),
        format in select(&[
            Format::Rgba8, Format::Bgra8, Format::Rgba8Srgb, Format::Rg16f, Format::R32f,
            Format::Rgb10a2, Format::Rgba16f, Format::Rgba32f,
        ][..]),
    ) {
        let mut sampler = Sampler::new().wrap(wrap);
        let texture = noisy_texture(format, width, height, sampler);
        sampler.wraps[1] = Wrap::Mirror;
        let unusual = Texture::from_view(texture.view().clone(), sampler);
        assert_same_reads(FastPath::Bilinear, &unusual, texels_a_pixel, turn);
        if matches!(wrap, Wrap::Repeat | Wrap::Clamp) {
            assert_same_reads(FastPath::Interior, &texture, texels_a_pixel / 2.0 + 0.3, turn);
        }
    }

    #[test]
    fn reads_along_rows(
        [width, height] in [150_u32..200, 150_u32..200],
        texels_a_pixel in 0.6_f32..0.95,
        filter in select(&[Filter::Nearest, Filter::Linear][..]),
        format in select(&[
            Format::Rgba8, Format::Bgra8, Format::Rgba8Srgb, Format::Bgra8Srgb, Format::R8, Format::Rg8Snorm,
            Format::R16f, Format::R32f, Format::Rgb10a2, Format::Rgba16f, Format::Rg32f,
        ][..]),
    ) {
        let texture = noisy_texture(format, width, height, Sampler::new().filter(filter));
        let is_wide = [Simd::Avx2, Simd::Avx512].contains(&Simd::best());
        let path = if is_wide { FastPath::Windows } else { FastPath::EarlyZ };
        assert_same_reads(path, &texture, texels_a_pixel, 0.0);
    }

    #[test]
    fn an_area_of_one_color(
        specks in prop::collection::vec((0_usize..100 * 100, 0_usize..16), 12),
        byte in select(&[0_u8, 0x3c, 0xbb][..]),
        texels_a_pixel in 0.4_f32..1.2,
        turn in prop_oneof![Just(0.0), -0.5_f32..0.5],
        wrap in select(&WRAPS[..3]),
        filter in select(&[Filter::Nearest, Filter::Linear][..]),
        format in select(&[Format::R8, Format::Rg8Snorm, Format::Rgba8Srgb, Format::Rgba16f, Format::Rgba32f][..]),
    ) {
        let mut storage = TextureStorage::new(TextureDescriptor::new(format, 100, 100)).unwrap();
        let length = format.block_bytes();
        let mut bytes = vec![byte; 100 * 100 * length];
        specks.iter().for_each(|(texel, at)| bytes[texel * length + at % length] = 0x11);
        storage.write(0, 0, &bytes).unwrap();
        let texture = Texture::from_view((&storage).into(), Sampler::new().filter(filter).wrap(wrap));
        assert_same_reads(FastPath::PlainArea, &texture, texels_a_pixel, turn);
    }

    #[test]
    fn pixels_smaller_than_a_texel(
        texels_a_pixel in 0.1_f32..0.99,
        turn in -3.2_f32..3.2,
        magnify in select(&[FilterMode::Nearest, FilterMode::Linear][..]),
    ) {
        let sampler = Sampler::new().filter(Filter::Trilinear).magnify(magnify);
        let texture = Texture::new(noise(50, 30, [false, false]), sampler);
        assert_same_reads(FastPath::FirstLevel, &texture, texels_a_pixel, turn);
    }

    #[test]
    fn a_magnified_texture(
        [width, height] in [1_u32..20, 1_u32..20],
        texels_a_pixel in 0.01_f32..0.2,
        turn in -3.2_f32..3.2,
        wrap in select(&WRAPS[..]),
        filter in select(&[Filter::Nearest, Filter::Linear][..]),
        format in select(&[
            Format::Rgba8, Format::Bgra8, Format::Rgba8Srgb, Format::R8, Format::R16f,
            Format::Rgb10a2, Format::Rgba16f, Format::Rgba32f,
        ][..]),
    ) {
        // Two wraps keep it from being the usual read.
        let mut sampler = Sampler::new().filter(filter).wrap(wrap);
        sampler.wraps[1] = Wrap::Mirror;
        let texture = noisy_texture(format, width, height, sampler);
        // The oldest instruction sets have no such path, and are held to the same bits without it.
        let path = if matches!(Simd::best(), Simd::Baseline | Simd::Sse4) { FastPath::EarlyZ } else { FastPath::Magnified };
        assert_same_reads(path, &texture, texels_a_pixel, turn);
    }

    #[test]
    fn a_batch_reads_the_texels_that_one_pixel_does(
        [width, height] in [1_u32..40, 1_u32..40],
        wrap in select(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror][..]),
        filter in select(&[Filter::Nearest, Filter::Linear, Filter::Linear][..]),
        plain in any::<[bool; 2]>(),
    ) {
        let texture = Texture::new(noise(width, height, plain), Sampler::new().filter(filter).wrap(wrap));
        let (corners, target) = (everywhere(0.5), cleared(Format::Rgba32f, 1));
        let [mut wide, mut in_place, mut single] = [(); 3].map(|()| Pass::new());
        wide.draw(&corners, State::new(), slanted, |uv| texture.sample(**uv).xyz().extend(texture.sample_alpha(**uv)));
        single.draw_per_pixel(&corners, State::new(), slanted, |uv| texture.at(**uv));
        in_place.draw(&corners, State::new(), slanted, |uv| {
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
                Vec4s::from(
                    f.position().x.cmplt(32.0).select(goldraster_core::Floats::splat(0.5), 1.0),
                )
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

#[test]
fn a_layer_of_a_shadow_map_is_compared_and_gathered() {
    let shape = TextureDescriptor::new(Format::Depth32f, 100, 90).layers(3);
    let mut storage = TextureStorage::new(shape).unwrap();
    for layer in 0..3 {
        let depth = |x: u32, y: u32| {
            if x < 50 { 0.3 * layer as f32 } else { ((x * y + layer) % 7) as f32 / 7.0 }
        };
        let depths = Image::from_fn(100, 90, |x, y| Vec4::splat(depth(x, y))).unwrap();
        storage.write_image(0, layer, &depths).unwrap();
    }
    let texture = Texture::from_view((&storage).into(), Sampler::new().wrap(Wrap::Clamp));
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        State::new(),
        |&at| (at, vec2(at.x, at.y) * 0.55 + 0.5),
        |uv| {
            let layer = uv.y * 2.0;
            let lookup = Lookup::new(&**uv).layer(&layer);
            let reads =
                [lookup, lookup.reference(&uv.x), lookup.gather(0)].map(|it| texture.look_up(&it));
            Vec4s::new(reads[0].x, reads[1].x, reads[2].y, reads[2].w)
        },
    );
    for path in [FastPath::PlainArea, FastPath::Interior, FastPath::Bilinear] {
        assert_same_without(path, &pass, &cleared(Format::Rgba32f, 1));
    }
}
