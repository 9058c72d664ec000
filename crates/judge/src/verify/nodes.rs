//! Which node should be seen at each pixel.

use std::num::NonZeroU32;

/// In four bytes a pixel. It is empty for a frame that has no nodes.
#[derive(Default)]
pub(super) struct Nodes(Vec<Option<NonZeroU32>>);

impl Nodes {
    pub fn new(seen: &[Option<usize>]) -> Self {
        let from_one =
            |node: &Option<usize>| NonZeroU32::new((*node)?.checked_add(1)?.try_into().ok()?);
        Self(seen.iter().map(from_one).collect())
    }

    #[inline(always)]
    pub fn at(&self, pixel: usize) -> Option<usize> {
        Some((*self.0.get(pixel)?)?.get() as usize - 1)
    }
}
