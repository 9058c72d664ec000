//! What all of goldraster's crates share: the error type, the limits and [`Image`].
//!
//! With the feature `files` it also reads and writes files. The rasterizer leaves that off.

mod error;
#[cfg(feature = "files")]
pub mod files;
mod image;
pub mod limits;
mod macros;
pub mod suggest;

pub use error::{Error, ErrorKind, Result, printable};
pub use image::{Image, Pixels, check_size, to_byte};
pub use macros::Named;
