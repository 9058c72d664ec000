//! Which boxes meet.

use std::sync::OnceLock;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::node::LevelNode;
use crate::Bounds;

/// In doubles, where no float's box has a volume that overflows.
type BoxEntry = GeomWithData<Rectangle<[f64; 3]>, usize>;

/// The broad phase: an R-tree of every box. It is built when first asked, so drawing pays nothing.
#[derive(Clone, Default)]
pub(super) struct Boxes(OnceLock<RTree<BoxEntry>>);

impl Boxes {
    /// The numbers, in order, of those `nodes` that are present and meet `bounds`.
    pub fn overlapping(&self, nodes: &[LevelNode], bounds: Bounds) -> Vec<usize> {
        let entries = || nodes.iter().enumerate().filter_map(|(at, node)| entry(at, node));
        let tree = self.0.get_or_init(|| RTree::bulk_load(entries().collect()));
        let met = tree.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.data);
        let mut met: Vec<_> = met.filter(|&node| nodes[node].is_present()).collect();
        met.sort_unstable();
        met
    }

    pub fn insert(&mut self, number: usize, node: &LevelNode) {
        if let (Some(tree), Some(entry)) = (self.0.get_mut(), entry(number, node)) {
            tree.insert(entry);
        }
    }

    pub fn remove(&mut self, number: usize, node: &LevelNode) {
        if let (Some(tree), Some(entry)) = (self.0.get_mut(), entry(number, node)) {
            tree.remove(&entry);
        }
    }
}

fn entry(number: usize, node: &LevelNode) -> Option<BoxEntry> {
    node.bounds().map(|bounds| BoxEntry::new(envelope(bounds).into(), number))
}

fn envelope(Bounds { min, max }: Bounds) -> AABB<[f64; 3]> {
    AABB::from_corners(min.as_dvec3().into(), max.as_dvec3().into())
}
