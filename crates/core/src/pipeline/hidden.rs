//! Skipping a whole chunk in a tile, when what is there already hides all of it.

use glam::IVec2;

use super::State;
use super::blocks::{BLOCKS, Block, TILE, blocks_of};
use super::viewport::{Area, Corner, SUBPIXEL_BITS};
use crate::lanes::is_varied;
use crate::texture::Compare;

/// A box on the screen that holds some triangles.
pub(super) struct Extent {
    area: Area,
    /// The least and greatest depth.
    depths: [f32; 2],
}

impl Extent {
    pub fn of(corners: &[Corner]) -> Self {
        let (mut min, mut max, mut least, mut most) = (IVec2::MAX, IVec2::MIN, u32::MAX, 0);
        for Corner { at, z, .. } in corners {
            (min, max) = (min.min(*at), max.max(*at));
            // Depths are not negative, so their bits are in order.
            (least, most) = (least.min(z.abs().to_bits()), most.max(z.abs().to_bits()));
        }
        let [least, most] = [least, most].map(f32::from_bits);
        // The rounding in the plane of the thinnest possible sliver grows with its length squared.
        let slack = (most - least) * (max - min).as_vec2().length_squared() / (1_u64 << 48) as f32;
        let area = Area { min: min >> SUBPIXEL_BITS, max: (max >> SUBPIXEL_BITS) + 1 };
        Self { area, depths: [(least - slack).next_down(), (most + slack).next_up()] }
    }

    /// True only if every sample of it in the tile would fail the depth test against `planes`.
    #[inline(always)]
    pub fn is_hidden(&self, state: &State, planes: &[[Block; BLOCKS]], tile_origin: IVec2) -> bool {
        let showing = match state.depth_test {
            // A replay may take a sample's depth from outside the triangle.
            _ if state.depth_bias != [0.0; 2] || (is_varied() && planes.len() > 1) => return false,
            Compare::Less | Compare::LessEqual => [self.depths[0], 1.0],
            Compare::Greater | Compare::GreaterEqual => [0.0, self.depths[1]],
            _ => return false,
        };
        let area = self.area.intersect(Area { min: tile_origin, max: tile_origin + TILE });
        for (block, _) in blocks_of(area) {
            let mut shows = false;
            for plane in planes {
                for stored in plane[block].0.map(f32::from_bits) {
                    shows |= (showing[0] <= stored) & (stored <= showing[1]);
                }
            }
            if shows {
                return false;
            }
        }
        true
    }
}
