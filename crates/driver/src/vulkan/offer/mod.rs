//! What the device says of itself. None of it depends on the machine, since programs branch on it.

pub mod extensions;
pub mod features;
pub mod formats;
pub mod identity;
pub mod limits;
