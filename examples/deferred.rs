//! Deferred shading: one closure fills three targets, and a second lights them, once for each pixel.
//! `cargo run --example deferred` writes deferred.png.

use goldraster::glam::{Vec3, vec3};
use goldraster::{
    Camera, Filter, Format, Image, Mesh, Pass, Result, Sampler, State, Target, Vec3s,
};

struct Lamp {
    place: Vec3,
    color: Vec3,
}

const LAMPS: [Lamp; 3] = [
    Lamp { place: vec3(-1.5, 1.0, 1.5), color: vec3(2.4, 0.7, 0.3) },
    Lamp { place: vec3(1.6, 1.1, 0.6), color: vec3(0.3, 1.1, 2.6) },
    Lamp { place: vec3(-0.4, 1.2, -1.5), color: vec3(0.5, 2.0, 0.7) },
];

goldraster::varyings! {
    struct Point => Points { color: Vec3, normal: Vec3, place: Vec3 }
}

/// The picture.
pub fn draw() -> Result<Image> {
    let eye = Camera::perspective(vec3(1.0, 3.6, 5.0), Vec3::ZERO, Vec3::Y, 40.0, 1.5, 0.5, 20.0)?;
    let sphere = Mesh::sphere();
    let screen = Mesh::screen();
    let to_clip = eye.projection * eye.view;
    let centres: Vec<_> =
        (0..49).map(|at| vec3((at % 7 - 3) as f32, 0.0, (at / 7 - 4) as f32)).collect();
    let target = |format| Target::with_format(480, 320, format, 1);
    let mut layers = [target(Format::Rgba8)?, target(Format::Rgba16f)?, target(Format::Rgba32f)?];

    let mut pass = Pass::new();
    pass.draw_instanced(
        &sphere,
        &centres,
        State::new(),
        |v, centre| {
            let place = centre + v.position * 0.45;
            (
                to_clip * place.extend(1.0),
                Point { color: 0.8 + 0.05 * centre, normal: v.normal, place },
            )
        },
        #[inline(always)]
        |f| [f.color.extend(1.0), f.normal.normalize().extend(0.0), f.place.extend(1.0)],
    );
    pass.render_all(&mut layers.each_mut())?;
    let [colors, normals, places] =
        layers.map(|layer| layer.to_texture(Sampler::new().filter(Filter::Nearest)));

    let mut pass = Pass::new();
    let mut picture = target(Format::Rgba8Srgb)?;
    pass.draw(
        &screen,
        State::new(),
        |v| (v.position.extend(1.0), ()),
        #[inline(always)]
        |f| {
            let x = f.position().x.as_ints();
            let y = f.position().y.as_ints();
            let normal = normals.fetch(x, y, 0).xyz();
            let place = places.fetch(x, y, 0).xyz();
            let mut light = Vec3s::from(0.01);
            for lamp in LAMPS {
                let to_lamp = lamp.place - place;
                let facing = normal.dot(to_lamp.normalize()).max(0.0);
                light += lamp.color * (facing / (1.0 + to_lamp.length_squared()));
            }
            (colors.fetch(x, y, 0).xyz() * light).extend(1.0)
        },
    );
    pass.render(&mut picture)?;
    Ok(picture.to_image())
}

fn main() -> Result<()> {
    draw()?.save("deferred.png")
}
