//! What a pass draws into.
//!
//! Pictures are drawn upside down by OpenGL's reckoning, so that row 0 is the top. Ties and sample
//! places then fall as in Direct3D, and nothing needs flipping to be sampled or read back.

use glam::{UVec2, Vec4};
use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER, HasContext, PixelPackData};
use goldraster_base::Pixels;
use goldraster_base::limits;
use goldraster_core::{Format, Image, Result, Sampler};

use super::context::Gl;
use super::texture::{GlTexture, depth_storage, storage};

/// Direct3D draws a multisampled line as a quad this wide.
const MULTISAMPLED_LINE_WIDTH: f32 = 1.4;

/// What a framebuffer is to hold.
#[derive(Clone, Copy)]
pub struct Buffers {
    pub size: UVec2,
    pub format: Format,
    pub samples: u32,
    pub sampler: Sampler,
    /// Set if its depth is sampled too.
    pub depth_sampler: Option<Sampler>,
    /// Stencil makes depth slower, so it is there only on request.
    pub has_stencil: bool,
}

#[derive(Clone, Copy)]
pub struct Framebuffer {
    /// The finished picture, and its depth.
    pub texture: GlTexture,
    pub depth: Option<GlTexture>,
    format: Format,
    drawn: glow::Framebuffer,
    /// The one that holds the textures: `drawn` itself, unless there are `samples`.
    resolved: glow::Framebuffer,
    samples: Option<glow::Renderbuffer>,
}

impl Framebuffer {
    pub fn new(gl: &Gl, buffers: Buffers) -> Result<Self> {
        let Buffers { size, format, samples: count, has_stencil, .. } = buffers;
        let texture = GlTexture::blank(gl, size, format, buffers.sampler)?;
        let blank_depth = |sampler| GlTexture::blank_depth(gl, size, has_stencil, sampler);
        let depth = buffers.depth_sampler.map(blank_depth).transpose()?;
        let depth_slot =
            if has_stencil { glow::DEPTH_STENCIL_ATTACHMENT } else { glow::DEPTH_ATTACHMENT };
        let resolved = bind_new(gl)?;
        attach_texture(gl, COLOR_ATTACHMENT0, Some(texture));
        attach_texture(gl, depth_slot, depth);
        let mut drawn = resolved;
        let mut samples = None;
        if count > 1 {
            drawn = bind_new(gl)?;
            samples = Some(attach(gl, COLOR_ATTACHMENT0, storage(gl, format)?, size, count)?);
        }
        if count > 1 || depth.is_none() {
            attach(gl, depth_slot, depth_storage(has_stencil), size, count)?;
        }
        gl.check()?;
        // SAFETY: it takes no memory.
        if unsafe { gl.check_framebuffer_status(FRAMEBUFFER) } != glow::FRAMEBUFFER_COMPLETE {
            let error = gl.cannot(format!("draw into {format:?} with {count} samples"));
            return Err(error.help("use `format = \"rgba8\"`, or fewer samples"));
        }
        Ok(Self { texture, depth, format, drawn, resolved, samples })
    }

    /// Without a `depth`, depth and stencil are left as they are.
    pub fn clear(self, gl: &Gl, color: Vec4, depth: Option<f32>) {
        self.begin(gl, &[]);
        let others = depth.map_or(0, |_| glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        // SAFETY: no call takes memory.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.stencil_mask(!0);
            gl.clear_color(color.x, color.y, color.z, color.w);
            gl.clear_depth(depth.unwrap_or_default().into());
            gl.clear(glow::COLOR_BUFFER_BIT | others);
        }
    }

    /// Starts a pass on this, and on the colours of `others`. Only the first is drawn on until
    /// [`Gl::draw_on`] says otherwise.
    pub fn begin(self, gl: &Gl, others: &[Self]) {
        // SAFETY: no call takes memory.
        unsafe {
            gl.bind_framebuffer(FRAMEBUFFER, Some(self.drawn));
            gl.line_width(if self.samples.is_some() { MULTISAMPLED_LINE_WIDTH } else { 1.0 });
            for at in 1..limits::COLOR_TARGETS {
                let slot = COLOR_ATTACHMENT0 + at as u32;
                let other = others.get(at - 1);
                match other.and_then(|other| other.samples) {
                    None => attach_texture(gl, slot, other.map(|other| other.texture)),
                    samples => {
                        gl.framebuffer_renderbuffer(FRAMEBUFFER, slot, glow::RENDERBUFFER, samples)
                    }
                }
            }
        }
        gl.draw_on(1);
    }

    /// Ends a pass: the texture gets the mean of each pixel's samples, and its mipmaps.
    pub fn finish(self, gl: &Gl) {
        if self.samples.is_some() {
            let [x, y] = self.texture.size.as_ivec2().into();
            let buffers = glow::COLOR_BUFFER_BIT | self.depth.map_or(0, |_| glow::DEPTH_BUFFER_BIT);
            // SAFETY: no call takes memory.
            unsafe {
                gl.disable(glow::SCISSOR_TEST);
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.drawn));
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.resolved));
                gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, buffers, glow::NEAREST);
            }
        }
        self.texture.update_mipmaps(gl);
    }

    /// The finished picture as stored: floats for a float format, else bytes.
    pub fn read(self, gl: &Gl, spare: Option<Image>) -> Image {
        let size = self.texture.size;
        let [width, height] = size.as_ivec2().into();
        let mut pixels = Pixels::recycled(spare, size.x, size.y, self.format.is_float());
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

impl Gl<'_> {
    /// Lets draws reach the first `count` colours of the pass.
    pub fn draw_on(&self, count: usize) {
        let slots: Vec<_> = (COLOR_ATTACHMENT0..).take(count).collect();
        // SAFETY: glow passes the list with its length.
        unsafe { self.draw_buffers(&slots) };
    }
}

fn attach_texture(gl: &Gl, slot: u32, texture: Option<GlTexture>) {
    let name = texture.map(|texture| texture.name);
    // SAFETY: it takes no memory.
    unsafe { gl.framebuffer_texture_2d(FRAMEBUFFER, slot, glow::TEXTURE_2D, name, 0) };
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
fn attach(
    gl: &Gl,
    attachment: u32,
    storage: u32,
    size: UVec2,
    samples: u32,
) -> Result<glow::Renderbuffer> {
    let kind = glow::RENDERBUFFER;
    let most = gl.limit(glow::MAX_SAMPLES);
    let asked = if samples > 1 { samples.min(most) as i32 } else { 0 };
    // SAFETY: no call takes memory.
    let (buffer, given) = unsafe {
        let buffer = gl.created(gl.create_renderbuffer())?;
        gl.bind_renderbuffer(kind, Some(buffer));
        gl.renderbuffer_storage_multisample(kind, asked, storage, size.x as i32, size.y as i32);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, kind, Some(buffer));
        (buffer, gl.get_renderbuffer_parameter_i32(kind, glow::RENDERBUFFER_SAMPLES).max(1) as u32)
    };
    gl.check()?;
    if given == samples {
        return Ok(buffer);
    }
    Err(gl
        .cannot(format!("draw with {samples} samples a pixel"))
        .help(format!("use `samples = {given}`, the nearest that it has")))
}
