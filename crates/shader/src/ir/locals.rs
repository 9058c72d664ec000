//! The variables of a shader that is being lowered, and the branches that are open.

use std::collections::BTreeMap;
use std::ops::{Deref, Range};

use super::Value;

/// The new values of some slots.
pub type Changes = BTreeMap<usize, Value>;

/// A stack of slots, each with the value that a word of a variable has now.
///
/// A branch changes slots as if it ran for all lanes. [`leave`](Self::leave) takes that back, so
/// that the front end can merge the changes by a mask.
pub struct Locals {
    slots: Vec<Value>,
    branches: Vec<Branch>,
}

/// Code that only some lanes run.
#[derive(Clone)]
struct Branch {
    /// Its lanes, which are among those of the branch around it.
    mask: Value,
    /// How many slots there were at its start.
    outer: usize,
    /// What those that it has changed held then.
    saved: BTreeMap<usize, Value>,
}

/// The slots at some moment, and the innermost branch.
pub struct Snapshot(Vec<Value>, Option<Branch>);

impl Locals {
    pub fn new(slots: &[Value]) -> Self {
        Self { slots: slots.into(), branches: Vec::new() }
    }

    /// The lanes that are running.
    pub fn mask(&self) -> Value {
        self.branches.last().map_or(Value::TRUE, |branch| branch.mask)
    }

    pub fn open_branches(&self) -> usize {
        self.branches.len()
    }

    pub fn push(&mut self, values: &[Value]) -> Range<usize> {
        self.slots.extend(values);
        self.slots.len() - values.len()..self.slots.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.slots.truncate(count);
    }

    /// Removes the slots from `first` on, and gives their values.
    pub fn split_off(&mut self, first: usize) -> Vec<Value> {
        self.slots.split_off(first)
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        let old = std::mem::replace(&mut self.slots[slot], value);
        if let Some(branch) = self.branches.last_mut().filter(|branch| slot < branch.outer) {
            branch.saved.entry(slot).or_insert(old);
        }
    }

    pub fn set_all(&mut self, slots: impl Iterator<Item = usize>, values: &[Value]) {
        slots.zip(values).for_each(|(slot, &value)| self.set(slot, value));
    }

    pub fn enter(&mut self, mask: Value) {
        self.branches.push(Branch { mask, outer: self.slots.len(), saved: BTreeMap::new() });
    }

    /// Takes back what the innermost branch changed in the slots that still exist.
    pub fn leave(&mut self) -> Changes {
        let mut changes = self.branches.pop().map(|branch| branch.saved).unwrap_or_default();
        changes.retain(|&slot, _| slot < self.slots.len());
        changes.iter_mut().for_each(|(&slot, value)| std::mem::swap(value, &mut self.slots[slot]));
        changes
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.slots.clone(), self.branches.last().cloned())
    }

    /// The same branches must be open as when it was taken.
    pub fn restore(&mut self, Snapshot(slots, branch): Snapshot) {
        self.slots = slots;
        self.branches.pop();
        self.branches.extend(branch);
    }
}

impl Deref for Locals {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.slots
    }
}
