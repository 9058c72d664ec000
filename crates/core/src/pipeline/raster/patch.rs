//! What rasterization hands on.

use crate::pipeline::blocks::{Samples, whole_quads};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::geometry::primitive::Primitive;

/// The samples that one primitive has in one block of a tile.
#[derive(Clone, Copy)]
pub(in crate::pipeline) struct Patch<'a> {
    pub chunk: &'a Chunk<'a>,
    pub primitive: &'a Primitive,
    pub block: usize,
    pub samples: Samples,
}

impl Patch<'_> {
    /// The lanes of the block that must be shaded: derivatives need the rest of each quad too.
    #[inline(always)]
    pub fn lanes_to_shade(&self) -> u64 {
        let lanes = self.samples.lanes();
        if self.chunk.draw.state.derivatives { whole_quads(lanes) } else { lanes }
    }
}
