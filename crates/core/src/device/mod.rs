//! The device: what draws, as opposed to what is drawn.

mod bug;
mod float_flags;
mod handle;
mod model;
mod simd;
mod threads;
mod usage;
mod workers;

pub use bug::Bug;
pub use handle::{Device, DeviceOptions, took_derivative, vectorize};
pub use model::{Anisotropy, Bias, Footprint, GpuModel, Order, Rounding, Snap, Ties};
pub use simd::Simd;
pub use usage::{FastPath, Feature, Usage};
pub use workers::Workers;

pub(crate) use handle::note_derivative;
