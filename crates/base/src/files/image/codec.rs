//! Chooses the decoder for a file's bytes, and the encoder for its name.

use std::io::Cursor;
use std::path::Path;

use image::ImageFormat;

use super::format::Format;
use super::{dds, exr, jpeg, ktx2, png, reader, tiff};
use crate::files::paths::extension;
use crate::{Error, Image, Result, check_size};

/// What a file's name says of the picture in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureName {
    /// A format that screenshots are saved in, and that is read.
    Supported,
    /// Another format, such as AVIF, or one that may hold more than one picture, such as GIF.
    Unsupported,
}

impl PictureName {
    /// `None` if it is not the name of a picture.
    pub fn of(path: &Path) -> Option<Self> {
        match Format::from_image_crate(ImageFormat::from_path(path).ok()?) {
            None | Some(Format::Gif | Format::Dds) => Some(Self::Unsupported),
            Some(_) => Some(Self::Supported),
        }
    }
}

/// A picture from the bytes of its file. Of an EXR, that is the pixels that it stores.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    if let Some(png::Header { size: (width, height), .. }) = png::header(Cursor::new(bytes)) {
        check_size(width, height)?;
    }
    match Format::of(bytes)? {
        Format::Jpeg => jpeg::decode(bytes),
        Format::Exr => exr::decode(bytes),
        Format::Tiff => tiff::decode(bytes),
        Format::Dds => dds::decode(bytes),
        Format::Ktx2 => ktx2::decode(bytes),
        format => reader::decode(Cursor::new(bytes), format),
    }
}

/// A PNG or an EXR, as `path` asks, that holds each `(keyword, text)`.
pub fn encode_picture(image: &Image, path: &Path, texts: &[(&str, &str)]) -> Result<Vec<u8>> {
    let bytes = match extension(path).as_str() {
        "png" => png::encode_png(image, texts),
        "exr" => exr::encode_with(image, texts),
        _ => Err(Error::new("cannot tell which kind of picture to write")
            .help("end the name in `.png`, or in `.exr` for floats")),
    };
    bytes.map_err(|error| error.in_file(path))
}

/// The text that [`encode_picture`] stored under `keyword`, if these bytes have it.
pub fn picture_text(bytes: &[u8], keyword: &str) -> Option<String> {
    match Format::of(bytes).ok()? {
        Format::Png => png::text(bytes, keyword),
        Format::Exr => exr::text(bytes, keyword),
        _ => None,
    }
}
