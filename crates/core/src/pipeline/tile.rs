//! The pixel phase for one tile. It settles depth for many primitives first, drops the samples
//! that later opaque ones cover, and shades only what is left, in the order recorded.

use fearless_simd::dispatch;

use super::batch::Patch;
use super::bins::Bin;
use super::blocks::{BLOCKS, Samples};
use super::paint::Painter;
use super::raster::rasterize;
use super::settle;
use super::state::Timing;
use super::store::{Layout, Tile};
use crate::Result;
use crate::lanes::level;

/// Patches are painted once there are this many, which keeps them in the cache.
const ENOUGH_PATCHES: usize = 8192;

/// Draws a bin on the same tile of each target.
pub(super) fn draw(tiles: &mut [&mut Tile], bin: &Bin, layouts: &[Layout]) -> Result<()> {
    if bin.is_empty() {
        return Ok(());
    }
    let (mut painter, mut patches) = (Painter::new(tiles, layouts), Vec::with_capacity(256));
    let (layout, mut depth_is_owed) = (&layouts[0], false);
    for &(chunk, primitives) in bin {
        let (state, is_early) = (&chunk.draw.state, chunk.timing == Timing::Early);
        for primitives in primitives.chunks(BLOCKS) {
            if (depth_is_owed && is_early) || patches.len() >= ENOUGH_PATCHES {
                paint(&mut painter, &mut patches)?;
            }
            depth_is_owed = !is_early;
            let (tile, first) = (&mut *painter.tiles[0], patches.len());
            dispatch!(level(), simd => rasterize(simd, tile, chunk, primitives, &mut patches, layout));
            if is_early && state.uses_stencil() {
                for patch in &mut patches[first..] {
                    settle::all(tile, layout, patch, None);
                }
            }
            if is_early && state.color_mask == [false; 4] {
                patches.truncate(first);
            }
        }
    }
    paint(&mut painter, &mut patches)
}

fn paint<'a>(painter: &mut Painter<'_, '_, 'a>, patches: &mut Vec<Patch<'a>>) -> Result<()> {
    dispatch!(level(), _ => drop_hidden(painter, patches))?;
    painter.paint(patches)?;
    patches.clear();
    Ok(())
}

/// Removes from each patch the samples that a later, opaque one replaces.
///
/// Most of what is blended is opaque too, like the inside of a sprite, but only its closure knows.
/// So a blended block that lies over others is shaded now, from the front.
#[inline(always)]
fn drop_hidden<'a>(painter: &mut Painter<'_, '_, 'a>, patches: &mut [Patch<'a>]) -> Result<()> {
    let (mut replaced, mut lowest) = ([Samples::default(); BLOCKS], [0; BLOCKS]);
    for (at, patch) in patches.iter().enumerate().rev() {
        lowest[patch.block % BLOCKS] = at;
    }
    for (at, patch) in patches.iter_mut().enumerate().rev() {
        let replaced = &mut replaced[patch.block];
        patch.samples = patch.samples & !*replaced;
        if patch.chunk.is_opaque {
            *replaced = *replaced | patch.samples;
        } else if patch.chunk.may_cover && lowest[patch.block] < at {
            *replaced = *replaced | painter.shade_ahead(patch)?;
        }
    }
    Ok(())
}
