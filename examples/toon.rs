//! A material of your own: a normal map, light in bands from a table, and smooth-edged spots.
//! `cargo run --example toon` writes toon.png.

use goldraster::glam::{Mat3, Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{
    Camera, Floats, Image, Mesh, Pass, Result, Sampler, State, Target, Texture, Vec2s,
    normal_matrix, world_matrix,
};

/// From shade to full light.
const RAMP: [Vec3; 4] =
    [vec3(0.15, 0.12, 0.3), vec3(0.5, 0.22, 0.4), vec3(0.9, 0.5, 0.4), vec3(1.0, 0.88, 0.65)];

const INK: Vec3 = vec3(0.08, 0.05, 0.12);

goldraster::varyings! {
    struct Point => Points { uv: Vec2, tbn: Mat3 }
}

/// A normal map of one round bump, with green up.
fn bump() -> Result<Texture> {
    let image = Image::from_fn(64, 64, |x, y| {
        let offset = (vec2(x as f32, y as f32) - 31.5) / 32.0;
        let slope = if offset.length() < 0.8 { offset } else { Vec2::ZERO };
        (vec3(slope.x, -slope.y, 0.7).normalize() * 0.5 + 0.5).extend(1.0)
    })?;
    Ok(Texture::new(image, Sampler::new()))
}

/// How much of each pixel a spot at the nearest whole `uv` covers.
#[inline(always)]
fn spots(uv: Vec2s) -> Floats {
    let distance = uv.distance(uv.round()) - 0.12;
    (0.5 - distance / distance.fwidth()).saturate()
}

/// The picture.
pub fn draw() -> Result<Image> {
    let camera = Camera::perspective(Vec3::Z * 4.5, Vec3::ZERO, Vec3::Y, 30.0, 1.5, 0.5, 20.0)?;
    let world = world_matrix(Vec3::ZERO, vec3(20.0, 0.0, -15.0), Vec3::ONE);
    let to_clip = camera.to_clip(world);
    let turn_normals = normal_matrix(world);
    let to_sun = vec3(-0.6, 0.6, 0.5).normalize();
    let ball = Mesh::sphere();
    let normal_map = bump()?;

    let mut pass = Pass::new();
    pass.draw(
        &ball,
        State::new(),
        |v| {
            let normal = (turn_normals * v.normal).normalize();
            let tangent = (Mat3::from_mat4(world) * v.tangent.truncate()).normalize();
            let tbn = Mat3::from_cols(tangent, normal.cross(tangent) * v.tangent.w, normal);
            (to_clip * v.position.extend(1.0), Point { uv: v.uv * vec2(12.0, 6.0), tbn })
        },
        #[inline(always)]
        |f| {
            let normal = (f.tbn * (normal_map.sample(f.uv).xyz() * 2.0 - 1.0)).normalize();
            let light = normal.dot(to_sun) * 0.5 + 0.5;
            let band = (light * RAMP.len() as f32).as_ints().lookup(&RAMP);
            band.lerp(INK, spots(f.uv)).extend(1.0)
        },
    );
    let mut target = Target::new(480, 320)?;
    target.clear(Vec4::new(0.55, 0.75, 0.8, 1.0), 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn main() -> Result<()> {
    draw()?.save("toon.png")
}
