//! Chooses the decoder for a file's bytes, and the encoder for its name.

use std::io::Cursor;
use std::path::Path;

use image::ImageFormat;

use super::{exr, jpeg, png, reader};
use crate::files::paths::extension;
use crate::{Error, Image, Result, check_size};

const SUPPORTED: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::OpenExr];

/// What a file's name says of the picture in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureName {
    /// PNG, JPEG, BMP or EXR.
    Supported,
    /// Another format, such as GIF.
    Unsupported,
}

impl PictureName {
    /// `None` if it is not the name of a picture.
    pub fn of(path: &Path) -> Option<Self> {
        let format = ImageFormat::from_path(path).ok()?;
        Some(if SUPPORTED.contains(&format) { Self::Supported } else { Self::Unsupported })
    }
}

pub(super) fn format_of(first_bytes: &[u8]) -> Result<ImageFormat> {
    if first_bytes.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    let format = image::guess_format(first_bytes).ok().filter(|format| SUPPORTED.contains(format));
    format.ok_or_else(|| {
        Error::new("this is not a PNG, JPEG, BMP or EXR picture").help("save it as PNG")
    })
}

/// A picture from the bytes of its file. Of an EXR, that is the pixels that it stores.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    if let Some(png::Header { size: (width, height), .. }) = png::header(Cursor::new(bytes)) {
        check_size(width, height)?;
    }
    match format_of(bytes)? {
        ImageFormat::Jpeg => jpeg::decode(bytes),
        ImageFormat::OpenExr => exr::decode(bytes),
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
    match format_of(bytes).ok()? {
        ImageFormat::Png => png::text(bytes, keyword),
        ImageFormat::OpenExr => exr::text(bytes, keyword),
        _ => None,
    }
}
