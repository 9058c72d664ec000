//! Picture files.

mod codec;
mod dds;
mod exr;
mod extent;
mod format;
mod jpeg;
mod ktx2;
mod png;
mod reader;
mod samples;
mod stored;
mod tiff;

use std::path::Path;

pub use self::codec::{PictureName, decode_image, encode_picture, picture_text};
pub use self::exr::encode as encode_exr;
pub use self::extent::Extent;
use self::format::Format;
pub use self::png::{encode_png, is_plain_png};
pub use self::stored::Stored;
use super::whole::{read_bytes, write_whole};
use crate::{Error, Image, Result};

impl Image {
    /// Reads a PNG, JPEG, BMP, EXR, TGA, TIFF, WebP, GIF, PNM, HDR, DDS or KTX2 file, whatever its
    /// name ends in.
    ///
    /// Colours are taken as stored, with no gamma or colour profile. More than 8 bits a channel give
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

    /// Like [`Image::open`], for a picture to verify. It refuses a lossy format, and says why. Only
    /// an EXR gives floats, and it gives its whole frame even if it stores only a part.
    pub fn open_shot(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = read_bytes(&path)?;
        let shot = match Format::of(&bytes) {
            Ok(format) if !format.is_exact() => Err(Error::new(format!(
                "a {format} cannot be judged: its compression changes pixels more than a GPU may"
            ))
            .help("take the screenshot again as PNG or BMP; converting this one will not do")),
            Ok(Format::Exr) => Stored::decode(&bytes).and_then(|shot| shot.framed()),
            // 16 bits are clamped to 0..1, so they are not a float target's values.
            _ => decode_image(&bytes).and_then(|shot| match shot.is_float() {
                true => Self::from_rgba8(shot.width(), shot.height(), shot.to_rgba8().into_owned()),
                false => Ok(shot),
            }),
        };
        shot.map_err(|error| error.in_file(path.as_ref()))
    }

    /// Writes an 8-bit `.png` or a 32-bit float `.exr`, whole or not at all. Missing folders are
    /// made.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(&path, encode_picture(self, path.as_ref(), &[])?)
    }
}
