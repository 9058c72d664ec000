//! The short way to a pass's attachments.

use std::fmt;

use glam::{UVec2, Vec4};
use goldraster_base::Pixels;

use super::attachments::{ALIKE, check_count};
use super::frame;
use super::framebuffer::{Buffer, DEPTH, Framebuffer, Memory, Resolve, STENCIL};
use super::layout::Layout;
use super::program::Recorded;
use super::rows::Bands;
use crate::device::Device;
use crate::format::Format;
use crate::lanes::math;
use crate::texture::{
    Aspect, Sampler, Texture, TextureDescriptor, TextureStorage, TextureView, bytes_of_mut,
    check_samples, picture_format,
};
use crate::{Error, Image, Result, limits};

/// Colour, 32-bit float depth and 8-bit stencil for every sample of a picture. Each takes no memory
/// until a draw uses it.
#[derive(Clone)]
pub struct Target {
    color: Surface,
    depth: Surface,
    stencil: Surface,
}

/// A texture that is made when it is first drawn into, and cleared only as it is next drawn.
#[derive(Clone)]
struct Surface {
    descriptor: TextureDescriptor,
    storage: Option<TextureStorage>,
    /// The texel that it stands for everywhere. Without one, the storage is up to date.
    clear: Option<[u32; 4]>,
}

impl Target {
    /// An 8-bit target with one sample a pixel, cleared to transparent black and depth 1.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_format(width, height, Format::Rgba8, 1)
    }

    /// Like [`new`](Self::new), with any format of colour and 1, 2, 4 or 8 samples a pixel.
    pub fn with_format(width: u32, height: u32, format: Format, samples: u32) -> Result<Self> {
        goldraster_base::check_size(width, height)?;
        check_samples(samples)?;
        if !format.is_color_target() {
            return Err(Error::new(format!("{format} cannot be the format of a target"))
                .help("use a format of colours that is not compressed"));
        }
        let bytes = Self::bytes(width, height, format, samples);
        if bytes > limits::TARGET_BYTES {
            let needed = bytes >> 20;
            let most = limits::TARGET_BYTES >> 20;
            return Err(Error::new(format!(
                "the target needs {needed} MiB, and the limit is {most}"
            ))
            .help("use a smaller size, fewer samples or an 8-bit format"));
        }
        let surface = |format, word| Surface {
            descriptor: TextureDescriptor::new(format, width, height).samples(samples),
            storage: None,
            clear: Some([word; 4]),
        };
        Ok(Self {
            color: surface(format, 0),
            depth: surface(Format::Depth32f, 1.0_f32.to_bits()),
            stencil: surface(Format::Stencil8, 0),
        })
    }

    /// The bytes of colour and depth that such a target may come to take.
    pub fn bytes(width: u32, height: u32, format: Format, samples: u32) -> u64 {
        u64::from(width) * u64::from(height) * u64::from(samples) * 4 * (format.words() as u64 + 1)
    }

    /// Width in pixels.
    pub fn width(&self) -> u32 {
        self.size().x
    }

    /// Height in pixels.
    pub fn height(&self) -> u32 {
        self.size().y
    }

    fn size(&self) -> UVec2 {
        self.color.descriptor.size.truncate()
    }

    /// How colours are stored.
    pub fn format(&self) -> Format {
        self.color.descriptor.format
    }

    /// Samples in a pixel.
    pub fn samples(&self) -> u32 {
        self.color.descriptor.samples
    }

    /// Sets every sample's colour and depth, and its stencil to 0.
    pub fn clear(&mut self, color: Vec4, depth: f32) {
        self.clear_color(color);
        self.clear_depth(depth);
        self.clear_stencil(0);
    }

    /// Sets every sample's colour alone.
    pub fn clear_color(&mut self, color: Vec4) {
        self.color.clear =
            Some(Device::with_current(|device| self.format().encode_one(device, color)));
    }

    /// Sets every sample's depth alone. It is held within 0..1.
    pub fn clear_depth(&mut self, depth: f32) {
        self.depth.clear = Some([math::saturate(depth).to_bits(); 4]);
    }

    /// Sets every sample's stencil alone.
    pub fn clear_stencil(&mut self, stencil: u8) {
        self.stencil.clear = Some([stencil.into(); 4]);
    }

    /// The colours as stored, each pixel the mean of its samples: bytes for the 8-bit formats from 0
    /// to 1, still encoded if sRGB, and floats for the others.
    pub fn to_image(&self) -> Image {
        let image = match self.color.stored().filter(|_| self.samples() == 1) {
            Some(storage) => TextureView::from(storage).to_image(0, 0),
            None => self.picture(&Device::current(), &[], false, None),
        };
        image.expect("reading cannot fail")
    }

    /// The linear colour of a pixel's first sample; `None` outside the target.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Vec4> {
        (x < self.width() && y < self.height()).then(|| {
            let words = self.color.words(y as usize * self.width() as usize + x as usize);
            Device::with_current(|device| self.format().decode_one(device, words))
        })
    }

    /// The picture as a texture for later passes. An sRGB target's is always decoded when sampled.
    /// With one sample and no mipmaps, it shares the target's memory until that is drawn into.
    pub fn to_texture(&self, sampler: Sampler) -> Texture {
        let format = self.format();
        let sampler = sampler.srgb(sampler.srgb || format.is_srgb());
        if format.is_integer() || (sampler.mip.is_none() && sampler.srgb == format.is_srgb()) {
            return Texture::from_view((&self.color.resolved()).into(), sampler);
        }
        Texture::new(self.to_image(), sampler)
    }

    /// The depth of each pixel's first sample, in rows from the top.
    pub fn to_depth(&self) -> Vec<f32> {
        self.depth.first_samples().map(f32::from_bits).collect()
    }

    /// [`to_depth`](Self::to_depth) as a texture whose texels are (depth, 0, 0, 1): a shadow map,
    /// for [`Texture::compare`].
    pub fn to_depth_texture(&self, sampler: Sampler) -> Texture {
        Texture::with_needed_mipmaps(self.depth.resolved(), sampler.srgb(false))
    }

    /// The stencil of each pixel's first sample, in rows from the top.
    pub fn to_stencil(&self) -> Vec<u8> {
        self.stencil.first_samples().map(|word| word as u8).collect()
    }

    /// Draws on all of `targets`, with the depth and stencil of the first.
    pub(super) fn render(
        targets: &mut [&mut Self],
        device: &Device,
        draws: &[Recorded],
    ) -> Result<()> {
        let mut frame = Framebuffer::new(layout(device, targets.iter().map(|target| &**target))?);
        let uses = |slot: usize| {
            draws.iter().any(|Recorded { draw, .. }| match slot {
                DEPTH => draw.state.uses_depth(),
                STENCIL => draw.state.uses_stencil(),
                _ => slot < draw.interface.colors && draw.state.color_mask_of(slot) != [false; 4],
            })
        };
        for (slot, surface) in surfaces(targets).filter(|&(slot, _)| uses(slot)) {
            frame.attach(slot, surface.writable()?);
        }
        frame::render(draws, &frame)?;
        drop(frame);
        surfaces(targets)
            .filter(|&(slot, _)| uses(slot))
            .for_each(|(_, surface)| surface.clear = None);
        Ok(())
    }

    /// A framebuffer that starts as `targets` are, and stores nothing.
    pub(super) fn read_only<'a>(
        targets: &[&'a Self],
        device: &'a Device,
    ) -> Result<Framebuffer<'a>> {
        let mut frame = Framebuffer::new(layout(device, targets.iter().copied())?);
        for (slot, target) in targets.iter().enumerate() {
            frame.attach(slot, target.color.read_only());
        }
        frame.attach(DEPTH, targets[0].depth.read_only());
        frame.attach(STENCIL, targets[0].stencil.read_only());
        Ok(frame)
    }

    /// The picture that `draws` would leave, in the memory of `spare` if that fits.
    pub(super) fn picture(
        &self,
        device: &Device,
        draws: &[Recorded],
        is_opaque: bool,
        spare: Option<Image>,
    ) -> Result<Image> {
        let format = picture_format(self.format());
        let mut pixels = Pixels::recycled(spare, self.width(), self.height(), format.is_float());
        let bands = Bands::new(bytes_of_mut(&mut pixels), format, self.size().as_ivec2());
        let resolve =
            Resolve { bands, is_picture: true, is_opaque: is_opaque && !format.is_float() };
        self.resolve(device, draws, resolve)?;
        let picture = Image::from_pixels(self.width(), self.height(), pixels);
        Ok(if is_opaque && format.is_float() { picture.opaque() } else { picture })
    }

    fn resolve<'a>(
        &'a self,
        device: &'a Device,
        draws: &[Recorded],
        resolve: Resolve<'a>,
    ) -> Result<()> {
        let mut frame = Self::read_only(&[self], device)?;
        frame.attach(0, Buffer { resolve: Some(resolve), ..self.color.read_only() });
        frame::render(draws, &frame)
    }
}

/// The layout of targets that one pass draws into.
fn layout<'a, 't>(
    device: &'a Device,
    mut targets: impl ExactSizeIterator<Item = &'t Target>,
) -> Result<Layout<'a>> {
    check_count(targets.len())?;
    let shape = |target: &Target| (target.size(), target.samples());
    let (size, samples) = targets.next().map(shape).expect("there is one");
    match targets.position(|target| shape(target) != (size, samples)) {
        None => Ok(Layout::new(device, size, samples)),
        Some(odd) => {
            Err(Error::new(format!("target {} of the pass differs from the first", odd + 1))
                .help(ALIKE))
        }
    }
}

/// Each surface that a pass on `targets` may draw into, with its slot.
fn surfaces<'a>(targets: &'a mut [&mut Target]) -> impl Iterator<Item = (usize, &'a mut Surface)> {
    targets.iter_mut().enumerate().flat_map(|(slot, target)| {
        let Target { color, depth, stencil } = &mut **target;
        [(slot, color), (DEPTH, depth), (STENCIL, stencil)].into_iter().take(if slot == 0 {
            3
        } else {
            1
        })
    })
}

impl Surface {
    fn stored(&self) -> Option<&TextureStorage> {
        self.storage.as_ref().filter(|_| self.clear.is_none())
    }

    fn bytes(&self) -> &[u8] {
        self.stored().and_then(|storage| storage.bytes(Aspect::Main, 0).ok()).unwrap_or_default()
    }

    fn read_only(&self) -> Buffer<'_> {
        Buffer {
            format: self.descriptor.format,
            size: self.descriptor.size.truncate().as_ivec2(),
            clear: self.clear,
            memory: Memory::ReadOnly(self.bytes()),
            resolve: None,
        }
    }

    fn writable(&mut self) -> Result<Buffer<'_>> {
        let TextureDescriptor { format, size, .. } = self.descriptor;
        // What is about to be cleared is not worth copying.
        self.storage.take_if(|storage| self.clear.is_some() && storage.is_shared());
        let storage = match &mut self.storage {
            Some(storage) => storage,
            none => none.insert(TextureStorage::new(self.descriptor)?),
        };
        let size = size.truncate().as_ivec2();
        let bands = Bands::new(storage.bytes_mut(Aspect::Main, 0)?, format, size);
        Ok(Buffer {
            format,
            size,
            clear: self.clear,
            memory: Memory::Writable(bands),
            resolve: None,
        })
    }

    /// The words of one of the first sample's texels.
    fn words(&self, texel: usize) -> [u32; 4] {
        self.clear.unwrap_or_else(|| {
            let mut words = [0; 4];
            let length = self.descriptor.format.block_bytes();
            bytemuck::cast_slice_mut(&mut words)[..length]
                .copy_from_slice(&self.bytes()[texel * length..][..length]);
            words
        })
    }

    /// The first sample of each pixel, for a format of one word.
    fn first_samples(&self) -> impl Iterator<Item = u32> {
        let length = self.descriptor.format.block_bytes();
        let mut texels = self.bytes().chunks(length);
        let word = move |_| match (texels.next(), self.clear) {
            (Some(texel), _) => texel.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)),
            (None, clear) => clear.unwrap_or_default()[0],
        };
        (0..self.descriptor.size.element_product()).map(word)
    }

    /// Storage with one sample a pixel, which is its own if it has no more.
    fn resolved(&self) -> TextureStorage {
        let TextureDescriptor { format, size, samples, .. } = self.descriptor;
        if let Some(storage) = self.stored().filter(|_| samples == 1) {
            return storage.clone();
        }
        let resolve = || {
            let device = Device::current();
            let mut storage = TextureStorage::new(self.descriptor.samples(1))?;
            let bands =
                Bands::new(storage.bytes_mut(Aspect::Main, 0)?, format, size.truncate().as_ivec2());
            let resolve = Some(Resolve { bands, is_picture: false, is_opaque: false });
            let mut frame = Framebuffer::new(Layout::new(&device, size.truncate(), samples));
            frame.attach(0, Buffer { resolve, ..self.read_only() });
            frame::render(&[], &frame)?;
            drop(frame);
            Ok::<_, Error>(storage)
        };
        resolve().expect("a target's size is within a texture's limits")
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width(), self.height());
        write!(f, "Target({width}x{height}, {:?}, {} samples)", self.format(), self.samples())
    }
}
