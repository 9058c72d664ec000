//! Runs a program for one invocation.

use super::operations::{OPERATIONS, as_float};
use super::program::{ARRAYS, Expression, Program, RESULTS, Statement, VARIABLES};

enum Jump {
    Break,
    Continue,
    Return(u32),
}

struct Machine<'a> {
    program: &'a Program,
    uniform: u32,
    arrays: [Vec<u32>; 2],
    results: [u32; RESULTS],
    frame: Frame,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    variables: [u32; VARIABLES],
    /// That of the innermost loop.
    counter: Option<u32>,
    may_break: bool,
    is_callee: bool,
}

/// Unless it returns early, `main` ends by mixing its variables into the first results.
pub fn evaluate(program: &Program, variables: [u32; VARIABLES], uniform: u32) -> [u32; RESULTS] {
    let arrays = ARRAYS.map(|length| vec![0; length]);
    let frame = Frame { variables, ..Frame::default() };
    let mut machine = Machine { program, uniform, arrays, results: [0; RESULTS], frame };
    if machine.block(&program.main).is_ok() {
        (0..VARIABLES).for_each(|at| machine.write(at, machine.frame.variables[at]));
    }
    machine.results
}

impl Machine<'_> {
    fn value(&self, expression: &Expression) -> u32 {
        match expression {
            Expression::Constant(word) => *word,
            Expression::Uniform => self.uniform,
            Expression::Variable(at) => self.frame.variables[*at],
            Expression::Counter => self.frame.counter.unwrap_or(0),
            Expression::Element(array, at) => {
                self.arrays[*array].get(self.value(at) as usize % 64).copied().unwrap_or(0)
            }
            Expression::Apply(operation, operands) => {
                let operation = &OPERATIONS[*operation];
                let is_float = |at| operation.types.as_bytes().get(at) == Some(&b'f');
                let operand = |at| {
                    let word = self.value(&operands[at]);
                    if is_float(at) { as_float(word) } else { word }
                };
                (operation.meaning)([0, 1, 2].map(operand))
            }
            Expression::Choose(all) => {
                self.value(&all[if self.value(&all[0]) & 1 == 1 { 1 } else { 2 }])
            }
        }
    }

    fn write(&mut self, at: usize, value: u32) {
        self.results[at] = self.results[at].wrapping_mul(31).wrapping_add(value);
    }

    fn block(&mut self, statements: &[Statement]) -> Result<(), Jump> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Jump> {
        let outer = self.frame;
        match statement {
            Statement::Assign(at, value) => self.frame.variables[*at] = self.value(value),
            Statement::SetElement(array, at, value) => {
                let [at, value] = [at, value].map(|it| self.value(it));
                self.arrays[*array]
                    .get_mut(at as usize % 64)
                    .into_iter()
                    .for_each(|it| *it = value);
            }
            Statement::Write(at, value) => self.write(*at, self.value(value)),
            Statement::If(condition, then, otherwise) => {
                self.block(if self.value(condition) & 1 == 1 { then } else { otherwise })?;
            }
            Statement::Loop { count, body, step, tests_first } => {
                let count = self.value(count) % 8;
                let mut counter = 0;
                while counter < count || !tests_first {
                    self.frame = Frame { counter: Some(counter), may_break: true, ..self.frame };
                    match self.block(body) {
                        Err(Jump::Break) => break,
                        Err(Jump::Return(value)) => return Err(Jump::Return(value)),
                        _ => self.frame.variables[2] = self.value(step),
                    }
                    if !tests_first && counter >= count {
                        break;
                    }
                    counter += 1;
                }
                self.frame = Frame { variables: self.frame.variables, ..outer };
                self.frame.variables[1] = counter;
            }
            Statement::Switch { selector, cases, default } => {
                let selector = self.value(selector) as usize % 8;
                let first = if selector < cases.len() { selector } else { *default };
                self.frame.may_break = true;
                for case in cases.iter().skip(first) {
                    match self.block(&case.body) {
                        Ok(()) if case.falls_through => {}
                        Ok(()) | Err(Jump::Break) => break,
                        jump => return jump,
                    }
                }
                self.frame.may_break = outer.may_break;
            }
            Statement::Call(shared, result, argument) if !outer.is_callee => {
                let variables = [outer.variables[*shared], self.value(argument), 0, 0];
                self.frame = Frame { variables, is_callee: true, ..Frame::default() };
                let value = match self.block(&self.program.callee) {
                    Err(Jump::Return(value)) => value,
                    _ => self.frame.variables[1],
                };
                let changed = std::mem::replace(&mut self.frame, outer).variables[0];
                self.frame.variables[*shared] = changed;
                self.frame.variables[*result] = value;
            }
            Statement::Break if outer.may_break => return Err(Jump::Break),
            Statement::Continue if outer.counter.is_some() => return Err(Jump::Continue),
            Statement::Return(value) => return Err(Jump::Return(self.value(value))),
            _ => {}
        }
        Ok(())
    }
}
