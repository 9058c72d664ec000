//! Rays, and the two ways of tracing one: both draw it as a view of 1×1 pixels.

mod batched;
mod bvh;
mod literal;
mod ray;
mod row;
mod slabs;
mod split;
#[cfg(test)]
mod tests;
mod tracer;

pub(crate) use bvh::Bvh;
pub(crate) use ray::{Hit, Ray};
pub(crate) use tracer::Tracer;
