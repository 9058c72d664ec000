//! PNG of every bit depth and colour type, and its text chunks.

use std::io::Cursor;

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use super::{damaged, to_rgba};
use crate::texture::check_size;
use crate::{Error, Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let damaged = |error| damaged("PNG", error);
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(width, height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let channels = frame.color_type.samples();
    if frame.bit_depth == BitDepth::Sixteen {
        let float = |&pair| f32::from(u16::from_be_bytes(pair)) / 65535.0;
        let floats = samples.as_chunks().0.iter().map(float).collect();
        return Image::from_rgba32f(width, height, to_rgba(floats, channels, 1.0));
    }
    Image::from_rgba8(width, height, to_rgba(samples, channels, u8::MAX))
}

/// An 8-bit PNG with a text chunk for each `(keyword, text)`. An opaque image stores no alpha.
pub(crate) fn encode_png(image: &Image, texts: &[(&str, &str)]) -> Result<Vec<u8>> {
    write(image, texts).map_err(|error| Error::new(format!("cannot encode the PNG: {error}")))
}

fn write(image: &Image, texts: &[(&str, &str)]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, image.width(), image.height());
    encoder.set_compression(Compression::Fast);
    for &(keyword, text) in texts {
        encoder.add_itxt_chunk(keyword.into(), text.into())?;
    }
    let mut samples = image.to_rgba8();
    let pixels = samples.as_chunks::<4>().0;
    if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let colors: Vec<_> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        samples = colors.into_flattened().into();
        encoder.set_color(ColorType::Rgb);
    } else {
        encoder.set_color(ColorType::Rgba);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(file)
}

/// The text that [`encode_png`] stored under `keyword`, if these bytes are a PNG that has it.
pub(crate) fn png_text(bytes: &[u8], keyword: &str) -> Option<String> {
    let reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.clone();
    // Unlike `get_text` alone, this limits how far a chunk may expand.
    chunk.decompress_text().ok()?;
    chunk.get_text().ok()
}
