//! The `vkCmd` calls.

pub mod bind;
pub mod draw;
pub mod transfer;
