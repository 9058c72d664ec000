//! Pictures as their files place them. An EXR may store only a part of its frame, or more than it.

use std::path::Path;

use glam::{I64Vec2, UVec2};

use super::codec::decode_image;
use super::exr::Framing;
use crate::files::whole::read_bytes;
use crate::{Image, Result, check_size};

/// The pixels that a file stores, and where they lie.
pub struct Stored {
    pixels: Image,
    /// `None` unless it is an EXR.
    frame: Option<Framing>,
}

/// A rectangle, in pixels from the top left of a frame.
#[derive(Clone, Copy, PartialEq)]
struct Region {
    start: I64Vec2,
    end: I64Vec2,
}

impl Stored {
    /// A picture that fills its frame.
    pub fn plain(pixels: Image) -> Self {
        Self { pixels, frame: None }
    }

    /// Reads a picture file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// From the bytes of a picture file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Ok(Self { pixels: decode_image(bytes)?, frame: Framing::of(bytes) })
    }

    /// Whether it came from an EXR.
    pub fn is_exr(&self) -> bool {
        self.frame.is_some()
    }

    /// The picture as a viewer shows it.
    pub fn framed(&self) -> Result<Image> {
        self.seen_through(self.display_window())
    }

    /// Both pictures in their frames. Frames of one size grow to hold all that either file stores.
    pub fn aligned_with(&self, other: &Self) -> Result<[Image; 2]> {
        let frame = self.display_window();
        if frame != other.display_window() {
            return Ok([self.framed()?, other.framed()?]);
        }
        let all = frame.union(self.data_window()).union(other.data_window());
        Ok([self.seen_through(all)?, other.seen_through(all)?])
    }

    fn display_window(&self) -> Region {
        let size = self.frame.map_or(self.stored_size(), |frame| frame.size);
        Region { start: I64Vec2::ZERO, end: size }
    }

    fn data_window(&self) -> Region {
        let start = self.frame.map_or(I64Vec2::ZERO, |frame| frame.data_start);
        Region { start, end: start + self.stored_size() }
    }

    fn stored_size(&self) -> I64Vec2 {
        I64Vec2::new(self.pixels.width().into(), self.pixels.height().into())
    }

    /// Every channel that the file has is 0 where it stores nothing.
    fn seen_through(&self, window: Region) -> Result<Image> {
        let data = self.data_window();
        if window == data {
            return Ok(self.pixels.clone());
        }
        let size = UVec2::try_from(window.end - window.start).unwrap_or(UVec2::MAX);
        check_size(size.x, size.y)?;
        let has_alpha = self.frame.is_none_or(|frame| frame.has_alpha);
        let blank = [0.0, 0.0, 0.0, if has_alpha { 0.0 } else { 1.0 }];
        let color = |place: I64Vec2| {
            let stored = UVec2::try_from(place - data.start).ok();
            stored.and_then(|at| self.pixels.pixel(at.x, at.y)).map_or(blank, Into::into)
        };
        let row = |y| (window.start.x..window.end.x).map(move |x| I64Vec2::new(x, y));
        let floats = (window.start.y..window.end.y).flat_map(row).flat_map(color).collect();
        Image::from_rgba32f(size.x, size.y, floats)
    }
}

impl Region {
    fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}
