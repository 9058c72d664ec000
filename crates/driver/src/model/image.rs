//! Images, which own their texels, and views of them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use goldraster_core::{
    Aspect, Dimension, Format, Result, Swizzle, TextureDescriptor, TextureStorage, TextureView,
    ViewDescriptor,
};

use super::label::Label;

/// A texture that starts as zeros. It does not live in a [`Memory`](super::Memory).
#[derive(Debug)]
pub struct Image {
    descriptor: TextureDescriptor,
    contents: Mutex<Contents>,
    /// The program's name for it.
    pub label: Label,
}

impl Image {
    /// One of this shape, or an error if that is past a limit or the system has no room. An image
    /// that may be viewed as a cube is `Dimension::D2`.
    pub fn new(descriptor: TextureDescriptor) -> Result<Self> {
        let contents = Contents { storage: TextureStorage::new(descriptor)?, copies: Vec::new() };
        Ok(Self { descriptor, contents: contents.into(), label: Label::default() })
    }

    /// Its shape.
    pub fn descriptor(&self) -> &TextureDescriptor {
        &self.descriptor
    }

    /// What it would take if it lived in memory, so that the heap's limit holds for images too.
    pub fn bytes(&self) -> u64 {
        let descriptor = &self.descriptor;
        let format = descriptor.format;
        let level_blocks = |level| {
            let size = descriptor.level_size(level);
            let [across, down] = [size.x, size.y].map(|side| side.div_ceil(format.block_side()));
            u64::from(across) * u64::from(down) * u64::from(descriptor.level_layers(level))
        };
        let blocks: u64 = (0..descriptor.levels).map(level_blocks).sum();
        let stencil_bytes = u64::from(format.depth().and(format.stencil()).is_some());
        blocks * u64::from(descriptor.samples) * (format.block_bytes() as u64 + stencil_bytes)
    }

    /// Its texels.
    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TextureDescriptor { format, size, .. } = self.descriptor;
        write!(f, "the {}x{} {format} image", size.x, size.y)?;
        self.label.get().map_or(Ok(()), |name| write!(f, " `{name}`"))
    }
}

/// What an image holds.
#[derive(Debug)]
pub struct Contents {
    storage: TextureStorage,
    /// Views that took work to make, and have texels of their own: cubes and decompressed blocks.
    copies: Vec<(ViewDescriptor, TextureView)>,
}

impl Contents {
    /// The texels, to read.
    pub fn storage(&self) -> &TextureStorage {
        &self.storage
    }

    /// The texels, to change.
    pub fn storage_mut(&mut self) -> &mut TextureStorage {
        self.copies.clear();
        &mut self.storage
    }

    /// A view to sample. Drop it before the next write, which would otherwise copy a whole level.
    pub fn view(&mut self, descriptor: &ViewDescriptor) -> Result<TextureView> {
        if let Some((_, view)) = self.copies.iter().find(|(known, _)| known == descriptor) {
            return Ok(view.clone());
        }
        let view = TextureView::new(&self.storage, descriptor)?;
        if view.dimension() == Dimension::Cube || view.format().is_compressed() {
            self.copies.push((descriptor.clone(), view.clone()));
        }
        Ok(view)
    }
}

/// Some levels and layers of an image, for shaders or as an attachment.
#[derive(Clone, Debug)]
pub struct ImageView {
    /// What it shows.
    pub image: Arc<Image>,
    /// The image's format, or another with blocks of the same size.
    pub format: Format,
    /// What its coordinates are. An array has the dimension of its layers.
    pub dimension: Dimension,
    /// The plane that shaders read. An attachment has both.
    pub aspect: Aspect,
    /// Its mip levels.
    pub levels: Range<u32>,
    /// Its layers or, in a 2D view of a 3D image, its slices.
    pub layers: Range<u32>,
    /// What shaders see as red, green, blue and alpha.
    pub swizzle: [Swizzle; 4],
}

impl ImageView {
    /// All of `image`, as it is.
    pub fn new(image: Arc<Image>) -> Self {
        let TextureDescriptor { format, dimension, levels, layers, .. } = *image.descriptor();
        Self {
            image,
            format,
            dimension,
            aspect: Aspect::Main,
            levels: 0..levels,
            layers: 0..layers,
            swizzle: Swizzle::IDENTITY,
        }
    }

    /// The format of the plane that shaders read.
    pub fn plane_format(&self) -> Format {
        match self.aspect {
            Aspect::Main => self.format.depth().unwrap_or(self.format),
            Aspect::Stencil => self.format.stencil().unwrap_or(self.format),
        }
    }

    /// The same, in the rasterizer's terms.
    pub fn descriptor(&self) -> ViewDescriptor {
        ViewDescriptor::new()
            .format(self.plane_format())
            .dimension(self.dimension)
            .aspect(self.aspect)
            .levels(self.levels.clone())
            .layers(self.layers.clone())
            .swizzle(self.swizzle)
    }
}
