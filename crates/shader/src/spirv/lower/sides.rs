//! Code that only some lanes run. It changes slots as if it ran for all, and at its end each takes
//! the new value where the side's mask is set.

use goldraster_core::Result;

use super::state::Lowering;
use crate::ir::shader::ExecutionModel;
use crate::ir::{Changes, Value};

/// A side that has been lowered.
pub struct Side {
    /// Where it counts.
    gate: Value,
    changes: Changes,
}

impl Lowering<'_> {
    /// Lowers `code` for the running lanes where `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Value,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mask = self.builder.and(self.slots.mask(), condition);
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
        let then_mask = self.builder.and(self.slots.mask(), condition);
        let else_mask = self.builder.and_not(self.slots.mask(), condition);
        let then = self.side(condition, then_mask, then)?;
        let mut otherwise = self.side(opposite, else_mask, otherwise)?;
        // What both change needs only one choice. But then a lane that took neither may be left
        // with what a skipped side never computed, which a mask or a derivative would show.
        let is_total = self.slots.mask() == Value::TRUE || self.builder.is_uniform(condition);
        for (&slot, &value) in &then.changes {
            let is_hidden = self.model != ExecutionModel::Fragment && !self.builder.is_mask(value);
            if (is_total || is_hidden)
                && let Some(other) = otherwise.changes.remove(&slot)
            {
                self.slots.set(slot, other);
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
        self.slots.enter(mask);
        self.nested(code)?;
        self.builder.end_if();
        Ok(Side { gate, changes: self.slots.leave() })
    }

    fn merge(&mut self, side: Side) -> Result<()> {
        self.spend(side.changes.len())?;
        for (slot, new) in side.changes {
            let merged = self.builder.select(side.gate, new, self.slots[slot]);
            self.slots.set(slot, merged);
        }
        Ok(())
    }
}
