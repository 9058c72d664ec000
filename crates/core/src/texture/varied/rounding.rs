//! The errors of a GPU that filters at its texels' own precision.

use crate::lanes::{Variation, each, math, vectorize};
use crate::texture::texels::Channels;
use crate::texture::{Filter, Format, Sampler};

/// In levels of 255. Each mipmap is made from the one before and rounded, so their errors add up.
const MIPMAP_DRIFT: f32 = 0.5;

impl Format {
    /// The distance from each value of a channel to the next that this format holds, near enough.
    #[inline(always)]
    pub fn steps<const N: usize>(self, values: &[f32; N], channel: usize) -> [f32; N] {
        match self.widened() {
            // The slope of sRGB's curve.
            Self::Rgba8Srgb if channel < 3 => {
                each!(i => math::max(2.28 * math::saturate(values[i]).sqrt(), 0.08) / 255.0)
            }
            Self::Rgba8 | Self::Rgba8Srgb => [1.0 / 255.0; N],
            Self::Rgba16f => each!(i => math::min(values[i].abs(), 65504.0) / 1024.0),
            _ => each!(i => math::min(values[i].abs(), f32::MAX) * f32::EPSILON),
        }
    }
}

/// Adds the error of filtering at the texels' own precision, and of making the mipmaps that
/// `details` read, down to the `last`. No GPU misses 0 or 1.
pub(super) fn misfilter<const N: usize>(
    out: &mut Channels<N>,
    (sampler, is_float): (Sampler, bool),
    details: Option<(&[f32; N], usize)>,
    gpu: &Variation,
) {
    let format = match (is_float, sampler.srgb) {
        (true, _) => Format::Rgba16f,
        (_, true) => Format::Rgba8Srgb,
        _ => Format::Rgba8,
    };
    // How often a value is rounded: sRGB when it is decoded, and the first mipmap when it is made.
    let roundings = match sampler.filter {
        Filter::Nearest if format == Format::Rgba8Srgb => 0.5,
        Filter::Nearest => return,
        Filter::Linear => 1.0,
        Filter::Trilinear => 1.5,
    };
    let (details, last) = details.unwrap_or((&[0.0; N], 0));
    vectorize(
        #[inline(always)]
        || {
            for (channel, list) in (out.first..).zip(out.lists.iter_mut()) {
                let error = gpu.filter_error[channel] * roundings;
                if error == 0.0 {
                    continue;
                }
                let (steps, drift) = (format.steps(list, channel), MIPMAP_DRIFT.copysign(error));
                for (i, value) in list.iter_mut().enumerate() {
                    let halvings = math::max(math::min(details[i], last as f32) - 1.0, 0.0);
                    let error = (error + drift * halvings) * steps[i];
                    let changed =
                        *value + if (*value == 0.0) | (*value == 1.0) { 0.0 } else { error };
                    *value = if is_float { changed } else { math::saturate(changed) };
                }
            }
        },
    );
}
