//! Bloom: lamps far brighter than white are drawn in floats, blurred, and added back.
//! `cargo run --example bloom` writes bloom.png.

use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{
    Flat, Format, Image, Mesh, Pass, Result, Sampler, State, Target, Texture, Vec2s, Vec4s, Wrap,
};

struct Lamp {
    place: Vec2,
    color: Vec3,
}

const LAMPS: [Lamp; 3] = [
    Lamp { place: vec2(-0.55, -0.1), color: vec3(0.8, 0.5, 0.1) },
    Lamp { place: vec2(0.0, 0.2), color: vec3(1.0, 3.0, 9.0) },
    Lamp { place: vec2(0.55, -0.1), color: vec3(30.0, 5.0, 2.0) },
];

/// Covers a target with a colour for each coordinate.
fn fill(target: &mut Target, color: impl Fn(Vec2s) -> Vec4s + Sync) -> Result<()> {
    let screen = Mesh::screen();
    let mut pass = Pass::new();
    pass.draw(&screen, State::new(), |v| (v.position.extend(1.0), v.uv), |uv| color(**uv));
    pass.render(target)
}

/// A quarter-size copy of what exceeds `floor`, smeared along `step`.
fn blur(source: &Texture, step: Vec2, floor: f32) -> Result<Texture> {
    let mut target = Target::with_format(120, 80, Format::Rgba16f, 1)?;
    fill(&mut target, |uv| {
        let tap = |at: i16| {
            (source.sample(uv + step * f32::from(at)) - floor).max(0.0) * f32::from(8 - at.abs())
        };
        (-7..=7).map(tap).sum::<Vec4s>() / 64.0
    })?;
    Ok(target.to_texture(Sampler::new().wrap(Wrap::Clamp)))
}

/// The picture.
pub fn draw() -> Result<Image> {
    let sphere = Mesh::sphere();
    let mut bright = Target::with_format(480, 320, Format::Rgba16f, 4)?;
    let mut pass = Pass::new();
    pass.draw_instanced(
        &sphere,
        &LAMPS,
        State::new(),
        |v, lamp| {
            let place = lamp.place + v.position.truncate() * vec2(0.08, 0.12);
            (Vec4::from((place, 0.5, 1.0)), Flat(lamp.color))
        },
        |color| color.extend(1.0),
    );
    bright.clear(Vec4::new(0.004, 0.005, 0.012, 1.0), 1.0);
    pass.render(&mut bright)?;
    let scene = bright.to_texture(Sampler::new().wrap(Wrap::Clamp));

    let stride = 1.5 / vec2(120.0, 80.0);
    let mut glow = blur(&scene, stride * Vec2::X, 1.0)?;
    for axis in [Vec2::Y, Vec2::X, Vec2::Y] {
        glow = blur(&glow, stride * axis, 0.0)?;
    }
    let mut picture = Target::with_format(480, 320, Format::Rgba8Srgb, 1)?;
    fill(&mut picture, |uv| {
        let light = (scene.sample(uv) + glow.sample(uv) * 0.6).xyz();
        (light / (light + 1.0)).extend(1.0)
    })?;
    Ok(picture.to_image())
}

fn main() -> Result<()> {
    draw()?.save("bloom.png")
}
