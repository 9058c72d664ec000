//! The formats that the `image` crate decodes: PNG and BMP, of every depth and colour type.

use std::io::{BufRead, Seek};

use image::{ImageDecoder, ImageFormat, ImageReader, Limits};

use super::samples::{damaged, to_rgba};
use crate::{Image, Result, check_size};

/// What a decoder may spend beside the pixels, such as on a colour profile.
const SCRATCH_BYTES: u64 = 64 << 20;

/// Reads the header, and refuses a size that is past the limit.
pub(super) fn open<'a>(
    file: impl BufRead + Seek + 'a,
    format: ImageFormat,
) -> Result<impl ImageDecoder + 'a> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(SCRATCH_BYTES);
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|error| damaged(format, error))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height).map(|()| decoder)
}

pub(super) fn has_16_bits(decoder: &impl ImageDecoder) -> bool {
    let color = decoder.color_type();
    color.bytes_per_pixel() > color.channel_count()
}

pub(super) fn decode(file: impl BufRead + Seek, format: ImageFormat) -> Result<Image> {
    let decoder = open(file, format)?;
    let (width, height) = decoder.dimensions();
    let channels = decoder.color_type().channel_count().into();
    let is_deep = has_16_bits(&decoder);
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(|error| damaged(format, error))?;
    if is_deep {
        let float = |&pair| f32::from(u16::from_ne_bytes(pair)) / 65535.0;
        let floats = samples.as_chunks().0.iter().map(float).collect();
        return Image::from_rgba32f(width, height, to_rgba(floats, channels, 1.0));
    }
    Image::from_rgba8(width, height, to_rgba(samples, channels, u8::MAX))
}
