//! The technique as it was described: each ray is a pass of the general pipeline, with its
//! clipping, coverage, depth test and closures, on a float target of 1×1 pixels.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::{Vec2, Vec3, Vec4};
use goldraster_base::Result;
use goldraster_core::lanes::ones;
use goldraster_core::{Compare, Flat, Format, Pass, Pixel, State, Target};
use goldraster_scene::Bounds;

use super::bvh::{Bvh, LEAF, Leaf};
use super::ray::{BACK_DEPTH, Hit, Ray};
use super::row::{Row, WIDTH};
use super::slabs::SlabTest;
use crate::world::{ROUNDING, World};

/// The pixel is 2 / `ZOOM` radians wide, and corners snap to 1/256 of that.
const ZOOM: f32 = 4096.0;

/// How far the pipeline may move an edge, in radians: half a step along each axis, with room for
/// the rounding of the corners.
pub(super) const BLUR: f32 = 1.0 / (128.0 * ZOOM);

/// A pixel holds the second and third barycentrics, the triangle's number, and 1 if it shows one.
type HitVaryings = (Vec2, Flat<f32>);

pub(super) struct Literal<'a> {
    world: &'a World,
    bvh: &'a Bvh,
    level: Level,
    /// The box around all that a ray can hit.
    bounds: Bounds,
    target: Target,
    state: State,
    waiting: Vec<u32>,
    candidates: Vec<u32>,
    corners: Vec<Corner>,
    pub outcome: Result<()>,
}

struct Corner {
    position: Vec3,
    /// Its z in clip space.
    near: f32,
    varyings: HitVaryings,
}

impl<'a> Literal<'a> {
    pub fn new(world: &'a World, bvh: &'a Bvh, level: Level) -> Self {
        let has_holes = world.instances.iter().any(|instance| instance.alpha_test.is_some());
        let sides = &bvh.branches[0].sides;
        let side = |which: usize, pick: fn(f32, f32) -> f32| {
            Vec3::from(sides.each_ref().map(|sides| sides[which].0.into_iter().fold(0.0, pick)))
        };
        Self {
            world,
            bvh,
            level,
            bounds: Bounds { min: side(0, f32::min), max: side(1, f32::max) },
            target: Target::with_format(1, 1, Format::Rgba32f, 1).expect("one pixel is in range"),
            // Depth is reversed, which keeps its digits at every distance.
            state: State::new()
                .depth_test(Compare::GreaterEqual)
                .derivatives(false)
                .discards(has_holes),
            waiting: Vec::new(),
            candidates: Vec::new(),
            corners: Vec::new(),
            outcome: Ok(()),
        }
    }

    pub fn trace(&mut self, ray: &Ray) -> Option<Hit> {
        let farthest =
            (self.bounds.min - ray.origin).abs().max(self.bounds.max - ray.origin).length();
        let girth = farthest.min(ray.t_max) * 2.0 * BLUR;
        dispatch!(self.level, simd => self.cull(simd, ray, girth));
        let near = farthest * ROUNDING * ROUNDING;
        self.assemble(ray, near);

        let world = self.world;
        let (right, up) = ray.direction.any_orthonormal_pair();
        let vertex = |corner: &Corner| {
            let offset = corner.position - ray.origin;
            let x = offset.dot(right) * ZOOM;
            let y = offset.dot(up) * ZOOM;
            (Vec4::new(x, y, corner.near, offset.dot(ray.direction)), corner.varyings)
        };
        let fragment = |pixel: &Pixel<HitVaryings>| {
            let (uv, Flat(triangle)) = **pixel;
            if world.is_cut_out(triangle as u32, barycentrics(uv)) {
                pixel.discard();
            }
            uv.extend(triangle).extend(1.0)
        };
        let mut pass = Pass::new();
        pass.draw_per_pixel(&self.corners, self.state, vertex, fragment);
        self.target.clear(Vec4::ZERO, near / ray.t_max);
        if let Err(error) = pass.render(&mut self.target) {
            self.outcome = Err(error);
        }
        let [x, y, z, w] = self.target.pixel(0, 0)?.to_array();
        (w == 1.0).then(|| Hit { triangle: z as u32, barycentrics: barycentrics(Vec2::new(x, y)) })
    }

    /// Lists the triangles whose boxes come within `girth` of the ray.
    #[inline(always)]
    fn cull<S: Simd>(&mut self, simd: S, ray: &Ray, girth: f32) {
        let slab_test = SlabTest::new(simd, ray, girth);
        self.candidates.clear();
        self.waiting.push(0);
        while let Some(child) = self.waiting.pop() {
            if child & LEAF == 0 {
                let branch = &self.bvh.branches[child as usize];
                let (met, _) = slab_test.meets(&branch.sides, ray.t_max);
                self.waiting.extend(ones(met).map(|lane| branch.children[lane]));
            } else {
                let leaf = &self.bvh.leaves[(child ^ LEAF) as usize];
                let (met, _) = slab_test.meets(&boxes(simd, leaf), ray.t_max);
                let met = met & ((1 << leaf.count) - 1);
                self.candidates.extend(ones(met).map(|lane| leaf.triangles[lane]));
            }
        }
    }

    /// Lists the corners of the candidates whose planes lie ahead, in the order of the level.
    fn assemble(&mut self, ray: &Ray, near: f32) {
        self.candidates.sort_unstable();
        self.corners.clear();
        for &number in &self.candidates {
            let triangle = &self.world.triangles[number as usize];
            let slant = triangle.normal.dot(ray.direction);
            if triangle.normal.dot(triangle.corners[0] - ray.origin) / slant > 0.0 {
                let near = if slant > 0.0 { near / BACK_DEPTH } else { near };
                let corners = triangle.corners.into_iter().zip([Vec2::ZERO, Vec2::X, Vec2::Y]);
                self.corners.extend(corners.map(|(position, uv)| Corner {
                    position,
                    near,
                    varyings: (uv, Flat(number as f32)),
                }));
            }
        }
    }
}

fn barycentrics(uv: Vec2) -> Vec3 {
    Vec3::new(1.0 - uv.x - uv.y, uv.x, uv.y)
}

#[inline(always)]
fn boxes<S: Simd>(simd: S, leaf: &Leaf) -> [[Row; 2]; 3] {
    let mut sides = [[Row([0.0; WIDTH]); 2]; 3];
    for (sides, axis) in sides.iter_mut().zip(&leaf.axes) {
        let [a, b, c] = &axis.corners;
        let [a, b, c] = [a.load(simd), b.load(simd), c.load(simd)];
        *sides = [Row(a.min(b).min(c).to_array()), Row(a.max(b).max(c).to_array())];
    }
    sides
}
