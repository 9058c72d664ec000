//! The light that reaches a point, gathered along paths.

mod backs;
mod buried;
mod cache;
mod direct;
mod emitters;
mod occluders;
mod path;
mod probe;
mod scenery;
mod texel;
mod tracer;

pub(crate) use cache::{CacheEntry, IrradianceCache};
pub(crate) use scenery::Scenery;
pub(crate) use tracer::PathTracer;
