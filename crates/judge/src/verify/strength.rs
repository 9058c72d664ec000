//! How much a pass proves: which pixels and nodes are held tightly.

use std::collections::BTreeMap;

use super::channel::Channel;
use super::interval::Color;
use super::nodes::Nodes;
use super::picture::Picture;

/// A pixel is held tightly if its legal colours span at most so many levels in each channel.
const TIGHT_LEVELS: u8 = 16;

/// Some pixels, and how many of them are held tightly.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub pixels: u64,
    pub tight: u64,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, is_tight: bool) {
        self.pixels += 1;
        self.tight += u64::from(is_tight);
    }

    /// Whether most of them could hide a bug.
    pub fn is_loose(self) -> bool {
        2 * self.tight < self.pixels
    }
}

#[derive(Default)]
pub(super) struct Strength {
    pub judged: Tally,
    /// Without a plain background, which proves little.
    pub drawn: Tally,
    /// The nodes that are seen, but mostly loose.
    pub loose_nodes: BTreeMap<usize, Tally>,
}

impl Strength {
    /// For each pixel, `spans` has how many levels are legal, `mask` whether it is judged, and
    /// `nodes` which one is seen.
    pub fn new<C: Channel>(exact: &Picture<C>, spans: &[u8], mask: &[u8], nodes: &Nodes) -> Self {
        let background = commonest(exact.colors());
        let mut found = Self::default();
        let mut by_node = Vec::new();
        for (pixel, color) in exact.colors().iter().enumerate().filter(|&(at, _)| mask[at] != 0) {
            let is_tight = spans[pixel] <= TIGHT_LEVELS;
            found.judged.add(is_tight);
            if *color != background || !is_tight {
                found.drawn.add(is_tight);
            }
            if let Some(node) = nodes.at(pixel) {
                if by_node.len() <= node {
                    by_node.resize(node + 1, Tally::default());
                }
                by_node[node].add(is_tight);
            }
        }
        found.loose_nodes =
            by_node.into_iter().enumerate().filter(|(_, it)| it.is_loose()).collect();
        found
    }
}

/// The colour that most of an even sample of the pixels have.
fn commonest<C: Channel>(colors: &[Color<C>]) -> Color<C> {
    let sample: Vec<_> = colors.iter().step_by((colors.len() / 256) | 1).collect();
    let count = |color: &&&Color<C>| sample.iter().filter(|other| other == color).count();
    sample.iter().max_by_key(count).map_or([C::default(); 4], |color| **color)
}
