//! Which way is up, and which boxes meet.

use std::sync::OnceLock;

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Level, LevelNode};
use crate::Bounds;

/// From the nearest depth that a room shows to the farthest.
const ROOM_DEPTH: f32 = 32_000.0;

/// The axis along which heights are measured. The other two, in order, span the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Up {
    pub axis: usize,
    /// -1 if heights grow against the axis.
    pub sign: f32,
    /// Whether the level is a 2D room, whose z only sorts what is drawn.
    pub is_room: bool,
}

impl Default for Up {
    fn default() -> Self {
        Self { axis: 1, sign: 1.0, is_room: false }
    }
}

impl Up {
    pub const ROOM: Self = Self { axis: 2, sign: -1.0, is_room: true };

    pub fn nearest(direction: Vec3) -> Self {
        let axis = direction.abs().max_position();
        Self { axis, sign: direction[axis].signum(), is_room: false }
    }

    /// In a room a box reaches through every depth, so that layers meet.
    pub fn room_height(self) -> Option<[f32; 2]> {
        self.is_room.then_some([-ROOM_DEPTH, ROOM_DEPTH])
    }

    /// A point of the world as two ground coordinates and a height.
    pub fn upright(self, point: Vec3) -> Vec3 {
        let [a, b] = self.ground();
        Vec3::new(point[a], point[b], point[self.axis] * self.sign)
    }

    /// The way back.
    pub fn world(self, upright: Vec3) -> Vec3 {
        let ([a, b], mut point) = (self.ground(), Vec3::splat(upright.z * self.sign));
        (point[a], point[b]) = (upright.x, upright.y);
        point
    }

    pub fn upright_box(self, bounds: Bounds) -> Bounds {
        Bounds::around([bounds.min, bounds.max].map(|corner| self.upright(corner)))
    }

    pub fn world_box(self, upright: Bounds) -> Bounds {
        Bounds::around([upright.min, upright.max].map(|corner| self.world(corner)))
    }

    /// A point of the world, seen from above.
    pub fn on_ground(self, point: Vec3) -> glam::Vec2 {
        self.upright(point).truncate()
    }

    fn ground(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self.axis]
    }
}

/// In doubles, where no float's box has a volume that overflows.
type Entry = GeomWithData<Rectangle<[f64; 3]>, usize>;

/// The broad phase: an R-tree of every box. It is built when first asked, so drawing pays nothing.
#[derive(Clone, Default)]
pub(super) struct Boxes(OnceLock<RTree<Entry>>);

impl Boxes {
    pub fn insert(&mut self, number: usize, node: &LevelNode) {
        if let (Some(tree), Some(entry)) = (self.0.get_mut(), entry(number, node)) {
            tree.insert(entry);
        }
    }

    pub fn remove(&mut self, number: usize, node: &LevelNode) {
        if let (Some(tree), Some(entry)) = (self.0.get_mut(), entry(number, node)) {
            tree.remove(&entry);
        }
    }
}

fn entry(number: usize, node: &LevelNode) -> Option<Entry> {
    node.bounds().map(|bounds| Entry::new(envelope(bounds).into(), number))
}

fn envelope(Bounds { min, max }: Bounds) -> AABB<[f64; 3]> {
    AABB::from_corners(min.as_dvec3().into(), max.as_dvec3().into())
}

impl Level {
    /// The numbers, in order, of the instances whose boxes overlap or touch `bounds`. Hidden and
    /// destroyed ones are left out.
    pub fn overlapping(&self, bounds: Bounds) -> Vec<usize> {
        let entries = || self.nodes.iter().enumerate().filter_map(|(at, node)| entry(at, node));
        let tree = self.boxes.0.get_or_init(|| RTree::bulk_load(entries().collect()));
        let met = tree.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.data);
        let mut met: Vec<_> = met.filter(|&node| self.nodes[node].is_present()).collect();
        met.sort_unstable();
        met
    }

    /// Every pair of instances that are [`overlapping`](Self::overlapping), once and in order.
    pub fn collisions(&self) -> Vec<[usize; 2]> {
        let present = self.nodes.iter().enumerate().filter(|(_, node)| node.is_present());
        let pairs = |(first, node): (usize, &LevelNode)| {
            let met = node.bounds().into_iter().flat_map(|bounds| self.overlapping(bounds));
            met.filter(move |&second| second > first).map(move |second| [first, second])
        };
        present.flat_map(pairs).collect()
    }
}
