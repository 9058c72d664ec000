//! Code that only some lanes run. It changes slots as if it ran for all, and at its end each takes
//! the new value where the side's mask is set.

use std::collections::BTreeMap;
use std::ops::Range;

use goldraster_core::Result;

use super::state::{Branch, Lowering};
use crate::ir::Value;
use crate::ir::shader::ExecutionModel;

/// A side that has been lowered.
pub struct Side {
    /// Where it counts.
    gate: Value,
    changes: BTreeMap<usize, Value>,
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

    pub(super) fn set_all(&mut self, slots: Range<usize>, values: &[Value]) {
        slots.zip(values).for_each(|(slot, &value)| self.set(slot, value));
    }

    pub(super) fn push(&mut self, values: &[Value]) -> Range<usize> {
        self.slots.extend(values);
        self.slots.len() - values.len()..self.slots.len()
    }

    pub(super) fn enter(&mut self, mask: Value) {
        self.branches.push(Branch { mask, outer: self.slots.len(), saved: BTreeMap::new() });
    }

    /// Takes back what the innermost branch changed, and gives the new values.
    pub(super) fn leave(&mut self) -> BTreeMap<usize, Value> {
        let mut changes = self.branches.pop().map(|branch| branch.saved).unwrap_or_default();
        changes.iter_mut().for_each(|(&slot, value)| std::mem::swap(value, &mut self.slots[slot]));
        changes
    }

    /// Lowers `code` for the running lanes where `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Value,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mask = self.builder.and(self.mask(), condition);
        self.when_masked(condition, mask, code)
    }

    /// The same, where `mask` has those lanes.
    pub(super) fn when_masked(
        &mut self,
        condition: Value,
        mask: Value,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match condition {
            Value::FALSE => Ok(()),
            Value::TRUE => self.nested(code),
            _ => {
                let side = self.side(condition, mask, code)?;
                self.merge(side)
            }
        }
    }

    pub(super) fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let opposite = self.builder.not(condition);
        let then_mask = self.builder.and(self.mask(), condition);
        let else_mask = self.builder.and_not(self.mask(), condition);
        let then = self.side(condition, then_mask, then)?;
        let mut otherwise = self.side(opposite, else_mask, otherwise)?;
        // What both change needs only one choice. But then a lane that took neither may be left
        // with what a skipped side never computed, which a mask or a derivative would show.
        let is_total = self.mask() == Value::TRUE || self.builder.is_uniform(condition);
        for (&slot, &value) in &then.changes {
            let is_hidden = self.model != ExecutionModel::Fragment && !self.builder.is_mask(value);
            if (is_total || is_hidden)
                && let Some(other) = otherwise.changes.remove(&slot)
            {
                self.set(slot, other);
            }
        }
        self.merge(then)?;
        self.merge(otherwise)
    }

    /// A uniform condition is its own gate, so that what is uniform stays so.
    fn side(
        &mut self,
        condition: Value,
        mask: Value,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Side> {
        let gate = if self.builder.is_uniform(condition) { condition } else { mask };
        self.builder.begin_if(gate);
        self.enter(mask);
        self.nested(code)?;
        self.builder.end_if();
        Ok(Side { gate, changes: self.leave() })
    }

    fn merge(&mut self, side: Side) -> Result<()> {
        self.spend(side.changes.len())?;
        for (slot, new) in side.changes {
            let merged = self.builder.select(side.gate, new, self.slots[slot]);
            self.set(slot, merged);
        }
        Ok(())
    }
}
