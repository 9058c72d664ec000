//! What a pass draws into, as bytes that the caller lends: the way in for a driver.
//! [`Attachments`](super::Attachments) come down to these.

use glam::{UVec2, Vec4};
use goldraster_base::check_size;

use super::framebuffer::{Buffer, DEPTH, Framebuffer, Memory, Resolve, STENCIL};
use super::layout::Layout;
use super::rows::Bands;
use crate::device::Device;
use crate::format::Format;
use crate::limits::COLOR_TARGETS;
use crate::texture::check_samples;
use crate::{Error, Result};

/// One plane of one layer: its samples in order, each in rows from the top.
pub struct Rows<B> {
    /// All of them.
    pub bytes: B,
    /// Its width and height, which may exceed the pass's.
    pub size: UVec2,
    /// Where the pass's top-left pixel lies in it.
    pub origin: UVec2,
}

/// Whether a pass stores what it draws.
pub enum Access<'a> {
    /// It does not. If it clears, there need be no bytes.
    Read(&'a [u8]),
    /// It does.
    Write(&'a mut [u8]),
}

/// A colour, depth or stencil buffer.
pub struct Surface<'a> {
    /// A format of one plane.
    pub format: Format,
    /// Its texels.
    pub rows: Rows<Access<'a>>,
    /// What it starts as, in place of those. Depth and stencil are red, and an integer is its bits.
    pub clear: Option<Vec4>,
    /// What gets the mean of each pixel's samples.
    pub resolve: Option<Rows<&'a mut [u8]>>,
}

/// All the buffers of a pass, for [`Pass::render_surfaces`](super::Pass::render_surfaces). There
/// may be none.
#[derive(Default)]
pub struct Surfaces<'a> {
    /// The pixels that are drawn, cleared and resolved.
    pub size: UVec2,
    /// The samples of each.
    pub samples: u32,
    /// One for each of a shader's colours.
    pub colors: [Option<Surface<'a>>; COLOR_TARGETS],
    /// Depth.
    pub depth: Option<Surface<'a>>,
    /// Stencil.
    pub stencil: Option<Surface<'a>>,
}

impl<'a> Surfaces<'a> {
    pub(super) fn bind<'m>(self, device: &'m Device) -> Result<Framebuffer<'m>>
    where
        'a: 'm,
    {
        let Self { size, samples, colors, depth, stencil } = self;
        check_size(size.x, size.y)?;
        check_samples(samples)?;
        let mut frame = Framebuffer::new(Layout::new(device, size, samples));
        for (slot, surface) in colors.into_iter().chain([depth, stencil]).enumerate() {
            let Some(surface) = surface else { continue };
            let format = surface.format;
            let fits = match slot {
                DEPTH => format.depth() == Some(format),
                STENCIL => format == Format::Stencil8,
                _ => !format.is_compressed() && format.depth().and(format.stencil()).is_none(),
            };
            if !fits {
                return Err(Error::new(format!("{format} cannot be drawn into in that way")));
            }
            frame.attach(slot, surface.buffer(device, size, samples)?);
        }
        Ok(frame)
    }
}

impl<'a> Surface<'a> {
    fn buffer(self, device: &Device, drawn: UVec2, samples: u32) -> Result<Buffer<'a>> {
        let Self { format, rows: Rows { bytes, size, origin }, clear, resolve } = self;
        let bands = |Rows { bytes, size, origin }: Rows<&'a mut [u8]>, samples| {
            let start = Rows { bytes: &*bytes, size, origin }.start(format, drawn, samples)?;
            Ok::<_, Error>(Bands::new(&mut bytes[start..], format, size.as_ivec2()))
        };
        let memory = match bytes {
            Access::Write(bytes) => Memory::Writable(bands(Rows { bytes, size, origin }, samples)?),
            Access::Read(_) if clear.is_some() => Memory::ReadOnly(&[]),
            Access::Read(bytes) => {
                let start = Rows { bytes, size, origin }.start(format, drawn, samples)?;
                Memory::ReadOnly(&bytes[start..])
            }
        };
        let resolve = resolve.map(|rows| bands(rows, 1)).transpose()?;
        Ok(Buffer {
            format,
            size: size.as_ivec2(),
            clear: clear.map(|color| format.encode_one(device, color)),
            memory,
            resolve: resolve.map(|bands| Resolve { bands, is_picture: false, is_opaque: false }),
        })
    }
}

impl Rows<&[u8]> {
    /// The offset of the pass's first texel, if all that are `drawn` lie inside.
    fn start(&self, format: Format, drawn: UVec2, samples: u32) -> Result<usize> {
        let Self { bytes, size, origin } = *self;
        check_size(size.x, size.y)?;
        let row = size.x as usize * format.block_bytes();
        if bytes.len() != row * size.y as usize * samples as usize {
            let (length, UVec2 { x, y }) = (bytes.len(), size);
            return Err(Error::new(format!(
                "{length} bytes are not {x}x{y} texels of {format} with {samples} samples"
            )));
        }
        if origin.saturating_add(drawn).cmpgt(size).any() {
            return Err(Error::new(format!(
                "{drawn} pixels at {origin} do not fit in an attachment of {size}"
            )));
        }
        Ok(origin.y as usize * row + origin.x as usize * format.block_bytes())
    }
}
