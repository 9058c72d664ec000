//! A fountain in a pool, drawn as metaballs, in the window of `goldraster view`.
//!
//! `cargo run --release --example water`. Drag to pan, scroll to zoom, Space to pause, H for help.

use goldraster::glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::math::{cos, sin};
use goldraster::{
    Blend, Camera, Factor, Frame, Image, Mesh, Metaball, Pass, Result, Sampler, State, Target,
    Vec3s, Vertex, Window, Wrap,
};

const WATER: Vec3 = vec3(0.3, 0.68, 1.0);

fn main() -> Result<()> {
    Window::new("water", 800, 450, draw).animated().run()
}

fn draw(frame: &Frame) -> Result<Image> {
    let to_clip = frame.camera.projection * frame.camera.view;
    let place = |v: &Vertex| (to_clip * v.position.extend(1.0), v.uv);

    // A tiled wall, much larger than the view.
    let sheet = Mesh::sprites(&[Vec3::ZERO], Vec2::splat(8000.0), None)?;
    let wall = render(frame, |pass| {
        pass.draw(
            &sheet,
            State::new(),
            place,
            #[inline(always)]
            |uv| {
                let from_middle = ((**uv * 200.0).fract_gl() - 0.5).abs();
                let grout = from_middle.x.max(from_middle.y).smoothstep(0.44, 0.49);
                ((1.0 - grout * 0.35) * vec3(0.95, 0.88, 0.76)).extend(1.0)
            },
        );
    })?;

    // Soft drops, whose alpha adds up to a density.
    let drops = Mesh::sprites(&particles(frame.seconds), Vec2::splat(44.0), None)?;
    let mut adding = State::new();
    adding.blend = Blend::NORMAL.with_alpha(Factor::One, Factor::One);
    let density = render(frame, |pass| {
        pass.draw(
            &drops,
            adding,
            place,
            #[inline(always)]
            |uv| {
                let nearness = (1.0 - 2.0 * (**uv - 0.5).length()).max(0.0);
                Vec3s::from(WATER).extend(nearness)
            },
        );
    })?;

    // The wall, seen through the water wherever that is dense enough.
    let sampler = Sampler::new().wrap(Wrap::Clamp);
    let wall = wall.to_texture(sampler);
    let density = density.to_texture(sampler);
    let screen = Mesh::screen();
    let mut water = Metaball::new(&density);
    water.texture = Some(&wall);
    water.threshold = [0.3, 0.4];
    water.refraction = 14.0;
    water.magnify = 0.02;
    let picture = render(frame, |pass| {
        water.draw(pass, &screen, Mat4::IDENTITY, &Camera::IDENTITY, State::new())
    })?;
    Ok(picture.to_image().opaque())
}

/// A target of the frame's size, with what `record` draws on it.
fn render<'a>(frame: &Frame, record: impl FnOnce(&mut Pass<'a>)) -> Result<Target> {
    let mut target = Target::new(frame.width, frame.height)?;
    let mut pass = Pass::new();
    target.clear(Vec4::ZERO, 1.0);
    record(&mut pass);
    pass.render(&mut target)?;
    Ok(target)
}

/// Those of the pool go round in circles, which makes waves. Those of the fountain fly and fall.
fn particles(seconds: f32) -> Vec<Vec3> {
    let pool = (0..64 * 10).map(|i| {
        let x = (i % 64) as f32 * 14.0 - 40.0;
        let depth = (i / 64) as f32 * 14.0;
        let phase = x / 45.0 - seconds * 2.5;
        vec2(x, 340.0 + depth) + vec2(cos(phase), sin(phase)) * (14.0 - depth / 10.0)
    });
    let fountain = (0..90).map(|i| {
        let age = (seconds + i as f32 * 2.0 / 90.0) % 2.0;
        let speed = vec2(130.0 * sin((seconds - age) * 2.0) + 25.0 * sin(i as f32 * 2.4), -560.0);
        vec2(400.0, 360.0) + speed * age + vec2(0.0, 280.0) * age * age
    });
    pool.chain(fountain).map(|at| at.extend(0.0)).collect()
}
