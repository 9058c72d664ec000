//! Closures, each held against the same thing in the driver's GLSL.

mod features;
mod rig;
mod samplers;
