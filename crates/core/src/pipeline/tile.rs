//! A tile while it is drawn: 64×64 pixels of every buffer, in the cache.

use glam::IVec2;

use super::blocks::Block;
use super::framebuffer::{BUFFERS, Backing, DEPTH, STENCIL};

pub(super) struct Tile<'a> {
    /// Its top-left pixel.
    pub origin: IVec2,
    backing: &'a dyn Backing,
    plane_length: usize,
    /// Each is empty until a draw needs it.
    buffers: [Vec<Block>; BUFFERS],
}

/// One buffer of a tile: for each sample, a plane of blocks for each word of its format.
pub(super) struct Planes<'a> {
    blocks: &'a mut [Block],
    length: usize,
}

impl Planes<'_> {
    #[inline(always)]
    pub fn plane(&self, number: usize) -> &[Block] {
        &self.blocks[number * self.length..]
    }

    #[inline(always)]
    pub fn plane_mut(&mut self, number: usize) -> &mut [Block] {
        &mut self.blocks[number * self.length..]
    }
}

impl<'a> Tile<'a> {
    pub fn new(backing: &'a dyn Backing, number: usize) -> Self {
        let layout = backing.layout();
        Self {
            origin: layout.origin(number),
            backing,
            plane_length: layout.blocks,
            buffers: Default::default(),
        }
    }

    #[inline]
    pub fn color(&mut self, target: usize) -> Planes<'_> {
        self.planes(target)
    }

    #[inline]
    pub fn depth(&mut self) -> Planes<'_> {
        self.planes(DEPTH)
    }

    #[inline]
    pub fn stencil(&mut self) -> Planes<'_> {
        self.planes(STENCIL)
    }

    #[inline]
    fn planes(&mut self, slot: usize) -> Planes<'_> {
        let blocks = &mut self.buffers[slot];
        if blocks.is_empty() {
            *blocks = self.backing.load(slot, self.origin);
        }
        Planes { blocks, length: self.plane_length }
    }

    /// Ends the pass for this tile.
    pub fn store(self) {
        for (slot, blocks) in self.buffers.iter().enumerate() {
            self.backing.store(slot, self.origin, blocks);
        }
    }
}
