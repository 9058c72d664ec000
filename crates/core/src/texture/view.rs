//! Some levels and layers of a texture, ready to be sampled.

use std::fmt;
use std::sync::Arc;

use glam::{UVec2, UVec3};
use goldraster_base::Pixels;

use super::descriptor::{Dimension, Swizzle, ViewDescriptor, check_alike, check_range};
use super::storage::TextureStorage;
use super::texels::{Texels, bytes_of};
use super::{cube, picture};
use crate::device::Device;
use crate::format::{Format, decompress};
use crate::{Error, Image, Result};

/// Some levels and layers of a [`TextureStorage`] as they were when it was made, with a swizzle.
///
/// It shares the storage's memory, except that compressed texels are decompressed and a cube's
/// faces are copied, once. Clones share everything.
#[derive(Clone)]
pub struct TextureView {
    /// The largest first.
    pub(super) levels: Arc<[Texels]>,
    pub(super) dimension: Dimension,
    pub(super) swizzle: [Swizzle; 4],
    format: Format,
    size: UVec3,
    layers: u32,
    samples: u32,
}

impl TextureView {
    /// The part of `storage` that `view` describes.
    pub fn new(storage: &TextureStorage, view: &ViewDescriptor) -> Result<Self> {
        let whole = storage.descriptor();
        let levels = view.levels.clone().unwrap_or(0..whole.levels);
        let layers = view.layers.clone().unwrap_or(0..whole.layers);
        check_range(&levels, whole.levels, "levels")?;
        check_range(&layers, whole.layers, "layers")?;
        let (stored, _) = storage.plane(view.aspect, levels.start)?;
        let format = view.format.map_or(stored, |format| format.depth().unwrap_or(format));
        check_alike(stored, format)?;
        let dimension = view.dimension.unwrap_or(whole.dimension);
        let size = whole.level_size(levels.start);
        dimension.check(size, layers.len() as u32)?;
        if whole.samples > 1 && dimension != Dimension::D2 {
            return Err(Error::new("a texture with several samples can be viewed only as 2D"));
        }

        let device = Device::current();
        let level = |level: u32| {
            let (_, memory) = storage.plane(view.aspect, level)?;
            let size = whole.level_size(level);
            let slices_each = size.z * whole.samples;
            let slices = layers.start * slices_each..layers.end * slices_each;
            let texels = if format.is_compressed() {
                let slice_bytes = whole.layer_bytes(format, level);
                let blocks = &bytes_of(memory)
                    [slices.start as usize * slice_bytes..slices.end as usize * slice_bytes];
                let memory = Pixels::Bytes(decompress(format, size.truncate(), blocks)).into();
                Texels::new(format.decompressed(), size.truncate(), 0..slices.len() as u32, memory)
            } else {
                Texels::new(format, size.truncate(), slices, memory.clone())
            };
            Ok(if dimension == Dimension::Cube { cube::bordered(&device, &texels) } else { texels })
        };
        Ok(Self {
            levels: levels.map(level).collect::<Result<_>>()?,
            dimension,
            swizzle: view.swizzle,
            format,
            size,
            layers: layers.len() as u32,
            samples: whole.samples,
        })
    }

    /// How its texels are read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What its coordinates are.
    pub fn dimension(&self) -> Dimension {
        self.dimension
    }

    /// The width, height and depth of its first level.
    #[inline]
    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// How many layers it has; six for each cube.
    #[inline]
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// How many mip levels it has.
    #[inline]
    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    /// How many samples a texel has.
    #[inline]
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The first sample of one layer, or one 3D slice, of a level, as stored and with no swizzle:
    /// bytes for the 8-bit formats from 0 to 1, still encoded if sRGB, and floats for the others.
    pub fn to_image(&self, level: u32, layer: u32) -> Result<Image> {
        check_range(&(level..level.saturating_add(1)), self.levels(), "levels")?;
        let texels = &self.levels[level as usize];
        check_range(&(layer..layer.saturating_add(1)), texels.slices / self.samples, "layers")?;
        let border = u32::from(self.dimension == Dimension::Cube);
        let origin = UVec2::new(0, layer * self.samples * texels.size.y) + border;
        Ok(picture::to_image(&Device::current(), texels, origin, texels.size - 2 * border))
    }
}

/// All of it.
impl From<&TextureStorage> for TextureView {
    fn from(storage: &TextureStorage) -> Self {
        Self::new(storage, &ViewDescriptor::new()).expect("storage is a valid view of itself")
    }
}

impl fmt::Debug for TextureView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, dimension, size, layers, .. } = self;
        write!(
            f,
            "TextureView({dimension:?} {size}, {format:?}, {layers} layers, {} levels)",
            self.levels()
        )
    }
}
