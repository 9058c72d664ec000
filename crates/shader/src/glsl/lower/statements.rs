//! Statements, and the flags that jumps set.

use goldraster_core::Result;

use super::state::{DISCARDED, Frame, Lowering};
use crate::glsl::tree::{Arm, Statement};
use crate::ir::Value;

impl Lowering<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> Result<()> {
        let Frame { returned, stopped, skipping, .. } = self.frame;
        let flags: &[usize] = match statement {
            Statement::Expression(expression) => return self.value(expression).map(drop),
            Statement::Declare(variable, initial) => {
                let value = initial.as_ref().map(|initial| self.value(initial)).transpose()?;
                return self.declare(*variable, value);
            }
            Statement::Block(statements) => return self.nested(|this| this.block(statements)),
            Statement::If(arms, otherwise) => return self.branch(arms, otherwise),
            Statement::Loop(repetition) => return self.repetition(repetition),
            Statement::Discard => {
                self.builder.discard(self.slots.mask());
                &[DISCARDED]
            }
            Statement::Continue => &[skipping],
            Statement::Break => &[skipping, stopped],
            Statement::Return(result) => {
                let words = result.as_ref().map_or(Ok(Vec::new()), |result| self.value(result))?;
                self.slots.set_all(returned + 1.., &words);
                &[skipping, stopped, returned]
            }
        };
        flags.iter().for_each(|&flag| self.slots.set(flag, Value::TRUE));
        Ok(())
    }

    fn branch(&mut self, arms: &[Arm], otherwise: &Statement) -> Result<()> {
        let mut open = Vec::new();
        let mut last = otherwise;
        for Arm { condition, body } in arms {
            match self.value(condition)?[0] {
                Value::FALSE => {}
                Value::TRUE => {
                    last = body;
                    break;
                }
                mask => open.push(self.begin_else(mask, |this| this.statement(body))?),
            }
        }
        self.statement(last)?;
        open.into_iter().rev().try_for_each(|side| self.end_else(side))
    }

    fn block(&mut self, statements: &[Statement]) -> Result<()> {
        let slots = self.slots.len();
        let memory = self.memory;
        let branches = self.slots.open_branches();
        let mut jumped = self.slots[self.frame.skipping];
        for statement in statements {
            match self.slots[self.frame.skipping] {
                Value::TRUE => break,
                flag if flag != std::mem::replace(&mut jumped, flag) => self.open_unless(flag),
                _ => {}
            }
            self.statement(statement)?;
        }
        self.slots.truncate(slots);
        self.memory = memory;
        self.close_to(branches)
    }
}
