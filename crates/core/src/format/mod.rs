//! Formats: how a texel lies in memory, and how it is loaded and stored on lanes.

mod codec;
mod compressed;
mod float;
pub(crate) mod half;
pub(crate) mod srgb;
mod table;

pub use codec::Words;
pub use srgb::{from_srgb, to_srgb};
pub use table::{Format, Numeric};

pub(crate) use codec::{Field, from_level};
pub(crate) use compressed::decompress;
