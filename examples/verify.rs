//! Judges the bytes that a wgpu or OpenGL program read back, against the same frame in closures.
//!
//! So that `cargo run --example verify` needs no GPU, a few lines of arithmetic stand in for one.

use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{Image, Pass, Readback, Result, State, Target, Verifier};

const WIDTH: u32 = 100;
const HEIGHT: u32 = 60;

/// wgpu pads each row of a copied texture to a multiple of 256 bytes.
const BYTES_PER_ROW: usize = (WIDTH as usize * 4).next_multiple_of(256);

/// In clip space.
const CORNERS: [(Vec2, Vec3); 3] =
    [(vec2(-0.8, -0.7), Vec3::X), (vec2(0.9, -0.4), Vec3::Y), (vec2(0.1, 0.8), Vec3::Z)];

fn main() -> Result<()> {
    let bytes = draw_on_the_gpu();

    // After `glReadPixels`, this would be `Readback::rgba(WIDTH, HEIGHT).bottom_up()`.
    let shot = Readback::bgra(WIDTH, HEIGHT).bytes_per_row(BYTES_PER_ROW).to_image(&bytes)?;
    let found = Verifier::new().verify(&shot, frame)?;
    println!("{found}\n");
    assert!(found.conforms);

    // The same bytes, read in the wrong order.
    let shot = Readback::rgba(WIDTH, HEIGHT).bytes_per_row(BYTES_PER_ROW).to_image(&bytes)?;
    println!("{}", Verifier::new().verify(&shot, frame)?);
    Ok(())
}

/// What the program means to draw.
fn frame() -> Result<Image> {
    let vertex = |&(at, color): &(Vec2, Vec3)| (Vec4::from((at, 0.0, 1.0)), color);
    let mut pass = Pass::new();
    pass.draw(&CORNERS, State::new(), vertex, |color| color.extend(1.0));
    let mut target = Target::new(WIDTH, HEIGHT)?;
    pass.render(&mut target)?;
    Ok(target.to_image())
}

/// A `Bgra8Unorm` picture from a modest GPU: it has four sub-pixel bits, and rounds colours down.
fn draw_on_the_gpu() -> Vec<u8> {
    let half = vec2(WIDTH as f32, HEIGHT as f32) / 2.0;
    let [a, b, c] =
        CORNERS.map(|(at, _)| ((half + half * vec2(at.x, -at.y)) * 16.0).round() / 16.0);
    let mut bytes = vec![0; BYTES_PER_ROW * HEIGHT as usize];
    for (y, row) in bytes.chunks_mut(BYTES_PER_ROW).enumerate() {
        for (x, pixel) in row.chunks_mut(4).take(WIDTH as usize).enumerate() {
            let [a, b, c] = [a, b, c].map(|corner| corner - vec2(x as f32, y as f32) - 0.5);
            let areas = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let color = areas / areas.element_sum();
            if color.min_element() >= 0.0 {
                pixel.copy_from_slice(
                    &[color.z, color.y, color.x, 1.0].map(|it| (it * 255.0) as u8),
                );
            }
        }
    }
    bytes
}
