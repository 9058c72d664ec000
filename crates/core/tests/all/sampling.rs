//! Explicit levels, texel fetch, borders, comparison and anisotropy, against closed forms.

use goldraster_core::glam::{Vec2, Vec4, vec2, vec3, vec4};
use goldraster_core::{
    Compare, CubeMap, Filter, Format, Image, Ints, Pass, Sampler, State, Target, Texture,
    TextureDescriptor, TextureStorage, Vec2s, Vec3s, Vec4s,
};

use crate::pipeline::everywhere;

/// The 4×4 picture that `color` makes of each pixel's centre, measured in pixels.
pub fn drawn(color: &(dyn Fn(Vec2s) -> Vec4s + Sync)) -> Vec<Vec4> {
    let mut target = Target::with_format(4, 4, Format::Rgba32f, 1).unwrap();
    let screen = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(&screen, State::new(), |&at| (at, ()), |f| color(f.position().xy()));
    pass.render(&mut target).unwrap();
    target.to_image().to_rgba32f().chunks(4).map(Vec4::from_slice).collect()
}

/// Red is 1 in the first texel alone, so that of level `n` holds 4⁻ⁿ.
fn spot() -> Image {
    let mut floats = vec![0.0; 16 * 16 * 4];
    floats[0] = 1.0;
    Image::from_rgba32f(16, 16, floats).unwrap()
}

fn mipmapped() -> Sampler {
    Sampler::new().filter(Filter::Trilinear).wrap(goldraster_core::Wrap::Clamp)
}

#[test]
fn a_level_a_bias_and_gradients_choose_the_mipmaps() {
    let (texture, corner) = (Texture::new(spot(), mipmapped()), Vec2s::from(0.0));
    let by_level =
        drawn(&|at| texture.sample_level(corner, (at.x - 1.0) * 2.0 + (at.y - 0.5) * 0.5));
    let reds: Vec<_> = by_level.iter().map(|color| color.x * 256.0).collect();
    assert_eq!(reds[..8], [256.0, 64.0, 4.0, 1.0, 256.0, 40.0, 2.5, 1.0]);
    assert_eq!(texture.at_level(Vec2::ZERO, 1.5).x * 256.0, 40.0);
    // Two texels to a pixel, which is level 1.
    assert_eq!(drawn(&|at| texture.sample_bias((at - 0.5) / 8.0, 2.0))[0].x * 256.0, 4.0);
    assert_eq!(drawn(&|at| texture.sample_bias((at - 0.5) / 8.0, -1.0))[0].x, 1.0);
    let (ddx, ddy) = (vec2(0.01, 0.0), vec2(0.15, 0.2));
    assert!(
        (drawn(&|_| texture.sample_gradients(corner, ddx.into(), ddy.into()))[5].x * 256.0 - 16.0)
            .abs()
            < 1e-3
    );
    assert_eq!(
        Texture::new(spot(), mipmapped().filter(Filter::Linear)).at_level(Vec2::ZERO, 3.0).x,
        1.0
    );
}

#[test]
fn a_cube_map_takes_them_too() {
    let cube = CubeMap::new([(); 6].map(|()| spot()), mipmapped()).unwrap();
    let (ahead, smallest) = (Vec3s::from(vec3(0.0, 0.0, 1.0)), 1.0 / 256.0);
    assert_eq!(cube.at_level(vec3(0.0, 0.0, 1.0), 4.0).x, smallest);
    assert_eq!(
        [0.0, 4.0].map(|level| drawn(&|_| cube.sample_level(ahead, level))[0].x),
        [0.0, smallest]
    );
    // A face is 2 wide, so a step of 1/8 is one texel.
    assert_eq!(drawn(&|at| cube.sample_bias(((at - 0.5) / 8.0).extend(1.0), 4.0))[0].x, smallest);
    assert_eq!(
        drawn(&|_| cube.sample_gradients(ahead, vec3(2.0, 0.0, 0.0).into(), 0.0.into()))[0].x,
        smallest
    );
}

#[test]
fn fetch_reads_one_texel_and_zero_outside() {
    let color = |x: u32, y: u32| vec4(x as f32 * 0.4, y as f32 * 0.4, 0.2, 1.0);
    let texture = Texture::new(Image::from_fn(2, 2, color).unwrap(), mipmapped());
    let fetched = drawn(&|at| texture.fetch(at.x.as_ints() - 1, at.y.as_ints() - 1, 0));
    for (at, fetched) in (0_u32..).zip(fetched) {
        let [x, y] = [at % 4, at / 4].map(|place| place.wrapping_sub(1));
        assert_eq!(fetched, if x < 2 && y < 2 { color(x, y) } else { Vec4::ZERO });
    }
    assert_eq!(
        [1, 2].map(|level| texture.texel(0, 0, level)),
        [vec4(0.2, 0.2, 0.2, 1.0), Vec4::ZERO]
    );
    assert_eq!(
        drawn(&|_| texture.fetch(Ints::splat(i32::MIN), Ints::splat(i32::MAX), 0))[0],
        Vec4::ZERO
    );
}

#[test]
fn a_tap_outside_the_image_is_the_border() {
    let (border, texel) =
        (vec4(0.5, 2.0, 0.0, 0.25), |x: i32, y: i32| vec4(x as f32 * 0.4, y as f32, 0.2, 1.0));
    let image = Image::from_fn(3, 2, |x, y| texel(x as i32, y as i32)).unwrap();
    let tap = |at: Vec2| {
        if (0.0..3.0).contains(&at.x) && (0.0..2.0).contains(&at.y) {
            texel(at.x as i32, at.y as i32)
        } else {
            border
        }
    };
    let [nearest, linear] = [Filter::Nearest, Filter::Linear]
        .map(|filter| Texture::new(image.clone(), Sampler::new().filter(filter).border(border)));
    for step in 0..900 {
        let at = vec2((step % 30) as f32, (step / 30) as f32) * 0.17 - 1.1;
        let (first, share, uv) = ((at - 0.5).floor(), (at - 0.5).fract_gl(), at / vec2(3.0, 2.0));
        let row = |y: f32| tap(first + vec2(0.0, y)).lerp(tap(first + vec2(1.0, y)), share.x);
        assert_eq!(nearest.at(uv), tap(at.floor()), "{at}");
        assert!(linear.at(uv).abs_diff_eq(row(0.0).lerp(row(1.0), share.y), 1e-5), "{at}");
    }
}

#[test]
fn depths_are_compared_before_they_are_filtered() {
    let (screen, mut target) = (everywhere(0.0), Target::new(2, 1).unwrap());
    let mut pass = Pass::new();
    pass.draw(&screen, State::new(), |v| (v.with_z((v.x + 1.0) / 2.0), ()), |_| Vec4::ONE);
    pass.render(&mut target).unwrap();
    let (depths, uv) =
        (target.to_depth_texture(Sampler::new().border(Vec4::ONE)), vec2(0.375, 0.5));
    assert_eq!(depths.at(uv), vec4(0.375, 0.0, 0.0, 1.0));
    assert_eq!(
        [0.2, 0.25, 0.7, 0.8].map(|z| depths.compare_at(uv, Compare::LessEqual, z)),
        [1.0, 1.0, 0.25, 0.0]
    );
    assert_eq!(depths.compare_at(vec2(1.0, 0.5), Compare::Less, 0.9), 0.5);
    assert_eq!(drawn(&|_| depths.compare(uv.into(), Compare::Greater, 0.7).into())[9].x, 0.75);
}

#[test]
fn anisotropy_averages_along_the_footprint_and_keeps_the_other_way_sharp() {
    let stripes =
        Image::from_fn(32, 32, |x, y| vec4((x % 2) as f32, (y % 2) as f32, 0.2, 1.0)).unwrap();
    let read = |most| {
        let texture = Texture::new(
            stripes.clone(),
            Sampler::new().filter(Filter::Trilinear).anisotropy(most),
        );
        // A pixel is one texel wide and eight tall.
        let picture = drawn(&|at| texture.sample(at * vec2(1.0, 8.0) / 32.0));
        assert_eq!(
            picture[1],
            texture.at_gradients(vec2(1.5, 4.0) / 32.0, Vec2::X / 32.0, Vec2::Y / 4.0)
        );
        picture[1]
    };
    assert!(
        read(8).abs_diff_eq(vec4(1.0, 0.5, 0.2, 1.0), 1e-6) && read(16) == read(8),
        "{}",
        read(8)
    );
    assert!(
        [1, 4].map(read).iter().all(|color| color.abs_diff_eq(vec4(0.5, 0.5, 0.2, 1.0), 0.003))
    );
}

/// Both derivatives are long, and nearly parallel. The shorter of them says nothing of the width.
#[test]
fn anisotropy_keeps_a_diagonal_footprint_sharp() {
    // Red changes only across the diagonal, and green only along it.
    let wave = |steps: u32| [1.0, 0.5, 0.0, 0.5][steps as usize % 4];
    let stripes =
        Image::from_fn(64, 64, |x, y| vec4(wave(x + 64 - y), wave(x + y), 0.0, 1.0)).unwrap();
    let read = |most| {
        let texture = Texture::new(
            stripes.clone(),
            Sampler::new().filter(Filter::Trilinear).anisotropy(most),
        );
        // The ellipse's axes are (8, 8) and (0.5, -0.5) texels.
        let [ddx, ddy] = [vec2(8.5, 7.5), vec2(7.5, 8.5)]
            .map(|side| side * std::f32::consts::FRAC_1_SQRT_2 / 64.0);
        texture.at_gradients(Vec2::splat(32.5 / 64.0), ddx, ddy)
    };
    // The long axis is 11.3 texels, so there are 12 reads of the full size along it.
    let plain = Texture::new(stripes.clone(), Sampler::new());
    let along = |i: u8| Vec2::splat(32.5 + 8.0 * ((f32::from(i) + 0.5) / 12.0 - 0.5)) / 64.0;
    let right = (0..12).map(|i| plain.at(along(i))).sum::<Vec4>() / 12.0;
    assert!(read(16).abs_diff_eq(right, 1e-4) && right.x > 0.8, "{} for {right}", read(16));
    assert!((read(1).x - 0.5).abs() < 0.02, "{}", read(1));
}

#[test]
fn an_anisotropic_level_is_that_of_the_short_axis_unless_the_ratio_is_limited() {
    let mut levels =
        TextureStorage::new(TextureDescriptor::new(Format::R32f, 64, 64).all_levels()).unwrap();
    for level in 0..7 {
        levels.write(level, 0, &(level as f32).to_le_bytes().repeat(4096 >> (2 * level))).unwrap();
    }
    let level = |most, [across, down]: [f32; 2]| {
        let texture = Texture::from_view((&levels).into(), mipmapped().anisotropy(most));
        texture.at_gradients(Vec2::splat(0.5), Vec2::X * across / 64.0, Vec2::Y * down / 64.0).x
    };
    assert_eq!(
        [level(16, [10.0, 4.0]), level(16, [2.0, 32.0]), level(4, [32.0, 2.0])],
        [2.0, 1.0, 3.0]
    );
}
