//! PNG of every bit depth and colour type, and its text chunks.

use std::io::{Cursor, Write};

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use super::{damaged, to_rgba};
use crate::check_size;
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
pub fn encode_png(image: &Image, texts: &[(&str, &str)]) -> Result<Vec<u8>> {
    write(image, texts).map_err(|error| Error::new(format!("cannot encode the PNG: {error}")))
}

fn write(image: &Image, texts: &[(&str, &str)]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, image.width(), image.height());
    encoder.set_compression(Compression::Fast);
    for &(keyword, text) in texts {
        encoder.add_itxt_chunk(keyword.into(), text.into())?;
    }
    let (samples, width) = (image.to_rgba8(), image.width() as usize);
    let rows = samples.as_chunks::<4>().0.chunks(width);
    let is_opaque =
        rows.clone().all(|row| row.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX);
    encoder.set_color(if is_opaque { ColorType::Rgb } else { ColorType::Rgba });
    let mut writer = encoder.write_header()?;
    // Row by row, because filling fresh memory with a copy takes nearly as long as compressing it.
    let (mut stream, mut colors) = (writer.stream_writer_with_size(1 << 16)?, vec![[0; 3]; width]);
    for row in rows {
        if is_opaque {
            colors.iter_mut().zip(row).for_each(|(color, &[r, g, b, _])| *color = [r, g, b]);
        }
        stream.write_all(if is_opaque { colors.as_flattened() } else { row.as_flattened() })?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(file)
}

/// The text that [`encode_png`] stored under `keyword`, if these bytes are a PNG that has it.
pub fn png_text(bytes: &[u8], keyword: &str) -> Option<String> {
    let reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.clone();
    // Unlike `get_text` alone, this limits how far a chunk may expand.
    chunk.decompress_text().ok()?;
    chunk.get_text().ok()
}
