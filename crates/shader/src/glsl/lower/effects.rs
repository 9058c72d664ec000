//! What a loop may change, through the functions that it calls too.

use goldraster_core::Result;

use super::state::{Effects, Lowering};
use crate::glsl::tree::{Expression, Form, Loop, Statement};

/// A loop inside another counts as so many rounds.
const LIKELY_ROUNDS: usize = 8;

impl Effects {
    fn add(&mut self, other: &Self, times: usize) {
        self.writes.extend(&other.writes);
        self.returns |= other.returns;
        self.discards |= other.discards;
        self.size = self.size.saturating_add(other.size.saturating_mul(times));
    }
}

impl Lowering<'_> {
    pub(super) fn effects_of_loop(&mut self, repetition: &Loop) -> Result<Effects> {
        let mut effects = Effects::default();
        self.note_statement(&repetition.body, &mut effects)?;
        for expression in repetition.step.iter().chain([&repetition.condition]) {
            self.note_expression(expression, &mut effects)?;
        }
        Ok(effects)
    }

    fn note_statement(&mut self, statement: &Statement, effects: &mut Effects) -> Result<()> {
        match statement {
            Statement::Expression(value) | Statement::Declare(_, Some(value)) => {
                self.note_expression(value, effects)?
            }
            Statement::Block(statements) => {
                for statement in statements {
                    self.nested(|this| this.note_statement(statement, effects))?;
                }
                for statement in statements {
                    if let Statement::Declare(variable, _) = statement {
                        effects.writes.remove(variable);
                    }
                }
            }
            Statement::If(arms, otherwise) => {
                for arm in arms {
                    self.note_expression(&arm.condition, effects)?;
                    self.note_statement(&arm.body, effects)?;
                }
                self.note_statement(otherwise, effects)?;
            }
            Statement::Loop(inner) => effects.add(&self.effects_of_loop(inner)?, LIKELY_ROUNDS),
            Statement::Return(result) => {
                effects.returns = true;
                result.iter().try_for_each(|result| self.note_expression(result, effects))?;
            }
            Statement::Discard => effects.discards = true,
            Statement::Declare(_, None) | Statement::Break | Statement::Continue => {}
        }
        Ok(())
    }

    fn note_expression(&mut self, expression: &Expression, effects: &mut Effects) -> Result<()> {
        let mut pending = vec![expression];
        while let Some(expression) = pending.pop() {
            self.note_operator(expression, effects)?;
            self.spend(expression.operands.len())?;
            pending.extend(&expression.operands);
        }
        Ok(())
    }

    /// What an expression does by itself, without its operands.
    fn note_operator(&mut self, expression: &Expression, effects: &mut Effects) -> Result<()> {
        effects.size = effects.size.saturating_add(1);
        match expression.form {
            Form::Assign(_) | Form::Increment { .. } => {
                effects.writes.extend(expression.operands[0].root())
            }
            Form::Call(function) => {
                let given =
                    self.unit.functions[function].parameters.iter().zip(&expression.operands);
                effects.writes.extend(
                    given.filter(|(it, _)| it.is_out).filter_map(|(_, value)| value.root()),
                );
                self.note_function(function)?;
                self.spend(self.effects[&function].writes.len())?;
                effects.add(&self.effects[&function], 1);
            }
            _ => {}
        }
        Ok(())
    }

    fn note_function(&mut self, index: usize) -> Result<()> {
        if self.effects.contains_key(&index) {
            return Ok(());
        }
        // This ends recursion, which inlining will refuse.
        self.effects.insert(index, Effects::default());
        let function = &self.unit.functions[index];
        let mut effects = Effects::default();
        function.body.iter().try_for_each(|body| self.note_statement(body, &mut effects))?;
        for parameter in &function.parameters {
            effects.writes.remove(&parameter.variable);
        }
        self.effects.insert(index, Effects { returns: false, ..effects });
        Ok(())
    }
}
