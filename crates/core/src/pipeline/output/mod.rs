//! The output merger: colours are blended into a tile, and a tile's samples are resolved.

mod blend;
pub(super) mod merge;
mod merge8;
mod model;
pub(super) mod resolve;
