//! The bake's pictures in floats: the texels' means, denoised, padded and stitched.

use std::iter::repeat;

use glam::{Vec3, Vec4};
use goldraster_base::{Image, Result};

use super::denoise::{DIRECT, INDIRECT, Layer};
use super::kind::TexelKind;
use super::pad::Padding;
use super::{seams, stitch};
use crate::state::Bake;
use crate::tally::Tally;

/// A texel that keeps no more than this share of a sample in each pass is too noisy to be trusted.
const FEW: f32 = 0.25;

/// Each has a picture for every page, or none.
pub(crate) struct Pictures {
    pub lights: Vec<Image>,
    /// From -1 to 1.
    pub directions: Vec<Image>,
    pub shadow_masks: Vec<Image>,
}

impl Bake<'_> {
    /// The first page of the lightmap as far as it has come, in floats: what multiplies a surface's
    /// colour. Alpha is 1 where a triangle or the padding covers a texel, and 0 elsewhere.
    pub fn lightmap(&self) -> Result<Image> {
        Ok(self.lightmaps()?.swap_remove(0))
    }

    /// Like [`lightmap`](Self::lightmap), for every page.
    pub fn lightmaps(&self) -> Result<Vec<Image>> {
        Ok(self.pictures(false)?.lights)
    }

    pub(crate) fn pictures(&self, has_shadow_mask: bool) -> Result<Pictures> {
        let canvas = &self.estimate.canvas;
        let blocks = &self.estimate.blocks;
        let tallies = blocks.iter().flat_map(|it| it.tallies.iter().zip(repeat(it.passes)));
        let sampled: Vec<_> =
            tallies.map(|([_, it], passes)| it.count > FEW * passes as f32).collect();
        let [direct, indirect] = [(0, DIRECT), (1, INDIRECT)].map(|(layer, strength)| {
            let tallies = blocks.iter().flat_map(|block| &block.tallies);
            let bearings = blocks.iter().flat_map(|block| &block.bearings);
            let mut layer = Layer {
                lights: tallies.map(|both| with_variance(both[layer], layer == 1)).collect(),
                bearings: bearings.map(|both| both[layer]).collect(),
            };
            if self.options.denoise {
                layer.denoise(self.estimate.links(&self.scenery), &sampled, &strength);
            }
            layer
        });

        let size = self.atlas().extent();
        let mut kinds = vec![TexelKind::Empty; size.element_product() as usize];
        for (&texel, &is_sampled) in canvas.texels.iter().zip(&sampled) {
            kinds[texel as usize] = if is_sampled { TexelKind::Sampled } else { TexelKind::Buried };
        }
        let padding = Padding::new(&mut kinds, size, self.options.padding.unwrap_or(2));
        let spread = |values: &mut dyn Iterator<Item = Vec4>| {
            let mut picture = vec![[0.0; 4]; kinds.len()];
            canvas.texels.iter().zip(values).for_each(|(&at, it)| picture[at as usize] = it.into());
            padding.fill(&mut picture);
            picture
        };

        let sum = |(a, b): (&Vec4, &Vec4)| a + b;
        let lights = direct.lights.iter().zip(&indirect.lights).map(sum);
        // Older progress can leave a little less than nothing of one layer.
        let least = if self.atlas().is_first_layout { Vec4::ZERO } else { Vec4::NEG_INFINITY };
        let mut lights = spread(&mut lights.map(|light| light.max(least).with_w(1.0)));
        if self.options.stitch {
            stitch::stitch(&mut lights, &kinds, size, &seams::find(&self.scenery, self.atlas()));
        }
        let mut pictures = Pictures {
            lights: self.pages(lights)?,
            directions: Vec::new(),
            shadow_masks: Vec::new(),
        };
        if self.is_directional {
            let bearings = direct.bearings.iter().zip(&indirect.bearings).map(sum);
            pictures.directions = self.pages(spread(&mut bearings.map(mean_direction)))?;
        }
        if has_shadow_mask {
            pictures.shadow_masks =
                self.pages(spread(&mut self.shadow_mask(&sampled).into_iter()))?;
        }
        Ok(pictures)
    }

    fn pages(&self, texels: Vec<[f32; 4]>) -> Result<Vec<Image>> {
        let atlas = self.atlas();
        let image = |texels: Vec<[f32; 4]>| {
            Image::from_rgba32f(atlas.size.x, atlas.size.y, texels.into_flattened())
        };
        if atlas.pages == 1 {
            return Ok(vec![image(texels)?]);
        }
        let page = |page: u32| {
            let rest = &texels[(atlas.top_of(page) * atlas.size.x) as usize..];
            image(rest[..atlas.size.element_product() as usize].into())
        };
        (0..atlas.pages).map(page).collect()
    }
}

/// A mean, and its variance. A few paths may all miss what matters, so those count as noisy.
fn with_variance(tally: Tally, is_indirect: bool) -> Vec4 {
    let count = tally.count.max(1.0);
    let doubt =
        if is_indirect { tally.mean.length_squared().min(1e36) / (count * count) } else { 0.0 };
    tally.mean.extend((tally.variance + doubt) / count)
}

/// It is as long as the light is directed: 1 for one beam, and a half for an even sky.
fn mean_direction(bearing: Vec4) -> Vec4 {
    if bearing.w > 0.0 { bearing / bearing.w } else { Vec3::ZERO.extend(1.0) }
}
