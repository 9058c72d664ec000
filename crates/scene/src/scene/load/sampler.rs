//! How a texture or a surface is sampled.

use goldraster_base::Result;
use goldraster_core::{Filter, FilterMode, Sampler, Wrap};

use crate::description::{self, Mip};
use crate::scene::file::Place;

/// A `border` implies that wrap, and an `anisotropy` mipmaps. `wrap` is the default.
pub fn sampler(keys: &description::Sampler, at: Place, wrap: Wrap) -> Result<Sampler> {
    let anisotropy = keys.anisotropy.unwrap_or(1);
    let filter = if anisotropy > 1 { Filter::Trilinear } else { Filter::Linear };
    let mut sampler = Sampler::new().filter(keys.filter.unwrap_or(filter)).anisotropy(anisotropy);
    sampler.minify = keys.minify.unwrap_or(sampler.minify);
    sampler.magnify = keys.magnify.unwrap_or(sampler.magnify);
    sampler.mip = keys.mip.map_or(sampler.mip, |mip| match mip {
        Mip::None => None,
        Mip::Nearest => Some(FilterMode::Nearest),
        Mip::Linear => Some(FilterMode::Linear),
    });
    sampler = keys.border.map_or(sampler.wrap(wrap), |color| sampler.border(color.rgba()));
    sampler.wraps = keys.wrap.map_or(sampler.wraps, |[u, v]| [u, v, u]);
    sampler.lod_bias = keys.lod_bias.unwrap_or(sampler.lod_bias);
    sampler.min_lod = keys.min_lod.unwrap_or(sampler.min_lod);
    sampler.max_lod = keys.max_lod.unwrap_or(sampler.max_lod);

    if !sampler.wraps.contains(&Wrap::Border) {
        at.forbid(&["border"], "needs `wrap = \"border\"`")?;
    }
    if anisotropy > 1 && sampler.mip.is_none() {
        at.forbid(&["anisotropy"], "needs `filter = \"trilinear\"`, or another `mip`")?;
    }
    if !sampler.takes_derivatives() {
        let why = "needs mipmaps, or a `minify` that differs from `magnify`";
        at.forbid(&["lod_bias", "min_lod", "max_lod"], why)?;
    }
    Ok(sampler)
}
