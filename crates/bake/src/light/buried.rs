//! Tells a point inside a solid, whose darkness must not leak out, from one in a dark corner.

use glam::Vec3;

use super::path::Gatherer;
use crate::views::{Sight, View};
use goldraster_scene::scene::Sides;

/// Where to look for a way out: across, across and up. Most graze the surface, since that is how a
/// point under a low shelf differs from a buried one.
#[rustfmt::skip]
const WAYS_OUT: [[f32; 3]; 13] = [
    [0.02, 0.01, 1.0],
    [1.0, 0.1, 0.03], [-1.0, -0.1, 0.03], [-0.1, 1.0, 0.03], [0.1, -1.0, 0.03],
    [0.9, 1.1, 0.1], [-0.9, -1.1, 0.1], [-1.1, 0.9, 0.1], [1.1, -0.9, 0.1],
    [1.0, 0.5, 0.8], [-1.0, -0.5, 0.8], [-0.5, 1.0, 0.8], [0.5, -1.0, 0.8],
];

/// How many surfaces a way out is followed through, where solids overlap.
const LAYERS: usize = 5;

impl Gatherer<'_> {
    /// Whether a point is inside a solid, as far as views on the side of `normal` can tell.
    pub fn is_buried(&mut self, origin: Vec3, normal: Vec3) -> bool {
        let (right, up) = normal.any_orthonormal_pair();
        let mut is_inside = false;
        for [x, y, z] in WAYS_OUT {
            let view = View::along(origin, (right * x + up * y + normal * z).normalize());
            if self.leaves_a_solid(view) {
                is_inside = true;
            } else if !self.meets_a_joint(view) {
                return false;
            }
        }
        is_inside
    }

    /// Whether a view meets two faces back to back, as where a wall stands on a floor. It sees only
    /// the one that is turned to it, so it cannot tell that it left the wall.
    fn meets_a_joint(&mut self, view: View) -> bool {
        let world = self.world;
        let past = |sight: Sight| {
            let triangle = &world.triangles[sight.triangle as usize];
            let side = triangle.normal.dot(view.direction).signum();
            triangle.stand(sight.weights, triangle.normal * side)
        };
        let Some(origin) = self.eye.see(&view).map(past) else { return false };
        let next = self.eye.see(&View { origin, ..view }).map_or(view.origin, past);
        let beyond = origin + view.direction * (origin.distance(next) / 2.0);
        let from_behind = self.eye.see(&View::along(beyond, -view.direction));
        from_behind.is_some_and(|sight| {
            world.triangles[sight.triangle as usize].normal.dot(view.direction) > 0.0
        })
    }

    /// Whether a line of sight comes to a back that no front before it accounts for.
    fn leaves_a_solid(&mut self, mut view: View) -> bool {
        let mut entered = 0;
        for _ in 0..LAYERS {
            let Some(sight) = self.eye.see(&view) else { break };
            let triangle = &self.world.triangles[sight.triangle as usize];
            let is_back = triangle.normal.dot(view.direction) > 0.0;
            if self.world.surface(triangle).sides != Sides::Leaf {
                entered += if is_back { -1 } else { 1 };
            }
            if entered < 0 {
                return true;
            }
            let beyond = if is_back { triangle.normal } else { -triangle.normal };
            view.origin = triangle.stand(sight.weights, beyond);
        }
        false
    }
}
