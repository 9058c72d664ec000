//! Code that only some lanes run.

use std::collections::BTreeMap;

use super::Lowering;
use crate::Result;
use crate::glsl::code::Value;

pub struct Branch {
    /// Its lanes, which are among those of the branch around it.
    mask: Value,
    /// How many slots there were at its start.
    outer: usize,
    /// What those that it has changed held then.
    saved: BTreeMap<usize, Value>,
}

/// The new values of some slots.
pub type Changes = BTreeMap<usize, Value>;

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
            let merged = self.code.select(mask, new, self.slots[slot]);
            self.set(slot, merged);
        }
        Ok(())
    }

    /// Starts a branch for the running lanes whose `flag` is not set.
    pub(super) fn open_unless(&mut self, flag: Value) {
        let mask = self.code.and_not(self.mask(), flag);
        self.code.open_branch(mask);
        self.enter(mask);
    }

    /// Ends those branches, until `count` are left.
    pub(super) fn close_to(&mut self, count: usize) -> Result<()> {
        while self.branches.len() > count {
            let (mask, changes) = (self.mask(), self.leave());
            self.code.close_branch();
            self.merge(mask, changes)?;
        }
        Ok(())
    }

    /// Lowers `side(true)` for the lanes where `condition` holds, and `side(false)` for the others.
    pub(super) fn either(
        &mut self,
        condition: Value,
        mut side: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        if let Value::Truth(holds) = condition {
            return side(self, holds);
        }
        let masks =
            [self.code.and(self.mask(), condition), self.code.and_not(self.mask(), condition)];
        let mut changes = [Changes::new(), Changes::new()];
        for (index, mask) in masks.into_iter().enumerate() {
            let slots = self.slots.len();
            self.code.open_branch(mask);
            self.enter(mask);
            side(self, index == 0)?;
            self.slots.truncate(slots);
            changes[index] = self.leave();
            self.code.close_branch();
        }
        let [then, mut otherwise] = changes;
        if self.mask() == Value::TRUE {
            // Every lane took one side, so what both change needs only one choice.
            for slot in then.keys() {
                otherwise.remove(slot).into_iter().for_each(|value| self.set(*slot, value));
            }
        }
        self.merge(masks[0], then)?;
        self.merge(masks[1], otherwise)
    }
}
