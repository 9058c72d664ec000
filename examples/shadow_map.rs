//! A shadow map: depth from the sun's view, compared with filtering. One instanced draw has every box.
//! `cargo run --example shadow_map` writes shadow_map.png.

use goldraster::glam::{Vec3, Vec4, vec2, vec3};
use goldraster::{
    Camera, Compare, Flat, Image, Mesh, Pass, Result, Sampler, State, Target, Vertex,
};

struct Block {
    centre: Vec3,
    half: Vec3,
    color: Vec3,
}

const BLOCKS: [Block; 4] = [
    Block {
        centre: vec3(0.0, -0.1, 0.0),
        half: vec3(3.0, 0.1, 3.0),
        color: vec3(0.85, 0.82, 0.75),
    },
    Block {
        centre: vec3(-1.0, 0.9, -0.6),
        half: vec3(0.3, 0.9, 0.3),
        color: vec3(0.9, 0.35, 0.25),
    },
    Block { centre: vec3(0.6, 0.4, 0.2), half: vec3(0.5, 0.4, 0.5), color: vec3(0.25, 0.55, 0.9) },
    Block { centre: vec3(-0.9, 0.8, 1.2), half: vec3(0.6, 0.05, 0.3), color: vec3(0.95, 0.8, 0.3) },
];

goldraster::varyings! {
    struct Point => Points { from_sun: Vec3, normal: Vec3, color: Flat<Vec3> }
}

/// The picture.
pub fn draw() -> Result<Image> {
    let cube = Mesh::cube();
    let to_sun = vec3(-0.7, 0.8, 0.4).normalize();
    let sun = Camera::orthographic(to_sun * 6.0, Vec3::ZERO, Vec3::Y, 9.0, 1.0, 1.0, 11.0)?;
    let eye = Camera::perspective(vec3(2.5, 3.5, 5.0), Vec3::ZERO, Vec3::Y, 42.0, 1.5, 0.5, 20.0)?;
    let sun = sun.projection * sun.view;
    let eye = eye.projection * eye.view;
    let place = |v: &Vertex, block: &Block| (block.centre + block.half * v.position).extend(1.0);

    let mut pass = Pass::new();
    let mut depths = Target::new(512, 512)?;
    // The bias keeps a surface from shadowing itself.
    let depth_only = State::new().color_mask([false; 4]).depth_bias([1000.0, 2.0]);
    pass.draw_instanced(
        &cube,
        &BLOCKS,
        depth_only,
        |v, block| (sun * place(v, block), ()),
        |_| Vec4::ZERO,
    );
    pass.render(&mut depths)?;
    let shadow_map = depths.to_depth_texture(Sampler::new().border(Vec4::ONE));

    let mut pass = Pass::new();
    let mut target = Target::new(480, 320)?;
    pass.draw_instanced(
        &cube,
        &BLOCKS,
        State::new(),
        |v, block| {
            let from_sun = (sun * place(v, block)).truncate();
            (eye * place(v, block), Point { from_sun, normal: v.normal, color: Flat(block.color) })
        },
        #[inline(always)]
        |f| {
            let uv = f.from_sun.xy() * vec2(0.5, -0.5) + 0.5;
            let lit = shadow_map.compare(uv, Compare::LessEqual, f.from_sun.z);
            (f.color * (0.3 + 0.8 * lit * f.normal.dot(to_sun).max(0.0))).extend(1.0)
        },
    );
    target.clear(Vec4::new(0.45, 0.6, 0.8, 1.0), 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn main() -> Result<()> {
    draw()?.save("shadow_map.png")
}
