//! glTF's samplers, which use OpenGL's numbers.

use goldraster_core::FilterMode::{self, Linear, Nearest};
use goldraster_core::{Sampler, Wrap};
use serde::{Deserialize, Serialize};

/// The number of each filter, with how it mixes texels and mipmaps.
const FILTERS: [(u32, FilterMode, Option<FilterMode>); 6] = [
    (9728, Nearest, None),
    (9729, Linear, None),
    (9984, Nearest, Some(Nearest)),
    (9985, Linear, Some(Nearest)),
    (9986, Nearest, Some(Linear)),
    (9987, Linear, Some(Linear)),
];

/// glTF has no border, and the edge is nearest to one.
const WRAPS: [(u32, Wrap); 4] =
    [(10497, Wrap::Repeat), (33648, Wrap::Mirror), (33071, Wrap::Clamp), (33071, Wrap::Border)];

/// A key that is left out is 0.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GltfSampler {
    mag_filter: u32,
    min_filter: u32,
    wrap_s: u32,
    wrap_t: u32,
}

impl From<GltfSampler> for Sampler {
    fn from(written: GltfSampler) -> Self {
        let filter = |number| FILTERS.iter().find(|it| it.0 == number).map(|it| (it.1, it.2));
        let wrap = |number| WRAPS.iter().find(|it| it.0 == number).map_or(Wrap::Repeat, |it| it.1);
        let mut sampler =
            Self::new().wraps([written.wrap_s, written.wrap_t, written.wrap_s].map(wrap));
        sampler.magnify = filter(written.mag_filter).map_or(Linear, |(texels, _)| texels);
        // glTF leaves the default to each viewer. Pixel art stays sharp, and all else is smooth.
        let usual = (sampler.magnify, (sampler.magnify == Linear).then_some(Linear));
        (sampler.minify, sampler.mip) = filter(written.min_filter).unwrap_or(usual);
        sampler
    }
}

impl From<Sampler> for GltfSampler {
    fn from(sampler: Sampler) -> Self {
        let filter = |texels, mip| {
            FILTERS.iter().find(|it| (it.1, it.2) == (texels, mip)).map_or(0, |it| it.0)
        };
        let wrap = |wrap| WRAPS.iter().find(|it| it.1 == wrap).map_or(0, |it| it.0);
        Self {
            mag_filter: filter(sampler.magnify, None),
            min_filter: filter(sampler.minify, sampler.mip),
            wrap_s: wrap(sampler.wraps[0]),
            wrap_t: wrap(sampler.wraps[1]),
        }
    }
}
