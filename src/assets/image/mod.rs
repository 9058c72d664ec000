//! Picture files.

mod bmp;
mod exr;
mod jpeg;
mod png;

use std::fmt::Display;
use std::path::Path;

pub(crate) use self::exr::encode as encode_exr;
pub(crate) use self::png::{encode_png, png_text};
use super::{read_bytes, write_whole};
use crate::{Error, Image, Result};

impl Image {
    /// Reads a PNG, JPEG, BMP or EXR file, whatever its name ends in.
    ///
    /// Colours are taken as stored, with no gamma or colour profile. A 16-bit PNG and an EXR give
    /// float pixels. Grey fills red, green and blue, and a missing alpha is 1.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        decode_image(&read_bytes(&path)?).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes an 8-bit `.png` or a 32-bit float `.exr`, whole or not at all. Missing folders are
    /// made.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => encode_png(self, &[]),
            Some("exr") => encode_exr(self),
            _ => Err(Error::new("cannot tell which kind of picture to write")
                .help("end the name in `.png`, or in `.exr` for floats")),
        };
        write_whole(path, bytes.map_err(|error| error.in_file(path))?)
    }
}

/// A picture from the bytes of its file.
pub(crate) fn decode_image(bytes: &[u8]) -> Result<Image> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::decode(bytes),
        [0xff, 0xd8, ..] => jpeg::decode(bytes),
        [b'B', b'M', ..] => bmp::decode(bytes),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::decode(bytes),
        [] => Err(Error::new("the file is empty")),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Err(Error::new("this is a Git LFS pointer, not a picture").help("run `git lfs pull`"))
        }
        _ => Err(Error::new("this is not a PNG, JPEG, BMP or EXR picture").help("save it as PNG")),
    }
}

fn damaged(format: &str, cause: impl Display) -> Error {
    Error::new(format!("cannot decode this {format}: {}", cause.to_string().trim()))
        .help("it may be damaged or cut short; save or copy it again")
}

/// Four channels from one (grey), two (grey and alpha), three or four.
fn to_rgba<T: Copy>(samples: Vec<T>, channels: usize, opaque: T) -> Vec<T> {
    let pixels: Vec<[T; 4]> = match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, opaque]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, opaque]).collect(),
        _ => return samples,
    };
    pixels.into_flattened()
}
