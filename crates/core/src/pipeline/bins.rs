//! Binning: which primitives each tile must look at.

use glam::IVec2;
use rayon::prelude::*;

use super::blocks::TILE;
use super::coverage::Edges;
use super::setup::Primitive;
use super::store::Layout;
use super::vertices::Chunk;

/// A chunk's primitives by tile, and in order within each.
pub(super) struct Bins {
    primitives: Vec<u32>,
    /// Each tile that has any, in order, and where its primitives start and end in the list.
    tiles: Vec<(usize, [u32; 2])>,
}

/// One tile's work: chunks in order, each with the numbers of its primitives there.
pub(super) type Bin<'a> = Vec<(&'a Chunk<'a>, &'a [u32])>;

impl Bins {
    pub fn new(primitives: &[Primitive], layout: &Layout) -> Self {
        let mut pairs = Vec::with_capacity(primitives.len() * 5 / 4);
        for (number, primitive) in (0..).zip(primitives) {
            for_each_tile(primitive, layout, |tile| pairs.push((tile as u32, number)));
        }
        Self::sorted(&pairs)
    }

    /// A counting sort of (tile, primitive) pairs, which keeps the primitives' order.
    fn sorted(pairs: &[(u32, u32)]) -> Self {
        let first = pairs.iter().map(|pair| pair.0).min().unwrap_or(0);
        let last = pairs.iter().map(|pair| pair.0).max().unwrap_or(0);
        let mut cursors = vec![0; (last - first + 1) as usize];
        pairs.iter().for_each(|(tile, _)| cursors[(tile - first) as usize] += 1);
        let (mut tiles, mut start) = (Vec::new(), 0);
        for (tile, cursor) in (first as usize..).zip(&mut cursors).filter(|(_, count)| **count > 0)
        {
            tiles.push((tile, [start, start + *cursor]));
            start += std::mem::replace(cursor, start);
        }
        let mut primitives = vec![0; pairs.len()];
        for &(tile, number) in pairs {
            let cursor = &mut cursors[(tile - first) as usize];
            primitives[*cursor as usize] = number;
            *cursor += 1;
        }
        Self { primitives, tiles }
    }
}

#[inline(always)]
fn for_each_tile(primitive: &Primitive, layout: &Layout, mut visit: impl FnMut(usize)) {
    let area = primitive.area();
    let (first, last) = (area.min / TILE, (area.max - 1) / TILE);
    if first == last {
        return visit(layout.tile_at(area.min));
    }
    let edges = Edges::of(primitive);
    for y in first.y..=last.y {
        let origins = (first.x..=last.x).map(|x| IVec2::new(x, y) * TILE);
        origins.filter(|&at| edges.may_reach(at, TILE)).for_each(|at| visit(layout.tile_at(at)));
    }
}

/// Every tile's bin.
pub(super) fn gather<'a>(chunks: &'a [Chunk<'a>], layout: &Layout) -> Vec<Bin<'a>> {
    let grid = layout.tiles();
    let mut bins = vec![Bin::new(); grid.element_product() as usize];
    bins.par_chunks_mut(grid.x as usize).enumerate().for_each(|(row, bins)| {
        let first = row * bins.len();
        for chunk in chunks {
            let Bins { primitives, tiles } = &chunk.bins;
            for &(tile, [start, end]) in &tiles[tiles.partition_point(|(tile, _)| *tile < first)..]
            {
                let Some(bin) = bins.get_mut(tile - first) else { break };
                bin.push((chunk, &primitives[start as usize..end as usize]));
            }
        }
    });
    bins
}
