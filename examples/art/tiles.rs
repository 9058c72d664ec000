//! Grey autotile sheets for the terrain shader, with a `blend_rate` of 2 in mind.

use std::collections::BTreeMap;

use goldraster::Autotile;
use goldraster::glam::{IVec2, UVec2, Vec2, Vec3, Vec4, vec2};

use crate::Result;
use crate::noise::{clouds, waves};
use crate::paint::{SUN, over, picture, smooth};

const TILE: u32 = 32;

pub fn save() -> Result {
    sheet("tiles-16.png", [6, 3], |slot, point| {
        (slot < 16).then(|| ragged(corner_depth(slot, point), point))
    })?;
    sheet("tiles-16-shore.png", [6, 3], |slot, point| {
        (slot < 16).then(|| shore(corner_depth(slot, point)))
    })?;
    let shapes = neighbourhoods()?;
    sheet("tiles-47.png", [8, 6], |slot, point| {
        shapes.get(&slot).map(|&shape| raised(shape, point))
    })
}

/// Tile 0 stays empty, and each slot follows in order.
fn sheet(name: &str, tiles: [u32; 2], color: impl Fn(u32, Vec2) -> Option<Vec4>) -> Result {
    picture(name, tiles.map(|count| count * TILE), |uv| {
        let point = uv * UVec2::from(tiles).as_vec2();
        let tile = point.y as u32 * tiles[0] + point.x as u32;
        tile.checked_sub(1).and_then(|slot| color(slot, point.fract())).unwrap_or_default()
    })
}

/// From -0.5 at an empty corner to 0.5 at a filled one.
fn corner_depth(slot: u32, point: Vec2) -> f32 {
    let row = |left: u32| {
        let [a, b] = [left, left + 1].map(|bit| 0.5 - (slot >> bit & 1) as f32);
        a + (b - a) * point.x
    };
    row(0) + (row(2) - row(0)) * point.y
}

/// An edge that frays into tufts.
fn ragged(depth: f32, point: Vec2) -> Vec4 {
    let depth = depth + 0.2 * clouds(60, point, 4) * smooth(0.5, 0.3, depth.abs());
    Vec3::splat(0.45 + 0.05 * smooth(0.0, 0.4, depth)).extend(smooth(-0.16, 0.12, depth))
}

/// Water that is wet and dark outside, foams at its edge and then deepens.
fn shore(depth: f32) -> Vec4 {
    let wet = Vec3::splat(0.2).extend(0.3 * smooth(-0.25, -0.05, depth));
    let grey = 0.5 + 0.2 * smooth(0.5, 0.0, depth) + 0.3 * smooth(0.08, 0.0, depth);
    over(
        wet,
        Vec3::splat(grey),
        smooth(-0.06, -0.02, depth) * (0.7 + 0.3 * smooth(0.0, 0.4, depth)),
    )
}

/// The painted cells of a 3 by 3 mask, as bits in reading order, that call for each of the 47 slots.
fn neighbourhoods() -> Result<BTreeMap<u32, u32>> {
    let set = Autotile::new(47)?;
    let mut shapes = BTreeMap::new();
    for shape in (0..512_u32).filter(|shape| shape & 16 != 0) {
        let row = |y: u32| {
            (0..3)
                .map(|x| if shape >> (3 * y + x) & 1 == 1 { '#' } else { '.' })
                .collect::<String>()
        };
        shapes.insert(set.paint(&[0, 1, 2].map(row))?[1][1] - 1, shape);
    }
    Ok(shapes)
}

/// How far a point is inside the painted cells, with their corners rounded, up to 0.5.
fn blob_depth(shape: u32, point: Vec2) -> f32 {
    let side = (point - 0.5).signum().as_ivec2();
    let out = (point - 0.5).abs();
    let painted = |step: IVec2| shape >> (4 + 3 * step.y + step.x) & 1 == 1;
    match [side * IVec2::X, side * IVec2::Y, side].map(painted) {
        [false, false, _] => 0.5 - out.length(),
        [false, true, _] => 0.5 - out.x,
        [true, false, _] => 0.5 - out.y,
        [true, true, false] => out.distance(vec2(0.5, 0.5)).min(0.5),
        [true, true, true] => 0.5,
    }
}

/// A slab with a bevel in the sun, and a dark line around it.
fn raised(shape: u32, point: Vec2) -> Vec4 {
    let depth = |point: Vec2| blob_depth(shape, point) + 0.05 * waves(61, point, IVec2::splat(3));
    let bevel = |point: Vec2| smooth(0.02, 0.3, depth(point));
    let grey = 0.5 + 0.4 * (bevel(point + SUN * 0.015) - bevel(point - SUN * 0.015));
    let outline = Vec3::splat(0.1).extend(0.4 * smooth(0.0, 0.1, depth(point)));
    over(outline, Vec3::splat(grey), smooth(0.07, 0.11, depth(point)))
}
