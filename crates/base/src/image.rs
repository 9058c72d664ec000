//! A rectangle of pixels: what a file holds, a texture samples and a target reads back as.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use glam::Vec4;

use crate::{Error, Result, limits};

/// RGBA pixels in rows from the top, as bytes or as floats. Clones share their pixels.
#[derive(Clone, PartialEq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Arc<Pixels>,
}

/// Red, green, blue and alpha for each pixel.
#[derive(Clone, PartialEq)]
pub enum Pixels {
    /// From 0 to 255.
    Bytes(Vec<u8>),
    /// Where 1 is full.
    Floats(Vec<f32>),
}

impl Pixels {
    /// Room for a picture: the memory of `spare` if it fits and nothing else uses it. The values
    /// are whatever was there.
    pub fn recycled(spare: Option<Image>, width: u32, height: u32, is_float: bool) -> Self {
        let fits =
            |old: &Image| (old.width, old.height, old.is_float()) == (width, height, is_float);
        let count = width as usize * height as usize * 4;
        let blank =
            || if is_float { Self::Floats(vec![0.0; count]) } else { Self::Bytes(vec![0; count]) };
        spare.filter(fits).and_then(|old| Arc::into_inner(old.pixels)).unwrap_or_else(blank)
    }
}

impl Image {
    /// An image of 8-bit pixels, four bytes each.
    pub fn from_rgba8(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        check_length(width, height, bytes.len())?;
        Ok(Self::from_pixels(width, height, Pixels::Bytes(bytes)))
    }

    /// An image of float pixels, four numbers each.
    pub fn from_rgba32f(width: u32, height: u32, floats: Vec<f32>) -> Result<Self> {
        check_length(width, height, floats.len())?;
        Ok(Self::from_pixels(width, height, Pixels::Floats(floats)))
    }

    /// An image of 8-bit pixels, from the colour at each `(x, y)`.
    pub fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> Vec4) -> Result<Self> {
        check_size(width, height)?;
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let bytes = places.flat_map(|(x, y)| color(x, y).to_array().map(to_byte)).collect();
        Ok(Self::from_pixels(width, height, Pixels::Bytes(bytes)))
    }

    /// For a caller that has checked the size, and has four values for each pixel.
    pub fn from_pixels(width: u32, height: u32, pixels: impl Into<Arc<Pixels>>) -> Self {
        Self { width, height, pixels: pixels.into() }
    }

    /// Width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Whether the pixels are floats rather than bytes.
    pub fn is_float(&self) -> bool {
        matches!(*self.pixels, Pixels::Floats(_))
    }

    /// The pixel as stored, where 1 is full; `None` outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Vec4> {
        (x < self.width && y < self.height).then(|| {
            let at = (y as usize * self.width as usize + x as usize) * 4;
            Vec4::from_array(std::array::from_fn(|channel| match &*self.pixels {
                Pixels::Bytes(bytes) => f32::from(bytes[at + channel]) / 255.0,
                Pixels::Floats(floats) => floats[at + channel],
            }))
        })
    }

    /// Four bytes a pixel. Floats are clamped and rounded.
    pub fn to_rgba8(&self) -> Cow<'_, [u8]> {
        match &*self.pixels {
            Pixels::Bytes(bytes) => bytes.into(),
            Pixels::Floats(floats) => floats.iter().map(|&channel| to_byte(channel)).collect(),
        }
    }

    /// Four floats a pixel, where 1 is full.
    pub fn to_rgba32f(&self) -> Cow<'_, [f32]> {
        match &*self.pixels {
            Pixels::Bytes(bytes) => bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
            Pixels::Floats(floats) => floats.into(),
        }
    }

    /// The same colours with full alpha, as a screen shows them.
    #[must_use]
    pub fn opaque(mut self) -> Self {
        match Arc::make_mut(&mut self.pixels) {
            Pixels::Bytes(bytes) => bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| {
                *pixel = (u32::from_le_bytes(*pixel) | 0xff00_0000).to_le_bytes();
            }),
            Pixels::Floats(floats) => floats.chunks_exact_mut(4).for_each(|pixel| pixel[3] = 1.0),
        }
        self
    }

    /// The pixels as stored.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// The same, to keep without a copy.
    pub fn into_pixels(self) -> Arc<Pixels> {
        self.pixels
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_float() { "float" } else { "8-bit" };
        write!(f, "Image({}x{}, {kind})", self.width, self.height)
    }
}

/// `floor(c·255 + 0.5)` of the channel clamped to 0..1; NaN gives 0.
#[inline(always)]
pub fn to_byte(channel: f32) -> u8 {
    (channel * 255.0 + 0.5) as u8
}

/// Refuses an empty or oversized picture, before anything is allocated for it.
pub fn check_size(width: u32, height: u32) -> Result<()> {
    let most = limits::IMAGE_SIDE;
    if (1..=most).contains(&width) && (1..=most).contains(&height) {
        return Ok(());
    }
    Err(Error::new(format!("a picture cannot be {width}x{height} pixels"))
        .help(format!("each side must be from 1 to {most}")))
}

fn check_length(width: u32, height: u32, length: usize) -> Result<()> {
    check_size(width, height)?;
    let needed = width as usize * height as usize * 4;
    if length == needed {
        return Ok(());
    }
    Err(Error::new(format!("a {width}x{height} image needs {needed} values, but got {length}"))
        .help("give red, green, blue and alpha for each pixel, with no padding between rows"))
}
