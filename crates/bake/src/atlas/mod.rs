//! Where each triangle lies in the lightmap.

mod arrange;
mod charts;
mod crowding;
mod flatten;
mod given;
mod layout;
mod overlap;
mod pack;
mod plane;
mod texels;

pub(crate) use layout::{Atlas, Place};
pub(crate) use texels::{Cover, CoveredArea, by_texel};
