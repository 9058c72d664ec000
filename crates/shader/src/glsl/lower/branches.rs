//! Code that only some lanes run.

use goldraster_core::Result;

use super::state::Lowering;
use crate::ir::{Changes, Value};

/// An `if` whose first side is done, and whose other side is being lowered.
pub struct OpenElse {
    then_mask: Value,
    then_changes: Changes,
    /// How many slots there were before both.
    slots: usize,
}

impl Lowering<'_> {
    fn merge(&mut self, mask: Value, changes: Changes) -> Result<()> {
        self.spend(changes.len())?;
        for (slot, new) in changes {
            let merged = self.builder.select(mask, new, self.slots[slot]);
            self.slots.set(slot, merged);
        }
        Ok(())
    }

    /// Starts a branch for the running lanes whose `flag` is not set.
    pub(super) fn open_unless(&mut self, flag: Value) {
        let mask = self.builder.and_not(self.slots.mask(), flag);
        self.begin_side(mask);
    }

    /// Ends those branches, until `count` are left.
    pub(super) fn close_to(&mut self, count: usize) -> Result<()> {
        while self.slots.open_branches() > count {
            let mask = self.slots.mask();
            let changes = self.slots.leave();
            self.builder.end_if();
            self.merge(mask, changes)?;
        }
        Ok(())
    }

    /// Lowers `then` for the lanes where `condition` holds, and starts the side of the others.
    pub(super) fn begin_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<OpenElse> {
        let then_mask = self.builder.and(self.slots.mask(), condition);
        let else_mask = self.builder.and_not(self.slots.mask(), condition);
        let slots = self.slots.len();
        self.begin_side(then_mask);
        then(self)?;
        let then_changes = self.end_side(slots);
        self.begin_side(else_mask);
        Ok(OpenElse { then_mask, then_changes, slots })
    }

    pub(super) fn end_else(&mut self, open: OpenElse) -> Result<()> {
        let else_mask = self.slots.mask();
        let mut else_changes = self.end_side(open.slots);
        if self.slots.mask() == Value::TRUE {
            // Every lane took one side, so what both change needs only one choice.
            for &slot in open.then_changes.keys() {
                if let Some(value) = else_changes.remove(&slot) {
                    self.slots.set(slot, value);
                }
            }
        }
        self.merge(open.then_mask, open.then_changes)?;
        self.merge(else_mask, else_changes)
    }

    fn begin_side(&mut self, mask: Value) {
        self.builder.begin_if(mask);
        self.slots.enter(mask);
    }

    fn end_side(&mut self, slots: usize) -> Changes {
        self.slots.truncate(slots);
        self.builder.end_if();
        self.slots.leave()
    }
}
