//! Samplers, views and every kind of texture, against closed forms.

use goldraster_core::glam::{IVec3, Vec2, Vec3, Vec4, ivec3, vec2, vec3, vec4};
use goldraster_core::{
    Aspect, Compare, CubeMap, Dimension, Fetch, Filter, FilterMode, Floats, Format, Image, Lookup,
    Sampler, Swizzle, Texture, TextureDescriptor, TextureStorage, TextureView, Vec2s,
    ViewDescriptor, Wrap,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::sampling::drawn;
use crate::seeded;

/// Each texel holds its column, its row, its layer or slice, and its level.
fn numbered(descriptor: TextureDescriptor) -> TextureStorage {
    let mut storage = TextureStorage::new(descriptor).unwrap();
    for level in 0..descriptor.levels {
        let [width, height, _] = descriptor.level_size(level).to_array();
        for layer in 0..descriptor.level_layers(level) {
            let texels = (0..width * height)
                .flat_map(|at| [at % width, at / width, layer, level].map(|it| it as f32));
            storage
                .write_image(
                    level,
                    layer,
                    &Image::from_rgba32f(width, height, texels.collect()).unwrap(),
                )
                .unwrap();
        }
    }
    storage
}

fn floats(width: u32, height: u32) -> TextureDescriptor {
    TextureDescriptor::new(Format::Rgba32f, width, height)
}

fn sampled(descriptor: TextureDescriptor, sampler: Sampler) -> Texture {
    Texture::from_view((&numbered(descriptor)).into(), sampler)
}

/// The texel that a wrap makes of a number; `None` in a border.
fn wrapped(wrap: Wrap, at: i32, size: i32) -> Option<i32> {
    match wrap {
        Wrap::Repeat => Some(at.rem_euclid(size)),
        Wrap::Clamp => Some(at.clamp(0, size - 1)),
        Wrap::Mirror => Some(at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size))),
        Wrap::Border => (0..size).contains(&at).then_some(at),
    }
}

const BORDER: Vec4 = vec4(-1.0, -2.0, -3.0, -4.0);

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_volume_is_filtered_with_a_wrap_and_an_offset_for_each_axis(
        size in [1_i32..6, 1..6, 1..6],
        wraps in prop::array::uniform3(select(Wrap::ALL)),
        offset in [-8_i32..8, -8..8, -8..8],
        sixteenths in [-200_i32..200, -200..200, -200..200],
        filter in select(&[Filter::Nearest, Filter::Linear][..]),
    ) {
        // Never on the line between two texels, where rounding would decide.
        let place = (IVec3::from(sixteenths).as_vec3() + 0.5) / 16.0;
        let texel = |at: IVec3| {
            let at = [0, 1, 2].map(|axis| wrapped(wraps[axis], at[axis] + offset[axis], size[axis]));
            if at.contains(&None) { BORDER } else { Vec3::from(at.map(|at| at.unwrap() as f32)).extend(0.0) }
        };
        let right = match filter {
            Filter::Nearest => texel(place.floor().as_ivec3()),
            _ => (0..8).map(|corner| {
                let at = (place - 0.5).floor().as_ivec3() + ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
                texel(at) * (1.0 - (at.as_vec3() + 0.5 - place).abs()).element_product()
            }).sum(),
        };
        let sampler = Sampler::new().filter(filter).border(BORDER).wraps(wraps);
        let volume = sampled(floats(size[0] as u32, size[1] as u32).depth(size[2] as u32), sampler);
        let uvw = place / IVec3::from(size).as_vec3();
        let found = volume.look_up_one(&Lookup::new(&uvw).offset(offset.into()));
        prop_assert!(found.abs_diff_eq(right, 1e-4), "{found} for {right}");
        let wide = drawn(&|_| volume.look_up(&Lookup::new(&goldraster_core::Vec3s::from(uvw)).offset(offset.into())));
        prop_assert_eq!(wide[5], found);
    }

    #[test]
    fn a_gather_gives_the_four_texels_of_a_bilinear_read(
        wraps in prop::array::uniform3(select(Wrap::ALL)),
        [x, y] in [-9_i32..9, -9..9],
        [right, down] in [-2_i32..3, -2..3],
        channel in 0_usize..3,
    ) {
        let layers = sampled(floats(5, 3).layers(2), Sampler::new().filter(Filter::Nearest).border(BORDER).wraps(wraps));
        let uv = vec2((x as f32 + 0.9) / 5.0, (y as f32 + 0.9) / 3.0);
        let texel = |(dx, dy)| {
            let at = wrapped(wraps[0], x + right + dx, 5).zip(wrapped(wraps[1], y + down + dy, 3));
            at.map_or(BORDER, |(x, y)| vec4(x as f32, y as f32, 1.0, 0.0))[channel]
        };
        let found = layers.look_up_one(&Lookup::new(&uv).layer(&1.0).offset(ivec3(right, down, 0)).gather(channel));
        prop_assert_eq!(found.to_array(), [(0, 1), (1, 1), (1, 0), (0, 0)].map(texel));
    }
}

#[test]
fn each_filter_bias_and_clamp_chooses_its_levels() {
    use FilterMode::{Linear, Nearest};
    let chain = numbered(floats(16, 16).all_levels());
    let level =
        |sampler, lod| Texture::from_view((&chain).into(), sampler).at_level(Vec2::ZERO, lod).w;
    let lods = [-1.0, 0.25, 0.5, 1.75, 9.0];
    assert_eq!(lods.map(|lod| level(Sampler::new(), lod)), [0.0; 5]);
    assert_eq!(lods.map(|lod| level(Sampler::new().mip(Nearest), lod)), [0.0, 0.0, 1.0, 2.0, 4.0]);
    assert_eq!(lods.map(|lod| level(Sampler::new().mip(Linear), lod)), [0.0, 0.25, 0.5, 1.75, 4.0]);
    let held = Sampler::new().mip(Linear).lod_bias(1.0).min_lod(0.5).max_lod(2.5);
    assert_eq!(lods.map(|lod| level(held, lod)), [0.5, 1.25, 1.5, 2.5, 2.5]);
    // Two texels a pixel is level 1, before either bias.
    let texture = Texture::from_view((&chain).into(), held.lod_bias(0.25));
    assert_eq!(drawn(&|at| texture.sample_bias(at / 8.0, 0.5))[0].w, 1.75);
}

#[test]
fn magnifying_and_minifying_have_a_filter_each_lane_by_lane() {
    let sampler = Sampler::new().magnify(FilterMode::Nearest);
    let texture = sampled(floats(4, 4), sampler);
    // The left half of the picture magnifies. All of it reads a quarter of the way from 1 to 2.
    let picture = drawn(&|at| texture.sample_level(Vec2s::from(vec2(1.75 / 4.0, 0.5)), at.x - 2.0));
    assert_eq!([0, 1, 2, 3].map(|x| picture[x].x), [1.0, 1.0, 1.25, 1.25]);
    assert!(sampler.takes_derivatives() && sampler.usual_filter().is_none());
}

#[test]
fn a_layer_is_rounded_and_held_and_never_mixed() {
    let layers =
        sampled(floats(4, 4).layers(3).all_levels(), Sampler::new().filter(Filter::Trilinear));
    let picture = drawn(&|at| layers.look_up(&Lookup::new(&(at / 2.0)).layer(&(at.x * 1.2 - 1.5))));
    assert_eq!(
        [0, 1, 2, 3].map(|x| (picture[x].z, picture[x].w)),
        [(0.0, 1.0), (0.0, 1.0), (2.0, 1.0), (2.0, 1.0)]
    );
    let row =
        sampled(floats(8, 1).dimension(Dimension::D1).layers(2), Sampler::new().border(BORDER));
    assert_eq!(row.look_up_one(&Lookup::new(&0.5).layer(&1.0)), vec4(3.5, 0.0, 1.0, 0.0));
}

#[test]
fn a_volume_halves_in_depth_too_and_measures_its_level_there() {
    let mut storage = numbered(floats(4, 4).depth(8));
    storage.generate_mipmaps().unwrap();
    let volume = Texture::from_view(
        (&storage).into(),
        Sampler::new().filter(Filter::Nearest).mip(FilterMode::Nearest),
    );
    assert_eq!(volume.fetch_one(&Fetch::one(&1, &0).layer(&3).level(&1)), vec4(2.5, 0.5, 6.5, 0.0));
    let deep = Lookup::new(&Vec3::ZERO).gradients(&Vec3::ZERO, &Vec3 { x: 0.0, y: 0.0, z: 0.5 });
    assert_eq!(volume.look_up_one(&deep), vec4(1.5, 1.5, 1.5, 0.0));
}

#[test]
fn each_cube_of_an_array_is_seamless_by_itself() {
    let storage = numbered(floats(2, 2).layers(13));
    let view = ViewDescriptor::new().dimension(Dimension::Cube).layers(1..13);
    let cubes =
        CubeMap::from_view(TextureView::new(&storage, &view).unwrap(), Sampler::new()).unwrap();
    let layer = |direction: Vec3, cube: f32| {
        cubes.as_texture().look_up_one(&Lookup::new(&direction).layer(&cube)).z
    };
    assert_eq!(
        [layer(Vec3::X, 0.0), layer(Vec3::NEG_Z, 0.0), layer(Vec3::Y, 1.0), layer(Vec3::Y, 7.0)],
        [1.0, 6.0, 9.0, 9.0]
    );
    // Halfway between +x and +z, and at the corner with +y too.
    assert_eq!([layer(vec3(1.0, 0.0, 1.0), 1.0), layer(Vec3::ONE, 1.0)], [9.0, 9.0]);
    assert_eq!(cubes.to_faces()[5].pixel(1, 0), Some(vec4(1.0, 0.0, 6.0, 0.0)));
    assert!(CubeMap::from_view((&storage).into(), Sampler::new()).is_err());
}

#[test]
fn a_view_shows_its_levels_and_layers_through_its_swizzle_as_they_were() {
    let mut storage = numbered(floats(8, 8).layers(3).all_levels());
    let swizzle = [Swizzle::Alpha, Swizzle::Blue, Swizzle::One, Swizzle::Red];
    let view = TextureView::new(
        &storage,
        &ViewDescriptor::new().levels(1..3).layers(2..3).swizzle(swizzle),
    )
    .unwrap();
    storage.bytes_mut(Aspect::Main, 1).unwrap().fill(0);
    let texture = Texture::from_view(view, Sampler::new().filter(Filter::Trilinear));
    assert_eq!(texture.at(vec2(0.625, 0.5)), vec4(1.0, 2.0, 1.0, 2.0));
    assert_eq!([texture.at_level(Vec2::ZERO, 9.0).x, texture.texel(3, 0, 0).w], [2.0, 3.0]);
    let gathered = |channel| texture.look_up_one(&Lookup::new(&Vec2::splat(0.5)).gather(channel));
    assert_eq!([gathered(2), gathered(3)], [Vec4::ONE, vec4(1.0, 2.0, 2.0, 1.0)]);
}

#[test]
fn srgb_is_a_format_that_a_view_can_take() {
    let storage = TextureStorage::from_image(Image::from_rgba8(1, 1, vec![188; 4]).unwrap(), false);
    let view =
        TextureView::new(&storage, &ViewDescriptor::new().format(Format::Rgba8Srgb)).unwrap();
    let color = Texture::from_view(view, Sampler::new()).at(Vec2::ZERO);
    assert!(color.abs_diff_eq(Vec3::splat(0.5029).extend(188.0 / 255.0), 1e-4), "{color}");
}

#[test]
fn a_fetch_takes_a_level_and_a_sample_in_each_lane() {
    let chain = sampled(floats(4, 4).all_levels(), Sampler::new());
    let picture = drawn(&|at| {
        let level = at.x.as_ints();
        chain.fetch_from(&Fetch::new(&at.y.as_ints(), &0.into()).level(&level))
    });
    assert_eq!(picture[..4].iter().map(|texel| texel.w).collect::<Vec<_>>(), [0.0, 1.0, 2.0, 0.0]);
    assert_eq!(picture[4..8], [Vec4::X, Vec4::X + Vec4::W, Vec4::ZERO, Vec4::ZERO]);

    let mut storage =
        TextureStorage::new(TextureDescriptor::new(Format::R8, 1, 1).samples(2).layers(2)).unwrap();
    storage.bytes_mut(Aspect::Main, 0).unwrap().copy_from_slice(&[51, 102, 153, 204]);
    let samples = Texture::from_view((&storage).into(), Sampler::new());
    assert_eq!(
        [0, 1, 2].map(|sample| samples.fetch_one(&Fetch::one(&0, &0).layer(&1).sample(&sample)).x),
        [0.6, 0.8, 0.0]
    );
    assert_eq!(samples.fetch_one(&Fetch::one(&1, &0)), Vec4::W, "the format has no alpha");
}

#[test]
fn a_comparison_works_at_any_level_and_in_a_gather_and_fixed_point_clamps_it() {
    let ramp = sampled(
        floats(4, 4).all_levels(),
        Sampler::new().filter(Filter::Trilinear).comparison(Compare::Less),
    );
    let centre = Vec2s::from(Vec2::splat(0.5));
    let reference = Floats::splat(0.5);
    let lookup = Lookup::new(&centre).reference(&reference);
    // The columns there are 1 and 2 at the full size, and 0 and 1 at the next.
    assert_eq!(drawn(&|_| ramp.look_up(&lookup.level(&Floats::splat(0.5))))[0], Vec4::splat(0.75));
    let gathered = ramp.look_up_one(&Lookup::new(&Vec2::splat(0.5)).reference(&1.5).gather(0));
    assert_eq!(gathered, vec4(0.0, 1.0, 1.0, 0.0));

    let passes = |format, bytes: &[u8]| {
        let mut far = TextureStorage::new(TextureDescriptor::new(format, 1, 1)).unwrap();
        far.write(0, 0, bytes).unwrap();
        Texture::from_view((&far).into(), Sampler::new()).compare_at(
            Vec2::ZERO,
            Compare::LessEqual,
            1.5,
        )
    };
    assert_eq!(
        [passes(Format::Depth16, &[255; 2]), passes(Format::Depth32f, &1.0_f32.to_le_bytes())],
        [1.0, 0.0]
    );
}

#[test]
fn impossible_textures_and_views_are_refused_with_the_reason() {
    let refusal = |descriptor| TextureStorage::new(descriptor).unwrap_err().to_string();
    assert!(refusal(floats(4, 4).levels(4)).contains("1 to 3"));
    assert!(refusal(floats(4, 2).dimension(Dimension::Cube).layers(6)).contains("square"));
    assert!(refusal(floats(4, 4).depth(2).layers(2)).contains("one layer"));
    assert!(refusal(floats(4, 4).samples(4).levels(2)).contains("samples"));
    assert!(refusal(floats(4, 4).layers(5000)).contains("2048"));
    assert!(refusal(floats(16_384, 16_384).layers(2048)).contains("too large"));

    let mut storage = numbered(floats(4, 4).layers(2));
    let refusal = |view: ViewDescriptor| TextureView::new(&storage, &view).unwrap_err().to_string();
    assert!(refusal(ViewDescriptor::new().layers(1..3)).contains("layers 1..3"));
    assert!(refusal(ViewDescriptor::new().levels(0..0)).contains("levels"));
    assert!(refusal(ViewDescriptor::new().format(Format::R8)).contains("same size"));
    assert!(refusal(ViewDescriptor::new().aspect(Aspect::Stencil)).contains("no stencil"));
    assert!(storage.write(0, 0, &[0; 3]).unwrap_err().to_string().contains("256 bytes, not 3"));
    let mut integers = TextureStorage::new(TextureDescriptor::new(Format::R8Uint, 2, 2)).unwrap();
    assert!(integers.generate_mipmaps().unwrap_err().to_string().contains("each level yourself"));
}
