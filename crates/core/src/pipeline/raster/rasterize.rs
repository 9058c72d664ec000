//! The patches that a chunk's primitives have in one tile.

use fearless_simd::{Simd, dispatch};
use glam::IVec2;

use super::coverage::{Coverage, in_window};
use super::depth::Depth;
use super::hi_z;
use super::patch::Patch;
use crate::device::FastPath;
use crate::lanes::{LANES, ones};
use crate::pipeline::blocks::{Area, BLOCK, Samples, TILE, lanes_between, pixel_at};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::geometry::edges::Edges;
use crate::pipeline::geometry::primitive::Primitive;
use crate::pipeline::plan::{DepthTest, ZOrder};
use crate::pipeline::tile::{Planes, Tile};

/// Up to so many pixels are quicker one by one than a block at a time.
const FEW_PIXELS: u32 = 12;

/// Adds the patches of some of a chunk's `primitives`, tested against depth unless that must wait
/// for the closure or the stencil.
#[inline(never)]
pub(in crate::pipeline) fn rasterize<'a>(
    tile: &mut Tile,
    chunk: &'a Chunk<'a>,
    primitives: &[u32],
    patches: &mut Vec<Patch<'a>>,
) {
    let plan = &chunk.plan;
    let origin = tile.origin;
    let tests_now = plan.z_order == ZOrder::Early && !plan.tests_stencil;
    let early = plan.depth_test.filter(|_| tests_now).map(|test| (test, tile.depth()));
    let raster = Raster { chunk, early, patches };
    dispatch!(chunk.layout.device.level(), simd => raster.add(simd, primitives, origin));
}

struct Raster<'r, 'a> {
    chunk: &'a Chunk<'a>,
    /// The test and the tile's depths, if they are tested now.
    early: Option<(DepthTest, Planes<'r>)>,
    patches: &'r mut Vec<Patch<'a>>,
}

impl<'a> Raster<'_, 'a> {
    #[inline(always)]
    fn add<S: Simd>(mut self, simd: S, primitives: &[u32], origin: IVec2) {
        let chunk = self.chunk;
        let layout = chunk.layout;
        if let Some((_, depths)) = &self.early
            && hi_z::is_hidden(chunk, depths, origin)
        {
            return;
        }
        let may_be_tiny = layout.samples.len() == 1
            && chunk.draw.state.sample_mask & 1 == 1
            && layout.device.has_fast_paths();
        let mut had_tiny = false;
        for &number in primitives {
            let primitive = &chunk.primitives[number as usize];
            let area = primitive.area().intersect(Area::of_tile(origin));
            let edges = Edges::of(primitive, layout.ties);
            if may_be_tiny && (area.max - area.min).max_element() <= BLOCK {
                let inside = in_window(simd, &edges, area);
                if inside.count_ones() <= FEW_PIXELS {
                    self.add_pixels(primitive, area.min, inside);
                    had_tiny = true;
                    continue;
                }
            }
            // Compiled by itself, the usual case loses a loop.
            match layout.samples {
                &[only] => self.add_blocks(simd, primitive, &edges, area, &[only]),
                samples => self.add_blocks(simd, primitive, &edges, area, samples),
            }
        }
        if had_tiny {
            layout.device.usage().note_path(FastPath::TinyTriangles);
        }
    }

    /// `inside` has a byte for each row of pixels from `corner` on.
    #[inline(always)]
    fn add_pixels(&mut self, primitive: &'a Primitive, corner: IVec2, inside: u64) {
        if inside == 0 {
            return;
        }
        let depth = Depth::of(primitive, self.chunk);
        // They lie in at most 2×2 blocks.
        let mut lanes = [0; 4];
        let mut reached = 0;
        let first = corner / BLOCK;
        for bit in ones(inside) {
            let at = corner + IVec2::new(bit as i32 % BLOCK, bit as i32 / BLOCK);
            let pixel = pixel_at(at.x, at.y);
            let passes = match &mut self.early {
                Some((test, planes)) => depth.test_one(
                    *test,
                    &mut planes.plane_mut(0)[pixel / LANES].0[pixel % LANES],
                    at,
                ),
                None => true,
            };
            let away = (at >> BLOCK.ilog2()) - first;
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
        samples: &[IVec2],
    ) {
        let depth = Depth::of(primitive, self.chunk);
        let coverage = Coverage::new(simd, edges, samples);
        let sample_mask = self.chunk.draw.state.sample_mask;
        for top in (area.min.y & -BLOCK..area.max.y).step_by(BLOCK as usize) {
            let rows = lanes_between(1, area.min.y - top, area.max.y - top);
            for left in (area.min.x & -BLOCK..area.max.x).step_by(BLOCK as usize) {
                let corner = IVec2::new(left, top);
                let count = self.patches.len();
                for (sample, &place) in samples.iter().enumerate() {
                    let mut lanes = coverage.lanes(simd, corner, sample) & rows;
                    if lanes == 0 || sample_mask >> sample & 1 == 0 {
                        continue;
                    }
                    lanes &= lanes_between(0, area.min.x - left, area.max.x - left);
                    let block = pixel_at(left, top) / LANES;
                    if let Some((test, planes)) = &mut self.early {
                        lanes = depth.test(
                            simd,
                            *test,
                            &mut planes.plane_mut(sample)[block],
                            corner,
                            place,
                            lanes,
                        );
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
        self.patches.push(Patch { chunk: self.chunk, primitive, block, samples });
    }
}
