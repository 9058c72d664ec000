//! Which lanes of a batch still matter.

use goldraster_core::pipeline::whole_quads;

/// Each mask has a bit for each lane.
#[derive(Clone, Copy)]
pub(super) struct ActiveLanes {
    pub drawn: u64,
    /// Those and their helpers.
    pub needed: u64,
    /// Those that may keep a loop going.
    pub looping: u64,
    pub discarded: u64,
    has_helpers: bool,
}

impl ActiveLanes {
    #[inline(always)]
    pub fn new(drawn: u64, has_helpers: bool) -> Self {
        let needed = if has_helpers { whole_quads(drawn) } else { drawn };
        Self { drawn, needed, looping: needed, discarded: 0, has_helpers }
    }

    /// The lanes that must read what those of `mask` do.
    #[inline(always)]
    pub fn reading(&self, mask: u64) -> u64 {
        self.needed & if self.has_helpers { whole_quads(mask) } else { mask }
    }

    #[inline(always)]
    pub fn discard(&mut self, mask: u64) {
        let left = Self::new(self.drawn & !mask, self.has_helpers);
        let looping = self.looping & left.needed;
        *self = Self { looping, discarded: self.discarded | mask, ..left };
    }
}
