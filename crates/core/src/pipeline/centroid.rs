//! Where a [`Centroid`](super::Centroid) varying is taken.

use glam::{IVec2, Vec2};

use super::batch::Batch;
use super::blocks::place;
use super::coverage::Edges;
use super::varied;
use super::viewport::SUBPIXELS;

/// For each lane whose primitive covers only some of its `samples`: the way from the pixel's centre
/// to the first of those. The batch's own samples would not do, being those that are also visible.
pub(super) fn offsets(
    batch: &Batch,
    tile_origin: IVec2,
    samples: &[[i32; 2]],
) -> impl Iterator<Item = (usize, Vec2)> {
    batch.runs.iter().flat_map(move |run| {
        let edges = Edges::of(run.primitive);
        (run.start..run.end).filter_map(move |lane| {
            let corner =
                (tile_origin + IVec2::from(place(batch.pixels()[lane].into()))) * SUBPIXELS;
            let is_covered = |&sample: &[i32; 2]| edges.hold(corner + IVec2::from(sample));
            let first = varied::centroids(samples).find(is_covered)?;
            let offset = IVec2::from(first).as_vec2() / SUBPIXELS as f32 - 0.5;
            (!samples.iter().all(is_covered)).then_some((lane, offset))
        })
    })
}
