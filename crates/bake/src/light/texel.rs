//! The samples of one point of a surface.

use glam::{Vec2, Vec3, Vec4};

use super::path::finite;
use super::tracer::PathTracer;
use crate::sobol::SobolSampler;
use crate::tally::Sample;
use crate::trace::Ray;
use crate::warp::{DirectionSample, Lobe};
use crate::world::SurfacePoint;

/// A sample tests the shadows of at most this many lamps.
const MOST_LAMPS: usize = 8;

/// Where a point's rays start, and which way they go.
#[derive(Clone, Copy)]
pub(crate) struct Receiver {
    origin: Vec3,
    lobe: Lobe,
    /// That of its triangle.
    flat_normal: Vec3,
    takes_lamps: bool,
}

impl PathTracer<'_> {
    /// A point as a bounce sees it.
    #[inline(always)]
    pub fn flat(&self, point: SurfacePoint) -> Receiver {
        let (origin, normal) = self.world.above(point);
        let lobe = Lobe { normal, scatter: 1.0 };
        Receiver { origin, lobe, flat_normal: normal, takes_lamps: true }
    }

    /// A point as its texel sees it. On a coarse mesh with smooth normals it rises to the corners'
    /// tangent planes, as Hanika proposed, out of the shadow of the next facet.
    #[inline(always)]
    pub fn smooth(&mut self, point: SurfacePoint) -> Receiver {
        let mut receiver = self.flat(point);
        receiver.lobe.scatter = self.options.scatter;
        receiver.takes_lamps = !self.options.indirect_only;
        let triangle = &self.world.triangles[point.triangle as usize];
        let [a, b, c] = self.world.attributes(triangle).map(|it| it.normal * point.side());
        if a == b && a == c && a != Vec3::ZERO {
            receiver.lobe.normal = a;
            return receiver;
        }
        let flat = receiver.origin;
        let rise = |corner: Vec3, normal: Vec3| normal * (corner - flat).dot(normal).max(0.0);
        let [p, q, r] = triangle.corners;
        let Vec3 { x, y, z } = point.barycentrics;
        let rise = rise(p, a) * x + rise(q, b) * y + rise(r, c) * z;
        if flat + rise != flat && self.tracer.is_unoccluded(&Ray::between(flat, flat + rise * 1.01))
        {
            receiver.origin += rise;
        }
        receiver.lobe.normal = self.world.normal(point);
        receiver
    }

    /// Whether anything but a chance ray brings light.
    pub fn has_direct_light(&self) -> bool {
        !self.world.lights.is_empty() || !self.emitters.is_empty() || self.world.sky.is_uneven()
    }

    /// The light of the rays that are aimed at its sources.
    #[inline(always)]
    pub fn direct(&mut self, at: &Receiver, sampler: &mut SobolSampler) -> Sample {
        let Receiver { origin, lobe, .. } = *at;
        let mut sample = Sample::default();
        let mut add = |light, direction| sample.add(finite(light), direction, lobe.normal);
        self.glowing(origin, |way| lobe.pdf(way), sampler, |beam| add(beam.light, beam.direction));
        if at.takes_lamps {
            self.lamps([origin, lobe.normal], MOST_LAMPS, sampler, |_, beam, share| {
                add(beam.light * share, beam.direction);
            });
        }
        sample
    }

    /// All other light, times `weight`, from one path. `way` picks its direction.
    #[inline(always)]
    pub fn indirect(
        &mut self,
        at: &Receiver,
        (way, weight): (Vec2, f32),
        sampler: &mut SobolSampler,
    ) -> Sample {
        let DirectionSample { direction, pdf } = at.lobe.sample(way);
        let seen = self.follow(Ray::along(at.origin, direction), pdf, sampler);
        let mut sample = Sample::default();
        sample.add(finite(seen.light * weight), direction, at.lobe.normal);
        sample
    }

    /// For each channel of the shadow mask: the light of its lamps that arrives, and that which
    /// would with no shadow.
    pub fn shadows(&mut self, at: &Receiver, sampler: &mut SobolSampler) -> [Vec4; 2] {
        let [mut arrives, mut whole] = [Vec4::ZERO; 2];
        self.lamps([at.origin, at.lobe.normal], MOST_LAMPS, sampler, |lamp, beam, share| {
            let strength = finite(beam.light).abs().element_sum();
            arrives[usize::from(lamp.shadow_channel)] += strength * share;
            whole[usize::from(lamp.shadow_channel)] += strength;
        });
        [arrives, whole]
    }

    pub fn is_in_a_solid(&mut self, at: &Receiver) -> bool {
        self.is_buried(at.origin, at.flat_normal)
    }

    /// How many surfaces one path from a point meets.
    pub fn bounces(&mut self, at: &Receiver, sampler: &mut SobolSampler) -> u32 {
        let DirectionSample { direction, pdf } = at.lobe.sample(sampler.next_2d());
        self.follow(Ray::along(at.origin, direction), pdf, sampler).bounces
    }

    /// What one point has around it.
    pub(super) fn outlook(&mut self, at: &Receiver, sampler: &mut SobolSampler) -> Outlook {
        let direct = self.direct(at, sampler).light;
        let DirectionSample { direction, pdf } = at.lobe.sample(sampler.next_2d());
        let seen = self.follow(Ray::along(at.origin, direction), pdf, sampler);
        Outlook {
            is_lit: seen.reached_sky || direct + seen.light != Vec3::ZERO,
            is_only_sky: seen.reached_sky && seen.bounces == 0 && direct == Vec3::ZERO,
        }
    }
}

pub(super) struct Outlook {
    /// Whether light gets there, or could from the sky.
    pub is_lit: bool,
    pub is_only_sky: bool,
}
