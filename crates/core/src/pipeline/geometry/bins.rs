//! Binning: which primitives each tile must look at.

use std::ops::Range;

use glam::IVec2;

use super::edges::Edges;
use super::primitive::Primitive;
use crate::pipeline::blocks::TILE;
use crate::pipeline::layout::Layout;

/// A chunk's primitives by tile, and in order within each.
pub(in crate::pipeline) struct Bins {
    primitives: Vec<u32>,
    /// Each tile that has any, in order, and where its primitives start and end in the list.
    tiles: Vec<(usize, [u32; 2])>,
    /// From the first of those to the last.
    pub reach: Range<usize>,
}

impl Bins {
    pub fn new(primitives: &[Primitive], layout: &Layout) -> Self {
        let mut pairs = Vec::with_capacity(primitives.len() * 5 / 4);
        for (number, primitive) in (0..).zip(primitives) {
            for_each_tile(primitive, layout, |tile| pairs.push((tile as u32, number)));
        }
        Self::sorted(&pairs)
    }

    /// The tiles from number `first` on that have any primitives, and the numbers of those.
    pub fn from(&self, first: usize) -> impl Iterator<Item = (usize, &[u32])> {
        let tiles = &self.tiles[self.tiles.partition_point(|(tile, _)| *tile < first)..];
        tiles
            .iter()
            .map(|&(tile, [start, end])| (tile, &self.primitives[start as usize..end as usize]))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.primitives) + size_of_val(&*self.tiles)
    }

    /// A counting sort of (tile, primitive) pairs, which keeps the primitives' order.
    fn sorted(pairs: &[(u32, u32)]) -> Self {
        let first = pairs.iter().map(|pair| pair.0).min().unwrap_or(0);
        let last = pairs.iter().map(|pair| pair.0).max().unwrap_or(0);
        let mut cursors = vec![0; (last - first + 1) as usize];
        pairs.iter().for_each(|(tile, _)| cursors[(tile - first) as usize] += 1);
        let mut tiles = Vec::new();
        let mut start = 0;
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
        Self { primitives, tiles, reach: first as usize..last as usize + 1 }
    }
}

#[inline(always)]
fn for_each_tile(primitive: &Primitive, layout: &Layout, mut visit: impl FnMut(usize)) {
    let area = primitive.area();
    let (first, last) = (area.min / TILE, (area.max - 1) / TILE);
    if first == last {
        return visit(layout.tile_at(area.min));
    }
    let edges = Edges::of(primitive, layout.ties);
    for y in first.y..=last.y {
        let origins = (first.x..=last.x).map(|x| IVec2::new(x, y) * TILE);
        origins.filter(|&at| edges.may_reach(at, TILE)).for_each(|at| visit(layout.tile_at(at)));
    }
}
