//! TIFF: the first picture, grey or RGB, plain or packed without loss.

use std::io::{Cursor, Read, Seek};

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::{ColorType, TiffError};

use super::format::Format;
use super::samples::{damaged, to_rgba};
use crate::{Error, Image, Result, check_size, limits};

/// Its size, and whether it is decoded to floats.
pub(super) fn header(file: impl Read + Seek) -> Option<((u32, u32), bool)> {
    let mut decoder = Decoder::new(file).ok()?;
    Some((decoder.dimensions().ok()?, decoder.colortype().ok()?.bit_depth() > 8))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let other_kind = || {
        Error::new("this kind of TIFF is not read").help(
            "save it as grey or RGB of 8 bits or more, with LZW or ZIP compression, or as PNG",
        )
    };
    let fault = |error| match error {
        TiffError::UnsupportedError(_) => other_kind(),
        error => damaged(Format::Tiff, error),
    };
    let mut most = Limits::default();
    most.decoding_buffer_size = usize::try_from(limits::TARGET_BYTES).unwrap_or(usize::MAX);
    most.intermediate_buffer_size = bytes.len();
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(fault)?.with_limits(most);
    let (width, height) = decoder.dimensions().map_err(fault)?;
    check_size(width, height)?;
    let channels = match decoder.colortype().map_err(fault)? {
        ColorType::Gray(8..) => 1,
        ColorType::GrayA(8..) | ColorType::Multiband { bit_depth: 8.., num_samples: 2 } => 2,
        ColorType::RGB(8..) => 3,
        ColorType::RGBA(8..) => 4,
        _ => return Err(other_kind()),
    };
    let count = width as usize * height as usize * channels;
    let floats = match decoder.read_image().map_err(fault)? {
        DecodingResult::U8(samples) if samples.len() == count => {
            return Image::from_rgba8(width, height, to_rgba(samples, channels, u8::MAX));
        }
        DecodingResult::U16(samples) if samples.len() == count => {
            samples.into_iter().map(|sample| f32::from(sample) / 65535.0).collect()
        }
        DecodingResult::F32(samples) if samples.len() == count => samples,
        _ => return Err(other_kind()),
    };
    Image::from_rgba32f(width, height, to_rgba(floats, channels, 1.0))
}
