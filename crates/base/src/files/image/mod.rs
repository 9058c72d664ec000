//! Picture files.

mod bmp;
mod exr;
mod extent;
mod jpeg;
mod png;

use std::fmt::Display;
use std::path::Path;

pub use self::exr::encode as encode_exr;
pub use self::extent::Extent;
pub use self::png::{encode_png, png_text};
use super::{extension, read_bytes, write_whole};
use crate::{Error, Image, Result};

impl Image {
    /// Reads a PNG, JPEG, BMP or EXR file, whatever its name ends in.
    ///
    /// Colours are taken as stored, with no gamma or colour profile. A 16-bit PNG and an EXR give
    /// float pixels. Grey fills red, green and blue, and a missing alpha is 1.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # let temporary = tempfile::tempdir().unwrap();
    /// # let copy = temporary.path().join("copy.png");
    /// let image = goldraster::Image::open("golden/features/triangle.png")?;
    /// image.save(&copy)?;
    /// assert_eq!(goldraster::Image::open(&copy)?, image);
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        decode_image(&read_bytes(&path)?).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Like [`Image::open`], for a picture to verify. It refuses a JPEG, and says why. Only an EXR
    /// gives floats.
    pub fn open_shot(path: impl AsRef<Path>) -> Result<Self> {
        match read_bytes(&path)?.as_slice() {
            [0xff, 0xd8, ..] => Err(Error::new(
                "a JPEG cannot be judged: its compression changes pixels more than a GPU may",
            )
            .help("take the screenshot again as PNG or BMP; converting this one will not do")),
            // Its 16 bits are clamped to 0..1, so they are not a float target's values.
            png @ [0x89, b'P', ..] => decode_image(png).and_then(|shot| {
                Self::from_rgba8(shot.width(), shot.height(), shot.to_rgba8().into_owned())
            }),
            bytes => decode_image(bytes),
        }
        .map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes an 8-bit `.png` or a 32-bit float `.exr`, whole or not at all. Missing folders are
    /// made.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = match extension(path).as_str() {
            "png" => encode_png(self, &[]),
            "exr" => encode_exr(self),
            _ => Err(Error::new("cannot tell which kind of picture to write")
                .help("end the name in `.png`, or in `.exr` for floats")),
        };
        write_whole(path, bytes.map_err(|error| error.in_file(path))?)
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Png,
    Jpeg,
    Bmp,
    Exr,
}

impl Kind {
    fn of(first_bytes: &[u8]) -> Result<Self> {
        match first_bytes {
            [0x89, b'P', b'N', b'G', ..] => Ok(Self::Png),
            [0xff, 0xd8, ..] => Ok(Self::Jpeg),
            [b'B', b'M', ..] => Ok(Self::Bmp),
            [0x76, 0x2f, 0x31, 0x01, ..] => Ok(Self::Exr),
            [] => Err(Error::new("the file is empty")),
            _ => {
                Err(Error::new("this is not a PNG, JPEG, BMP or EXR picture")
                    .help("save it as PNG"))
            }
        }
    }
}

/// A picture from the bytes of its file.
pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    match Kind::of(bytes)? {
        Kind::Png => png::decode(bytes),
        Kind::Jpeg => jpeg::decode(bytes),
        Kind::Bmp => bmp::decode(bytes),
        Kind::Exr => exr::decode(bytes),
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
