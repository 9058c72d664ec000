//! Code that only some lanes run.

use std::collections::BTreeMap;

use goldraster_core::Result;

use super::state::{Branch, Lowering};
use crate::ir::Value;

/// The new values of some slots.
pub type Changes = BTreeMap<usize, Value>;

/// An `if` whose first side is done, and whose other side is being lowered.
pub struct OpenElse {
    then_mask: Value,
    then_changes: Changes,
    /// How many slots there were before both.
    slots: usize,
}

impl Lowering<'_> {
    /// The lanes that are running.
    pub(super) fn mask(&self) -> Value {
        self.branches.last().map_or(Value::TRUE, |branch| branch.mask)
    }

    pub(super) fn set(&mut self, slot: usize, value: Value) {
        let old = std::mem::replace(&mut self.slots[slot], value);
        if let Some(branch) = self.branches.last_mut().filter(|branch| slot < branch.outer) {
            branch.saved.entry(slot).or_insert(old);
        }
    }

    /// Adds slots, and gives the first.
    pub(super) fn push(&mut self, values: &[Value]) -> usize {
        self.slots.extend(values);
        self.slots.len() - values.len()
    }

    pub(super) fn enter(&mut self, mask: Value) {
        self.branches.push(Branch { mask, outer: self.slots.len(), saved: BTreeMap::new() });
    }

    /// Takes back what the innermost branch changed in the slots that still exist.
    pub(super) fn leave(&mut self) -> Changes {
        let mut changes = self.branches.pop().map(|branch| branch.saved).unwrap_or_default();
        changes.retain(|&slot, _| slot < self.slots.len());
        changes.iter_mut().for_each(|(&slot, value)| std::mem::swap(value, &mut self.slots[slot]));
        changes
    }

    fn merge(&mut self, mask: Value, changes: Changes) -> Result<()> {
        self.spend(changes.len())?;
        for (slot, new) in changes {
            let merged = self.builder.select(mask, new, self.slots[slot]);
            self.set(slot, merged);
        }
        Ok(())
    }

    /// Starts a branch for the running lanes whose `flag` is not set.
    pub(super) fn open_unless(&mut self, flag: Value) {
        let mask = self.builder.and_not(self.mask(), flag);
        self.begin_side(mask);
    }

    /// Ends those branches, until `count` are left.
    pub(super) fn close_to(&mut self, count: usize) -> Result<()> {
        while self.branches.len() > count {
            let mask = self.mask();
            let changes = self.leave();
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
        let then_mask = self.builder.and(self.mask(), condition);
        let else_mask = self.builder.and_not(self.mask(), condition);
        let slots = self.slots.len();
        self.begin_side(then_mask);
        then(self)?;
        let then_changes = self.end_side(slots);
        self.begin_side(else_mask);
        Ok(OpenElse { then_mask, then_changes, slots })
    }

    pub(super) fn end_else(&mut self, open: OpenElse) -> Result<()> {
        let else_mask = self.mask();
        let mut else_changes = self.end_side(open.slots);
        if self.mask() == Value::TRUE {
            // Every lane took one side, so what both change needs only one choice.
            for &slot in open.then_changes.keys() {
                if let Some(value) = else_changes.remove(&slot) {
                    self.set(slot, value);
                }
            }
        }
        self.merge(open.then_mask, open.then_changes)?;
        self.merge(else_mask, else_changes)
    }

    fn begin_side(&mut self, mask: Value) {
        self.builder.begin_if(mask);
        self.enter(mask);
    }

    fn end_side(&mut self, slots: usize) -> Changes {
        self.slots.truncate(slots);
        self.builder.end_if();
        self.leave()
    }
}
