//! The pixel phase for one tile. It tests depth for many primitives first, and shades only what is
//! left, in the order recorded.

use super::blocks::BLOCKS;
use super::fragments::FragmentStage;
use super::geometry::chunk::Chunk;
use super::plan::ZOrder;
use super::program::Recorded;
use super::raster::depth_stencil;
use super::raster::patch::Patch;
use super::raster::rasterize::rasterize;
use super::tile::Tile;
use crate::Result;
use crate::lanes::prefetch::prefetch_start;

/// Patches are shaded once there are this many, which keeps them in the cache.
const ENOUGH_PATCHES: usize = 8192;

/// One tile's work: chunks in order, each with the numbers of its primitives there.
pub(super) type Bin<'a> = Vec<(&'a Chunk<'a>, &'a [u32])>;

pub(super) fn draw<'a>(tile: &mut Tile, bin: &Bin<'a>, draws: &'a [Recorded<'a>]) -> Result<()> {
    if bin.is_empty() {
        return Ok(());
    }
    let mut stage = FragmentStage::new(tile, draws);
    let mut patches = Vec::with_capacity(256);
    let mut is_depth_owed = false;
    for (place, &(chunk, primitives)) in bin.iter().enumerate() {
        prefetch_ahead(&bin[place..], draws);
        let is_early = chunk.plan.z_order == ZOrder::Early;
        let is_shaded = !is_early || chunk.plan.has_color;
        for primitives in primitives.chunks(BLOCKS) {
            if (is_depth_owed && is_early) || patches.len() >= ENOUGH_PATCHES {
                shade(&mut stage, &mut patches)?;
            }
            is_depth_owed = !is_early;
            let first = patches.len();
            rasterize(stage.tile, chunk, primitives, &mut patches);
            if is_early && chunk.plan.tests_stencil {
                for patch in &mut patches[first..] {
                    depth_stencil::test(stage.tile, patch, None);
                }
            }
            if is_early && chunk.draw.interface.counts_samples {
                let samples = patches[first..].iter().map(|patch| patch.samples.count());
                draws[chunk.draw.number].program.count(samples.sum());
            }
            if !is_shaded {
                patches.truncate(first);
            }
        }
    }
    shade(&mut stage, &mut patches)
}

/// Small draws wait mostly for their own data. Each step here reads what the one before it asked for.
#[inline(always)]
fn prefetch_ahead(rest: &[(&Chunk, &[u32])], draws: &[Recorded]) {
    if let Some(&(chunk, primitives)) = rest.get(4) {
        prefetch_start(chunk);
        prefetch_start(primitives);
    }
    if let Some((chunk, _)) = rest.get(3) {
        prefetch_start(&draws[chunk.number]);
        prefetch_start(&*chunk.primitives);
        prefetch_start(&*chunk.varyings);
    }
    if let Some((chunk, _)) = rest.get(2) {
        prefetch_start(&*draws[chunk.number].program);
    }
    if let Some((chunk, _)) = rest.get(1) {
        draws[chunk.number].program.prefetch();
    }
}

fn shade<'a>(stage: &mut FragmentStage<'_, '_, 'a>, patches: &mut Vec<Patch<'a>>) -> Result<()> {
    if !patches.is_empty() {
        stage.draw(patches)?;
        patches.clear();
    }
    Ok(())
}
