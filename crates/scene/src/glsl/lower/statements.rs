//! Statements, and the flags that jumps set.

use super::{DISCARDED, Lowering};
use crate::Result;
use crate::glsl::code::Value;
use crate::glsl::tree::Statement;

/// The slots that jumps write to.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Who has left the function. The words of its result follow.
    pub returned: usize,
    pub result_words: usize,
    /// Who has left the innermost loop, and who its present round. Outside loops, both are
    /// `returned`.
    pub stopped: usize,
    pub skipping: usize,
}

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
            Statement::If(condition, sides) => {
                let condition = self.value(condition)?[0];
                return self
                    .either(condition, |this, holds| this.statement(&sides[usize::from(!holds)]));
            }
            Statement::Loop(repetition) => return self.repetition(repetition),
            Statement::Discard => {
                self.code.discard(self.mask());
                &[DISCARDED]
            }
            Statement::Continue => &[skipping],
            Statement::Break => &[skipping, stopped],
            Statement::Return(result) => {
                let words = result.as_ref().map_or(Ok(Vec::new()), |result| self.value(result))?;
                (returned + 1..).zip(words).for_each(|(slot, word)| self.set(slot, word));
                &[skipping, stopped, returned]
            }
        };
        flags.iter().for_each(|&flag| self.set(flag, Value::TRUE));
        Ok(())
    }

    fn block(&mut self, statements: &[Statement]) -> Result<()> {
        let (slots, memory, branches) = (self.slots.len(), self.memory, self.branches.len());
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
