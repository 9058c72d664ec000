//! Windows bitmaps.

use std::io::Cursor;

use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;

use super::{damaged, to_rgba};
use crate::check_size;
use crate::{Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(|error| damaged("BMP", error))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let channels = decoder.color_type().channel_count().into();
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(|error| damaged("BMP", error))?;
    Image::from_rgba8(width, height, to_rgba(samples, channels, u8::MAX))
}
