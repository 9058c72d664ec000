//! The rasterizer cut down to one sample, for a leaf of triangles at a time: into the ray's space,
//! three edge functions at the pixel, then the depth test. One sample needs no clipping.
//!
//! It is the watertight test of Woop, Benthin and Wald: two triangles that share an edge compute
//! the same edge function but for its sign, so no ray passes between them.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec3;
use goldraster_core::lanes::ones;

use super::bvh::{Bvh, LEAF, Leaf, LeafAxis, MOST_WAITING};
use super::ray::{BACK_DEPTH, Hit, Ray};
use super::row::Lanes;
use super::slabs::SlabTest;
use crate::world::World;

pub(super) struct Batched<'a> {
    world: &'a World,
    bvh: &'a Bvh,
    level: Level,
    waiting: [Pending; MOST_WAITING],
}

/// A child that is yet to be visited.
#[derive(Clone, Copy, Default)]
struct Pending {
    child: u32,
    /// Where its box starts.
    depth: f32,
}

/// The shear that lays a ray along the axis that it follows most, which becomes z.
struct RaySpace {
    axes: [usize; 3],
    origin: [f32; 3],
    direction: [f32; 3],
    shear: [f32; 2],
}

/// The one pixel of the target: the nearest hit so far.
struct Closest {
    depth: f32,
    hit: Option<Hit>,
}

impl<'a> Batched<'a> {
    pub fn new(world: &'a World, bvh: &'a Bvh, level: Level) -> Self {
        Self { world, bvh, level, waiting: [Pending::default(); MOST_WAITING] }
    }

    /// With `ANY`, it stops at the first surface that it finds.
    #[inline(always)]
    pub fn trace<const ANY: bool>(&mut self, ray: &Ray) -> Option<Hit> {
        dispatch!(self.level, simd => self.traverse::<_, ANY>(simd, ray))
    }

    #[inline(always)]
    fn traverse<S: Simd, const ANY: bool>(&mut self, simd: S, ray: &Ray) -> Option<Hit> {
        let slab_test = SlabTest::new(simd, ray, 0.0);
        let space = RaySpace::new(ray);
        let mut closest = Closest { depth: ray.t_max, hit: None };
        let mut child = 0;
        let mut count = 0;
        loop {
            if child & LEAF == 0 {
                let branch = &self.bvh.branches[child as usize];
                let (met, depths) = slab_test.meets(&branch.sides, closest.depth);
                let first = count;
                for lane in ones(met) {
                    let next = Pending { child: branch.children[lane], depth: depths[lane] };
                    let mut at = count;
                    // The nearest goes on top.
                    while !ANY && at > first && self.waiting[at - 1].depth < next.depth {
                        self.waiting[at] = self.waiting[at - 1];
                        at -= 1;
                    }
                    self.waiting[at] = next;
                    count += 1;
                }
            } else {
                let leaf = &self.bvh.leaves[(child ^ LEAF) as usize];
                self.rasterize(simd, leaf, &space, &mut closest);
                if ANY && closest.hit.is_some() {
                    return closest.hit;
                }
            }
            child = loop {
                if count == 0 {
                    return closest.hit;
                }
                count -= 1;
                if self.waiting[count].depth <= closest.depth {
                    break self.waiting[count].child;
                }
            };
        }
    }

    #[inline(always)]
    fn rasterize<S: Simd>(&self, simd: S, leaf: &Leaf, space: &RaySpace, closest: &mut Closest) {
        // No closures here: one that is not inlined falls back to the baseline instructions.
        let rows =
            [&leaf.axes[space.axes[0]], &leaf.axes[space.axes[1]], &leaf.axes[space.axes[2]]];
        let a = space.offset(simd, rows, 0);
        let b = space.offset(simd, rows, 1);
        let c = space.offset(simd, rows, 2);
        let p = space.project(a);
        let q = space.project(b);
        let r = space.project(c);
        let [u, v, w] = [edge(q, r), edge(r, p), edge(p, q)];
        let least = u.min(v).min(w);
        let most = u.max(v).max(w);
        let is_covered = least.simd_ge(0.0) ^ most.simd_le(0.0);

        // The plane gives the depth: the edge functions of a sliver have too few digits.
        let [x, y, z] =
            [rows[0].normal.load(simd), rows[1].normal.load(simd), rows[2].normal.load(simd)];
        let slant = x * space.direction[0] + y * space.direction[1] + z * space.direction[2];
        let depth = (x * a[0] + y * a[1] + z * a[2]) / slant;
        let depth = slant.simd_gt(0.0).select(depth * BACK_DEPTH, depth);
        let passes = is_covered & depth.simd_gt(0.0) & depth.simd_le(closest.depth);
        for lane in ones(passes.to_bitmask()) {
            let triangle = leaf.triangles[lane];
            let depth = depth[lane];
            let barycentrics = Vec3::new(u[lane], v[lane], w[lane]) / (u[lane] + v[lane] + w[lane]);
            let is_later = closest.hit.is_none_or(|seen| seen.triangle < triangle);
            if (depth < closest.depth || (depth == closest.depth && is_later))
                && !(leaf.cut_outs >> lane & 1 == 1
                    && self.world.is_cut_out(triangle, barycentrics))
            {
                *closest = Closest { depth, hit: Some(Hit { triangle, barycentrics }) };
            }
        }
    }
}

impl RaySpace {
    #[inline(always)]
    fn new(ray: &Ray) -> Self {
        let Vec3 { x, y, z } = ray.direction.abs();
        let main = usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y));
        let [a, b, c] = const { &[[1, 2, 0], [2, 0, 1], [0, 1, 2]] }[main];
        let origin = ray.origin.to_array();
        let direction = ray.direction.to_array();
        Self {
            axes: [a, b, c],
            origin: [origin[a], origin[b], origin[c]],
            direction: [direction[a], direction[b], direction[c]],
            shear: [direction[a] / direction[c], direction[b] / direction[c]],
        }
    }

    /// From the ray's origin to one corner of each triangle.
    #[inline(always)]
    fn offset<S: Simd>(&self, simd: S, [x, y, z]: [&LeafAxis; 3], corner: usize) -> [Lanes<S>; 3] {
        let [x, y, z] = [
            x.corners[corner].load(simd),
            y.corners[corner].load(simd),
            z.corners[corner].load(simd),
        ];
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
