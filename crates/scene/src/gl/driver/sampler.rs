//! A sampler in OpenGL's words.

use glow::HasContext;
use goldraster_core::{FilterMode, Result, Sampler, Wrap};

use super::context::Gl;
use super::state::comparison;

impl Gl<'_> {
    /// A sampler object, for textures of this `target`.
    pub(super) fn new_sampler(&self, sampler: Sampler, target: u32) -> Result<glow::Sampler> {
        let is_flat = target == glow::TEXTURE_2D;
        // A cube map has no outside.
        let wraps = if is_flat { sampler.wraps } else { [Wrap::Clamp; 3] };
        let is_anisotropic = is_flat && sampler.mip.is_some() && sampler.max_anisotropy > 1;
        if is_anisotropic
            && !self.supported_extensions().contains("GL_EXT_texture_filter_anisotropic")
        {
            return Err(self.cannot("filter anisotropically").help("remove `anisotropy`"));
        }
        let names = [
            (glow::TEXTURE_MIN_FILTER, filter(sampler.minify, sampler.mip)),
            (glow::TEXTURE_MAG_FILTER, filter(sampler.magnify, None)),
            (glow::TEXTURE_WRAP_S, wrap(wraps[0])),
            (glow::TEXTURE_WRAP_T, wrap(wraps[1])),
            (glow::TEXTURE_WRAP_R, wrap(wraps[2])),
            (glow::TEXTURE_COMPARE_FUNC, comparison(sampler.comparison)),
        ];
        let numbers = [
            (glow::TEXTURE_LOD_BIAS, sampler.lod_bias),
            // OpenGL leaves clamps that cross undefined. Here the upper one wins.
            (glow::TEXTURE_MIN_LOD, finite_lod(sampler.min_lod.min(sampler.max_lod))),
            (glow::TEXTURE_MAX_LOD, finite_lod(sampler.max_lod)),
        ];
        // SAFETY: the border is given all four of its channels.
        unsafe {
            let object = self.created(self.create_sampler())?;
            for (parameter, name) in names {
                self.sampler_parameter_i32(object, parameter, name as i32);
            }
            for (parameter, number) in numbers {
                self.sampler_parameter_f32(object, parameter, number);
            }
            let border = sampler.border_color.to_array();
            self.sampler_parameter_f32_slice(object, glow::TEXTURE_BORDER_COLOR, &border);
            if is_anisotropic {
                let most = sampler.max_anisotropy as f32;
                self.sampler_parameter_f32(object, glow::TEXTURE_MAX_ANISOTROPY, most);
            }
            Ok(object)
        }
    }
}

/// OpenGL's own way to say that there is no clamp is ±1000.
pub fn finite_lod(lod: f32) -> f32 {
    lod.clamp(-1000.0, 1000.0)
}

fn filter(texels: FilterMode, mip: Option<FilterMode>) -> u32 {
    use FilterMode::{Linear, Nearest};
    match (texels, mip) {
        (Nearest, None) => glow::NEAREST,
        (Linear, None) => glow::LINEAR,
        (Nearest, Some(Nearest)) => glow::NEAREST_MIPMAP_NEAREST,
        (Linear, Some(Nearest)) => glow::LINEAR_MIPMAP_NEAREST,
        (Nearest, Some(Linear)) => glow::NEAREST_MIPMAP_LINEAR,
        (Linear, Some(Linear)) => glow::LINEAR_MIPMAP_LINEAR,
    }
}

fn wrap(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
        Wrap::Border => glow::CLAMP_TO_BORDER,
    }
}
