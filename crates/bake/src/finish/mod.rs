//! From the texels' samples to a picture.

mod kind;
mod lightmap;
mod pad;
mod quantize;
mod seams;
mod stitch;

pub(crate) use quantize::Quantized;
