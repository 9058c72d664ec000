//! Shading: fragments are packed into batches, given their varyings, and handed to a closure.

mod barycentrics;
pub(super) mod batch;
mod fragment;
mod inputs;
pub(super) mod interpolate;
mod outputs;
mod samples;

pub use fragment::{Fragment, Pixel};
pub use inputs::{Inputs, Positions};
pub use outputs::{Colors, Outputs};
