//! How large a picture is, from its header alone. A few bytes can stand for gigabytes of pixels.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use image::ImageDecoder;

use super::format::Format;
use super::{dds, ktx2, png, reader, tiff};
use crate::check_size;
use crate::{Error, Image, Result, limits};

/// Empty for a picture that will be refused when it is decoded.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pixels: u64,
    /// Whether it is decoded to floats.
    pub is_float: bool,
}

impl Extent {
    /// Of a picture that is decoded already.
    pub fn of_image(image: &Image) -> Self {
        Self::new((image.width(), image.height()), image.is_float())
    }

    /// Of the picture in a file.
    pub fn of_file(path: &Path) -> Self {
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        file.map(|file| Self::of_header(BufReader::new(file))).unwrap_or_default()
    }

    /// Of the picture that starts here.
    pub fn of_header(file: impl BufRead + Seek) -> Self {
        read_header(file).unwrap_or_default()
    }

    /// The memory that it takes once it is decoded.
    pub fn bytes(self) -> u64 {
        self.pixels * if self.is_float { 16 } else { 4 }
    }

    /// Refuses pictures that need too many bytes together.
    pub fn check_total(bytes: u64) -> Result<()> {
        if bytes <= limits::PICTURE_BYTES {
            return Ok(());
        }
        let needed = bytes.div_ceil(1 << 20);
        let most = limits::PICTURE_BYTES >> 20;
        Err(Error::new(format!("the pictures need {needed} MiB, and the limit is {most}"))
            .help("use fewer or smaller textures"))
    }

    fn new((width, height): (u32, u32), is_float: bool) -> Self {
        let pixels = check_size(width, height).map_or(0, |()| u64::from(width) * u64::from(height));
        Self { pixels, is_float }
    }
}

fn read_header(mut file: impl BufRead + Seek) -> Option<Extent> {
    Some(match Format::of(file.fill_buf().ok()?).ok()? {
        Format::Png => png::header(file).map(|it| Extent::new(it.size, it.has_16_bits))?,
        Format::Jpeg => {
            let mut decoder = jpeg_decoder::Decoder::new(file);
            let header = decoder.read_info().ok().and_then(|()| decoder.info())?;
            Extent::new((header.width.into(), header.height.into()), false)
        }
        Format::Exr => {
            let headers = exr::meta::MetaData::read_from_buffered(file, false).ok()?.headers;
            let size = headers.iter().map(|it| it.layer_size).max_by_key(|size| size.area())?;
            Extent::new((size.x().try_into().ok()?, size.y().try_into().ok()?), true)
        }
        Format::Tiff => tiff::header(file).map(|(size, is_float)| Extent::new(size, is_float))?,
        Format::Dds => Extent::new(dds::size(file.fill_buf().ok()?)?, false),
        Format::Ktx2 => Extent::new(ktx2::size(file.fill_buf().ok()?)?, false),
        format => {
            let decoder = reader::open(file, format).ok()?;
            Extent::new(decoder.dimensions(), reader::is_deep(&decoder))
        }
    })
}
