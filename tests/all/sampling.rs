//! Explicit levels, texel fetch, borders, comparison and anisotropy, against closed forms.

use goldraster::glam::{Vec2, Vec4, vec2, vec3, vec4};
use goldraster::{
    Compare, CubeMap, Filter, Format, Image, Ints, Mesh, Pass, Sampler, State, Target, Texture,
    Vec2s, Vec3s, Vec4s,
};

/// The 4×4 picture that `color` makes of each pixel's centre, measured in pixels.
fn drawn(color: &(dyn Fn(Vec2s) -> Vec4s + Sync)) -> Vec<Vec4> {
    let (screen, mut target) =
        (Mesh::screen(), Target::with_format(4, 4, Format::Rgba32f, 1).unwrap());
    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |v| (v.position.extend(1.0), ()),
        |f| color(f.position().xy()),
    );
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
    Sampler::new().filter(Filter::Trilinear).wrap(goldraster::Wrap::Clamp)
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
    let (screen, mut target) = (Mesh::screen(), Target::new(2, 1).unwrap());
    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |v| (v.position.with_z(v.uv.x).extend(1.0), ()),
        |_| Vec4::ONE,
    );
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
