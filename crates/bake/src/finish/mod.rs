//! From the texels' samples to a picture.

mod encode;
mod pad;
mod seams;
mod stitch;

use std::iter::repeat;

use super::Bake;
use super::atlas::by_texel;
use crate::{Image, Result};
pub(super) use encode::Encoded;

/// A texel that keeps no more than this share of its samples is too noisy to be trusted.
const FEW: f32 = 0.25;

/// What a texel of the picture holds.
#[derive(Clone, Copy, PartialEq)]
enum Texel {
    Empty,
    /// A triangle covers it, but too few of its samples count.
    Buried,
    Sampled,
    /// It has its neighbours' light.
    Filled,
}

impl Bake<'_> {
    /// The lightmap as far as it has come, in floats: what multiplies a surface's colour. Alpha is
    /// 1 where a triangle or the padding covers a texel, and 0 elsewhere.
    pub fn lightmap(&self) -> Result<Image> {
        let size = self.atlas.size;
        let mut kinds = vec![Texel::Empty; size.element_product() as usize];
        let mut lights = vec![[0.0; 4]; kinds.len()];
        let means =
            self.blocks.iter().flat_map(|block| block.means.iter().zip(repeat(block.passes)));
        for (covers, (&mean, passes)) in by_texel(&self.covers).zip(means) {
            let at = covers[0].texel as usize;
            kinds[at] = if mean.w > FEW * passes as f32 { Texel::Sampled } else { Texel::Buried };
            lights[at] = mean.with_w(1.0).into();
        }
        pad::spread(&mut lights, &mut kinds, size, Texel::Buried, u32::MAX);
        // A chart that is buried whole stays black, and has its padding too.
        kinds
            .iter_mut()
            .filter(|kind| **kind == Texel::Buried)
            .for_each(|kind| *kind = Texel::Filled);
        pad::spread(&mut lights, &mut kinds, size, Texel::Empty, self.options.padding);
        if self.options.stitch {
            stitch::stitch(&mut lights, &kinds, size, &seams::find(&self.scenery, &self.atlas));
        }
        Image::from_rgba32f(size.x, size.y, lights.into_flattened())
    }
}
