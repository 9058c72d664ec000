//! KTX2 with Basis Universal's ETC1S or UASTC inside, as glTF uses it. Only the largest level is read.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use super::format::Format;
use super::samples::{damaged, word};
use crate::{Error, Image, Result, check_size};

/// Where the header has the format, which is 0 for Basis Universal; the width; and how long the
/// first level is once it is unpacked.
const VK_FORMAT: usize = 12;
const WIDTH: usize = 20;
const UNPACKED_BYTES: usize = 96;

pub(super) fn size(header: &[u8]) -> Option<(u32, u32)> {
    word(header, WIDTH).zip(word(header, WIDTH + 4))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let cut_short = || damaged(Format::Ktx2, "it ends too soon");
    let (width, height) = size(bytes).ok_or_else(cut_short)?;
    check_size(width, height)?;
    // Four bytes a texel is more than any block takes, and leaves room for a few layers.
    let most = (width + 4) * (height + 4) * 4;
    let unpacked = word(bytes, UNPACKED_BYTES).zip(word(bytes, UNPACKED_BYTES + 4));
    let (low, high) = unpacked.ok_or_else(cut_short)?;
    if word(bytes, VK_FORMAT) != Some(0) || low > most || high > 0 {
        return Err(Error::new("this KTX2 is not one picture in Basis Universal's compression")
            .help("encode it as ETC1S or UASTC, or save it as PNG"));
    }
    let pixels = Transcoder::new(bytes)
        .and_then(|file| file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    match pixels {
        Ok(pixels) => Image::from_rgba8(width, height, pixels),
        Err(basisu::Error::Truncated) => Err(cut_short()),
        Err(basisu::Error::InvalidData) => Err(damaged(Format::Ktx2, "its data is not valid")),
        Err(_) => Err(Error::new("this KTX2 holds a video or floats, which are not read")
            .help("save it as PNG or EXR")),
    }
}
