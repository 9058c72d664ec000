//! Windows bitmaps.

use zune_bmp::BmpDecoder;
use zune_bmp::zune_core::bytestream::ZCursor;
use zune_bmp::zune_core::options::DecoderOptions;

use super::{damaged, to_rgba};
use crate::texture::check_size;
use crate::{Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let damaged = |error| damaged("BMP", format!("{error:?}"));
    // `check_size` gives the better message.
    let most = i32::MAX as usize;
    let options = DecoderOptions::default().set_max_width(most).set_max_height(most);
    let mut decoder = BmpDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width as u32, height as u32)?;
    let samples = decoder.decode().map_err(damaged)?;
    let channels = samples.len() / (width * height);
    Image::from_rgba8(width as u32, height as u32, to_rgba(samples, channels, u8::MAX))
}
