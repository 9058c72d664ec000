//! Tells a point inside a solid, whose darkness must not leak out, from one in a dark corner.

use glam::Vec3;

use super::tracer::PathTracer;
use crate::trace::{Hit, Ray};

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

impl PathTracer<'_> {
    /// Whether a point is inside a solid, as far as rays on the side of `normal` can tell.
    pub fn is_buried(&mut self, origin: Vec3, normal: Vec3) -> bool {
        let (right, up) = normal.any_orthonormal_pair();
        let mut is_inside = false;
        for [x, y, z] in WAYS_OUT {
            let ray = Ray::along(origin, (right * x + up * y + normal * z).normalize());
            if self.leaves_a_solid(ray) {
                is_inside = true;
            } else if !self.meets_a_joint(ray) {
                return false;
            }
        }
        is_inside
    }

    /// Whether a ray meets two faces back to back, as where a wall stands on a floor. It hits only
    /// the one that is turned to it, so it cannot tell that it left the wall.
    fn meets_a_joint(&mut self, ray: Ray) -> bool {
        let world = self.world;
        let past = |hit: Hit| {
            world.triangles[hit.triangle as usize].beyond(hit.barycentrics, ray.direction)
        };
        let Some(origin) = self.tracer.closest_hit(&ray).map(past) else { return false };
        let next = self.tracer.closest_hit(&Ray { origin, ..ray }).map_or(ray.origin, past);
        let beyond = origin + ray.direction * (origin.distance(next) / 2.0);
        let from_behind = self.tracer.closest_hit(&Ray::along(beyond, -ray.direction));
        from_behind.is_some_and(|hit| {
            world.triangles[hit.triangle as usize].normal.dot(ray.direction) > 0.0
        })
    }

    /// Whether a ray comes to a back that no front before it accounts for.
    pub(super) fn leaves_a_solid(&mut self, mut ray: Ray) -> bool {
        let mut entered = 0;
        for _ in 0..LAYERS {
            let Some(hit) = self.tracer.closest_hit(&ray) else { break };
            let triangle = &self.world.triangles[hit.triangle as usize];
            let is_back = triangle.normal.dot(ray.direction) > 0.0;
            if self.world.has_inside(triangle) {
                entered += if is_back { -1 } else { 1 };
            }
            if entered < 0 {
                return true;
            }
            ray.origin = triangle.beyond(hit.barycentrics, ray.direction);
        }
        false
    }
}
