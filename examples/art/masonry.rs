//! The interior's stone and glass.

use goldraster::glam::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2};

use crate::Result;
use crate::noise::{cells, clouds, random, waves};
use crate::paint::{centred, hex, kaleidoscope, normal_map, opaque, pick, ramp, smooth, turn};

pub fn save() -> Result {
    opaque("wall.png", [256; 2], wall)?;
    normal_map("wall-normal.png", 256, wall_height)?;
    opaque("floor.png", [256; 2], floor)?;
    normal_map("floor-normal.png", 256, |uv| {
        1.2 * slab(uv).0 + 0.5 * waves(5, uv, IVec2::splat(6))
    })?;
    opaque("floor-gloss.png", [128; 2], |uv| {
        Vec3::splat(slab(uv).0 * (0.75 + 0.3 * clouds(6, uv, 4)))
    })?;
    opaque("marble.png", [128; 2], |uv| hex(0xe4dccb).lerp(hex(0x9a8f80), veins(7, uv)))?;
    opaque("sheen.png", [64; 2], |uv| {
        ramp(&[0, 0x1c0e00, 0x8a5c18, 0xffe9a8], 0.35 + waves(8, uv, ivec2(2, 2)))
    })?;
    centred("mosaic.png", 256, mosaic)?;
    centred("rose-window.png", 256, rose_window)
}

/// How far inside its brick a point is, in brick heights, and that brick's own random number.
fn brick(uv: Vec2) -> (f32, f32) {
    let row = (uv.y * 8.0).floor().rem_euclid(8.0);
    let point = vec2(uv.x * 4.0 + row / 2.0 + 0.25 * random(1, [0, row as i32]), uv.y * 8.0);
    let outside = (point.fract_gl() - 0.5).abs() * vec2(2.0, 1.0) - vec2(0.8, 0.3);
    let inside = 0.2 - outside.max(Vec2::ZERO).length() + 0.035 * clouds(2, uv, 12);
    (inside, random(3, [point.x.rem_euclid(4.0) as i32, row as i32]))
}

fn wall(uv: Vec2) -> Vec3 {
    let (inside, shade) = brick(uv);
    let stone = ramp(&[0x877a6a, 0xa99880, 0xbfae94], shade) * (1.0 + 0.14 * clouds(4, uv, 8));
    hex(0x4f463e).lerp(stone, smooth(0.01, 0.09, inside))
}

fn wall_height(uv: Vec2) -> f32 {
    smooth(0.0, 0.15, brick(uv).0) * (2.6 + 1.4 * clouds(4, uv, 8))
}

/// 1 on a floor slab and 0 in a joint, and which of the 4 by 4 slabs it is.
fn slab(uv: Vec2) -> (f32, IVec2) {
    let from_middle = ((uv * 4.0).fract_gl() - 0.5).abs().max_element();
    (smooth(0.5, 0.465, from_middle), (uv * 4.0).as_ivec2())
}

fn veins(seed: i32, uv: Vec2) -> f32 {
    0.4 * smooth(0.07, 0.0, clouds(seed, uv, 2).abs()) + 0.25 * clouds(seed + 9, uv, 4) + 0.1
}

fn floor(uv: Vec2) -> Vec3 {
    let (face, slab) = slab(uv);
    let colors =
        if (slab.x + slab.y) % 2 == 0 { [0xc9bfac, 0x857a6c] } else { [0x2c3a40, 0x5f767a] };
    hex(0x25211e).lerp(ramp(&colors, veins(4 * slab.y + slab.x, uv)), face)
}

/// A compass rose.
fn mosaic(point: Vec2) -> Vec4 {
    let radius = point.length();
    let gold = hex(0xe2b657);
    let band = |middle: f32, half: f32| smooth(half + 0.005, half - 0.005, (radius - middle).abs());
    let mut color = hex(0x1c3f66).lerp(hex(0x7d2626), band(0.87, 0.09));
    for (turns, reach, ink) in [(1.0 / 16.0, 0.62, hex(0xe6ddc8)), (0.0, 0.78, gold)] {
        let ray = kaleidoscope(turn(turns).rotate(point), 8.0);
        color = color.lerp(ink, smooth(0.005, -0.005, ray.y - (reach - ray.x) * 0.3));
    }
    let stud = (kaleidoscope(point, 32.0) - Vec2::X * 0.87).abs().element_sum();
    color = color.lerp(gold, band(0.78, 0.015) + band(0.96, 0.02) + smooth(0.055, 0.045, stud));
    let chip = cells(11, point * 0.5 + 0.5, 48);
    (color * (0.72 + 0.2 * chip.pick + 0.15 * smooth(0.0, 0.2, chip.border)))
        .extend(band(0.0, 0.985))
}

fn rose_window(point: Vec2) -> Vec4 {
    let petal = kaleidoscope(point, 12.0);
    let between = kaleidoscope(turn(1.0 / 24.0).rotate(point), 12.0);
    let panes = [
        (0.17 - point.length(), [0xffe9a0, 0xffc14d]),
        (0.075 - ((petal - Vec2::X * 0.44) * vec2(0.32, 0.85)).length(), [0x4fc3ff, 0x9be8ff]),
        (0.15 - between.distance(Vec2::X * 0.77), [0xff5a6e, 0xff9a5c]),
        (0.04 - petal.distance(Vec2::X * 0.89), [0xffe9a0, 0x8cf0b0]),
    ];
    let (inside, colors) =
        panes.into_iter().fold((-1.0, [0; 2]), |a, b| if b.0 > a.0 { b } else { a });
    let shard = cells(12, petal, 14);
    let glass = pick(if inside > 0.0 { &colors } else { &[0x2448c0, 0x3a6be0] }, shard.pick);
    let clear =
        smooth(0.006, 0.018, inside.abs()) * (0.55 + 0.45 * smooth(0.0, 0.15, shard.border));
    hex(0x14121a).lerp(glass, clear).extend(smooth(1.0, 0.99, point.length()))
}
