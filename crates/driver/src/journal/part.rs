//! Parts of memory and of images, and what a step does to them.

use std::ops::Range;
use std::sync::Arc;

use goldraster_core::glam::UVec2;
use goldraster_core::{Aspect, Dimension};

use crate::model::{Buffer, Image, ImageView};

/// One layer, or one depth of a 3D image, of one level.
#[derive(Clone, Debug)]
pub struct Slice {
    /// The image.
    pub image: Arc<Image>,
    /// The mip level.
    pub level: u32,
    /// The layer or the depth.
    pub layer: u32,
}

impl Slice {
    /// The first that a view shows.
    pub fn of_view(view: &ImageView) -> Self {
        Self { image: view.image.clone(), level: view.levels.start, layer: view.layers.start }
    }

    /// Its width and height.
    pub fn size(&self) -> UVec2 {
        self.image.descriptor().level_size(self.level).truncate()
    }

    /// Its colour or depth.
    pub fn part(&self) -> Part {
        Part::texels(
            &self.image,
            Aspect::Main,
            self.level,
            self.layer..self.layer.saturating_add(1),
        )
    }

    /// What tells it from all others, while its image lives.
    pub fn key(&self) -> (usize, u32, u32) {
        (Arc::as_ptr(&self.image).addr(), self.level, self.layer)
    }
}

/// The address of a memory or an image, and a range of its bytes or slices.
pub type PartKey = (usize, Range<u64>);

/// What a step may read or write.
#[derive(Clone, Debug)]
pub enum Part {
    /// A range of memory.
    Bytes(Buffer),
    /// Some slices of one plane of one level.
    Texels {
        /// The image.
        image: Arc<Image>,
        /// The plane.
        aspect: Aspect,
        /// The mip level.
        level: u32,
        /// The layers, or the depths of a 3D image.
        slices: Range<u32>,
    },
}

impl Part {
    /// As much of these as the image has.
    pub fn texels(image: &Arc<Image>, aspect: Aspect, level: u32, slices: Range<u32>) -> Self {
        let whole = image.descriptor();
        let has_both = whole.format.depth().and(whole.format.stencil()).is_some();
        let aspect = if has_both { aspect } else { Aspect::Main };
        let count = if level < whole.levels { whole.level_layers(level) } else { 0 };
        let slices = slices.start.min(count)..slices.end.min(count);
        Self::Texels { image: image.clone(), aspect, level: level.min(whole.levels - 1), slices }
    }

    /// What a shader can reach of one level of a view.
    pub fn of_view(view: &ImageView, level: u32) -> Self {
        let slices =
            if view.dimension == Dimension::D3 { 0..u32::MAX } else { view.layers.clone() };
        Self::texels(&view.image, view.aspect, level, slices)
    }

    /// Where it is. Slices are numbered across all planes and levels.
    pub fn key(&self) -> PartKey {
        match self {
            Self::Bytes(buffer) => (
                Arc::as_ptr(buffer.memory()).addr(),
                buffer.offset()..buffer.offset() + buffer.size(),
            ),
            Self::Texels { image, aspect, level, slices } => {
                let first = (*aspect as u64) << 24 | u64::from(*level) << 16;
                let range = first + u64::from(slices.start)..first + u64::from(slices.end);
                (Arc::as_ptr(image).addr(), range)
            }
        }
    }

    /// Whether the two have anything in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        let [(own, here), (others, there)] = [self.key(), other.key()];
        own == others && here.start.max(there.start) < here.end.min(there.end)
    }
}

/// What a step does to a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// All that the step writes may depend on it.
    Read,
    /// It changes some of it, or changes it by what it held.
    Update,
    /// It leaves nothing of what it held.
    Overwrite,
    /// An update that is likely to overwrite: an opaque draw of one or two triangles.
    Cover,
    /// Another: a shader stores there, and loads nothing.
    Fill,
}

impl Effect {
    /// That of a write to all of a part, or to some.
    pub fn of_write(is_whole: bool) -> Self {
        if is_whole { Self::Overwrite } else { Self::Update }
    }
}

/// One thing that a step does.
#[derive(Clone, Debug)]
pub struct Touch {
    /// What it does.
    pub effect: Effect,
    /// To what.
    pub part: Part,
}
