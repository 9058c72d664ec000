//! What a pass draws into.
//!
//! Pictures are drawn upside down by OpenGL's reckoning, so that row 0 is the top. Ties and sample
//! places then fall as in Direct3D, and nothing needs flipping to be sampled or read back.

use glam::{UVec2, Vec4};
use glow::{COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, FRAMEBUFFER, HasContext, PixelPackData};

use super::texture::storage;
use super::{Gl, GlTexture};
use crate::texture::Pixels;
use crate::{Format, Image, Result, Sampler};

/// Direct3D draws a multisampled line as a quad this wide.
const MULTISAMPLED_LINE_WIDTH: f32 = 1.4;

#[derive(Clone, Copy)]
pub struct Framebuffer {
    /// The finished picture.
    pub texture: GlTexture,
    format: Format,
    drawn: glow::Framebuffer,
    /// The one that holds `texture`: `drawn` itself, unless that is multisampled.
    resolved: glow::Framebuffer,
}

impl Framebuffer {
    pub fn new(
        gl: &Gl,
        size: UVec2,
        format: Format,
        samples: u32,
        sampler: Sampler,
    ) -> Result<Self> {
        let texture = GlTexture::blank(gl, size, format, sampler)?;
        let resolved = bind_new(gl)?;
        let (kind, name) = (glow::TEXTURE_2D, Some(texture.name));
        // SAFETY: it takes no memory.
        unsafe { gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, kind, name, 0) };
        let mut drawn = resolved;
        if samples > 1 {
            drawn = bind_new(gl)?;
            attach(gl, COLOR_ATTACHMENT0, storage(format), size, samples)?;
        }
        attach(gl, DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F, size, samples)?;
        gl.check()?;
        // SAFETY: it takes no memory.
        if unsafe { gl.check_framebuffer_status(FRAMEBUFFER) } != glow::FRAMEBUFFER_COMPLETE {
            let error = gl.cannot(format!("draw into {format:?} with {samples} samples"));
            return Err(error.help("use `format = \"rgba8\"`, or fewer samples"));
        }
        Ok(Self { texture, format, drawn, resolved })
    }

    /// Starts a pass. Without a `depth`, the depth buffer is left as it is.
    pub fn clear(self, gl: &Gl, color: Vec4, depth: Option<f32>) {
        let is_multisampled = self.drawn != self.resolved;
        // SAFETY: no call takes memory.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.drawn));
            gl.line_width(if is_multisampled { MULTISAMPLED_LINE_WIDTH } else { 1.0 });
            gl.disable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.clear_color(color.x, color.y, color.z, color.w);
            gl.clear_depth(depth.unwrap_or_default().into());
            gl.clear(glow::COLOR_BUFFER_BIT | depth.map_or(0, |_| glow::DEPTH_BUFFER_BIT));
        }
    }

    /// Ends a pass: the texture gets the mean of each pixel's samples, and its mipmaps.
    pub fn finish(self, gl: &Gl) {
        if self.drawn != self.resolved {
            let ([x, y], color) = (self.texture.size.as_ivec2().into(), glow::COLOR_BUFFER_BIT);
            // SAFETY: no call takes memory.
            unsafe {
                gl.disable(glow::SCISSOR_TEST);
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.resolved));
                gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, color, glow::NEAREST);
            }
        }
        self.texture.update_mipmaps(gl);
    }

    /// The finished picture as stored: floats for a float format, else bytes.
    pub fn read(self, gl: &Gl) -> Image {
        let size = self.texture.size;
        let ([width, height], count) =
            (size.as_ivec2().into(), size.element_product() as usize * 4);
        let mut pixels = match self.format.is_float() {
            true => Pixels::Floats(vec![0.0; count]),
            false => Pixels::Bytes(vec![0; count]),
        };
        let (kind, bytes) = match &mut pixels {
            Pixels::Floats(floats) => (glow::FLOAT, bytemuck::cast_slice_mut(floats)),
            Pixels::Bytes(bytes) => (glow::UNSIGNED_BYTE, &mut bytes[..]),
        };
        // SAFETY: `bytes` has four channels of `kind` for each pixel, and such rows need no padding.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.resolved));
            gl.read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                kind,
                PixelPackData::Slice(Some(bytes)),
            );
        }
        Image::from_pixels(size.x, size.y, pixels)
    }
}

fn bind_new(gl: &Gl) -> Result<glow::Framebuffer> {
    // SAFETY: no call takes memory.
    unsafe {
        let framebuffer = gl.created(gl.create_framebuffer())?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        Ok(framebuffer)
    }
}

/// Gives the bound framebuffer a buffer with exactly so many samples. OpenGL may round the count
/// up, which would be another picture.
fn attach(gl: &Gl, attachment: u32, storage: u32, size: UVec2, samples: u32) -> Result<()> {
    let (kind, most) = (glow::RENDERBUFFER, gl.limit(glow::MAX_SAMPLES));
    let asked = if samples > 1 { samples.min(most) as i32 } else { 0 };
    // SAFETY: no call takes memory.
    let given = unsafe {
        let buffer = Some(gl.created(gl.create_renderbuffer())?);
        gl.bind_renderbuffer(kind, buffer);
        gl.renderbuffer_storage_multisample(kind, asked, storage, size.x as i32, size.y as i32);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, kind, buffer);
        gl.get_renderbuffer_parameter_i32(kind, glow::RENDERBUFFER_SAMPLES).max(1) as u32
    };
    gl.check()?;
    if given == samples {
        return Ok(());
    }
    Err(gl
        .cannot(format!("draw with {samples} samples a pixel"))
        .help(format!("use `samples = {given}`, the nearest that it has")))
}
