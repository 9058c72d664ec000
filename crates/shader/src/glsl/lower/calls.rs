//! Inlines the shader's own functions.

use goldraster_core::Result;

use super::place::{Place, Space, zeros};
use super::state::{Frame, Lowering};
use crate::glsl::tree::{Expression, Parameter};
use crate::ir::Value;

/// An argument, once it is evaluated.
enum Passed {
    Copy {
        initial: Option<Vec<Value>>,
        back_to: Option<Place>,
    },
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
        let slots = self.slots.len();
        let memory = self.memory;
        let outer = self.frame;
        let given = function.parameters.iter().zip(arguments);
        let passed: Vec<_> =
            given.map(|(it, argument)| self.pass(*it, argument)).collect::<Result<_>>()?;
        let mut returning = Vec::new();
        for (&Parameter { variable, .. }, passed) in function.parameters.iter().zip(passed) {
            match passed {
                Passed::Alias(place) => self.places[variable] = place,
                Passed::Copy { initial, back_to } => {
                    self.declare(variable, initial)?;
                    returning.extend(back_to.map(|place| (variable, place)));
                }
            }
        }
        let returned = self.slots.push(&[Value::FALSE]).start;
        let result_words = function.result.words();
        let cause = format!("the result of `{}`, which ends without `return`", function.name);
        let result = self.mark(zeros(&function.result), &[Value::TRUE], &cause);
        self.slots.push(&result);
        self.frame = Frame { returned, result_words, stopped: returned, skipping: returned };
        self.calls.push(index);
        self.statement(body)?;
        self.calls.pop();
        for (variable, place) in returning {
            let value = self.read_variable(variable)?;
            self.write(&place, &value)?;
        }
        let result = self.slots[returned + 1..][..result_words].to_vec();
        self.slots.truncate(slots);
        self.memory = memory;
        self.frame = outer;
        Ok(result)
    }

    fn pass(&mut self, parameter: Parameter, argument: &Expression) -> Result<Passed> {
        let place = self.place(argument)?;
        if place.space == Space::Uniforms
            && self.unit.variables[parameter.variable].first_write.is_none()
        {
            return Ok(Passed::Alias(place));
        }
        let initial = parameter.is_in.then(|| self.read(&place, &argument.ty)).transpose()?;
        Ok(Passed::Copy { initial, back_to: parameter.is_out.then_some(place) })
    }
}
