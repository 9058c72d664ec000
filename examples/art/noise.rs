//! Random numbers, and noise that repeats over the unit square.

use goldraster::glam::{IVec2, Vec2, ivec2, vec2};

use crate::paint::smooth;

/// From 0 to 1, and always the same for the same arguments.
pub fn random(seed: i32, cell: impl Into<IVec2>) -> f32 {
    let cell = cell.into();
    let stir = |hash: u32, word: i32| {
        let hash = (hash ^ word as u32).wrapping_mul(0x9e37_79b1);
        (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    ([seed, cell.x, cell.y, 0].into_iter().fold(1, stir) >> 8) as f32 / (1 << 24) as f32
}

/// A point in the unit square.
pub fn random_point(seed: i32, cell: impl Into<IVec2> + Copy) -> Vec2 {
    vec2(random(seed, cell), random(!seed, cell))
}

/// Smooth hills from about -1 to 1, `count` of them across and down.
pub fn waves(seed: i32, uv: Vec2, count: IVec2) -> f32 {
    let point = uv * count.as_vec2();
    let slope = |x, y| {
        let corner = point.floor().as_ivec2() + ivec2(x, y);
        (random_point(seed, corner.rem_euclid(count)) - 0.5).dot(point - corner.as_vec2()) * 4.0
    };
    let [across, down] = point.fract_gl().to_array().map(|t| smooth(0.0, 1.0, t));
    let row = |y| slope(0, y) * (1.0 - across) + slope(1, y) * across;
    row(0) * (1.0 - down) + row(1) * down
}

/// Four sizes of [`waves`] added up.
pub fn clouds(seed: i32, uv: Vec2, count: i32) -> f32 {
    (0..4).map(|i| waves(seed + i, uv, IVec2::splat(count << i)) / (1.5 * (1 << i) as f32)).sum()
}

/// Where a point lies among scattered sites, in units of their spacing.
pub struct Cell {
    /// From the nearest site.
    pub offset: Vec2,
    /// About twice the distance to the cell's border.
    pub border: f32,
    /// A random number of the site's own.
    pub pick: f32,
}

/// Scatters `count` by `count` sites.
pub fn cells(seed: i32, uv: Vec2, count: i32) -> Cell {
    let point = uv * count as f32;
    let mut sites: [_; 9] = std::array::from_fn(|i| {
        let cell = point.floor().as_ivec2() + ivec2(i as i32 % 3, i as i32 / 3) - 1;
        let wrapped = cell.rem_euclid(IVec2::splat(count));
        (point - cell.as_vec2() - 0.1 - 0.8 * random_point(seed, wrapped), wrapped)
    });
    sites.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    let [(offset, nearest), (second, _), ..] = sites;
    Cell { offset, border: second.length() - offset.length(), pick: random(seed + 1, nearest) }
}
