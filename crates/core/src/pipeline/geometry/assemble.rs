//! The input assembler: which vertices a run of primitives has.

use std::ops::Range;

use crate::Result;
use crate::device::{Device, FastPath};
use crate::pipeline::draw::Draw;
use crate::pipeline::primitives::Indices;
use crate::pipeline::topology::Topology;

pub(super) struct Assembled {
    /// The numbers of the vertices that the primitives use.
    pub vertices: Vec<u32>,
    /// Each primitive's three places in that list.
    pub slots: Vec<[u16; 3]>,
}

pub(super) fn assemble(device: &Device, draw: &Draw, range: Range<usize>) -> Result<Assembled> {
    match draw.indices {
        Indices::None => with_cache(draw, range, |corner| corner as u32),
        Indices::Short(indices) => indexed(device, draw, range, indices),
        Indices::Long(indices) => indexed(device, draw, range, indices),
    }
}

fn indexed<I: Copy + Into<u32>>(
    device: &Device,
    draw: &Draw,
    range: Range<usize>,
    indices: &[I],
) -> Result<Assembled> {
    let is_list =
        draw.topology == Topology::Triangles && draw.instances == 1 && draw.strips.is_empty();
    let dense =
        is_list.then(|| dense(device, &indices.as_chunks().0[range.clone()], draw.vertex_count));
    dense.flatten().map_or_else(|| with_cache(draw, range, |corner| indices[corner].into()), Ok)
}

/// Like a GPU, it remembers recent vertices, so that most are listed once.
fn with_cache(draw: &Draw, range: Range<usize>, index: impl Fn(usize) -> u32) -> Result<Assembled> {
    let mut vertices: Vec<u32> = Vec::with_capacity(range.len() * 3);
    let mut slots = Vec::with_capacity(range.len());
    let mut recent = [0_u16; 4096];
    let each = draw.primitive_count;
    for instance in range.start / each..range.end.div_ceil(each) {
        let base = (instance * draw.vertex_count) as u32;
        let mut highest = 0;
        let mut slot = |corner: usize| {
            let index = index(corner);
            let vertex = base.wrapping_add(index);
            let slot = &mut recent[vertex as usize % 4096];
            if vertices.get(usize::from(*slot)) != Some(&vertex) {
                *slot = vertices.len() as u16;
                vertices.push(vertex);
            }
            highest = highest.max(index);
            *slot
        };
        let [first, end] = [range.start, range.end].map(|at| at.saturating_sub(instance * each));
        slots.extend((first..end.min(each)).map(|primitive| {
            let [a, b, c] = draw.corners(primitive);
            [slot(a), slot(b), slot(c)]
        }));
        if highest as usize >= draw.vertex_count {
            return Err(draw
                .error(&format!("has index {highest}, but only {} vertices", draw.vertex_count))
                .help("indices count from 0"));
        }
    }
    Ok(Assembled { vertices, slots })
}

/// For triangles that use most of a run of vertices, as those of most meshes do.
fn dense<I: Copy + Into<u32>>(
    device: &Device,
    triangles: &[[I; 3]],
    vertex_count: usize,
) -> Option<Assembled> {
    device.vectorize(
        #[inline(always)]
        || {
            let (mut least, mut most) = (u32::MAX, 0);
            for &index in triangles.as_flattened() {
                (least, most) = (least.min(index.into()), most.max(index.into()));
            }
            let is_dense =
                (most as usize) < vertex_count && (most - least) as usize <= triangles.len();
            if !(is_dense && device.takes(FastPath::DenseIndices)) {
                return None;
            }
            let mut slots = vec![[0; 3]; triangles.len()];
            for (slot, &index) in slots.as_flattened_mut().iter_mut().zip(triangles.as_flattened())
            {
                *slot = index.into().wrapping_sub(least) as u16;
            }
            Some(Assembled { vertices: (least..=most).collect(), slots })
        },
    )
}
