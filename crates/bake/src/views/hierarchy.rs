//! A tree of boxes over the triangles, with one box or one triangle in each lane.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3;

use super::View;
use super::split::{Group, Item};
use crate::Bounds;
use crate::world::{ROUNDING, Triangle, World};

pub(super) const WIDTH: usize = 8;
pub(super) type Lanes<S> = fearless_simd::f32x8<S>;

/// Below this depth groups are split evenly, which bounds the depth whatever the level.
const FREE_DEPTH: usize = 16;

/// No walk has more branches waiting: the even splits of the largest level take 8 more steps.
pub(super) const MOST_WAITING: usize = ((FREE_DEPTH + 8) * WIDTH).next_power_of_two();

/// Marks a child that is a leaf.
pub(super) const LEAF: u32 = 1 << 31;

/// One number for each lane.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Row(pub [f32; WIDTH]);

pub(crate) struct Hierarchy {
    /// The root is the first.
    pub(super) branches: Vec<Branch>,
    pub(super) leaves: Vec<Leaf>,
}

pub(super) struct Branch {
    /// For each axis, the low and the high sides. An unused lane's box is inside out.
    pub sides: [[Row; 2]; 3],
    pub children: [u32; WIDTH],
}

/// An unused lane is all zeros, and covers nothing.
pub(super) struct Leaf {
    /// For each axis, the three corners and then the normal.
    pub axes: [[Row; 4]; 3],
    pub triangles: [u32; WIDTH],
    pub count: usize,
    /// A bit for each lane that has an alpha test.
    pub cut_outs: u64,
}

impl Hierarchy {
    pub fn new(world: &World) -> Self {
        let seen = (0..).zip(&world.triangles).filter(|(_, one)| !world.surface(one).is_decal);
        let mut items: Vec<_> =
            seen.map(|(triangle, one)| Item { bounds: padded(one), triangle }).collect();
        let mut hierarchy = Self { branches: Vec::new(), leaves: Vec::new() };
        hierarchy.branch(world, Group::new(&mut items), 0);
        hierarchy
    }

    fn branch(&mut self, world: &World, group: Group, depth: usize) -> u32 {
        let at = self.branches.len();
        let inside_out = [Row([f32::INFINITY; WIDTH]), Row([f32::NEG_INFINITY; WIDTH])];
        self.branches.push(Branch { sides: [inside_out; 3], children: [0; WIDTH] });
        for (lane, group) in group.divide(depth >= FREE_DEPTH).into_iter().enumerate() {
            for (axis, [low, high]) in self.branches[at].sides.iter_mut().enumerate() {
                (low.0[lane], high.0[lane]) = (group.bounds.min[axis], group.bounds.max[axis]);
            }
            self.branches[at].children[lane] = match group.items.len() <= WIDTH {
                true => self.leaf(world, group.items),
                false => self.branch(world, group, depth + 1),
            };
        }
        at as u32
    }

    fn leaf(&mut self, world: &World, items: &[Item]) -> u32 {
        let axes = [[Row([0.0; WIDTH]); 4]; 3];
        let mut leaf = Leaf { axes, triangles: [0; WIDTH], count: items.len(), cut_outs: 0 };
        for (lane, item) in items.iter().enumerate() {
            let triangle = &world.triangles[item.triangle as usize];
            let [a, b, c] = triangle.corners;
            for (axis, rows) in leaf.axes.iter_mut().enumerate() {
                for (row, vector) in rows.iter_mut().zip([a, b, c, triangle.normal]) {
                    row.0[lane] = vector[axis];
                }
            }
            leaf.triangles[lane] = item.triangle;
            leaf.cut_outs |= u64::from(world.surface(triangle).alpha_test.is_some()) << lane;
        }
        self.leaves.push(leaf);
        LEAF | (self.leaves.len() as u32 - 1)
    }
}

/// A box that holds the triangle however its corners are rounded on the way into a view.
fn padded(triangle: &Triangle) -> Bounds {
    let Bounds { min, max } = Bounds::around(triangle.corners);
    let slack = min.abs().max(max.abs()).max_element() * (ROUNDING / 4.0);
    Bounds { min: min - slack, max: max + slack }
}

/// A view's line of sight, ready to meet boxes.
pub(super) struct Line<S: Simd> {
    simd: S,
    /// For each axis, where it starts as the side that it enters by sees it, and as the other does.
    origins: [[f32; 2]; 3],
    slowness: [f32; 3],
    /// For each axis, whether it enters by the high side.
    descends: [bool; 3],
}

impl<S: Simd> Line<S> {
    /// It meets every box that it passes within `girth` of.
    #[inline(always)]
    pub fn new(simd: S, view: &View, girth: f32) -> Self {
        // A finite slowness keeps NaN away, on which instruction sets disagree.
        let slowness = view.direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let shift = Vec3::splat(girth).copysign(slowness);
        let (early, late) = (view.origin + shift, view.origin - shift);
        Self {
            simd,
            origins: [[early.x, late.x], [early.y, late.y], [early.z, late.z]],
            slowness: slowness.into(),
            descends: slowness.cmplt(Vec3::ZERO).into(),
        }
    }

    /// A bit for each box that it meets before `reach`, and the depths at which it does.
    #[inline(always)]
    pub fn meets(&self, sides: &[[Row; 2]; 3], reach: f32) -> (u64, [f32; WIDTH]) {
        let (mut enters, mut leaves) =
            (Lanes::splat(self.simd, 0.0), Lanes::splat(self.simd, reach));
        for (axis, sides) in sides.iter().enumerate() {
            let (first, [early, late]) = (usize::from(self.descends[axis]), self.origins[axis]);
            enters = enters.max((sides[first].load(self.simd) - early) * self.slowness[axis]);
            leaves = leaves.min((sides[1 - first].load(self.simd) - late) * self.slowness[axis]);
        }
        let enters = enters * (1.0 - ROUNDING);
        (enters.simd_le(leaves).to_bitmask(), enters.to_array())
    }
}

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes::load_array_ref(simd, &self.0)
    }
}
