//! A mirror: its outline goes into the stencil, and the scene is drawn upside down inside that.
//! `cargo run --example stencil_mirror` writes stencil_mirror.png.

use goldraster::glam::{Mat4, Vec3, Vec4, vec3, vec4};
use goldraster::{
    Blend, Camera, Compare, Image, Light, Lighting, Lit, Mesh, Pass, Result, State, Stencil,
    StencilOp, Target, Unlit, world_matrix,
};

struct Thing {
    mesh: Mesh,
    world: Mat4,
    color: Vec4,
}

/// The picture.
pub fn draw() -> Result<Image> {
    let eye =
        Camera::perspective(vec3(2.6, 2.2, 4.4), Vec3::Y * 0.2, Vec3::Y, 42.0, 1.5, 0.5, 20.0)?;
    let mut mirrored = eye;
    mirrored.view *= Mat4::from_scale(vec3(1.0, -1.0, 1.0));
    let mut lighting = Lighting::default();
    lighting.lights.push(Light::sun(vec3(-0.3, -0.7, -0.6), Vec3::splat(0.8)));
    let quad = Mesh::quad();
    let floor = world_matrix(Vec3::ZERO, vec3(-90.0, 0.0, 0.0), Vec3::splat(1.5));
    let things = [
        Thing {
            mesh: Mesh::cube(),
            world: world_matrix(vec3(-0.6, 0.8, 0.3), Vec3::Y * 20.0, vec3(0.3, 0.8, 0.3)),
            color: vec4(0.95, 0.4, 0.25, 1.0),
        },
        Thing {
            mesh: Mesh::sphere(),
            world: world_matrix(vec3(0.7, 0.6, 0.5), Vec3::ZERO, Vec3::splat(0.55)),
            color: vec4(0.95, 0.85, 0.3, 1.0),
        },
    ];

    let mut pass = Pass::new();
    let one = Stencil::new().reference(1);
    let mark = State::new()
        .color_mask([false; 4])
        .depth_write(false)
        .stencil(one.pass(StencilOp::Replace));
    Unlit::default().draw(&mut pass, &quad, floor, &eye, mark);
    let mut draw_things = |camera: &Camera, state: State| {
        for thing in &things {
            let mut paint = Lit::new(&lighting);
            paint.color = thing.color;
            paint.draw(&mut pass, &thing.mesh, thing.world, camera, state);
        }
    };
    draw_things(&mirrored, State::new().stencil(one.test(Compare::Equal)));
    draw_things(&eye, State::new());
    let mut glass = Unlit::default();
    glass.color = vec4(0.3, 0.55, 0.75, 0.5);
    glass.draw(&mut pass, &quad, floor, &eye, State::new().blend(Blend::NORMAL));

    let mut target = Target::new(480, 320)?;
    target.clear(Vec4::new(0.08, 0.09, 0.14, 1.0), 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image().opaque())
}

fn main() -> Result<()> {
    draw()?.save("stencil_mirror.png")
}
