//! Colours, and pictures made from functions of their uv.

use std::f32::consts::TAU;

use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{Image, portable};

use crate::{Result, asset};

/// The way that light travels across flat art: from the top left.
pub const SUN: Vec2 = vec2(0.6, 0.8);

pub fn hex(color: u32) -> Vec3 {
    let [_, r, g, b] = color.to_be_bytes();
    vec3(r.into(), g.into(), b.into()) / 255.0
}

/// Runs through `colors` as `t` goes from 0 to 1.
pub fn ramp(colors: &[u32], t: f32) -> Vec3 {
    let place = t.clamp(0.0, 0.9999) * (colors.len() - 1) as f32;
    hex(colors[place as usize]).lerp(hex(colors[place as usize + 1]), place.fract())
}

/// One of `colors`, by a number from 0 to 1.
pub fn pick(colors: &[u32], t: f32) -> Vec3 {
    hex(colors[(t * colors.len() as f32) as usize % colors.len()])
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lower.
pub fn smooth(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The unit vector at so many whole turns.
pub fn turn(turns: f32) -> Vec2 {
    portable::from_angle(turns * TAU)
}

/// Folds a point into one of `count` sectors about the origin, and then onto that sector's upper
/// half, so that a shape drawn along +x repeats all round.
pub fn kaleidoscope(point: Vec2, count: f32) -> Vec2 {
    let sector = (portable::to_angle(point) / TAU * count).round();
    turn(-sector / count).rotate(point).abs()
}

/// Paints `color` over `under`, whose alpha is not premultiplied.
pub fn over(under: Vec4, color: Vec3, alpha: f32) -> Vec4 {
    let total = alpha + under.w * (1.0 - alpha);
    under.truncate().lerp(color, if total > 0.0 { alpha / total } else { 0.0 }).extend(total)
}

pub fn picture(name: &str, [width, height]: [u32; 2], color: impl Fn(Vec2) -> Vec4) -> Result {
    let size = vec2(width as f32, height as f32);
    let image =
        Image::from_fn(width, height, |x, y| color((vec2(x as f32, y as f32) + 0.5) / size));
    Ok(image?.save(asset(name))?)
}

pub fn opaque(name: &str, size: [u32; 2], color: impl Fn(Vec2) -> Vec3) -> Result {
    picture(name, size, |uv| color(uv).extend(1.0))
}

/// A square picture from a function of points that run from -1 to 1.
pub fn centred(name: &str, side: u32, color: impl Fn(Vec2) -> Vec4) -> Result {
    picture(name, [side; 2], |uv| color(uv * 2.0 - 1.0))
}

/// A normal map with green up, from heights in texels.
pub fn normal_map(name: &str, side: u32, height: impl Fn(Vec2) -> f32) -> Result {
    opaque(name, [side; 2], |uv| {
        let rise =
            |way: Vec2| height(uv + way * 0.5 / side as f32) - height(uv - way * 0.5 / side as f32);
        vec3(-rise(Vec2::X), rise(Vec2::Y), 1.0).normalize() * 0.5 + 0.5
    })
}
