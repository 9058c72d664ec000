//! Sampling, against the rules written out one texel at a time.

use goldraster_core::glam::{DVec2, DVec4, IVec2, Vec2, Vec3, Vec4};
use goldraster_core::{CubeMap, Filter, Image, Sampler, Texture, Vec4s, Wrap};
use proptest::prelude::*;
use proptest::sample::select;

use crate::math::wide;
use crate::seeded;

fn noise(width: u32, height: u32, seed: u32) -> Image {
    let byte = |at: u32| ((at + seed * 977).wrapping_mul(2_654_435_761) >> 19) as u8;
    Image::from_rgba8(width, height, (0..width * height * 4).map(byte).collect()).unwrap()
}

fn as_floats(image: &Image) -> Image {
    Image::from_rgba32f(image.width(), image.height(), image.to_rgba32f().into()).unwrap()
}

fn texel(image: &Image, sampler: Sampler, at: IVec2) -> DVec4 {
    let wrapped = |at: i32, size: u32| match (sampler.wraps[0], size as i32) {
        (Wrap::Clamp, size) => at.clamp(0, size - 1),
        (Wrap::Mirror, size) if at.div_euclid(size) % 2 != 0 => size - 1 - at.rem_euclid(size),
        (_, size) => at.rem_euclid(size),
    };
    let (x, y) = (wrapped(at.x, image.width()), wrapped(at.y, image.height()));
    let color = image.pixel(x as u32, y as u32).unwrap().as_dvec4();
    let linear =
        |c: f64| if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) };
    if sampler.srgb { color.truncate().map(linear).extend(color.w) } else { color }
}

fn naive(image: &Image, sampler: Sampler, uv: Vec2) -> Vec4 {
    let at = uv.as_dvec2() * DVec2::new(image.width().into(), image.height().into());
    if sampler.usual_filter() == Some(Filter::Nearest) {
        return texel(image, sampler, at.floor().as_ivec2()).as_vec4();
    }
    let (corner, share) = ((at - 0.5).floor().as_ivec2(), (at - 0.5).fract_gl());
    let tap = |x, y| texel(image, sampler, corner + IVec2::new(x, y));
    tap(0, 0).lerp(tap(1, 0), share.x).lerp(tap(0, 1).lerp(tap(1, 1), share.x), share.y).as_vec4()
}

fn sampler() -> impl Strategy<Value = Sampler> {
    let (filters, wraps) =
        (&[Filter::Nearest, Filter::Linear], &[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]);
    (select(filters), select(wraps), any::<bool>())
        .prop_map(|(filter, wrap, srgb)| Sampler::new().filter(filter).wrap(wrap).srgb(srgb))
}

/// Multiples of 1/1024, so that products are exact and texel borders are hit.
fn coordinate() -> impl Strategy<Value = f32> {
    (-3072..3072, select(&[1, 128])).prop_map(|(at, snap)| (at / snap * snap) as f32 / 1024.0)
}

fn cube(side: u32, filter: Filter) -> ([Image; 6], CubeMap) {
    let faces = [0, 1, 2, 3, 4, 5].map(|face| as_floats(&noise(side, side, face)));
    (faces.clone(), CubeMap::new(faces, Sampler::new().filter(filter)).unwrap())
}

/// The direction of a place on a face, from -1 to 1 each way, by Direct3D's table.
fn direction(face: usize, s: f32, t: f32) -> Vec3 {
    [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face]
        .into()
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn sampling_equals_the_rules(size in (1u32..20, 1u32..20), sampler in sampler(), float: bool, uv in [coordinate(), coordinate()]) {
        let (image, uv) = (noise(size.0, size.1, 0), Vec2::from(uv));
        let texture = Texture::new(if float { as_floats(&image) } else { image.clone() }, sampler);
        let (color, place) = (texture.at(uv), Vec4::from((uv, 0.0, 0.0)));
        prop_assert!(color.abs_diff_eq(naive(&image, sampler, uv), 1e-6), "{color}");
        prop_assert_eq!(wide(place, &|at| texture.sample(at.xy())), color);
        let channels = wide(place, &|at| Vec4s::new(texture.sample_red(at.xy()), color.y, color.z, texture.sample_alpha(at.xy())));
        prop_assert_eq!(channels, color);
    }

    #[test]
    fn a_constant_texture_stays_constant(level: u8, u: f32, v: f32, slope in 0.0f32..1.0) {
        let image = Image::from_rgba8(13, 7, vec![level; 13 * 7 * 4]).unwrap();
        let texture = Texture::new(image, Sampler::new().filter(Filter::Trilinear));
        prop_assert_eq!(texture.at_gradients(Vec2::new(u, v), Vec2::X * slope, Vec2::ZERO), Vec4::splat(f32::from(level) / 255.0));
    }

    #[test]
    fn a_tile_is_sampled_as_if_it_were_alone(sampler in sampler(), uv in [coordinate(), coordinate()]) {
        let (sheet, uv) = (noise(16, 8, 0), Vec2::from(uv) / 2.0);
        let tile = Image::from_fn(4, 4, |x, y| sheet.pixel(x + 8, y + 4).unwrap()).unwrap();
        let (texture, place) = (Texture::new(sheet, sampler), uv * Vec2::new(0.25, 0.5) + 0.5);
        let color = wide((place, 0.0, 0.0).into(), &|at| texture.sample_within(at.xy(), Vec4::new(0.5, 0.5, 0.75, 1.0).into()));
        prop_assert!(color.abs_diff_eq(naive(&tile, sampler.wrap(Wrap::Clamp), uv), 1e-6));
    }

    #[test]
    fn each_cube_face_lies_as_direct3d_says(face in 0usize..6, x in 0u32..5, y in 0u32..5, length in 0.1f32..90.0) {
        let at = direction(face, (x as f32 - 2.0) * 0.4, (y as f32 - 2.0) * 0.4) * length;
        for filter in [Filter::Nearest, Filter::Linear] {
            let (faces, cube) = cube(5, filter);
            prop_assert!(cube.at(at).abs_diff_eq(faces[face].pixel(x, y).unwrap(), 1e-5));
            prop_assert_eq!(wide(at.extend(0.0), &|at| cube.sample(at.xyz())), cube.at(at));
        }
    }

    #[test]
    fn a_cube_map_has_no_seams(side in 1u32..6, face in 0usize..6, along in -1.0f32..1.0, edge in select(&[-1.0, 1.0]), turned: bool) {
        let (_, cube) = cube(side, Filter::Linear);
        let [inside, outside] = [0.9999, 1.0001].map(|reach| if turned { direction(face, along, edge * reach) } else { direction(face, edge * reach, along) });
        prop_assert!(cube.at(inside).abs_diff_eq(cube.at(outside), 2e-3));
    }
}

#[test]
fn every_byte_is_read_as_exactly_its_share_of_255() {
    let ramp = Image::from_rgba8(256, 1, (0..=255).flat_map(|level| [level; 4]).collect()).unwrap();
    let texture = Texture::new(ramp, Sampler::new().filter(Filter::Nearest));
    for level in (0..=255u8).map(f32::from) {
        assert_eq!(texture.at(Vec2::splat((level + 0.5) / 256.0)).x, level / 255.0);
    }
}

#[test]
fn trilinear_mixes_box_filtered_mipmaps_by_the_longer_derivative() {
    let image = as_floats(&noise(8, 8, 0));
    let mipmap = |side: u32| {
        let span = 8 / side;
        let mean = |x, y| {
            (0..span * span)
                .map(|at| image.pixel(x * span + at % span, y * span + at / span).unwrap())
                .sum::<Vec4>()
                / (span * span) as f32
        };
        let texels =
            (0..side * side).flat_map(|at| mean(at % side, at / side).to_array()).collect();
        naive(
            &Image::from_rgba32f(side, side, texels).unwrap(),
            Sampler::new(),
            Vec2::new(0.3, 0.9),
        )
    };
    let texture = Texture::new(image.clone(), Sampler::new().filter(Filter::Trilinear));
    let between = mipmap(4).lerp(mipmap(2), libm::log2f(2.5) - 1.0);
    for (texels, expected) in
        [(0.5, mipmap(8)), (2.0, mipmap(4)), (2.5, between), (900.0, mipmap(1))]
    {
        let longer = Vec2::new(0.6, -0.8) * texels / 8.0;
        let color = texture.at_gradients(Vec2::new(0.3, 0.9), longer / 3.0, longer);
        assert!(color.abs_diff_eq(expected, 1e-5), "{texels}: {color}");
    }
}

#[test]
fn a_cubes_corner_is_the_mean_of_three_faces_and_ties_go_to_z_then_y() {
    let (faces, linear) = cube(1, Filter::Linear);
    let color = |face: usize| faces[face].pixel(0, 0).unwrap();
    assert!(
        linear
            .at(Vec3::new(1.0, -1.0, 1.0))
            .abs_diff_eq((color(0) + color(3) + color(4)) / 3.0, 1e-6)
    );
    let (_, nearest) = cube(1, Filter::Nearest);
    assert_eq!(
        [Vec3::ONE, Vec3::new(1.0, 1.0, 0.0)].map(|at| nearest.at(at)),
        [color(4), color(2)]
    );
}

#[test]
fn unequal_cube_faces_are_refused_by_name() {
    let faces = [4, 4, 4, 5, 4, 4].map(|width| noise(width, 4, 0));
    assert_eq!(
        CubeMap::new(faces, Sampler::new()).unwrap_err().message(),
        "the -y face is 5x4, not 4x4"
    );
}

#[test]
fn a_shader_may_count_its_coordinates_in_texels() {
    use goldraster_core::{Device, Format, Lookup, TextureDescriptor, TextureStorage, TextureView};

    let mut storage = TextureStorage::new(TextureDescriptor::new(Format::R8, 4, 2)).unwrap();
    storage.write(0, 0, &[0, 0, 0, 0, 0, 0, 255, 0]).unwrap();
    let at = goldraster_core::Vec2s::from(Vec2::new(2.25, 1.5));
    let sampler = Sampler::new().unnormalized(true);
    let mut color = Vec4::ZERO.into();
    let view = TextureView::from(&storage);
    view.look_up(&Device::current(), &sampler, &Lookup::new(&at), 0..1, &mut color);
    assert_eq!(color.lane(0).x, 0.75);
}
