//! A texture's memory, and the part of it that a pass draws into.

use std::fmt;
use std::sync::Arc;

use glam::UVec2;
use goldraster_base::Pixels;

use super::descriptor::{Aspect, TextureDescriptor, check_alike, check_range};
use super::texels::{Texels, bytes_of, bytes_of_mut};
use super::{mipmap, picture};
use crate::device::Device;
use crate::format::Format;
use crate::{Error, Image, Result};

/// The texels of a texture: 1D, 2D, 3D or cube, with layers, mip levels and samples.
///
/// A level's bytes are its layers or slices in order, each with its samples in order, each in rows
/// from the top with no padding. Clones and [views](crate::TextureView) share them, and keep what
/// they saw: a level that is shared is copied when it is next written.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::glam::{Vec4, vec2};
/// use goldraster::{Filter, Format, Sampler, Texture, TextureDescriptor, TextureStorage};
///
/// // A mip chain of your own.
/// let mut storage = TextureStorage::new(TextureDescriptor::new(Format::R8, 2, 2).levels(2))?;
/// storage.write(0, 0, &[0, 0, 0, 0])?;
/// storage.write(1, 0, &[255])?;
/// let texture = Texture::from_view((&storage).into(), Sampler::new().filter(Filter::Trilinear));
/// assert_eq!(texture.at_level(vec2(0.5, 0.5), 0.25), Vec4::new(0.25, 0.0, 0.0, 1.0));
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone)]
pub struct TextureStorage {
    descriptor: TextureDescriptor,
    levels: Vec<Arc<Pixels>>,
    /// The second plane of a format that has both depth and stencil.
    stencil_levels: Vec<Arc<Pixels>>,
}

impl TextureStorage {
    /// Storage whose bytes are all zero.
    pub fn new(descriptor: TextureDescriptor) -> Result<Self> {
        descriptor.check()?;
        let plane = |format| -> Result<Vec<_>> {
            (0..descriptor.levels).map(|level| blank(&descriptor, format, level)).collect()
        };
        let stencil = descriptor.format.depth().and(descriptor.format.stencil());
        Ok(Self {
            descriptor,
            levels: plane(descriptor.format)?,
            stencil_levels: stencil.map(plane).transpose()?.unwrap_or_default(),
        })
    }

    /// A 2D texture of `Rgba8` or `Rgba32f` that shares an image's pixels. If `is_srgb`, bytes are
    /// `Rgba8Srgb`, and floats are decoded now.
    pub fn from_image(image: Image, is_srgb: bool) -> Self {
        let Texels { mut format, size, mut memory, .. } = picture::of_image(image);
        if is_srgb && let Pixels::Floats(floats) = &*memory {
            let decode =
                |(at, &value)| if at % 4 < 3 { crate::format::from_srgb(value) } else { value };
            memory = Pixels::Floats(floats.iter().enumerate().map(decode).collect()).into();
        } else if is_srgb {
            format = Format::Rgba8Srgb;
        }
        let descriptor = TextureDescriptor::new(format, size.x, size.y);
        Self { descriptor, levels: vec![memory], stencil_levels: Vec::new() }
    }

    /// Its shape.
    pub fn descriptor(&self) -> &TextureDescriptor {
        &self.descriptor
    }

    /// The bytes of one plane of a level.
    pub fn bytes(&self, aspect: Aspect, level: u32) -> Result<&[u8]> {
        self.plane(aspect, level).map(|(_, memory)| bytes_of(memory))
    }

    /// The same, to change.
    pub fn bytes_mut(&mut self, aspect: Aspect, level: u32) -> Result<&mut [u8]> {
        self.plane(aspect, level)?;
        let is_apart = aspect == Aspect::Stencil && !self.stencil_levels.is_empty();
        let levels = if is_apart { &mut self.stencil_levels } else { &mut self.levels };
        Ok(bytes_of_mut(Arc::make_mut(&mut levels[level as usize])))
    }

    /// Replaces the bytes of one layer, or one 3D slice, of a level.
    pub fn write(&mut self, level: u32, layer: u32, bytes: &[u8]) -> Result<()> {
        let stored = self.view_mut(level, layer)?.bytes;
        if bytes.len() != stored.len() {
            let message =
                format!("a layer of level {level} has {} bytes, not {}", stored.len(), bytes.len());
            return Err(
                Error::new(message).help("give whole rows or blocks, with no padding between them")
            );
        }
        stored.copy_from_slice(bytes);
        Ok(())
    }

    /// Like [`write`](Self::write), from an image's pixels, which are rounded to the format. They
    /// are taken as stored: sRGB is encoded already, and an integer is its number.
    pub fn write_image(&mut self, level: u32, layer: u32, image: &Image) -> Result<()> {
        let ViewMut { format, size, samples, bytes, .. } = self.view_mut(level, layer)?;
        if format.is_compressed() || samples > 1 {
            return Err(Error::new("an image cannot fill a compressed or multisampled texture")
                .help("give its bytes to `write`"));
        }
        let given = UVec2::new(image.width(), image.height());
        if given != size {
            return Err(Error::new(format!(
                "level {level} is {}x{}, but the image is {}x{}",
                size.x, size.y, given.x, given.y
            )));
        }
        picture::from_image(&Device::current(), image, format, bytes);
        Ok(())
    }

    /// Gives it every level down to one texel, each filtered from the one before and rounded to the
    /// format.
    pub fn generate_mipmaps(&mut self) -> Result<()> {
        let TextureDescriptor { format, samples, .. } = self.descriptor;
        if format.is_compressed()
            || format.is_integer()
            || format.stencil().is_some()
            || samples > 1
        {
            return Err(Error::new(format!(
                "mipmaps cannot be made of {format} with {samples} samples"
            ))
            .help("write each level yourself"));
        }
        let device = Device::current();
        let descriptor = self.descriptor.all_levels();
        self.descriptor = descriptor;
        self.levels.truncate(1);
        for level in 1..descriptor.levels {
            let [larger, size] = [level - 1, level]
                .map(|at| descriptor.level_size(at).with_z(descriptor.level_layers(at)));
            let source = Texels::new(
                format,
                larger.truncate(),
                0..larger.z,
                self.levels[level as usize - 1].clone(),
            );
            let mut memory = blank(&descriptor, format, level)?;
            mipmap::halve(&device, &source, size, bytes_of_mut(Arc::make_mut(&mut memory)));
            self.levels.push(memory);
        }
        Ok(())
    }

    /// One layer, or one 3D slice, of a level, to draw into.
    pub fn view_mut(&mut self, level: u32, layer: u32) -> Result<ViewMut<'_>> {
        check_range(
            &(layer..layer.saturating_add(1)),
            self.descriptor.level_layers(level),
            "layers",
        )?;
        Ok(self.views_mut(level)?.nth(layer as usize).expect("it has that layer"))
    }

    /// Every layer of a level, so that one pass can draw into several.
    pub fn views_mut(&mut self, level: u32) -> Result<impl Iterator<Item = ViewMut<'_>>> {
        let descriptor = self.descriptor;
        check_range(&(level..level.saturating_add(1)), descriptor.levels, "levels")?;
        let layers = |memory, format| {
            bytes_of_mut(Arc::make_mut(memory)).chunks_mut(descriptor.layer_bytes(format, level))
        };
        let mut stencils = self
            .stencil_levels
            .get_mut(level as usize)
            .map(|memory| layers(memory, Format::Stencil8));
        Ok(layers(&mut self.levels[level as usize], descriptor.format).map(move |bytes| ViewMut {
            format: descriptor.format,
            size: descriptor.level_size(level).truncate(),
            samples: descriptor.samples,
            bytes,
            stencil: stencils.as_mut().and_then(Iterator::next),
        }))
    }

    /// Every plane of every level, so that some can be written while others are read.
    pub fn levels_mut(&mut self) -> impl Iterator<Item = LevelMut<'_>> {
        let planes =
            [(Aspect::Main, &mut self.levels), (Aspect::Stencil, &mut self.stencil_levels)];
        planes.into_iter().flat_map(|(aspect, levels)| {
            (0..).zip(levels).map(move |(level, memory)| LevelMut { aspect, level, memory })
        })
    }

    /// Whether a clone, a view or an image shares its full size.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.levels[0]) > 1
    }

    /// The format and memory of one plane of a level.
    pub(super) fn plane(&self, aspect: Aspect, level: u32) -> Result<(Format, &Arc<Pixels>)> {
        check_range(&(level..level.saturating_add(1)), self.descriptor.levels, "levels")?;
        let format = self.descriptor.format;
        let main = &self.levels[level as usize];
        match (aspect, format.stencil()) {
            (Aspect::Main, _) => Ok((format.depth().unwrap_or(format), main)),
            (Aspect::Stencil, Some(stencil)) => {
                Ok((stencil, self.stencil_levels.get(level as usize).unwrap_or(main)))
            }
            (Aspect::Stencil, None) => {
                Err(Error::new(format!("a texture of {format} has no stencil")))
            }
        }
    }
}

impl fmt::Debug for TextureStorage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TextureStorage({:?})", self.descriptor)
    }
}

/// A level of zeros. Those of `Rgba32f` are floats, so that an image can share them.
fn blank(descriptor: &TextureDescriptor, format: Format, level: u32) -> Result<Arc<Pixels>> {
    let bytes = descriptor.layer_bytes(format, level) * descriptor.level_layers(level) as usize;
    let pixels = match format {
        Format::Rgba32f => bytemuck::try_zeroed_vec(bytes / 4).map(Pixels::Floats),
        _ => bytemuck::try_zeroed_vec(bytes).map(Pixels::Bytes),
    };
    pixels
        .map(Arc::new)
        .map_err(|()| Error::new(format!("there is no room for a texture of {bytes} bytes")))
}

/// One plane of one level of a [`TextureStorage`]. It is copied only if it is shared and written.
pub struct LevelMut<'a> {
    /// Which plane.
    pub aspect: Aspect,
    /// Which level.
    pub level: u32,
    memory: &'a mut Arc<Pixels>,
}

impl<'a> LevelMut<'a> {
    /// Its bytes.
    pub fn into_bytes(self) -> &'a [u8] {
        bytes_of(self.memory)
    }

    /// The same, to change.
    pub fn into_bytes_mut(self) -> &'a mut [u8] {
        bytes_of_mut(Arc::make_mut(self.memory))
    }
}

/// One layer of one level of a [`TextureStorage`], to be one of a pass's
/// [`Attachments`](crate::Attachments).
pub struct ViewMut<'a> {
    pub(crate) format: Format,
    pub(crate) size: UVec2,
    pub(crate) samples: u32,
    pub(crate) bytes: &'a mut [u8],
    pub(crate) stencil: Option<&'a mut [u8]>,
}

impl ViewMut<'_> {
    /// The same memory in another format of the same size, such as the sRGB one.
    pub fn with_format(self, format: Format) -> Result<Self> {
        check_alike(self.format, format)?;
        Ok(Self { format, ..self })
    }
}

impl fmt::Debug for ViewMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "ViewMut({}x{}, {:?}, {} samples)",
            self.size.x, self.size.y, self.format, self.samples
        )
    }
}
