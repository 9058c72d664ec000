//! Traces rays by either method.

use goldraster_base::Result;
use goldraster_core::Device;

use super::batched::Batched;
use super::bvh::Bvh;
use super::literal::Literal;
use super::ray::{Hit, Ray};
use crate::options::BakeMethod;
use crate::world::World;

/// Traces ray after ray on one thread, and counts them.
pub(crate) struct Tracer<'a> {
    inner: Method<'a>,
    pub rays: u64,
}

enum Method<'a> {
    Batched(Box<Batched<'a>>),
    Literal(Box<Literal<'a>>),
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a World, bvh: &'a Bvh, method: BakeMethod) -> Self {
        let level = Device::with_current(Device::level);
        let inner = match method {
            BakeMethod::Batched => Method::Batched(Box::new(Batched::new(world, bvh, level))),
            BakeMethod::Literal => Method::Literal(Box::new(Literal::new(world, bvh, level))),
        };
        Self { inner, rays: 0 }
    }

    /// The nearest surface; of several at one depth, the last.
    #[inline(always)]
    pub fn closest_hit(&mut self, ray: &Ray) -> Option<Hit> {
        self.trace::<false>(ray)
    }

    /// Whether the ray hits nothing: the shadow test.
    #[inline(always)]
    pub fn is_unoccluded(&mut self, ray: &Ray) -> bool {
        self.trace::<true>(ray).is_none()
    }

    #[inline(always)]
    fn trace<const ANY: bool>(&mut self, ray: &Ray) -> Option<Hit> {
        self.rays += 1;
        match &mut self.inner {
            Method::Batched(batched) => batched.trace::<ANY>(ray),
            Method::Literal(literal) => literal.trace(ray),
        }
    }

    /// How many rays it traced, unless the pipeline refused one.
    pub fn finish(self) -> Result<u64> {
        match self.inner {
            Method::Batched(_) => Ok(self.rays),
            Method::Literal(literal) => literal.outcome.map(|()| self.rays),
        }
    }
}
