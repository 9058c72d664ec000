//! From the texels' samples to pictures.

mod denoise;
mod kind;
mod lightmap;
mod pad;
mod quantize;
mod seams;
mod shadow_mask;
mod stitch;

pub(crate) use lightmap::Pictures;
pub(crate) use quantize::{Encoding, Viewing, encode_directions};
