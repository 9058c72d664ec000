//! `OpSwitch`. Each case is a side, and a target for the case that falls through to it.

use goldraster_core::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::{Lowering, Target};
use crate::ir::{Op, Value};
use crate::spirv::instruction::Id;

impl Lowering<'_> {
    pub(super) fn switch(
        &mut self,
        from: Id,
        selector: Value,
        default: Id,
        cases: &[[u32; 2]],
    ) -> Result<()> {
        self.spend(cases.len())?;
        let mut labels = Vec::new();
        let mut conditions = FxHashMap::default();
        let mut unmatched = Value::TRUE;
        let literals = cases.iter().map(|&[literal, label]| (Some(literal), label));
        for (literal, label) in literals.chain([(None, default)]) {
            let matches = match literal {
                Some(literal) => self.builder.op(Op::IntEqual, &[selector, Value::Word(literal)]),
                None => unmatched,
            };
            unmatched = self.builder.and_not(unmatched, matches);
            let condition = conditions.entry(label).or_insert_with(|| {
                labels.push(label);
                Value::FALSE
            });
            *condition = self.builder.or(*condition, matches);
        }
        for &label in &labels {
            self.when(conditions[&label], |this| {
                this.edge(from, label)?;
                if this.target(label).is_some() { this.flow(label) } else { Ok(()) }
            })?;
        }

        labels.retain(|&label| self.target(label).is_none());
        let labels = self.in_running_order(&labels)?;
        let flags = self.slots.push(&vec![Value::FALSE; labels.len()]);
        // The last case is the outermost target, so each can be dropped as its turn comes.
        let targets = labels.iter().zip(flags.clone()).rev();
        self.targets.extend(targets.map(|(&label, flag)| Target { label, flag }));
        for (label, flag) in labels.into_iter().zip(flags.clone()) {
            self.targets.pop();
            let condition = self.builder.or(conditions[&label], self.slots[flag]);
            self.when(condition, |this| this.flow(label))?;
        }
        self.slots.truncate(flags.start);
        Ok(())
    }

    /// The cases, each just after the one that falls through to it.
    fn in_running_order(&mut self, cases: &[Id]) -> Result<Vec<Id>> {
        let mut waiting: FxHashSet<_> = cases.iter().copied().collect();
        let mut next = FxHashMap::default();
        for &case in cases {
            next.extend(self.falls_to(case, &waiting)?.map(|later| (case, later)));
        }
        let fallen_to: FxHashSet<_> = next.values().collect();
        let mut order = Vec::new();
        for first in cases.iter().filter(|case| !fallen_to.contains(case)) {
            let chain = std::iter::successors(Some(first), |case| next.get(case));
            order.extend(chain.take_while(|case| waiting.remove(case)));
        }
        Ok(order)
    }

    fn falls_to(&mut self, case: Id, cases: &FxHashSet<Id>) -> Result<Option<Id>> {
        let mut seen = FxHashSet::from_iter([case]);
        let mut pending = vec![case];
        while let Some(label) = pending.pop() {
            for next in self.frame().function.block(label)?.terminator.successors() {
                self.spend(1 + self.targets.len() / 8)?;
                if next != case && cases.contains(&next) {
                    return Ok(Some(next));
                }
                if self.target(next).is_none() && seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        Ok(None)
    }
}
