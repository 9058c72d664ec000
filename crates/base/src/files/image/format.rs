//! The formats of pictures, and telling one from a file's first bytes.

use image::ImageFormat;

use crate::{Error, Result, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    Bmp,
    Exr,
    Tga,
    Tiff,
    WebP,
    Gif,
    Pnm,
    Hdr,
    Dds,
    Ktx2,
}

names!(Format, "picture format": Png = "PNG", Jpeg = "JPEG", Bmp = "BMP", Exr = "EXR", Tga = "TGA",
    Tiff = "TIFF", WebP = "WebP", Gif = "GIF", Pnm = "PNM", Hdr = "HDR", Dds = "DDS", Ktx2 = "KTX2");

/// What the `image` crate calls them.
const KNOWN: [(Format, ImageFormat); 11] = [
    (Format::Png, ImageFormat::Png),
    (Format::Jpeg, ImageFormat::Jpeg),
    (Format::Bmp, ImageFormat::Bmp),
    (Format::Exr, ImageFormat::OpenExr),
    (Format::Tga, ImageFormat::Tga),
    (Format::Tiff, ImageFormat::Tiff),
    (Format::WebP, ImageFormat::WebP),
    (Format::Gif, ImageFormat::Gif),
    (Format::Pnm, ImageFormat::Pnm),
    (Format::Hdr, ImageFormat::Hdr),
    (Format::Dds, ImageFormat::Dds),
];

impl Format {
    pub fn of(first_bytes: &[u8]) -> Result<Self> {
        let known = image::guess_format(first_bytes).ok().and_then(Self::from_image_crate);
        match (known, first_bytes) {
            (_, []) => Err(Error::new("the file is empty")),
            (Some(format), _) => Ok(format),
            (_, [0xab, b'K', b'T', b'X', b' ', b'2', ..]) => Ok(Self::Ktx2),
            (_, [b'#', b'?', b'R', b'G', b'B', b'E', ..]) => Ok(Self::Hdr),
            // A TGA has no mark, but few values for its palette, its kind and its depth.
            (_, [_, 0 | 1, 1..=3 | 9..=11, ..])
                if matches!(first_bytes.get(16), Some(8 | 15 | 16 | 24 | 32)) =>
            {
                Ok(Self::Tga)
            }
            _ => {
                let all: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
                Err(Error::new("this is not a picture in a format that is read")
                    .help(format!("save it as one of {}", all.join(", "))))
            }
        }
    }

    pub fn from_image_crate(theirs: ImageFormat) -> Option<Self> {
        KNOWN.iter().find(|known| known.1 == theirs).map(|known| known.0)
    }

    pub fn in_image_crate(self) -> Option<ImageFormat> {
        KNOWN.iter().find(|known| known.0 == self).map(|known| known.1)
    }

    /// Whether every file of it holds exactly the pixels that it was given.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Png | Self::Bmp | Self::Exr | Self::Tga | Self::Tiff | Self::Pnm)
    }
}
