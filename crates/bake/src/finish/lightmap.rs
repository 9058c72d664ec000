//! The lightmap in floats: the texels' means, padded and stitched.

use std::iter::repeat;

use goldraster_base::{Image, Result};

use super::kind::TexelKind;
use super::{pad, seams, stitch};
use crate::atlas::by_texel;
use crate::state::Bake;

/// A texel that keeps no more than this share of its samples is too noisy to be trusted.
const FEW: f32 = 0.25;

impl Bake<'_> {
    /// The lightmap as far as it has come, in floats: what multiplies a surface's colour. Alpha is
    /// 1 where a triangle or the padding covers a texel, and 0 elsewhere.
    pub fn lightmap(&self) -> Result<Image> {
        let size = self.atlas.size;
        let mut kinds = vec![TexelKind::Empty; size.element_product() as usize];
        let mut lights = vec![[0.0; 4]; kinds.len()];
        let means =
            self.blocks.iter().flat_map(|block| block.means.iter().zip(repeat(block.passes)));
        for (covers, (&mean, passes)) in by_texel(&self.covers).zip(means) {
            let at = covers[0].texel as usize;
            kinds[at] =
                if mean.w > FEW * passes as f32 { TexelKind::Sampled } else { TexelKind::Buried };
            lights[at] = mean.with_w(1.0).into();
        }
        pad::dilate(&mut lights, &mut kinds, size, TexelKind::Buried, u32::MAX);
        // A chart that is buried whole stays black, and has its padding too.
        kinds
            .iter_mut()
            .filter(|kind| **kind == TexelKind::Buried)
            .for_each(|kind| *kind = TexelKind::Filled);
        pad::dilate(&mut lights, &mut kinds, size, TexelKind::Empty, self.options.padding);
        if self.options.stitch {
            stitch::stitch(&mut lights, &kinds, size, &seams::find(&self.scenery, &self.atlas));
        }
        Image::from_rgba32f(size.x, size.y, lights.into_flattened())
    }
}
