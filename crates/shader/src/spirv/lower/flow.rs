//! Blocks, branches and calls.
//!
//! A block that several edges lead to is a target while its construct is lowered: a jump to it sets
//! a flag and ends its side. The block itself comes after the construct, and runs for the flag's
//! lanes if others have jumped further. Any other block simply follows its only edge.

use std::rc::Rc;

use goldraster_core::Result;
use rustc_hash::FxHashMap;

use super::item::Item;
use super::state::{Frame, KILLED, Lowering, Target};
use crate::ir::Value;
use crate::ir::shader::ExecutionModel;
use crate::spirv::instruction::{Id, malformed};
use crate::spirv::module::{Block, Merge, Terminator};

/// The label of a function's end, which no block may have.
const EXIT: Id = 0;

/// What became of the lanes in a construct.
pub struct Arrivals {
    /// Those that reached its target.
    pub flag: Value,
    /// Whether others may have jumped past it.
    pub is_partial: bool,
}

impl<'a> Lowering<'a> {
    /// Inlines a function. `result` is what it gives if it does not return.
    pub(super) fn call(
        &mut self,
        id: Id,
        arguments: &[Id],
        result: &[Value],
    ) -> Result<Vec<Value>> {
        let function = self.module.function(id)?;
        let analysis = self.analyses.of(id)?;
        if arguments.len() != function.parameters.len() {
            return Err(malformed("a call has the wrong number of arguments"));
        }
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            self.items.insert(parameter, self.item(argument)?);
        }
        let memory = self.memory;
        let result = self.slots.push(result);
        let mut kept = FxHashMap::default();
        for &(id, ty) in &analysis.kept {
            // One of a type that is not supported fails if it is reached.
            if let Ok(ty) = self.ty(ty) {
                let zeros = self.zeros(&ty)?;
                kept.insert(id, self.slots.push(&zeros));
            }
        }
        function.variables.iter().try_for_each(|&variable| self.instruction(variable))?;
        let exit = self.targets.len();
        self.frames.push(Frame { function, analysis, exit, result: result.clone(), kept });
        self.until(EXIT, |this| this.nested(|this| this.flow(function.blocks[0].label)))?;
        self.frames.pop();
        self.memory = memory;
        let words = self.slots[result.clone()].to_vec();
        self.slots.truncate(result.start);
        Ok(words)
    }

    /// Lowers `code` with `label` as a target.
    pub(super) fn until(
        &mut self,
        label: Id,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Arrivals> {
        let place = self.targets.len();
        let flag = self.slots.push(&[Value::FALSE]).start;
        self.targets.push(Target { label, flag });
        let before = std::mem::replace(&mut self.outermost_jump, usize::MAX);
        code(self)?;
        let arrivals = Arrivals { flag: self.slots[flag], is_partial: self.outermost_jump < place };
        self.outermost_jump = self.outermost_jump.min(before);
        self.targets.truncate(place);
        self.slots.truncate(flag);
        Ok(arrivals)
    }

    /// Lowers a construct that ends at `label`, which it gives back if all lanes go on from there.
    pub(super) fn construct(
        &mut self,
        label: Id,
        code: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Option<Id>> {
        if self.frame().analysis.edges.get(&label).is_none_or(|&edges| edges < 2) {
            return code(self).map(|()| None);
        }
        let arrivals = self.until(label, code)?;
        self.rejoin(label, arrivals)
    }

    /// Killed lanes count as having arrived, and so go on as helpers.
    pub(super) fn rejoin(&mut self, label: Id, arrivals: Arrivals) -> Result<Option<Id>> {
        if arrivals.flag != Value::FALSE && !arrivals.is_partial {
            return Ok(Some(label));
        }
        let mask = self.builder.within(self.slots.mask(), arrivals.flag);
        self.when_masked(arrivals.flag, mask, |this| this.flow(label)).map(|()| None)
    }

    /// Goes on from `label` until a target.
    pub(super) fn flow(&mut self, label: Id) -> Result<()> {
        let mut next = Some(label);
        while let Some(label) = next {
            if let Some(place) = self.target(label) {
                self.jump(place);
                break;
            }
            next = self.block(label)?;
        }
        Ok(())
    }

    /// Goes on from what some block gave.
    pub(super) fn flow_on(&mut self, next: Option<Id>) -> Result<()> {
        next.map_or(Ok(()), |label| self.flow(label))
    }

    /// Its place among the targets, if it is one.
    pub(super) fn target(&self, label: Id) -> Option<usize> {
        let exit = self.frame().exit;
        self.targets[exit..].iter().rposition(|it| it.label == label).map(|place| exit + place)
    }

    fn jump(&mut self, target: usize) {
        self.slots.set(self.targets[target].flag, Value::TRUE);
        self.outermost_jump = self.outermost_jump.min(target);
    }

    /// Lowers a block, with the construct that it heads, and gives the block that all lanes run next.
    pub(super) fn block(&mut self, label: Id) -> Result<Option<Id>> {
        let block = self.frame().function.block(label)?;
        match block.merge {
            None => self.contents(block),
            Some(Merge::Selection { merge }) => self.construct(merge, |this| {
                let next = this.nested(|this| this.contents(block))?;
                this.nested(|this| this.flow_on(next))
            }),
            Some(Merge::Loop { merge, continuing }) => {
                self.nested(|this| this.repetition(block, merge, continuing))
            }
        }
    }

    pub(super) fn contents(&mut self, block: &'a Block<'a>) -> Result<Option<Id>> {
        self.spend(1 + self.targets.len() / 8)?;
        for phi in &block.phis {
            let ty = self.ty(phi.ty)?;
            let words = self.slots[self.frame().kept[&phi.id].clone()].to_vec();
            self.define(phi.id, Item::value(&ty, words))?;
        }
        for &instruction in &block.body {
            self.op = Some(instruction.op);
            self.instruction(instruction)?;
        }
        self.op = None;
        self.terminator(block)
    }

    fn terminator(&mut self, block: &'a Block<'a>) -> Result<Option<Id>> {
        let from = block.label;
        let along = |to| move |this: &mut Self| this.edge(from, to).and_then(|to| this.flow(to));
        match block.terminator {
            Terminator::Branch(to) => return self.edge(from, to).map(Some),
            Terminator::Conditional { condition, then, otherwise } => {
                match self.number(condition)? {
                    Value::TRUE => return self.edge(from, then).map(Some),
                    Value::FALSE => return self.edge(from, otherwise).map(Some),
                    condition => self.either(condition, along(then), along(otherwise))?,
                }
            }
            Terminator::Switch { selector, default, cases } => {
                self.switch(from, self.number(selector)?, default, cases)?;
            }
            Terminator::Return(value) => {
                if let Some(value) = value {
                    self.slots.set_all(self.frame().result.clone(), &self.item(value)?.words);
                }
                self.jump(self.frame().exit);
            }
            Terminator::Kill => self.discard(KILLED)?,
            Terminator::Unreachable => {}
        }
        Ok(None)
    }

    /// Drops the running lanes' fragments, and notes that in a slot.
    pub(super) fn discard(&mut self, slot: usize) -> Result<()> {
        self.require(ExecutionModel::Fragment)?;
        self.builder.discard(self.slots.mask());
        self.slots.set(slot, Value::TRUE);
        Ok(())
    }

    /// Gives the phis of `to` their values, and gives `to` back.
    pub(super) fn edge(&mut self, from: Id, to: Id) -> Result<Id> {
        for phi in &self.frame().function.block(to)?.phis {
            self.spend(phi.sources.len())?;
            let source = phi.sources.iter().find(|&&[_, source]| source == from);
            let &[value, _] = source.ok_or_else(|| malformed("a phi lacks one of its edges"))?;
            self.keep(phi.id, &self.item(value)?.words)?;
        }
        Ok(to)
    }

    pub(super) fn define(&mut self, id: Id, item: Item) -> Result<()> {
        if item.words.len() != item.ty.words {
            return Err(malformed(format!("{} is not of its type", self.module.name(id))));
        }
        self.spend(1 + item.words.len())?;
        self.keep(id, &item.words)?;
        self.items.insert(id, Rc::new(item));
        Ok(())
    }

    /// Puts a value in its slots, if it has any.
    fn keep(&mut self, id: Id, words: &[Value]) -> Result<()> {
        let Some(slots) = self.frames.last().and_then(|frame| frame.kept.get(&id)) else {
            return Ok(());
        };
        self.slots.set_all(slots.clone(), words);
        self.spend(words.len())
    }
}
