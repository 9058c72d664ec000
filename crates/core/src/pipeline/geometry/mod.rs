//! The geometry phase: from a draw's vertices to primitives on the screen, listed by tile.

mod assemble;
pub(super) mod bins;
pub(super) mod chunk;
mod clip;
pub(super) mod edges;
mod model;
pub(super) mod primitive;
mod setup;
mod viewport;
