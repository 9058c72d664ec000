//! What the 2D techniques promise about their pictures.

use goldraster::device::FastPath;
use goldraster::glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{
    Blend, Camera, Device, DeviceOptions, Factor, Filter, Format, Image, Light, Lighting, Lit,
    Mesh, Metaball, Pass, Sampler, State, Target, Texture, TileMap, Unlit,
};
use proptest::prelude::*;

const SIDE: u32 = 32;

/// A 2D mesh on a clear target.
fn draw(mesh: &Mesh, texture: Image, blend: Blend) -> Target {
    let texture = Texture::new(texture, Sampler::new().filter(Filter::Linear));
    let camera = Camera::pixel(Vec2::ZERO, Vec2::splat(SIDE as f32)).unwrap();
    let mut shader = Unlit::default();
    let mut state = State::default();
    let mut pass = Pass::new();
    shader.texture = Some(&texture);
    state.blend = blend;
    shader.draw(&mut pass, mesh, Mat4::IDENTITY, &camera, state);
    let mut target = Target::new(SIDE, SIDE).unwrap();
    target.clear(Vec4::ZERO, 1.0);
    pass.render(&mut target).unwrap();
    target
}

/// Black water over white, so that each pixel's red is 255 times one minus the water's alpha.
fn water(particles: &[Vec2]) -> Vec<u8> {
    let density = |x, y| 1.0 - vec2(x as f32, y as f32).distance(Vec2::splat(3.5)) / 4.0;
    let spot = Image::from_fn(8, 8, |x, y| Vec4::W * density(x, y)).unwrap();
    let centres: Vec<_> = particles.iter().map(|at| vec3(at.x, at.y, 0.0)).collect();
    let sprites = Mesh::sprites(&centres, Vec2::splat(16.0), None).unwrap();
    let surface = draw(&sprites, spot, Blend::NORMAL.with_alpha(Factor::One, Factor::One));
    let surface = surface.to_texture(Sampler::new());
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    let mut target = Target::new(SIDE, SIDE).unwrap();
    Metaball::new(&surface).draw(
        &mut pass,
        &screen,
        Mat4::IDENTITY,
        &Camera::IDENTITY,
        State::default(),
    );
    pass.render(&mut target).unwrap();
    target.to_image().to_rgba8().iter().step_by(4).copied().collect()
}

#[test]
fn a_magnified_tile_takes_no_colour_from_its_neighbours() {
    let green = Vec4::Y + Vec4::W;
    let sheet =
        Image::from_fn(6, 6, |x, y| if (x / 2, y / 2) == (1, 1) { green } else { Vec4::ONE });
    let rows = [[4, 4 | TileMap::MIRROR], [4 | TileMap::FLIP, 4 | TileMap::ROTATE]];
    let map = TileMap::new([16.0, 16.0], [3, 3]).build(&rows).unwrap();
    let picture = draw(&map, sheet.unwrap(), Blend::NONE).to_image();
    assert_eq!(picture, Image::from_fn(SIDE, SIDE, |_, _| green).unwrap());
}

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn water_never_thins_as_particles_are_added(
        particles in prop::collection::vec((4f32..28.0, 4f32..28.0).prop_map(Vec2::from), 2..12),
    ) {
        let stages: Vec<_> = (0..=particles.len()).map(|count| water(&particles[..count])).collect();
        for pair in stages.windows(2) {
            prop_assert!(pair[0].iter().zip(&pair[1]).all(|(before, after)| after <= before));
        }
        prop_assert!(stages[0].iter().all(|&red| red == 255));
        prop_assert!(water(&particles.repeat(2)).contains(&0));
    }
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn far_lights_are_skipped_and_none_that_reaches_a_pixel(
        lamps in prop::collection::vec(([-1.2_f32..1.2, -1.2_f32..1.2], 0.01_f32..0.2, 0.02_f32..0.4), 20),
    ) {
        let mut lighting = Lighting::default();
        lighting.ambient = Vec3::ZERO;
        lighting.lights = lamps.iter().map(|&([x, y], z, radius)| Light::point(vec3(x, y, z), radius, Vec3::ONE)).collect();
        let card = Mesh::quad();
        let camera = Camera::from_matrices(Mat4::from_translation(Vec3::Z * 0.5), Mat4::IDENTITY);
        let mut pass = Pass::new();
        Lit::new(&lighting).draw(&mut pass, &card, Mat4::from_scale(Vec3::splat(3.0)), &camera, State::new());
        let target = Target::with_format(128, 128, Format::Rgba32f, 1).unwrap();
        let [skipping, plain] = [true, false].map(|fast_paths| {
            let device = Device::new(DeviceOptions { fast_paths, ..DeviceOptions::default() }).unwrap();
            let picture = device.run(|| pass.render_image(&target, None)).unwrap();
            assert_eq!(device.usage().took(FastPath::FarLights), fast_paths);
            picture
        });
        prop_assert!(skipping == plain);
        for (at, color) in (0..).zip(skipping.to_rgba32f().chunks(4)) {
            let place = ((vec2((at % 128) as f32, (at / 128) as f32) + 0.5) / 64.0 - 1.0) * vec2(1.0, -1.0);
            let each = lamps.iter().map(|&(at, height, radius)| {
                let distance = (Vec2::from(at) - place).extend(height).length();
                (1.0 - distance / radius).max(0.0) * height / distance
            });
            prop_assert!((color[0] - each.sum::<f32>()).abs() < 1e-4, "{place}");
        }
    }
}
