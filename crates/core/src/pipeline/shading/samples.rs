//! Which of a pixel's samples a fragment covers. A batch's own samples would not do, being those
//! that are also visible.

use glam::IVec2;

use super::batch::Batch;
use crate::lanes::LANES;
use crate::pipeline::blocks::{CENTRE, SUBPIXELS, place};
use crate::pipeline::geometry::edges::Edges;

/// For each lane, a bit for each sample that lies in its primitive.
pub(super) fn covered(batch: &Batch, tile_origin: IVec2) -> [u32; LANES] {
    let layout = batch.chunk().layout;
    let mut masks = [0; LANES];
    for run in &batch.runs {
        let edges = Edges::of(run.primitive, layout.ties);
        for (mask, &pixel) in masks.iter_mut().zip(batch.pixels()).take(run.end).skip(run.start) {
            let corner = (tile_origin + IVec2::from(place(pixel.into()))) * SUBPIXELS;
            *mask = (0..)
                .zip(layout.samples)
                .map(|(at, &sample)| u32::from(edges.hold(corner + sample)) << at)
                .sum();
        }
    }
    masks
}

/// For each lane whose primitive covers only some samples: the way from the pixel's centre to the
/// first of those, which is its centroid.
pub(super) fn centroids(batch: &Batch, tile_origin: IVec2) -> impl Iterator<Item = (usize, IVec2)> {
    let layout = batch.chunk().layout;
    let samples = layout.samples;
    let count = samples.len();
    let start = layout.device.model().map_or(0, |gpu| gpu.centroid_turn * count / 4);
    covered(batch, tile_origin).into_iter().enumerate().filter_map(move |(lane, mask)| {
        let first = (start..start + count).map(|at| at % count).find(|at| mask >> at & 1 == 1)?;
        (mask.count_ones() as usize != count).then(|| (lane, samples[first] - CENTRE))
    })
}
