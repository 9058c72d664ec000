//! The pixel phase for one tile. It settles depth for many primitives first, drops the samples
//! that later opaque ones cover, and shades only what is left, in the order recorded.

use fearless_simd::{Simd, dispatch};

use super::batch::Patch;
use super::bins::Bin;
use super::blocks::{BLOCKS, Samples};
use super::coverage::Coverage;
use super::depth::Depth;
use super::paint::Painter;
use super::settle;
use super::state::Timing;
use super::store::{Layout, Tile};
use super::vertices::Chunk;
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

/// Adds the primitives' patches, tested against depth unless that must wait for the closure or the
/// stencil.
#[inline(always)]
fn rasterize<'a, S: Simd>(
    simd: S,
    tile: &mut Tile,
    chunk: &'a Chunk<'a>,
    primitives: &[u32],
    patches: &mut Vec<Patch<'a>>,
    layout: &Layout,
) {
    let (state, origin) = (&chunk.draw.state, tile.origin);
    let tests_now = state.uses_depth() && chunk.timing == Timing::Early && !state.uses_stencil();
    let planes = if tests_now { tile.depth(layout) } else { &mut [] };
    for &number in primitives {
        let primitive = &chunk.primitives[number as usize];
        let coverage = Coverage::new(simd, primitive, origin);
        let depth = Depth::of(primitive, chunk.draw);
        for (block, corner) in coverage.blocks() {
            let mut samples = coverage.samples(simd, corner, layout);
            if samples.lanes() != 0 {
                let test = (state.depth_test, state.depth_write);
                depth.test(simd, test, planes, corner, &mut samples, layout);
            }
            if samples.lanes() != 0 {
                patches.push(Patch { chunk, primitive, block, samples });
            }
        }
    }
}

fn paint<'a>(painter: &mut Painter<'_, '_, 'a>, patches: &mut Vec<Patch<'a>>) -> Result<()> {
    dispatch!(level(), _ => drop_hidden(patches));
    painter.paint(patches)?;
    patches.clear();
    Ok(())
}

/// Removes from each patch the samples that a later, opaque one replaces.
#[inline(always)]
fn drop_hidden(patches: &mut [Patch]) {
    let mut replaced = [Samples::default(); BLOCKS];
    for of_draw in patches.chunk_by_mut(|a, b| std::ptr::eq(a.chunk, b.chunk)).rev() {
        let is_opaque = of_draw[0].chunk.is_opaque;
        for patch in of_draw.iter_mut().rev() {
            let replaced = &mut replaced[patch.block];
            patch.samples = patch.samples & !*replaced;
            if is_opaque {
                *replaced = *replaced | patch.samples;
            }
        }
    }
}
