//! The formats that the `image` crate decodes, of every depth and colour type.

use std::io::{BufRead, Seek};

use image::{ColorType, ImageDecoder, ImageReader, Limits};

use super::format::Format;
use super::samples::{damaged, to_rgba};
use crate::{Image, Result, check_size};

/// What a decoder may spend beside the pixels, such as on a colour profile.
const SCRATCH_BYTES: u64 = 64 << 20;

/// Reads the header, and refuses a size that is past the limit.
pub(super) fn open<'a>(
    file: impl BufRead + Seek + 'a,
    format: Format,
) -> Result<impl ImageDecoder + 'a> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(SCRATCH_BYTES);
    let mut reader = ImageReader::new(file);
    format.in_image_crate().into_iter().for_each(|format| reader.set_format(format));
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|error| damaged(format, error))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height).map(|()| decoder)
}

/// Whether its channels have more than 8 bits.
pub(super) fn is_deep(decoder: &impl ImageDecoder) -> bool {
    let color = decoder.color_type();
    color.bytes_per_pixel() > color.channel_count()
}

pub(super) fn decode(file: impl BufRead + Seek, format: Format) -> Result<Image> {
    let decoder = open(file, format)?;
    let (width, height) = decoder.dimensions();
    let channels = decoder.color_type().channel_count().into();
    let is_deep = is_deep(&decoder);
    let is_float = decoder.color_type() == ColorType::Rgb32F;
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(|error| damaged(format, error))?;
    if is_float {
        let floats = samples.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
        return Image::from_rgba32f(width, height, to_rgba(floats, channels, 1.0));
    }
    if is_deep {
        let float = |&pair| f32::from(u16::from_ne_bytes(pair)) / 65535.0;
        let floats = samples.as_chunks().0.iter().map(float).collect();
        return Image::from_rgba32f(width, height, to_rgba(floats, channels, 1.0));
    }
    Image::from_rgba8(width, height, to_rgba(samples, channels, u8::MAX))
}
