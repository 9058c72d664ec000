//! Native code for the runs of short operations between a shader's branches and accesses. It keeps
//! values in the CPU's registers, where the interpreter stores each one.
//!
//! There is a back end for x86-64 with AVX2 or AVX-512. Everywhere else the interpreter does it all.

#[cfg(not(target_arch = "x86_64"))]
mod none;
#[cfg(target_arch = "x86_64")]
mod x86;

mod entry;

pub(super) use entry::{Entry, Work};
#[cfg(not(target_arch = "x86_64"))]
pub(super) use none::{Native, can_do};
#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Native, can_do};
