//! The light that reaches a point, gathered along paths.

mod buried;
mod emitters;
mod path;
mod probe;
mod scenery;
mod texel;

pub(crate) use scenery::Scenery;
