//! One pass at one point of a texel.

use glam::Vec3;

use super::dice::Dice;
use super::path::{Gatherer, Lobe, facing};
use crate::bake::views::{Sight, View};
use crate::bake::world::Triangle;
use crate::scene::Sides;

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

/// No sample counts for more, so that every mean stays finite.
const BRIGHTEST: f32 = 1e30;

impl Gatherer<'_> {
    /// One estimate of the lightmap at a point; `None` if the point is buried.
    pub fn texel(&mut self, triangle: u32, weights: Vec3, dice: &mut Dice) -> Option<Vec3> {
        let triangle = &self.world.triangles[triangle as usize];
        let (origin, normal) = self.smooth(triangle, weights);
        let lobe = Lobe { normal, scatter: self.options.scatter };
        let (direction, density) = lobe.pick(dice.throw());
        let (_, mut light) = self.emitted(origin, |direction| lobe.density(direction), dice);
        for lamp in self.world.lights.iter().filter(|_| !self.options.indirect_only) {
            let lit = facing(lamp, origin, normal).filter(|(view, _)| self.eye.is_clear(view));
            light += lit.map_or(Vec3::ZERO, |(_, light)| light);
        }
        let seen = self.follow(View::along(origin, direction), density, dice);
        let light = finite(light + seen.light);
        let is_suspect = !seen.reached_sky && light == Vec3::ZERO;
        (!(is_suspect && self.is_buried(origin, triangle.normal))).then_some(light)
    }

    /// How many surfaces one path from the middle of a triangle meets.
    pub fn bounces(&mut self, triangle: u32, dice: &mut Dice) -> u32 {
        let triangle = &self.world.triangles[triangle as usize];
        let (direction, density) =
            Lobe { normal: triangle.normal, scatter: 1.0 }.pick(dice.throw());
        let origin = triangle.stand(Vec3::ONE, triangle.normal);
        self.follow(View::along(origin, direction), density, dice).bounces
    }

    /// Where a view stands, and its normal. On a coarse mesh with smooth normals it rises to the
    /// corners' tangent planes, as Hanika proposed, out of the shadow of the next facet.
    #[inline(always)]
    fn smooth(&mut self, triangle: &Triangle, weights: Vec3) -> (Vec3, Vec3) {
        let (flat, [a, b, c]) =
            (triangle.stand(weights, triangle.normal), self.world.attributes(triangle));
        if a.normal == b.normal && a.normal == c.normal && a.normal != Vec3::ZERO {
            return (flat, a.normal);
        }
        let rise = |corner: Vec3, normal: Vec3| normal * (corner - flat).dot(normal).max(0.0);
        let [p, q, r] = triangle.corners;
        let rise = rise(p, a.normal) * weights.x
            + rise(q, b.normal) * weights.y
            + rise(r, c.normal) * weights.z;
        let can_rise =
            flat + rise != flat && self.eye.is_clear(&View::between(flat, flat + rise * 1.01));
        (if can_rise { flat + rise } else { flat }, self.world.normal(triangle, weights))
    }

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

/// Absurd colours can overflow. NaN becomes black.
#[inline(always)]
pub(super) fn finite(light: Vec3) -> Vec3 {
    if light.is_nan() {
        Vec3::ZERO
    } else {
        light.clamp(Vec3::splat(-BRIGHTEST), Vec3::splat(BRIGHTEST))
    }
}
