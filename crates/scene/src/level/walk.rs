//! Walking: an instance slides along solid boxes, climbs low ones, and touches triggers.
//!
//! Everything here is upright: x and y span the ground, and z is the height.

use glam::{Vec2, Vec3};
use goldraster_base::{Error, Result};

use super::edits::finite;
use super::node::NodeKey;
use super::state::Level;
use super::wave::Event;
use crate::Bounds;
use crate::description::Touch;

/// The share of its own height that a walker can step up.
const STEP: f32 = 0.25;
/// A longer walk takes longer strides. They are swept, so it still passes through nothing.
const MOST_STRIDES: f32 = 10_000.0;

/// A walker's box at one moment.
#[derive(Clone, Copy)]
struct Stance {
    min: Vec3,
    max: Vec3,
    /// The gap that it keeps from walls, which is wider than any rounding.
    skin: Vec3,
}

impl Level {
    /// Walks an instance along the ground, by a distance along each of the ground's two axes.
    /// Returns all that happened, in order.
    ///
    /// It slides along solid boxes, steps onto those no higher than a quarter of its own, and drops
    /// to the highest one below it, if there is one. A box that it starts in does not hold it. Each
    /// node that it comes to touch does what its `touch` says.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// let mut scene = goldraster::Scene::open("scenes/level.toml")?;
    /// let start = scene.level().node("player")?.position;
    /// scene.play(|level| level.walk("player", goldraster::glam::vec2(0.0, -0.5)))?;
    /// assert!(scene.level().node("player")?.position.z < start.z);
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn walk<'k>(&mut self, node: impl Into<NodeKey<'k>>, by: Vec2) -> Result<Vec<Event>> {
        let node = self.walker(node)?;
        finite(self.nodes[node].position + self.up.world(by.extend(0.0)))?;
        let start = self.stance(node);
        let reach = (start.max - start.min).truncate().min_element() / 2.0;
        let strides = (by.abs().max_element() / reach).ceil().clamp(1.0, MOST_STRIDES);
        let mut events = Vec::new();
        for _ in 0..strides as usize {
            for axis in 0..2 {
                if !self.nodes[node].is_destroyed {
                    events.extend(self.stride(node, axis, by[axis] / strides)?);
                }
            }
        }
        Ok(events)
    }

    /// Like [`find`](Self::find), for a node that can walk.
    pub(crate) fn walker<'k>(&self, node: impl Into<NodeKey<'k>>) -> Result<usize> {
        let node = self.instance(node)?;
        self.nodes[node].body.map(|_| node).ok_or_else(|| {
            Error::new(format!("{} has no box to walk with", self.title(node)))
                .help("give it a `mesh` or a `collider`")
        })
    }

    fn stride(&mut self, node: usize, axis: usize, length: f32) -> Result<Vec<Event>> {
        let from = self.stance(node);
        let mut by = Vec3::AXES[axis] * self.clearance(node, from, axis, length);
        by.z = self.rise(node, from.moved(by));
        if by.z > 0.0 && self.hits_head(node, from.moved(by.with_z(0.0)), by.z) {
            by = Vec3::ZERO;
        }
        if by != Vec3::ZERO {
            self.move_to(node, self.nodes[node].position + self.up.world(by))?;
        }
        // The path is level and then upright. A trigger acts as it is entered; an item, at any time.
        let corner = from.moved(by.with_z(0.0));
        let to = self.stance(node);
        let touching = |a: Stance, b| self.near(node, a.sweep(b, 2.0));
        let before = touching(from, from);
        let mut met = touching(from, corner);
        met.extend(touching(corner, to));
        met.sort_unstable();
        met.dedup();
        met.retain(|at| self.nodes[*at].touch == Touch::Collect || !before.contains(at));
        let events = met.into_iter().map(|other| self.touch(other, Some(node)));
        Ok(events.collect::<Result<Vec<_>>>()?.concat())
    }

    /// How much of `length` lies before the first wall.
    fn clearance(&self, node: usize, from: Stance, axis: usize, length: f32) -> f32 {
        let mut path = from.sweep(from.moved(Vec3::AXES[axis] * length), -0.5);
        path.min.z += (from.max.z - from.min.z) * STEP + from.skin.z;
        path.min[axis] -= 2.0 * from.skin[axis];
        path.max[axis] += 2.0 * from.skin[axis];
        let gap = |wall: Bounds| match length > 0.0 {
            true => wall.min[axis] - from.max[axis],
            false => from.min[axis] - wall.max[axis],
        };
        let ahead = self.solids(node, path).map(gap).filter(|&gap| gap >= -from.skin[axis]);
        let room = ahead.map(|gap| (gap - from.skin[axis]).max(0.0)).fold(length.abs(), f32::min);
        room.copysign(length)
    }

    /// How far the ground is above the walker's feet; 0 if there is no ground.
    fn rise(&self, node: usize, at: Stance) -> f32 {
        let knee = at.min.z + (at.max.z - at.min.z) * STEP + at.skin.z;
        let mut column = at.sweep(at, -0.5);
        column.min.z = f32::MIN;
        column.max.z = knee;
        let tops = self.solids(node, column).map(|solid| solid.max.z).filter(|&top| top <= knee);
        let rise = tops.reduce(f32::max).map_or(0.0, |ground| ground - at.min.z);
        if rise.abs() > at.skin.z / 2.0 { rise } else { 0.0 }
    }

    fn hits_head(&self, node: usize, at: Stance, rise: f32) -> bool {
        let path = at.sweep(at.moved(Vec3::Z * rise), -0.5);
        self.solids(node, path).any(|ceiling| ceiling.min.z >= at.max.z - at.skin.z)
    }

    fn solids(&self, walker: usize, within: Bounds) -> impl Iterator<Item = Bounds> {
        let nodes = self.near(walker, within).into_iter().map(|at| &self.nodes[at]);
        let solids = nodes.filter(|node| node.is_solid).filter_map(|node| node.bounds());
        solids.map(|bounds| self.up.upright_box(bounds))
    }

    fn near(&self, walker: usize, within: Bounds) -> Vec<usize> {
        let mut nodes = self.overlapping(self.up.world_box(within));
        nodes.retain(|&node| node != walker);
        nodes
    }

    fn stance(&self, node: usize) -> Stance {
        let Bounds { min, max } =
            self.up.upright_box(self.nodes[node].bounds().unwrap_or_default());
        let skin = ((max - min) / 1024.0).max(min.abs().max(max.abs()) * 1e-6);
        Stance { min, max, skin: skin.max(Vec3::splat(f32::MIN_POSITIVE)) }
    }
}

impl Stance {
    fn moved(self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by, ..self }
    }

    /// The box around both stances, grown by a number of skins.
    fn sweep(self, to: Self, skins: f32) -> Bounds {
        let margin = self.skin * skins;
        Bounds { min: self.min.min(to.min) - margin, max: self.max.max(to.max) + margin }
    }
}
