//! The rasterizer cut down to one sample, for a leaf of triangles at a time: into the view's space,
//! three edge functions at the pixel, then the depth test. One sample needs no clipping.
//!
//! It is the watertight test of Woop, Benthin and Wald: two triangles that share an edge compute
//! the same edge function but for its sign, so no view passes between them.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec3;

use super::hierarchy::{Hierarchy, LEAF, Lanes, Leaf, Line, MOST_WAITING, Row};
use super::{BACK_DEPTH, Sight, View};
use crate::world::World;
use goldraster_core::lanes::{level, ones};

pub(super) struct Batched<'a> {
    world: &'a World,
    hierarchy: &'a Hierarchy,
    level: Level,
    /// Children that are yet to be visited, and the depths at which their boxes start.
    waiting: [(u32, f32); MOST_WAITING],
}

/// The shear that lays a view along the axis that it follows most, which becomes z.
struct Space {
    axes: [usize; 3],
    origin: [f32; 3],
    direction: [f32; 3],
    shear: [f32; 2],
}

/// The one pixel of the target.
struct Pixel {
    depth: f32,
    sight: Option<Sight>,
}

impl<'a> Batched<'a> {
    pub fn new(world: &'a World, hierarchy: &'a Hierarchy) -> Self {
        Self { world, hierarchy, level: level(), waiting: [(0, 0.0); MOST_WAITING] }
    }

    /// With `ANY`, it stops at the first surface that it finds.
    #[inline(always)]
    pub fn draw<const ANY: bool>(&mut self, view: &View) -> Option<Sight> {
        dispatch!(self.level, simd => self.walk::<_, ANY>(simd, view))
    }

    #[inline(always)]
    fn walk<S: Simd, const ANY: bool>(&mut self, simd: S, view: &View) -> Option<Sight> {
        let (line, space) = (Line::new(simd, view, 0.0), Space::new(view));
        let mut pixel = Pixel { depth: view.reach, sight: None };
        let (mut child, mut count) = (0, 0);
        loop {
            if child & LEAF == 0 {
                let branch = &self.hierarchy.branches[child as usize];
                let (met, depths) = line.meets(&branch.sides, pixel.depth);
                let first = count;
                for lane in ones(met) {
                    let (next, mut at) = ((branch.children[lane], depths[lane]), count);
                    // The nearest goes on top.
                    while !ANY && at > first && self.waiting[at - 1].1 < next.1 {
                        self.waiting[at] = self.waiting[at - 1];
                        at -= 1;
                    }
                    self.waiting[at] = next;
                    count += 1;
                }
            } else {
                let leaf = &self.hierarchy.leaves[(child ^ LEAF) as usize];
                self.rasterize(simd, leaf, &space, &mut pixel);
                if ANY && pixel.sight.is_some() {
                    return pixel.sight;
                }
            }
            child = loop {
                if count == 0 {
                    return pixel.sight;
                }
                count -= 1;
                if self.waiting[count].1 <= pixel.depth {
                    break self.waiting[count].0;
                }
            };
        }
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, simd: S, leaf: &Leaf, space: &Space, pixel: &mut Pixel) {
        // No closures here: one that is not inlined falls back to the baseline instructions.
        let rows =
            [&leaf.axes[space.axes[0]], &leaf.axes[space.axes[1]], &leaf.axes[space.axes[2]]];
        let (a, b, c) =
            (space.offset(simd, rows, 0), space.offset(simd, rows, 1), space.offset(simd, rows, 2));
        let (p, q, r) = (space.project(a), space.project(b), space.project(c));
        let [u, v, w] = [edge(q, r), edge(r, p), edge(p, q)];
        let (least, most) = (u.min(v).min(w), u.max(v).max(w));
        let is_covered = least.simd_ge(0.0) ^ most.simd_le(0.0);

        // The plane gives the depth: the edge functions of a sliver have too few digits.
        let [x, y, z] = [rows[0][3].load(simd), rows[1][3].load(simd), rows[2][3].load(simd)];
        let slant = x * space.direction[0] + y * space.direction[1] + z * space.direction[2];
        let depth = (x * a[0] + y * a[1] + z * a[2]) / slant;
        let depth = slant.simd_gt(0.0).select(depth * BACK_DEPTH, depth);
        let passes = is_covered & depth.simd_gt(0.0) & depth.simd_le(pixel.depth);
        for lane in ones(passes.to_bitmask()) {
            let (triangle, depth) = (leaf.triangles[lane], depth[lane]);
            let weights = Vec3::new(u[lane], v[lane], w[lane]) / (u[lane] + v[lane] + w[lane]);
            let is_later = pixel.sight.is_none_or(|seen| seen.triangle < triangle);
            if (depth < pixel.depth || (depth == pixel.depth && is_later))
                && !(leaf.cut_outs >> lane & 1 == 1 && self.world.is_cut_out(triangle, weights))
            {
                *pixel = Pixel { depth, sight: Some(Sight { triangle, weights }) };
            }
        }
    }
}

impl Space {
    #[inline(always)]
    fn new(view: &View) -> Self {
        let Vec3 { x, y, z } = view.direction.abs();
        let main = usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y));
        let [a, b, c] = const { &[[1, 2, 0], [2, 0, 1], [0, 1, 2]] }[main];
        let (origin, direction) = (view.origin.to_array(), view.direction.to_array());
        Self {
            axes: [a, b, c],
            origin: [origin[a], origin[b], origin[c]],
            direction: [direction[a], direction[b], direction[c]],
            shear: [direction[a] / direction[c], direction[b] / direction[c]],
        }
    }

    /// From the view's origin to one corner of each triangle.
    #[inline(always)]
    fn offset<S: Simd>(&self, simd: S, [x, y, z]: [&[Row; 4]; 3], corner: usize) -> [Lanes<S>; 3] {
        let [x, y, z] = [x[corner].load(simd), y[corner].load(simd), z[corner].load(simd)];
        [x - self.origin[0], y - self.origin[1], z - self.origin[2]]
    }

    /// From a corner's offset to its place in the picture, where the pixel is at 0.
    #[inline(always)]
    fn project<S: Simd>(&self, [x, y, z]: [Lanes<S>; 3]) -> [Lanes<S>; 2] {
        [x - z * self.shear[0], y - z * self.shear[1]]
    }
}

#[inline(always)]
fn edge<S: Simd>(from: [Lanes<S>; 2], to: [Lanes<S>; 2]) -> Lanes<S> {
    from[0] * to[1] - from[1] * to[0]
}
