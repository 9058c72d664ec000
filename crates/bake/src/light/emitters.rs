//! The triangles that glow, to aim rays at.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::trace::Hit;
use crate::warp::{cdf, sample_cdf, square_to_triangle};
use crate::world::{Instance, Triangle, World};

/// A triangle whose glow has a picture is cut into at most this many cells along a side, and all
/// such triangles into about `MOST_CELLS`.
const MOST_SIDE: usize = 256;
const MOST_CELLS: usize = 1 << 19;

/// A cell is looked at in at most this many places along a side.
const MOST_LOOKS: usize = 8;

/// Points are picked in proportion to the light that they give off.
pub(crate) struct Emitters {
    /// One for each triangle of an instance that glows.
    grids: Vec<Vec<Grid>>,
    firsts: Vec<usize>,
    /// Those that give any light.
    cells: Vec<Cell>,
    cdf: Vec<f32>,
    /// 1 / the sum of area times brightness.
    scale: f32,
}

/// A triangle cut into `side`² like it, each with its brightness. They are numbered as the halves
/// of the squares of a grid over the second and third barycentrics.
struct Grid {
    side: usize,
    brightness: Vec<f32>,
}

struct Cell {
    triangle: u32,
    number: u32,
    side: u32,
    brightness: f32,
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let glows = |instance: &&Instance| instance.emission != Vec3::ZERO && !instance.is_decal;
        let triangles = |instance: &Instance| &world.triangles[instance.triangles.clone()];
        let all = world.instances.iter().filter(glows).flat_map(triangles);
        let wanted = all.map(|triangle| texels_across(world, triangle).min(MOST_SIDE).pow(2));
        let shrink = (MOST_CELLS as f64 / wanted.sum::<usize>() as f64).sqrt().min(1.0);
        let grids = |instance: &Instance| -> Vec<Grid> {
            let glowing = if glows(&instance) { triangles(instance) } else { &[] };
            glowing.par_iter().map(|triangle| Grid::new(world, triangle, shrink)).collect()
        };
        let grids: Vec<_> = world.instances.iter().map(grids).collect();
        let firsts: Vec<_> = world.instances.iter().map(|it| it.triangles.start).collect();
        let mut cells = Vec::new();
        for (triangle, grid) in firsts.iter().zip(&grids).flat_map(|(&at, all)| (at..).zip(all)) {
            let lit = (0..).zip(&grid.brightness).filter(|&(_, &brightness)| brightness > 0.0);
            cells.extend(lit.map(|(number, &brightness)| Cell {
                triangle: triangle as u32,
                number,
                side: grid.side as u32,
                brightness,
            }));
        }
        let power = |cell: &Cell| {
            let area = world.triangles[cell.triangle as usize].area();
            area / f64::from(cell.side * cell.side) * f64::from(cell.brightness)
        };
        let scale = cells.iter().map(power).sum::<f64>().recip() as f32;
        Self { cdf: cdf(cells.iter().map(power)), grids, firsts, cells, scale }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// A point on one of them, and its [`density`](Self::density).
    #[inline(always)]
    pub fn sample(&self, mut sample: Vec2) -> (Hit, f32) {
        let cell = &self.cells[sample_cdf(&self.cdf, &mut sample.x)];
        let barycentrics = match cell.side {
            1 => square_to_triangle(sample),
            side => within(cell.number as usize, side as usize, sample),
        };
        (Hit { triangle: cell.triangle, barycentrics }, cell.brightness * self.scale)
    }

    /// How densely samples fall, by area, on a point of a triangle that glows.
    #[inline(always)]
    pub fn density(&self, triangle: &Triangle, point: Hit) -> f32 {
        let instance = triangle.instance as usize;
        let grid = &self.grids[instance][point.triangle as usize - self.firsts[instance]];
        let brightness = grid.brightness[grid.cell_at(point.barycentrics)];
        if brightness > 0.0 { brightness * self.scale } else { 0.0 }
    }
}

impl Grid {
    fn new(world: &World, triangle: &Triangle, shrink: f64) -> Self {
        let texels = texels_across(world, triangle);
        let side = ((texels.min(MOST_SIDE) as f64 * shrink) as usize).max(1);
        let looks = (2 * texels).div_ceil(side).min(MOST_LOOKS);
        let brightness = |cell: usize| {
            if cell / 2 % side + cell / 2 / side + cell % 2 >= side {
                return 0.0;
            }
            let look = |at: usize| {
                let spot =
                    (Vec2::new((at % looks) as f32, (at / looks) as f32) + 0.5) / looks as f32;
                world.emission(triangle, within(cell, side, spot)).abs().element_sum()
            };
            (0..looks * looks).map(look).sum::<f32>() / (looks * looks) as f32
        };
        Self { side, brightness: (0..2 * side * side).map(brightness).collect() }
    }

    #[inline(always)]
    fn cell_at(&self, barycentrics: Vec3) -> usize {
        let place = Vec2::new(barycentrics.y, barycentrics.z) * self.side as f32;
        let x = (place.x as usize).min(self.side - 1);
        let y = (place.y as usize).min(self.side - 1 - x);
        let is_upper = x + y + 1 < self.side && place.element_sum() > (x + y + 1) as f32;
        2 * (y * self.side + x) + usize::from(is_upper)
    }
}

/// The barycentrics of a point of a cell.
#[inline(always)]
fn within(cell: usize, side: usize, sample: Vec2) -> Vec3 {
    let Vec3 { y, z, .. } = square_to_triangle(sample);
    let offset = if cell % 2 == 1 { 1.0 - Vec2::new(y, z) } else { Vec2::new(y, z) };
    let square = Vec2::new((cell / 2 % side) as f32, (cell / 2 / side) as f32);
    let Vec2 { x, y } = (square + offset) / side as f32;
    Vec3::new(1.0 - x - y, x, y)
}

/// How many texels of the pictures that shape its glow lie along its longest side; at least 1.
fn texels_across(world: &World, triangle: &Triangle) -> usize {
    let instance = world.instance(triangle);
    let alpha = instance.texture.as_ref().filter(|_| instance.blending.is_some());
    let [a, b, c] = world.attributes(triangle).map(|vertex| vertex.uv);
    let longest = (b - a).abs().max((c - b).abs()).max((a - c).abs());
    let pictures = instance.emission_map.iter().chain(alpha);
    let texels = pictures.map(|picture| (longest * picture.size().as_vec2()).max_element());
    texels.fold(1.0, f32::max).min(1e6).ceil() as usize
}
