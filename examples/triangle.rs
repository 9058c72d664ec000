//! A first triangle: `cargo run --example triangle` writes triangle.png.

use goldraster::glam::{Vec3, vec4};
use goldraster::{Pass, State, Target};

fn main() -> goldraster::Result<()> {
    let corners = [(-0.8, -0.8, Vec3::X), (0.8, -0.8, Vec3::Y), (0.0, 0.8, Vec3::Z)];
    let vertex = |&(x, y, color): &(f32, f32, Vec3)| (vec4(x, y, 0.0, 1.0), color);
    let mut pass = Pass::new();
    pass.draw(&corners, State::new(), vertex, |color| color.extend(1.0));
    let mut target = Target::new(512, 512)?;
    pass.render(&mut target)?;
    target.to_image().save("triangle.png")
}
