//! The technique as it was described: each view is a pass of the general pipeline, with its
//! clipping, coverage, depth test and closures, on a float target of 1×1 pixels.

use fearless_simd::{Simd, dispatch, prelude::*};
use glam::{Vec2, Vec3, Vec4};

use super::hierarchy::{Hierarchy, LEAF, Leaf, Line, Row, WIDTH};
use super::{BACK_DEPTH, Sight, View};
use crate::world::{ROUNDING, World};
use crate::{Bounds, Compare, Flat, Format, Pass, Pixel, Result, State, Target};
use goldraster_core::lanes::{level, ones};

/// The pixel is 2 / `ZOOM` radians wide, and corners snap to 1/256 of that.
const ZOOM: f32 = 4096.0;

/// How far the pipeline may move an edge, in radians: half a step along each axis, with room for
/// the rounding of the corners.
pub(super) const BLUR: f32 = 1.0 / (128.0 * ZOOM);

/// A pixel holds the second and third weights, the triangle's number, and 1 if it shows one.
type Varyings = (Vec2, Flat<f32>);

pub(super) struct Literal<'a> {
    world: &'a World,
    hierarchy: &'a Hierarchy,
    /// The box around all that a view can see.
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
    varyings: Varyings,
}

impl<'a> Literal<'a> {
    pub fn new(world: &'a World, hierarchy: &'a Hierarchy) -> Self {
        let has_holes = world.surfaces.iter().any(|surface| surface.alpha_test.is_some());
        let sides = &hierarchy.branches[0].sides;
        let side = |which: usize, pick: fn(f32, f32) -> f32| {
            Vec3::from(sides.each_ref().map(|sides| sides[which].0.into_iter().fold(0.0, pick)))
        };
        Self {
            world,
            hierarchy,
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

    pub fn draw(&mut self, view: &View) -> Option<Sight> {
        let farthest =
            (self.bounds.min - view.origin).abs().max(self.bounds.max - view.origin).length();
        dispatch!(level(), simd => self.cull(simd, view, farthest.min(view.reach) * 2.0 * BLUR));
        let near = farthest * ROUNDING * ROUNDING;
        self.assemble(view, near);

        let (world, (right, up)) = (self.world, view.direction.any_orthonormal_pair());
        let vertex = |corner: &Corner| {
            let offset = corner.position - view.origin;
            let (x, y) = (offset.dot(right) * ZOOM, offset.dot(up) * ZOOM);
            (Vec4::new(x, y, corner.near, offset.dot(view.direction)), corner.varyings)
        };
        let fragment = |pixel: &Pixel<Varyings>| {
            let (shares, Flat(triangle)) = **pixel;
            if world.is_cut_out(triangle as u32, weights(shares)) {
                pixel.discard();
            }
            shares.extend(triangle).extend(1.0)
        };
        let mut pass = Pass::new();
        pass.draw_per_pixel(&self.corners, self.state, vertex, fragment);
        self.target.clear(Vec4::ZERO, near / view.reach);
        if let Err(error) = pass.render(&mut self.target) {
            self.outcome = Err(error);
        }
        let [x, y, z, w] = self.target.first_pixel().to_array();
        (w == 1.0).then(|| Sight { triangle: z as u32, weights: weights(Vec2::new(x, y)) })
    }

    /// Lists the triangles whose boxes come within `girth` of the line of sight.
    #[inline(always)]
    fn cull<S: Simd>(&mut self, simd: S, view: &View, girth: f32) {
        let line = Line::new(simd, view, girth);
        self.candidates.clear();
        self.waiting.push(0);
        while let Some(child) = self.waiting.pop() {
            if child & LEAF == 0 {
                let branch = &self.hierarchy.branches[child as usize];
                let (met, _) = line.meets(&branch.sides, view.reach);
                self.waiting.extend(ones(met).map(|lane| branch.children[lane]));
            } else {
                let leaf = &self.hierarchy.leaves[(child ^ LEAF) as usize];
                let (met, _) = line.meets(&boxes(simd, leaf), view.reach);
                let met = met & ((1 << leaf.count) - 1);
                self.candidates.extend(ones(met).map(|lane| leaf.triangles[lane]));
            }
        }
    }

    /// Lists the corners of the candidates whose planes lie ahead, in the order of the level.
    fn assemble(&mut self, view: &View, near: f32) {
        self.candidates.sort_unstable();
        self.corners.clear();
        for &number in &self.candidates {
            let triangle = &self.world.triangles[number as usize];
            let slant = triangle.normal.dot(view.direction);
            if triangle.normal.dot(triangle.corners[0] - view.origin) / slant > 0.0 {
                let near = if slant > 0.0 { near / BACK_DEPTH } else { near };
                let corners = triangle.corners.into_iter().zip([Vec2::ZERO, Vec2::X, Vec2::Y]);
                self.corners.extend(corners.map(|(position, shares)| Corner {
                    position,
                    near,
                    varyings: (shares, Flat(number as f32)),
                }));
            }
        }
    }
}

fn weights(shares: Vec2) -> Vec3 {
    Vec3::new(1.0 - shares.x - shares.y, shares.x, shares.y)
}

#[inline(always)]
fn boxes<S: Simd>(simd: S, leaf: &Leaf) -> [[Row; 2]; 3] {
    let mut sides = [[Row([0.0; WIDTH]); 2]; 3];
    for (sides, [a, b, c, _]) in sides.iter_mut().zip(&leaf.axes) {
        let [a, b, c] = [a.load(simd), b.load(simd), c.load(simd)];
        *sides = [Row(a.min(b).min(c).to_array()), Row(a.max(b).max(c).to_array())];
    }
    sides
}
