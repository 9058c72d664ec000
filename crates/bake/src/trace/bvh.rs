//! A bounding volume hierarchy: a tree of boxes over the triangles, with one box or one triangle in each lane.

use goldraster_scene::Bounds;

use super::row::{Row, WIDTH};
use super::split::{Group, Item};
use crate::world::{Instance, ROUNDING, Triangle, World};

/// Below this depth groups are split evenly, which bounds the depth whatever the level.
const FREE_DEPTH: usize = 16;

/// No walk has more branches waiting: the even splits of the largest level take 8 more steps.
pub(super) const MOST_WAITING: usize = ((FREE_DEPTH + 8) * WIDTH).next_power_of_two();

/// Marks a child that is a leaf.
pub(super) const LEAF: u32 = 1 << 31;

pub(crate) struct Bvh {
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
    pub axes: [LeafAxis; 3],
    pub triangles: [u32; WIDTH],
    pub count: usize,
    /// A bit for each lane that has an alpha test.
    pub cut_outs: u64,
}

/// One coordinate of a leaf's triangles.
#[derive(Clone, Copy)]
pub(super) struct LeafAxis {
    pub corners: [Row; 3],
    pub normal: Row,
}

impl Bvh {
    /// Over the instances that it `holds`.
    pub fn new(world: &World, holds: impl Fn(&Instance) -> bool) -> Self {
        let seen = (0..).zip(&world.triangles).filter(|(_, one)| holds(world.instance(one)));
        let mut items: Vec<_> =
            seen.map(|(triangle, one)| Item { bounds: padded(one), triangle }).collect();
        let mut bvh = Self { branches: Vec::new(), leaves: Vec::new() };
        bvh.branch(world, Group::new(&mut items), 0);
        bvh
    }

    fn branch(&mut self, world: &World, group: Group, depth: usize) -> u32 {
        let at = self.branches.len();
        let inside_out = [Row([f32::INFINITY; WIDTH]), Row([f32::NEG_INFINITY; WIDTH])];
        self.branches.push(Branch { sides: [inside_out; 3], children: [0; WIDTH] });
        for (lane, group) in group.divide(depth >= FREE_DEPTH).into_iter().enumerate() {
            for (axis, [low, high]) in self.branches[at].sides.iter_mut().enumerate() {
                low.0[lane] = group.bounds.min[axis];
                high.0[lane] = group.bounds.max[axis];
            }
            self.branches[at].children[lane] = match group.items.len() <= WIDTH {
                true => self.leaf(world, group.items),
                false => self.branch(world, group, depth + 1),
            };
        }
        at as u32
    }

    fn leaf(&mut self, world: &World, items: &[Item]) -> u32 {
        let zeros = Row([0.0; WIDTH]);
        let axes = [LeafAxis { corners: [zeros; 3], normal: zeros }; 3];
        let mut leaf = Leaf { axes, triangles: [0; WIDTH], count: items.len(), cut_outs: 0 };
        for (lane, item) in items.iter().enumerate() {
            let triangle = &world.triangles[item.triangle as usize];
            for (axis, rows) in leaf.axes.iter_mut().enumerate() {
                for (row, corner) in rows.corners.iter_mut().zip(triangle.corners) {
                    row.0[lane] = corner[axis];
                }
                rows.normal.0[lane] = triangle.normal[axis];
            }
            leaf.triangles[lane] = item.triangle;
            leaf.cut_outs |= u64::from(world.instance(triangle).alpha_test.is_some()) << lane;
        }
        self.leaves.push(leaf);
        LEAF | (self.leaves.len() as u32 - 1)
    }
}

/// A box that holds the triangle however its corners are rounded on the way into a ray's space.
fn padded(triangle: &Triangle) -> Bounds {
    let Bounds { min, max } = Bounds::around(triangle.corners);
    let slack = min.abs().max(max.abs()).max_element() * (ROUNDING / 4.0);
    Bounds { min: min - slack, max: max + slack }
}
