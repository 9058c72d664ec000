//! Textures and cube maps.

use glam::UVec2;
use glow::{HasContext, PixelUnpackData};
use goldraster_base::Pixels;
use goldraster_core::{Filter, Format, Image, Result, Sampler, Wrap};

use super::context::Gl;

#[derive(Clone, Copy)]
pub struct GlTexture {
    pub(super) name: glow::Texture,
    target: u32,
    pub size: UVec2,
    pub has_mipmaps: bool,
    pub most_reads: u32,
}

impl GlTexture {
    /// A texture from one image, or a cube map from six.
    pub fn upload(gl: &Gl, images: &[Image], sampler: Sampler) -> Result<Self> {
        let (target, first_face) = match images {
            [_] => (glow::TEXTURE_2D, glow::TEXTURE_2D),
            _ => (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_CUBE_MAP_POSITIVE_X),
        };
        let size = UVec2::new(images[0].width(), images[0].height());
        let texture = Self::new(gl, target, size, sampler)?;
        for (face, image) in (first_face..).zip(images) {
            let (format, bytes) = match image.pixels() {
                Pixels::Bytes(bytes) if sampler.srgb => (Format::Rgba8Srgb, &bytes[..]),
                Pixels::Bytes(bytes) => (Format::Rgba8, &bytes[..]),
                Pixels::Floats(floats) => (Format::Rgba32f, bytemuck::cast_slice(floats)),
            };
            texture.store(gl, face, format, Some(bytes));
        }
        texture.update_mipmaps(gl);
        Ok(texture)
    }

    /// A texture to draw into.
    pub(super) fn blank(gl: &Gl, size: UVec2, format: Format, sampler: Sampler) -> Result<Self> {
        let texture = Self::new(gl, glow::TEXTURE_2D, size, sampler)?;
        texture.store(gl, glow::TEXTURE_2D, format, None);
        Ok(texture)
    }

    /// A depth buffer that can be sampled.
    pub(super) fn blank_depth(
        gl: &Gl,
        size: UVec2,
        has_stencil: bool,
        sampler: Sampler,
    ) -> Result<Self> {
        let texture = Self::new(gl, glow::TEXTURE_2D, size, sampler)?;
        let (layout, kind) = match has_stencil {
            true => (glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV),
            false => (glow::DEPTH_COMPONENT, glow::FLOAT),
        };
        let stored = depth_storage(has_stencil) as i32;
        let [width, height] = size.as_ivec2().into();
        let none = PixelUnpackData::Slice(None);
        // SAFETY: it is given no memory.
        unsafe {
            gl.tex_image_2d(glow::TEXTURE_2D, 0, stored, width, height, 0, layout, kind, none)
        };
        Ok(texture)
    }

    /// It is left bound.
    fn new(gl: &Gl, target: u32, size: UVec2, sampler: Sampler) -> Result<Self> {
        let most = gl.limit(match target {
            glow::TEXTURE_2D => glow::MAX_TEXTURE_SIZE,
            _ => glow::MAX_CUBE_MAP_TEXTURE_SIZE,
        });
        if size.max_element() > most {
            let error = gl.cannot(format!("hold a picture of {}x{} pixels", size.x, size.y));
            return Err(error.help(format!("keep each side to {most}")));
        }
        let (shrink, enlarge) = match sampler.usual_filter().unwrap_or_default() {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST),
            Filter::Linear => (glow::LINEAR, glow::LINEAR),
            Filter::Trilinear => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR),
        };
        let wrap = match sampler.wraps[0] {
            Wrap::Repeat if target == glow::TEXTURE_2D => glow::REPEAT,
            Wrap::Mirror if target == glow::TEXTURE_2D => glow::MIRRORED_REPEAT,
            Wrap::Border if target == glow::TEXTURE_2D => glow::CLAMP_TO_BORDER,
            _ => glow::CLAMP_TO_EDGE,
        };
        let has_mipmaps = sampler.mip.is_some();
        let most_reads = sampler.max_anisotropy;
        let is_anisotropic = most_reads > 1 && target == glow::TEXTURE_2D;
        if is_anisotropic
            && !gl.supported_extensions().contains("GL_EXT_texture_filter_anisotropic")
        {
            return Err(gl.cannot("filter anisotropically").help("remove `anisotropy`"));
        }
        // SAFETY: the border is given all four of its channels.
        unsafe {
            let name = gl.created(gl.create_texture())?;
            gl.bind_texture(target, Some(name));
            gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, shrink as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, enlarge as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, wrap as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_WRAP_T, wrap as i32);
            gl.tex_parameter_f32_slice(
                target,
                glow::TEXTURE_BORDER_COLOR,
                sampler.border_color.as_ref(),
            );
            if is_anisotropic {
                gl.tex_parameter_f32(target, glow::TEXTURE_MAX_ANISOTROPY, most_reads as f32);
            }
            Ok(Self { name, target, size, has_mipmaps, most_reads })
        }
    }

    /// Fills one face of the bound texture with bytes, or with floats if `format` has any.
    fn store(self, gl: &Gl, face: u32, format: Format, texels: Option<&[u8]>) {
        let needed = self.size.element_product() as usize * if format.is_float() { 16 } else { 4 };
        assert!(texels.is_none_or(|texels| texels.len() == needed), "faces have one size");
        let kind = if format.is_float() { glow::FLOAT } else { glow::UNSIGNED_BYTE };
        let stored = storage(format) as i32;
        let [width, height] = self.size.as_ivec2().into();
        let texels = PixelUnpackData::Slice(texels);
        // SAFETY: the length was checked, and rows of four channels need no padding.
        unsafe { gl.tex_image_2d(face, 0, stored, width, height, 0, glow::RGBA, kind, texels) };
    }

    /// Has the driver make the mipmaps, if the filter uses them.
    pub(super) fn update_mipmaps(self, gl: &Gl) {
        if self.has_mipmaps {
            self.bind(gl, 0);
            // SAFETY: it takes no memory.
            unsafe { gl.generate_mipmap(self.target) };
        }
    }

    pub fn bind(self, gl: &Gl, unit: u32) {
        // SAFETY: no call takes memory.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(self.target, Some(self.name));
        }
    }
}

/// OpenGL's name for a format.
pub(super) fn storage(format: Format) -> u32 {
    match format {
        Format::Rgba8 => glow::RGBA8,
        Format::Rgba8Srgb => glow::SRGB8_ALPHA8,
        Format::Rgba16f => glow::RGBA16F,
        Format::R8 => glow::R8,
        Format::Rg8 => glow::RG8,
        Format::R16f => glow::R16F,
        Format::Rg16f => glow::RG16F,
        Format::R32f => glow::R32F,
        Format::Rg32f => glow::RG32F,
        _ => glow::RGBA32F,
    }
}

pub(super) fn depth_storage(has_stencil: bool) -> u32 {
    if has_stencil { glow::DEPTH32F_STENCIL8 } else { glow::DEPTH_COMPONENT32F }
}
