//! Rasterization: which samples a primitive covers, and which of them pass stencil and depth.

pub(super) mod coverage;
pub(super) mod depth;
pub(super) mod depth_stencil;
mod hi_z;
mod model;
pub(super) mod patch;
pub(super) mod plane;
pub(super) mod rasterize;
mod stencil;
