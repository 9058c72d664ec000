//! Writing PNGs, and reading what the `image` crate's reader does not show of them.

use std::io::{BufRead, Cursor, Seek, Write};

use png::{BitDepth, ColorType, Compression, Decoder, Encoder};

use crate::{Error, Image, Result};

/// What the first 33 bytes say. The reader tells nothing until it has come to the pixels.
pub(super) struct Header {
    pub size: (u32, u32),
    pub has_16_bits: bool,
}

pub(super) fn header(file: impl BufRead + Seek) -> Option<Header> {
    let mut decoder = Decoder::new(file);
    let info = decoder.read_header_info().ok()?;
    Some(Header { size: info.size(), has_16_bits: info.bit_depth == BitDepth::Sixteen })
}

/// Whether these are the bytes of an opaque 8-bit PNG that asks a viewer to change no colour.
pub fn is_plain_png(bytes: &[u8]) -> bool {
    let Ok(reader) = Decoder::new(Cursor::new(bytes)).read_info() else { return false };
    let info = reader.info();
    let extras = [
        info.trns.is_some(),
        info.gama_chunk.is_some(),
        info.chrm_chunk.is_some(),
        info.icc_profile.is_some(),
        info.coding_independent_code_points.is_some(),
        info.exif_metadata.is_some(),
        info.is_animated(),
    ];
    info.color_type == ColorType::Rgb
        && info.bit_depth == BitDepth::Eight
        && !extras.contains(&true)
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
    let samples = image.to_rgba8();
    let width = image.width() as usize;
    let rows = samples.as_chunks::<4>().0.chunks(width);
    let is_opaque =
        rows.clone().all(|row| row.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX);
    encoder.set_color(if is_opaque { ColorType::Rgb } else { ColorType::Rgba });
    let mut writer = encoder.write_header()?;
    // Row by row, because filling fresh memory with a copy takes nearly as long as compressing it.
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut colors = vec![[0; 3]; width];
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
pub(super) fn text(bytes: &[u8], keyword: &str) -> Option<String> {
    let reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.clone();
    // Unlike `get_text` alone, this limits how far a chunk may expand.
    chunk.decompress_text().ok()?;
    chunk.get_text().ok()
}
