//! Rasterization: the patches that a chunk's primitives have in one tile.

use fearless_simd::Simd;
use glam::IVec2;

use super::batch::Patch;
use super::blocks::{BLOCK, BLOCKS, Block, Samples, TILE, lanes_between, pixel_at};
use super::coverage::{Coverage, Edges};
use super::depth::Depth;
use super::setup::Primitive;
use super::state::Timing;
use super::store::{Layout, Tile};
use super::vertices::Chunk;
use super::viewport::Area;
use crate::lanes::{LANES, ones};

/// Up to so many pixels are quicker one by one than a block at a time.
const FEW_PIXELS: u32 = 12;

/// Adds the primitives' patches, tested against depth unless that must wait for the closure or the
/// stencil.
#[inline(always)]
pub(super) fn rasterize<'a, S: Simd>(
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
    if tests_now && chunk.extent.as_ref().is_some_and(|it| it.is_hidden(state, planes, origin)) {
        return;
    }
    let mut raster = Raster { chunk, planes, patches };
    for &number in primitives {
        let primitive = &chunk.primitives[number as usize];
        let area = primitive.area_in(origin);
        let edges = Edges::of(primitive);
        if layout.samples.len() == 1 && (area.max - area.min).max_element() <= BLOCK {
            let inside = edges.in_window(simd, area);
            if inside.count_ones() <= FEW_PIXELS {
                raster.add_pixels(primitive, area.min, inside);
                continue;
            }
        }
        // Compiled by itself, the usual case loses a loop.
        match layout.samples {
            &[only] => raster.add_blocks(simd, primitive, &edges, area, &[only]),
            samples => raster.add_blocks(simd, primitive, &edges, area, samples),
        }
    }
}

struct Raster<'r, 'a> {
    chunk: &'a Chunk<'a>,
    /// The depth of each sample; empty if it is not tested now.
    planes: &'r mut [[Block; BLOCKS]],
    patches: &'r mut Vec<Patch<'a>>,
}

impl<'a> Raster<'_, 'a> {
    /// `inside` has a byte for each row of pixels from `corner` on.
    #[inline(always)]
    fn add_pixels(&mut self, primitive: &'a Primitive, corner: IVec2, inside: u64) {
        if inside == 0 {
            return;
        }
        let (depth, state) = (Depth::of(primitive, self.chunk.draw), &self.chunk.draw.state);
        // They lie in at most 2×2 blocks.
        let (mut lanes, mut reached) = ([0; 4], 0);
        let first = corner / BLOCK;
        for bit in ones(inside) {
            let at = corner + IVec2::new(bit as i32 % BLOCK, bit as i32 / BLOCK);
            let (pixel, away) = (pixel_at(at.x, at.y), (at >> BLOCK.ilog2()) - first);
            let passes = self.planes.first_mut().is_none_or(|plane| {
                let stored = &mut plane[pixel / LANES].0[pixel % LANES];
                depth.test_one((state.depth_test, state.depth_write), stored, at)
            });
            let which = (away.x + 2 * away.y) as usize % 4;
            lanes[which] |= u64::from(passes) << (pixel % LANES);
            reached |= u64::from(passes) << which;
        }
        let first = pixel_at(corner.x, corner.y) / LANES;
        for which in ones(reached) {
            let block = first + which % 2 + which / 2 * (TILE / BLOCK) as usize;
            self.push(primitive, block, lanes[which % 4]);
        }
    }

    #[inline(always)]
    fn add_blocks<S: Simd>(
        &mut self,
        simd: S,
        primitive: &'a Primitive,
        edges: &Edges,
        area: Area,
        samples: &[[i32; 2]],
    ) {
        let (depth, state) = (Depth::of(primitive, self.chunk.draw), &self.chunk.draw.state);
        let test = (state.depth_test, state.depth_write);
        let coverage = Coverage::new(simd, edges, samples);
        for top in (area.min.y & -BLOCK..area.max.y).step_by(BLOCK as usize) {
            let rows = lanes_between(1, area.min.y - top, area.max.y - top);
            for left in (area.min.x & -BLOCK..area.max.x).step_by(BLOCK as usize) {
                let (corner, count) = (IVec2::new(left, top), self.patches.len());
                for (sample, &offset) in samples.iter().enumerate() {
                    let mut lanes = coverage.lanes(simd, corner, sample) & rows;
                    if lanes == 0 {
                        continue;
                    }
                    lanes &= lanes_between(0, area.min.x - left, area.max.x - left);
                    let block = pixel_at(left, top) / LANES;
                    if let Some(plane) = self.planes.get_mut(sample) {
                        lanes = depth.test(simd, test, &mut plane[block], (corner, offset), lanes);
                    }
                    if lanes != 0 && sample == 0 {
                        self.push(primitive, block, lanes);
                    } else if lanes != 0 {
                        if self.patches.len() == count {
                            self.push(primitive, block, 0);
                        }
                        self.patches[count].samples.0[sample] = lanes;
                    }
                }
            }
        }
    }

    /// Adds a patch with these `lanes` of the first sample.
    #[inline(always)]
    fn push(&mut self, primitive: &'a Primitive, block: usize, lanes: u64) {
        let mut samples = Samples::default();
        samples.0[0] = lanes;
        self.patches.push(Patch { chunk: self.chunk, primitive, block, samples, is_shaded: false });
    }
}
