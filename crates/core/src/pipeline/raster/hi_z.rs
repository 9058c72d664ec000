//! Hi-Z: skipping a whole chunk in a tile, when what is there already hides all of it.

use glam::IVec2;

use crate::device::FastPath;
use crate::pipeline::blocks::{Area, blocks_of};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::tile::Planes;
use crate::texture::Compare;

/// True only if every sample of `chunk` in the tile would fail the depth test against `depths`.
#[inline(always)]
pub(super) fn is_hidden(chunk: &Chunk, depths: &Planes, tile_origin: IVec2) -> bool {
    let Some(extent) = &chunk.extent else { return false };
    let Chunk { draw, layout, plan, .. } = chunk;
    // Another GPU may take a sample's depth from outside the triangle.
    let may_stray = layout.device.model().is_some() && layout.samples.len() > 1;
    let [least, most] = match draw.state.depth_test {
        _ if draw.state.depth_bias != [0.0; 2] || may_stray => return false,
        Compare::Less | Compare::LessEqual => [plan.depths.encode(extent.nearest), i32::MAX],
        Compare::Greater | Compare::GreaterEqual => [i32::MIN, plan.depths.encode(extent.farthest)],
        _ => return false,
    };
    let picture = Area { min: IVec2::ZERO, max: layout.size };
    for (block, _) in
        blocks_of(extent.area.intersect(Area::of_tile(tile_origin)).intersect(picture))
    {
        let mut shows = false;
        for sample in 0..layout.samples.len() {
            for &stored in &depths.plane(sample)[block].0 {
                shows |= (least <= stored as i32) & (stored as i32 <= most);
            }
        }
        if shows {
            return false;
        }
    }
    layout.device.takes(FastPath::HiZ)
}
