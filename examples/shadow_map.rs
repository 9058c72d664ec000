//! A shadow map: depth from the sun's view, compared with filtering. One instanced draw has every box.
//! `cargo run --example shadow_map` writes shadow_map.png.

use goldraster::glam::{Vec3, Vec4, vec2, vec3};
use goldraster::{
    Camera, Compare, Flat, Image, Mesh, Pass, Result, Sampler, State, Target, Vertex,
};

/// Each box's centre, half size and colour.
const BOXES: [[Vec3; 3]; 4] = [
    [vec3(0.0, -0.1, 0.0), vec3(3.0, 0.1, 3.0), vec3(0.85, 0.82, 0.75)],
    [vec3(-1.0, 0.9, -0.6), vec3(0.3, 0.9, 0.3), vec3(0.9, 0.35, 0.25)],
    [vec3(0.6, 0.4, 0.2), vec3(0.5, 0.4, 0.5), vec3(0.25, 0.55, 0.9)],
    [vec3(-0.9, 0.8, 1.2), vec3(0.6, 0.05, 0.3), vec3(0.95, 0.8, 0.3)],
];

/// The picture.
pub fn draw() -> Result<Image> {
    let (cube, to_sun) = (Mesh::cube(), vec3(-0.7, 0.8, 0.4).normalize());
    let sun = Camera::orthographic(to_sun * 6.0, Vec3::ZERO, Vec3::Y, 9.0, 1.0, 1.0, 11.0)?;
    let eye = Camera::perspective(vec3(2.5, 3.5, 5.0), Vec3::ZERO, Vec3::Y, 42.0, 1.5, 0.5, 20.0)?;
    let (sun, eye) = (sun.projection * sun.view, eye.projection * eye.view);
    let place =
        |v: &Vertex, [centre, half, _]: &[Vec3; 3]| (centre + half * v.position).extend(1.0);

    let (mut pass, mut depths) = (Pass::new(), Target::new(512, 512)?);
    // The bias keeps a surface from shadowing itself.
    let depth_only = State::new().color_mask([false; 4]).depth_bias([1000.0, 2.0]);
    pass.draw_instanced(
        &cube,
        &BOXES,
        depth_only,
        |v, it| (sun * place(v, it), ()),
        |_| Vec4::ZERO,
    );
    pass.render(&mut depths)?;
    let shadow_map = depths.to_depth_texture(Sampler::new().border(Vec4::ONE));

    let (mut pass, mut target) = (Pass::new(), Target::new(480, 320)?);
    pass.draw_instanced(
        &cube,
        &BOXES,
        State::new(),
        |v, it| (eye * place(v, it), ((sun * place(v, it)).truncate(), v.normal, Flat(it[2]))),
        #[inline(always)]
        |f| {
            let (from_sun, normal, color) = **f;
            let uv = from_sun.xy() * vec2(0.5, -0.5) + 0.5;
            let lit = shadow_map.compare(uv, Compare::LessEqual, from_sun.z);
            (color * (0.3 + 0.8 * lit * normal.dot(to_sun).max(0.0))).extend(1.0)
        },
    );
    target.clear(Vec4::new(0.45, 0.6, 0.8, 1.0), 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn main() -> Result<()> {
    draw()?.save("shadow_map.png")
}
