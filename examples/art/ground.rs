//! Ground seen from above. Every texture repeats without a seam.

use goldraster::glam::{Vec2, Vec3, Vec4, ivec2, vec2};

use crate::Result;
use crate::noise::{cells, clouds, waves};
use crate::paint::{SUN, hex, opaque, pick, picture, ramp, smooth};

pub fn save() -> Result {
    opaque("grass.png", [256; 2], grass)?;
    let page = [soil, cobbles, sand, pond];
    opaque("ground-page.png", [384; 2], |uv| {
        let quarter = (uv * 2.0).as_uvec2();
        page[(2 * quarter.y + quarter.x) as usize]((uv * 2.0).fract())
    })?;
    opaque("road.png", [128; 2], road)?;
    picture("run-off.png", [128; 2], run_off)?;
    opaque("chequer.png", [2; 2], |uv| {
        hex(if (uv.x < 0.5) == (uv.y < 0.5) { 0xf4f4f0 } else { 0x1c1d22 })
    })
}

fn grass(uv: Vec2) -> Vec3 {
    let lean = Vec2::X * 0.012 * waves(20, uv, ivec2(16, 16));
    let blades = waves(21, uv + lean, ivec2(110, 40));
    let mut color =
        ramp(&[0x3f7d35, 0x6aa63f, 0x9cc756], 0.52 + 0.2 * clouds(22, uv, 4) + 0.2 * blades);
    let flower = cells(23, uv, 14);
    if flower.pick < 0.3 && waves(24, uv, ivec2(3, 3)) > 0.0 {
        let petals = pick(&[0xfffbe8, 0xffe066, 0xf7b6d2], flower.pick / 0.3);
        color = color.lerp(petals, smooth(0.12, 0.06, flower.offset.length()));
    }
    color
}

/// Scatters stones, lit by the sun, over `color`.
fn with_pebbles(color: Vec3, uv: Vec2, count: i32, stone: u32) -> Vec3 {
    let pebble = cells(25, uv, count);
    let radius = 0.7 * pebble.pick - 0.42;
    let covers = |offset: Vec2| smooth(radius + 0.05, radius - 0.05, offset.length());
    let shaded = color * (1.0 - 0.3 * covers(pebble.offset - SUN * 0.12));
    shaded.lerp(hex(stone) * (1.0 - pebble.offset.dot(SUN)), covers(pebble.offset))
}

fn soil(uv: Vec2) -> Vec3 {
    let relief = clouds(26, uv, 16) - clouds(26, uv - SUN / 192.0, 16);
    let color =
        ramp(&[0x6e4a2e, 0x936740, 0xb58a58], 0.55 + 0.25 * clouds(27, uv, 4) + 0.5 * relief);
    with_pebbles(color, uv, 14, 0xb5a184)
}

fn cobbles(uv: Vec2) -> Vec3 {
    let stone = cells(28, uv, 16);
    let bevel = 1.0 - 0.4 * stone.offset.dot(SUN) * smooth(0.5, 0.1, stone.border);
    let color = ramp(&[0x9a958b, 0xb5ab97, 0xc9bc9f], stone.pick) * bevel;
    hex(0x6c6a48).lerp(color, smooth(0.03, 0.2, stone.border))
}

fn sand(uv: Vec2) -> Vec3 {
    with_pebbles(ramp(&[0xcdb47c, 0xecdca8], 0.55 + 0.4 * clouds(29, uv, 12)), uv, 20, 0xb9ab90)
}

fn pond(uv: Vec2) -> Vec3 {
    let swirl = vec2(waves(30, uv, ivec2(8, 8)), waves(31, uv, ivec2(8, 8))) * 0.025;
    let caustic = smooth(0.22, 0.0, cells(32, uv + swirl, 7).border);
    ramp(&[0x2679a8, 0x3ba0c2], 0.5 + 0.4 * clouds(33, uv, 3)).lerp(hex(0xb5f0f2), 0.22 * caustic)
}

/// It runs along u, with kerbs at both ends of v.
fn road(uv: Vec2) -> Vec3 {
    let side = (uv.y - 0.5).abs();
    let stripe = |middle: f32, half: f32| smooth(half + 0.004, half - 0.004, (side - middle).abs());
    let grain = 0.06 * waves(34, uv, ivec2(56, 56)) + 0.04 * waves(35, uv, ivec2(1, 24));
    let worn = 0.12 * smooth(0.15, 0.0, (side - 0.19).abs());
    let dash = smooth(0.21, 0.2, (uv.x - 0.5).abs());
    let lines = stripe(0.375, 0.009) + stripe(0.0, 0.01) * dash;
    let asphalt = (hex(0x4b4e58) * (1.0 + grain - worn)).lerp(hex(0xefeee6), 0.9 * lines);
    let kerb =
        hex(0xd93a32).lerp(hex(0xf6f2ea), smooth(0.23, 0.27, ((uv.x * 2.0).fract() - 0.5).abs()));
    asphalt.lerp(kerb * (1.0 - 0.25 * smooth(0.47, 0.5, side)), stripe(0.5, 0.085))
}

/// Gravel that frays into whatever lies under it.
fn run_off(uv: Vec2) -> Vec4 {
    sand(uv).extend(smooth(0.46, 0.42, (uv.y - 0.5).abs() + 0.04 * clouds(36, uv, 6)))
}
