//! JPEG, baseline and progressive, in integer arithmetic that is the same on every CPU.

use jpeg_decoder::{Decoder, PixelFormat};

use super::format::Format::Jpeg;
use super::samples::{damaged, to_rgba};
use crate::check_size;
use crate::{Error, Image, Result};

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let mut decoder = Decoder::new(bytes);
    decoder.read_info().map_err(|error| damaged(Jpeg, error))?;
    let info = decoder.info().ok_or_else(|| damaged(Jpeg, "it has no frame"))?;
    let (width, height): (u32, u32) = (info.width.into(), info.height.into());
    check_size(width, height)?;
    // The decoder makes up what is missing. No encoder spends less than a bit on 16×8 pixels.
    if u64::from(width) * u64::from(height) > bytes.len() as u64 * 8 * 128 {
        return Err(damaged(Jpeg, format!("it is too short for {width}x{height} pixels")));
    }
    let samples = decoder.decode().map_err(|error| damaged(Jpeg, error))?;
    let pixels = match info.pixel_format {
        PixelFormat::L8 => to_rgba(samples, 1, u8::MAX),
        PixelFormat::RGB24 => to_rgba(samples, 3, u8::MAX),
        PixelFormat::CMYK32 => samples.as_chunks().0.iter().flat_map(from_inks).collect(),
        PixelFormat::L16 => {
            return Err(Error::new("a 16-bit JPEG is not supported").help("save it as PNG"));
        }
    };
    Image::from_rgba8(width, height, pixels)
}

fn from_inks(&[cyan, magenta, yellow, black]: &[u8; 4]) -> [u8; 4] {
    let light = |ink: u8| ((u32::from(!ink) * u32::from(!black) + 127) / 255) as u8;
    [light(cyan), light(magenta), light(yellow), u8::MAX]
}
