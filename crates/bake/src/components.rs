//! Connected components, by union-find.

use glam::Vec3;
use rayon::prelude::*;

pub(crate) struct Components {
    /// Each item points to an earlier one of its component, or to itself.
    parents: Vec<u32>,
}

impl Components {
    /// Of `count` items. Two that have a key in common are joined, if they `belong` together.
    pub fn new<K: Ord + Send>(
        count: usize,
        keys: impl Iterator<Item = (K, u32)>,
        belong: impl Fn(u32, u32) -> bool,
    ) -> Self {
        let mut keys: Vec<_> = keys.collect();
        keys.par_sort_unstable();
        let mut components = Self { parents: (0..count as u32).collect() };
        for pair in keys.windows(2) {
            if pair[0].0 == pair[1].0 && belong(pair[0].1, pair[1].1) {
                let [a, b] = [pair[0].1, pair[1].1].map(|item| components.root(item));
                components.parents[a.max(b) as usize] = a.min(b);
            }
        }
        for item in 0..count {
            components.parents[item] = components.root(item as u32);
        }
        components
    }

    /// The first item of this one's component.
    pub fn first(&self, item: u32) -> u32 {
        self.parents[item as usize]
    }

    /// Some of the items, by their components.
    pub fn groups(&self, items: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
        let mut items: Vec<_> = items.collect();
        items.sort_by_key(|&item| self.first(item));
        items.chunk_by(|&a, &b| self.first(a) == self.first(b)).map(Vec::from).collect()
    }

    fn root(&mut self, mut item: u32) -> u32 {
        let parents = &mut self.parents;
        while parents[item as usize] != item {
            parents[item as usize] = parents[parents[item as usize] as usize];
            item = parents[item as usize];
        }
        item
    }
}

/// The same for equal points.
pub(crate) fn point_key(point: Vec3) -> [u32; 3] {
    // Adding zero makes -0 equal to 0.
    (point + 0.0).to_array().map(f32::to_bits)
}

/// For each side of a triangle, a key that is the same from either end.
pub(crate) fn edge_keys(corners: [Vec3; 3]) -> [[[u32; 3]; 2]; 3] {
    let [a, b, c] = corners.map(point_key);
    [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
}
