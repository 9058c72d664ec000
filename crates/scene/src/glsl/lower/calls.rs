//! Inlines the shader's own functions.

use super::places::{Place, Space, zeros};
use super::{Frame, Lowering};
use crate::Result;
use crate::glsl::code::Value;
use crate::glsl::tree::{Expression, Parameter};

/// An argument, once it is evaluated.
enum Passed {
    /// A value to start from, and where to copy the parameter back to.
    Copy(Option<Vec<Value>>, Option<Place>),
    /// A uniform that the function only reads, which may be a long array.
    Alias(Place),
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, index: usize, arguments: &[Expression]) -> Result<Vec<Value>> {
        let function = &self.unit.functions[index];
        let error = |why: &str| self.source.error(self.span, format!("`{}` {why}", function.name));
        let body = function.body.as_ref().ok_or_else(|| error("is declared, but never defined"))?;
        if self.calls.contains(&index) {
            return Err(error("calls itself").help("GLSL has no recursion: write a loop"));
        }
        let (slots, memory, outer) = (self.slots.len(), self.memory, self.frame);
        let given = function.parameters.iter().zip(arguments);
        let passed: Vec<_> =
            given.map(|(it, argument)| self.pass(*it, argument)).collect::<Result<_>>()?;
        let mut returning = Vec::new();
        for (&Parameter { variable, .. }, passed) in function.parameters.iter().zip(passed) {
            match passed {
                Passed::Alias(place) => self.homes[variable] = place,
                Passed::Copy(value, place) => {
                    self.declare(variable, value)?;
                    returning.extend(place.map(|place| (variable, place)));
                }
            }
        }
        let (returned, result_words) = (self.push(&[Value::FALSE]), function.result.words());
        let cause = format!("the result of `{}`, which ends without `return`", function.name);
        let result = self.mark(zeros(&function.result), &[Value::TRUE], &cause);
        self.push(&result);
        self.frame = Frame { returned, result_words, stopped: returned, skipping: returned };
        self.calls.push(index);
        self.statement(body)?;
        self.calls.pop();
        for (variable, place) in returning {
            let value =
                self.read(&self.homes[variable].clone(), &self.unit.variables[variable].ty)?;
            self.write(&place, &value)?;
        }
        let result = self.slots[returned + 1..][..result_words].to_vec();
        self.slots.truncate(slots);
        (self.memory, self.frame) = (memory, outer);
        Ok(result)
    }

    fn pass(&mut self, parameter: Parameter, argument: &Expression) -> Result<Passed> {
        let place = self.place(argument)?;
        if place.space == Space::Uniforms
            && self.unit.variables[parameter.variable].first_write.is_none()
        {
            return Ok(Passed::Alias(place));
        }
        let value = parameter.is_in.then(|| self.read(&place, &argument.ty)).transpose()?;
        Ok(Passed::Copy(value, parameter.is_out.then_some(place)))
    }
}
