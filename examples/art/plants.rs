//! Plants and stones, as pictures with alpha.

use goldraster::glam::{Vec2, Vec3, Vec4, vec2};

use crate::Result;
use crate::noise::{cells, clouds, random, random_point};
use crate::paint::{SUN, centred, hex, kaleidoscope, over, picture, ramp, smooth, turn};

const LEAVES: [u32; 4] = [0x17422c, 0x2c6e36, 0x5ba33f, 0xb4d866];

pub fn save() -> Result {
    picture("frond.png", [64, 192], frond)?;
    picture("ivy.png", [96, 192], ivy)?;
    centred("tree.png", 128, |point| tree(point, &LEAVES))?;
    centred("tree-autumn.png", 128, |point| {
        tree(point, &[0x5c2420, 0xb04a24, 0xe8902e, 0xffd866])
    })?;
    centred("boulder.png", 48, boulder)?;
    centred("lily.png", 32, lily)
}

/// A fern's frond, with its tip at the top.
fn frond(uv: Vec2) -> Vec4 {
    let side = (uv.x - 0.5).abs() * 2.0;
    let reach = (uv.y * 1.6).min(1.0).sqrt() * smooth(1.0, 0.7, uv.y) * 0.97 + 0.001;
    let across = ((uv.y * 20.0 + side * 1.3).fract() - 0.5).abs();
    let leaflet = smooth(-0.08, 0.08, 0.46 * (1.0 - (side / reach) * (side / reach)) - across);
    let color = ramp(&LEAVES, 0.8 - 0.35 * uv.y + 0.15 * side - 0.4 * across);
    color.extend(leaflet.max(smooth(0.07, 0.03, side)))
}

/// Strands that hang from the top.
fn ivy(uv: Vec2) -> Vec4 {
    (0..190).fold(hex(LEAVES[1]).extend(0.0), |under, leaf| {
        let strand = leaf % 7;
        let drop = random(40, [leaf, 0]);
        let length = 0.5 + 1.35 * random(41, [strand, 0]);
        let stem = vec2(0.14 + 0.12 * strand as f32, 0.08 + drop * length);
        let centre = stem + (random_point(42, [leaf, 0]) - 0.5) * 0.1;
        let point = (uv * vec2(1.0, 2.0) - centre) / (0.075 - 0.035 * drop);
        let lobe = kaleidoscope(turn(random(43, [leaf, 0])).rotate(point), 3.0);
        let color = ramp(&LEAVES, 0.15 + leaf as f32 / 300.0 - 0.12 * point.dot(SUN));
        over(under, color, smooth(1.1, 0.8, lobe.x + 0.7 * lobe.y))
    })
}

/// A soft shadow for something of `radius`.
fn shadow(point: Vec2, radius: f32) -> Vec4 {
    hex(0x0c2418).extend(0.42 * smooth(radius + 0.1, radius - 0.1, point.distance(SUN * 0.16)))
}

/// A crown seen from above: clumps of leaves in a spiral, the highest in the middle.
fn tree(point: Vec2, colors: &[u32]) -> Vec4 {
    let leaf = cells(44, point * 0.5 + 0.5, 26);
    (0..26).rev().fold(shadow(point, 0.74), |under, clump| {
        let centre = turn(clump as f32 * 0.382) * (clump as f32 / 26.0).sqrt() * 0.56 - SUN * 0.08;
        let offset =
            (point - leaf.offset / 13.0 * 0.7 - centre) / (0.2 + 0.07 * random(45, [clump, 0]));
        let light =
            0.6 - 0.42 * centre.dot(SUN) - 0.24 * offset.dot(SUN) - 0.2 * offset.length_squared();
        let color = ramp(colors, light + 0.16 * leaf.pick - 0.1 * leaf.offset.dot(SUN));
        over(under, color, smooth(1.05, 0.92, offset.length()))
    })
}

fn boulder(point: Vec2) -> Vec4 {
    let facet = cells(46, point * 0.5 + 0.5, 4);
    let light = 0.5 - 0.55 * (point - facet.offset * 0.35).dot(SUN) + 0.1 * clouds(47, point, 4);
    let radius = (point * vec2(1.0, 1.15)).length() + 0.12 * clouds(48, point * 0.5, 2);
    over(
        shadow(point, 0.66),
        ramp(&[0x4a4f5a, 0x8d8f92, 0xd8d4c8], light),
        smooth(0.7, 0.62, radius),
    )
}

fn lily(point: Vec2) -> Vec4 {
    let notch = smooth(0.0, 0.1, point.y.abs() - 0.25 * point.x);
    let pad = smooth(0.75, 0.65, point.length()) * notch;
    let under = over(shadow(point, 0.66), ramp(&LEAVES, 0.72 - 0.2 * point.dot(SUN)), pad);
    let petal = kaleidoscope(point + 0.2, 7.0);
    over(under, Vec3::ONE.lerp(hex(0xf58cb8), petal.x * 2.5), smooth(0.45, 0.35, petal.x + petal.y))
}
