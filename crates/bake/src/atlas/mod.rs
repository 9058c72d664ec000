//! Where each triangle lies in the lightmap.

mod arrange;
mod backdrop;
mod charts;
mod faces;
mod first_layout;
mod flatten;
mod footprint;
mod given;
mod layout;
mod overlap;
mod pack;
mod page;
mod plane;
mod report;
mod texels;

pub(crate) use layout::{Atlas, Face, Place};
pub use report::AtlasReport;
pub(crate) use texels::{Cover, CoveredArea, by_texel};
