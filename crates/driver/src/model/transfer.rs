//! Copies, blits, resolves and clears, which run outside passes. Each has one region.

use std::ops::Range;
use std::sync::Arc;

use goldraster_core::glam::{IVec3, UVec3};
use goldraster_core::{Aspect, FilterMode};

use super::buffer::Buffer;
use super::image::Image;
use super::render_pass::ClearValue;

/// Which planes of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aspects {
    /// Its colour or its depth.
    #[default]
    Main,
    /// Its stencil.
    Stencil,
    /// Its depth and its stencil.
    Both,
}

impl Aspects {
    /// Each of them.
    pub fn each(self) -> &'static [Aspect] {
        match self {
            Self::Main => &[Aspect::Main],
            Self::Stencil => &[Aspect::Stencil],
            Self::Both => &[Aspect::Main, Aspect::Stencil],
        }
    }
}

/// Some layers of one level of an image.
#[derive(Clone, Debug)]
pub struct Layers {
    /// The image.
    pub image: Arc<Image>,
    /// Its planes.
    pub aspects: Aspects,
    /// The mip level.
    pub level: u32,
    /// The layers; `0..1` in 3D.
    pub layers: Range<u32>,
}

/// Some layers of some levels of an image.
#[derive(Clone, Debug)]
pub struct Subresources {
    /// The image.
    pub image: Arc<Image>,
    /// Its planes.
    pub aspects: Aspects,
    /// The mip levels.
    pub levels: Range<u32>,
    /// The layers; `0..1` in 3D.
    pub layers: Range<u32>,
}

/// A box of an image, and the same texels in a buffer. All is counted in texels.
#[derive(Clone, Debug)]
pub struct BufferImageCopy {
    /// It starts with the box's first texel.
    pub buffer: Buffer,
    /// From one row to the next in the buffer; 0 is the box's width.
    pub row_length: u32,
    /// The rows from one slice or layer to the next; 0 is the box's height.
    pub image_height: u32,
    /// The image.
    pub image: Layers,
    /// The box's first corner.
    pub offset: UVec3,
    /// Its size.
    pub extent: UVec3,
}

/// A box of one image, and its place in another, or elsewhere in the same.
#[derive(Clone, Debug)]
pub struct ImageCopy {
    /// What is read.
    pub source: Layers,
    /// The box's first corner there.
    pub source_offset: UVec3,
    /// What is written.
    pub target: Layers,
    /// The box's first corner there.
    pub target_offset: UVec3,
    /// Its size, in the source's texels.
    pub extent: UVec3,
}

/// A box that is stretched over another, and converted to its format.
#[derive(Clone, Debug)]
pub struct Blit {
    /// What is read.
    pub source: Layers,
    /// Two opposite corners there.
    pub source_corners: [IVec3; 2],
    /// What is written.
    pub target: Layers,
    /// Where those corners land.
    pub target_corners: [IVec3; 2],
    /// How the source is sampled.
    pub filter: FilterMode,
}

/// A command that moves or sets data.
#[derive(Clone, Debug)]
pub enum Transfer {
    /// Copies all of one range into another.
    CopyBuffer {
        /// What is read.
        source: Buffer,
        /// What is written.
        target: Buffer,
    },
    /// Sets each whole word of a range.
    FillBuffer {
        /// The range.
        target: Buffer,
        /// The word.
        word: u32,
    },
    /// Stores bytes at the start of a range.
    UpdateBuffer {
        /// The range.
        target: Buffer,
        /// The bytes.
        bytes: Arc<[u8]>,
    },
    /// From the buffer to the image.
    BufferToImage(BufferImageCopy),
    /// From the image to the buffer.
    ImageToBuffer(BufferImageCopy),
    /// Copies bits.
    CopyImage(ImageCopy),
    /// Stores the mean of each texel's samples.
    Resolve(ImageCopy),
    /// Stretches and converts.
    Blit(Blit),
    /// Sets every texel.
    ClearImage {
        /// Which.
        target: Subresources,
        /// To what.
        value: ClearValue,
    },
}
