//! Cuts a surface into charts: patches of joined triangles that face much the same way.
//!
//! Each chart is simply projected along one axis. Nothing is solved, so nothing can fail, whatever
//! holes, slivers and doubled faces a mesh has.

use std::collections::VecDeque;

use glam::Vec3;

use super::flatten::{Chart, Facet, flatten};
use crate::components::edge_keys;

/// The cosine of the angle from a chart's axis within which it takes triangles, and so the least
/// density of texels on them.
const NARROW: f32 = 0.75;

/// The same for scraps, which would waste more of the atlas on their own.
const WIDE: f32 = 0.25;

/// A chart of fewer texels than this is a scrap.
const SCRAP: f64 = 40.0;

/// A hard edge is cut if it is this many texels long and turns by more than this cosine's angle.
const CREASE_TEXELS: f64 = 8.0;
const CREASE_COSINE: f32 = 0.95;

const NONE: u32 = u32::MAX;

struct Segmenter<'a> {
    triangles: &'a [Facet],
    /// The triangle across each edge.
    neighbours: Vec<[u32; 3]>,
    /// The chart of each triangle.
    owners: Vec<u32>,
    axes: Vec<Vec3>,
}

/// `texel` is about how wide a texel will be in the world.
pub(super) fn unwrap(triangles: &[Facet], texel: f64) -> Vec<Chart> {
    let areas: Vec<f64> = triangles.iter().map(Facet::area).collect();
    let mut seeds: Vec<u32> = (0..triangles.len() as u32).collect();
    seeds.sort_by(|&a, &b| areas[b as usize].total_cmp(&areas[a as usize]));
    let neighbours = neighbours(triangles, texel);
    let mut segmenter =
        Segmenter { triangles, neighbours, owners: vec![NONE; seeds.len()], axes: Vec::new() };

    segmenter.sow(&seeds, NARROW);
    let mut sizes = vec![0.0; segmenter.axes.len()];
    segmenter.owners.iter().zip(&areas).for_each(|(&owner, area)| sizes[owner as usize] += area);
    let is_scrap = |owner: &&mut u32| sizes[**owner as usize] < SCRAP * texel * texel;
    segmenter.owners.iter_mut().filter(is_scrap).for_each(|owner| *owner = NONE);
    // Scraps go to the charts that suit them best first.
    for least in [0.5, WIDE] {
        let owned = seeds.iter().copied().filter(|&at| segmenter.owners[at as usize] != NONE);
        segmenter.grow(owned.collect(), least);
    }
    segmenter.sow(&seeds, WIDE);

    let mut members = vec![Vec::new(); segmenter.axes.len()];
    for (&triangle, &owner) in triangles.iter().zip(&segmenter.owners) {
        members[owner as usize].push(triangle);
    }
    let mut charts = Vec::new();
    for (triangles, axis) in
        members.into_iter().zip(segmenter.axes).filter(|(all, _)| !all.is_empty())
    {
        flatten(triangles, axis, texel, &mut charts);
    }
    charts
}

impl Segmenter<'_> {
    /// Grows a new chart from each seed that has none yet.
    fn sow(&mut self, seeds: &[u32], least: f32) {
        for &seed in seeds {
            if self.owners[seed as usize] == NONE {
                self.owners[seed as usize] = self.axes.len() as u32;
                self.axes.push(self.triangles[seed as usize].normal);
                self.grow([seed].into(), least);
            }
        }
    }

    /// Spreads the charts of the `frontier` over free triangles that face their way.
    fn grow(&mut self, mut frontier: VecDeque<u32>, least: f32) {
        while let Some(triangle) = frontier.pop_front() {
            let owner = self.owners[triangle as usize];
            for next in self.neighbours[triangle as usize] {
                if self.owners.get(next as usize) == Some(&NONE)
                    && self.triangles[next as usize].normal.dot(self.axes[owner as usize]) >= least
                {
                    self.owners[next as usize] = owner;
                    frontier.push_back(next);
                }
            }
        }
    }
}

/// Joins triangles by the places of their corners, across the edges that just two of them share.
fn neighbours(triangles: &[Facet], texel: f64) -> Vec<[u32; 3]> {
    let mut edges = Vec::with_capacity(triangles.len() * 3);
    for (number, triangle) in triangles.iter().enumerate() {
        let sides = (0_u8..).zip(edge_keys(triangle.corners));
        edges.extend(sides.map(|(side, key)| (key, number as u32, side)));
    }
    edges.sort_unstable();
    let mut neighbours = vec![[NONE; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, a, a_side), (_, b, b_side)] = shared
            && !is_crease([a, b].map(|at| &triangles[at as usize]), a_side.into(), texel)
        {
            neighbours[a as usize][usize::from(a_side)] = b;
            neighbours[b as usize][usize::from(b_side)] = a;
        }
    }
    neighbours
}

/// Whether the light jumps at this side of the first triangle, so that texels must not span it.
fn is_crease([a, b]: [&Facet; 2], side: usize, texel: f64) -> bool {
    let from = a.corners[side];
    let to = a.corners[(side + 1) % 3];
    let twin = b.corners.iter().position(|&corner| corner == from).unwrap_or(0);
    f64::from(from.distance(to)) > CREASE_TEXELS * texel
        && a.normals[side].dot(b.normals[twin]) < CREASE_COSINE
}
