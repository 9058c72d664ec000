//! What a thread traces paths with, and the blended surfaces that a ray passes.

use goldraster_base::{Result, limits};

use super::cache::IrradianceCache;
use super::emitters::Emitters;
use crate::options::BakeOptions;
use crate::trace::{Hit, Ray, Tracer};
use crate::world::World;

pub(crate) struct PathTracer<'a> {
    pub(super) world: &'a World,
    pub(super) emitters: &'a Emitters,
    pub(super) options: &'a BakeOptions,
    /// Where paths may end.
    pub cache: Option<&'a IrradianceCache>,
    /// Among the opaque surfaces.
    pub(super) tracer: Tracer<'a>,
    /// Among the blended ones, if there are any.
    pub(super) panes: Option<Tracer<'a>>,
}

impl PathTracer<'_> {
    /// The share of light that gets along a ray: the shadow test.
    #[inline(always)]
    pub(super) fn transmittance(&mut self, ray: &Ray) -> f32 {
        if !self.tracer.is_unoccluded(ray) {
            return 0.0;
        }
        let mut share = 1.0;
        if self.panes.is_some() {
            self.pass_panes(*ray, |_, opacity| {
                share *= 1.0 - opacity;
                share > 0.0
            });
        }
        share
    }

    /// Shows `goes_on` each blended surface along a ray, with its opacity, until it says no.
    pub(super) fn pass_panes(&mut self, mut ray: Ray, mut goes_on: impl FnMut(Hit, f32) -> bool) {
        let Some(panes) = &mut self.panes else { return };
        for _ in 0..limits::BAKE_BOUNCES {
            let Some(hit) = panes.closest_hit(&ray) else { return };
            let triangle = &self.world.triangles[hit.triangle as usize];
            if !goes_on(hit, self.world.opacity(triangle, hit.barycentrics)) {
                return;
            }
            let origin = triangle.beyond(hit.barycentrics, ray.direction);
            ray = Ray { origin, t_max: ray.t_max - origin.distance(ray.origin), ..ray };
        }
    }

    /// How many rays it has traced among the opaque surfaces.
    pub fn rays(&self) -> u64 {
        self.tracer.rays
    }

    /// How many rays it traced, unless the pipeline refused one.
    pub fn finish(self) -> Result<u64> {
        Ok(self.tracer.finish()? + self.panes.map_or(Ok(0), Tracer::finish)?)
    }
}
