//! Textures and cube maps.

use glam::UVec2;
use glow::{HasContext, PixelUnpackData};
use goldraster_base::Pixels;
use goldraster_core::{FilterMode, Format, Image, Result, Sampler, Wrap};

use super::context::Gl;

#[derive(Clone, Copy)]
pub struct GlTexture {
    pub(super) name: glow::Texture,
    target: u32,
    pub size: UVec2,
    pub sampler: Sampler,
    /// What it is bound with.
    pub(super) sampler_object: glow::Sampler,
    by_level: Option<glow::Sampler>,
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
            texture.store(gl, face, format, Some(bytes))?;
        }
        texture.update_mipmaps(gl);
        Ok(texture)
    }

    /// A texture to draw into.
    pub(super) fn blank(gl: &Gl, size: UVec2, format: Format, sampler: Sampler) -> Result<Self> {
        let texture = Self::new(gl, glow::TEXTURE_2D, size, sampler)?;
        texture.store(gl, glow::TEXTURE_2D, format, None)?;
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
        let sampler_object = gl.new_sampler(sampler, target)?;
        let mut plain = Sampler::new().wrap(Wrap::Clamp);
        plain.mip = sampler.mip.map(|_| FilterMode::Nearest);
        let by_level =
            sampler.takes_derivatives().then(|| gl.new_sampler(plain, target)).transpose()?;
        // SAFETY: no call takes memory.
        unsafe {
            let name = gl.created(gl.create_texture())?;
            gl.bind_texture(target, Some(name));
            if sampler.mip.is_none() {
                // Or else the driver makes room for mipmaps.
                gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, 0);
            }
            Ok(Self { name, target, size, sampler, sampler_object, by_level })
        }
    }

    /// Fills one face of the bound texture with bytes, or with floats if `format` has any.
    fn store(self, gl: &Gl, face: u32, format: Format, texels: Option<&[u8]>) -> Result<()> {
        let needed = self.size.element_product() as usize * if format.is_float() { 16 } else { 4 };
        assert!(texels.is_none_or(|texels| texels.len() == needed), "faces have one size");
        let kind = if format.is_float() { glow::FLOAT } else { glow::UNSIGNED_BYTE };
        let stored = storage(gl, format)? as i32;
        let [width, height] = self.size.as_ivec2().into();
        let texels = PixelUnpackData::Slice(texels);
        // SAFETY: the length was checked, and rows of four channels need no padding.
        unsafe { gl.tex_image_2d(face, 0, stored, width, height, 0, glow::RGBA, kind, texels) };
        Ok(())
    }

    /// For a shader that does all that depends on the level of detail by itself. If there is any
    /// such thing, a look-up then gives the very level that it names, filtered linearly.
    pub fn for_own_filtering(self) -> Self {
        Self { sampler_object: self.by_level.unwrap_or(self.sampler_object), ..self }
    }

    /// Has the driver make the mipmaps, if the filter uses them.
    pub(super) fn update_mipmaps(self, gl: &Gl) {
        if self.sampler.mip.is_some() {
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
            gl.bind_sampler(unit, Some(self.sampler_object));
        }
    }
}

/// OpenGL's name for one of the formats that a scene can have.
pub(super) fn storage(gl: &Gl, format: Format) -> Result<u32> {
    Ok(match format {
        Format::Rgba8 => glow::RGBA8,
        Format::Rgba8Srgb => glow::SRGB8_ALPHA8,
        Format::Rgba16f => glow::RGBA16F,
        Format::R8 => glow::R8,
        Format::Rg8 => glow::RG8,
        Format::R16f => glow::R16F,
        Format::Rg16f => glow::RG16F,
        Format::R32f => glow::R32F,
        Format::Rg32f => glow::RG32F,
        Format::Rgba32f => glow::RGBA32F,
        other => return Err(gl.cannot(format!("be given the format {other}"))),
    })
}

pub(super) fn depth_storage(has_stencil: bool) -> u32 {
    if has_stencil { glow::DEPTH32F_STENCIL8 } else { glow::DEPTH_COMPONENT32F }
}
