//! One pass at one point of a texel.

use glam::Vec3;

use super::path::{PathTracer, facing, finite};
use crate::sobol::SobolSampler;
use crate::trace::{Hit, Ray};
use crate::warp::{DirectionSample, Lobe};
use crate::world::Triangle;

impl PathTracer<'_> {
    /// One estimate of the lightmap at a point; `None` if the point is buried.
    pub fn texel(&mut self, point: Hit, sampler: &mut SobolSampler) -> Option<Vec3> {
        let Hit { triangle, barycentrics } = point;
        let triangle = &self.world.triangles[triangle as usize];
        let (origin, normal) = self.smooth(triangle, barycentrics);
        let lobe = Lobe { normal, scatter: self.options.scatter };
        let DirectionSample { direction, pdf } = lobe.sample(sampler.next_2d());
        let mut light = self.emitted(origin, |direction| lobe.pdf(direction), sampler).light;
        for lamp in self.world.lights.iter().filter(|_| !self.options.indirect_only) {
            let lit =
                facing(lamp, origin, normal).filter(|(ray, _)| self.tracer.is_unoccluded(ray));
            light += lit.map_or(Vec3::ZERO, |(_, light)| light);
        }
        let seen = self.follow(Ray::along(origin, direction), pdf, sampler);
        let light = finite(light + seen.light);
        let is_suspect = !seen.reached_sky && light == Vec3::ZERO;
        (!(is_suspect && self.is_buried(origin, triangle.normal))).then_some(light)
    }

    /// How many surfaces one path from the middle of a triangle meets.
    pub fn bounces(&mut self, triangle: u32, sampler: &mut SobolSampler) -> u32 {
        let triangle = &self.world.triangles[triangle as usize];
        let DirectionSample { direction, pdf } =
            Lobe { normal: triangle.normal, scatter: 1.0 }.sample(sampler.next_2d());
        let origin = triangle.ray_origin(Vec3::ONE, triangle.normal);
        self.follow(Ray::along(origin, direction), pdf, sampler).bounces
    }

    /// Where a ray starts, and its normal. On a coarse mesh with smooth normals it rises to the
    /// corners' tangent planes, as Hanika proposed, out of the shadow of the next facet.
    #[inline(always)]
    fn smooth(&mut self, triangle: &Triangle, barycentrics: Vec3) -> (Vec3, Vec3) {
        let flat = triangle.ray_origin(barycentrics, triangle.normal);
        let [a, b, c] = self.world.attributes(triangle);
        if a.normal == b.normal && a.normal == c.normal && a.normal != Vec3::ZERO {
            return (flat, a.normal);
        }
        let rise = |corner: Vec3, normal: Vec3| normal * (corner - flat).dot(normal).max(0.0);
        let [p, q, r] = triangle.corners;
        let rise = rise(p, a.normal) * barycentrics.x
            + rise(q, b.normal) * barycentrics.y
            + rise(r, c.normal) * barycentrics.z;
        let can_rise = flat + rise != flat
            && self.tracer.is_unoccluded(&Ray::between(flat, flat + rise * 1.01));
        (if can_rise { flat + rise } else { flat }, self.world.normal(triangle, barycentrics))
    }
}
