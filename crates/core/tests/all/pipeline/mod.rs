//! The rasterizer, through the library's API, against simple independent versions.

mod assembly;
mod attachments;
mod blending;
mod clipping;
mod closures;
mod coverage;
mod depth;
mod fast_paths;
mod faults;
mod lines;
mod order;
mod outputs;
mod programs;
mod state;
mod stencil;
mod targets;
mod varyings;

use goldraster_core::glam::{IVec2, Vec4};
use goldraster_core::{Blend, Compare, Factor, Format, Pass, Primitives, State, Target, Topology};

/// Two tiles each way, and a power of two, so that every 1/256 pixel is exact in clip space.
const SIDE: i32 = 128;

/// The clip-space position of a point of the screen, in 1/256 pixel.
fn at_steps(point: IVec2) -> Vec4 {
    let ndc = (point - SIDE * 128).as_vec2() / (SIDE * 128) as f32;
    Vec4::new(ndc.x, -ndc.y, 0.5, 1.0)
}

fn at_pixels(x: f32, y: f32) -> Vec4 {
    at_steps(IVec2::new((x * 256.0) as i32, (y * 256.0) as i32))
}

/// One triangle over the whole target.
pub fn everywhere(z: f32) -> [Vec4; 3] {
    [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| Vec4::new(x, y, z, 1.0))
}

fn floats(samples: u32) -> Target {
    Target::with_format(SIDE as u32, SIDE as u32, Format::Rgba32f, samples).unwrap()
}

fn pixels() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE))
}

fn colors(target: &Target) -> Vec<Vec4> {
    target.to_image().to_rgba32f().chunks(4).map(Vec4::from_slice).collect()
}

fn fill(target: &mut Target, primitives: Primitives<Vec4>, state: State, color: Vec4) {
    let mut pass = Pass::new();
    pass.draw(primitives, state, |&position| (position, color), |f| **f);
    pass.render(target).unwrap();
}

fn adding() -> State {
    State::new().blend(Blend::new(Factor::One, Factor::One)).depth_test(Compare::Always)
}

/// For each pixel, how many times its samples are drawn in all.
fn hits(topology: Topology, corners: &[Vec4], state: State, samples: u32) -> Vec<u32> {
    let mut target = floats(samples);
    fill(&mut target, Primitives::new(topology, corners), state, Vec4::splat(samples as f32));
    colors(&target).iter().map(|color| color.x as u32).collect()
}

/// Direct3D 11's sample positions, in 1/256 pixel.
pub fn sample_places(count: u32) -> Vec<IVec2> {
    let sixteenths: &[(i32, i32)] = match count {
        1 => &[(8, 8)],
        2 => &[(12, 12), (4, 4)],
        4 => &[(6, 2), (14, 6), (2, 10), (10, 14)],
        _ => &[(9, 5), (7, 11), (13, 9), (5, 3), (3, 13), (1, 7), (11, 15), (15, 1)],
    };
    sixteenths.iter().map(|&place| IVec2::from(place) * 16).collect()
}

/// The first pixel at which two pictures differ, with both values.
fn first_difference<T: PartialEq + Copy>(a: &[T], b: &[T]) -> Option<(IVec2, T, T)> {
    assert_eq!(a.len(), b.len());
    pixels().zip(a.iter().zip(b)).find(|(_, (a, b))| a != b).map(|(at, (a, b))| (at, *a, *b))
}
