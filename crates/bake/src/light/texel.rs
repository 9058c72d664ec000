//! One pass at one point of a texel.

use glam::Vec3;

use super::path::{Gatherer, facing, finite};
use crate::dice::Dice;
use crate::spread::Lobe;
use crate::views::View;
use crate::world::Triangle;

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
}
