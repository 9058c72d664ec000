//! The short way to choose threads and an instruction set.

use std::ops::Deref;

use super::{Device, DeviceOptions, Simd};
use crate::Result;

/// A [`Device`] with a chosen number of threads on a chosen instruction set. Neither changes a bit
/// of any result.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{Pass, Simd, Target, Workers};
///
/// let mut target = Target::new(64, 64)?;
/// Workers::new(1, Simd::Baseline)?.run(|| Pass::new().render(&mut target))?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Workers(Device);

impl Workers {
    /// Starts the threads; 0 asks for one a core. An instruction set that the CPU lacks is an error.
    pub fn new(threads: usize, simd: Simd) -> Result<Self> {
        Device::new(DeviceOptions { threads, simd, ..DeviceOptions::default() }).map(Self)
    }
}

impl Deref for Workers {
    type Target = Device;

    fn deref(&self) -> &Device {
        &self.0
    }
}
