//! Calls of functions and constructors.

use goldraster_core::{Error, Result};

use super::operators::advise_conversion;
use super::parser::{Parser, Symbol};
use crate::glsl::builtins::{self, Builtin, Overload};
use crate::glsl::text::Token;
use crate::glsl::tree::{Expression, Form, Function};
use crate::ir::{Op, Type};
use crate::source::Stage;

impl<'a> Parser<'a, '_> {
    pub(super) fn call(&mut self) -> Result<Expression> {
        let name = self.take();
        let arguments = self.arguments()?;
        self.resolve_call(name, arguments)
    }

    fn resolve_call(&mut self, name: Token<'a>, arguments: Vec<Expression>) -> Result<Expression> {
        if let Some(ty) = self.type_named(name.text) {
            self.check_construction(name, &ty, &arguments)?;
            return self.combine(Form::Construct, arguments, ty, name.span);
        }
        if let Some(Symbol::Variable(_)) = self.look_up(name.text) {
            return Err(self
                .error(name.span, format!("`{}` is a variable here, not a function", name.text)));
        }
        let key = (name.text, arguments.iter().map(|argument| argument.ty.clone()).collect());
        if let Some(&index) = self.overloads.get(&key) {
            for (parameter, argument) in
                self.unit.functions[index].parameters.clone().iter().zip(&arguments)
            {
                if parameter.is_out {
                    self.note_write(argument)?;
                }
            }
            let ty = self.unit.functions[index].result.clone();
            let call = self.combine(Form::Call(index), arguments, ty, name.span)?;
            return Ok(call.with_precision(self.unit.functions[index].result_precision));
        }
        let Overload { builtin, gives, .. } =
            builtins::find(name.text, &key.1).ok_or_else(|| self.no_overload(name, &key.1))?;
        let is_derivative = matches!(builtin, Builtin::Each(Op::Ddx | Op::Ddy) | Builtin::Fwidth);
        if is_derivative && self.source.stage == Stage::Vertex {
            return Err(
                self.error(name.span, format!("only a fragment shader has `{}`", name.text))
            );
        }
        self.combine(Form::Builtin(builtin), arguments, gives, name.span)
    }

    fn arguments(&mut self) -> Result<Vec<Expression>> {
        self.expect("(")?;
        if self.peek_at(1).text == ")" {
            self.accept("void");
        }
        let mut arguments = Vec::new();
        if self.peek().text != ")" {
            arguments.push(self.assignment()?);
            while self.accept(",") {
                arguments.push(self.assignment()?);
            }
        }
        self.expect(")").map(|()| arguments)
    }

    fn no_overload(&self, name: Token, given: &[Type]) -> Error {
        let own = self.unit.functions.iter().filter(|function| function.name == name.text);
        let types = |it: &Function| {
            it.parameters.iter().map(|it| self.unit.variables[it.variable].ty.clone()).collect()
        };
        let all = own.map(types).chain(builtins::overloads(name.text).map(|it| it.takes));
        let likeness = |takes: &Vec<Type>| {
            let alike = takes
                .iter()
                .zip(given)
                .map(|(a, b)| usize::from(a == b) + usize::from(a.words() == b.words()));
            (takes.len().abs_diff(given.len()), usize::MAX - alike.sum::<usize>())
        };
        let Some(nearest) = all.min_by_key(likeness) else {
            let own = self.unit.functions.iter().map(|function| function.name);
            return self.unknown("function", name, own.chain(builtins::names()));
        };
        let call = |types: &[Type]| {
            format!(
                "`{}({})`",
                name.text,
                types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
            )
        };
        let error = self.error(
            name.span,
            format!("there is no {}; the nearest is {}", call(given), call(&nearest)),
        );
        let differing = nearest.iter().zip(given).filter(|(a, b)| a != b);
        advise_conversion(error, differing.flat_map(|(a, b)| [a, b]))
    }

    fn check_construction(&self, name: Token, ty: &Type, arguments: &[Expression]) -> Result<()> {
        let error = |why: String| Err(self.error(name.span, format!("a `{ty}` {why}")));
        if let Type::Struct(inner) = ty {
            if arguments.len() != inner.fields.len() {
                return error(format!(
                    "has {} fields, not {}",
                    inner.fields.len(),
                    arguments.len()
                ));
            }
            let mut fields = inner.fields.iter().zip(arguments);
            return fields.try_for_each(|((field, ty), value)| {
                self.require(value, ty, &format!("`{field}`"))
            });
        }
        if ty.scalar().is_none() {
            return error("cannot be constructed".into());
        }
        if let Some(bad) = arguments.iter().find(|argument| argument.ty.scalar().is_none()) {
            return error(format!("cannot be made from a `{}`", bad.ty));
        }
        let is_matrix = |ty: &Type| matches!(ty, Type::Matrix(_));
        let given: usize = arguments.iter().map(|argument| argument.ty.words()).sum();
        match arguments {
            [only] if given == 1 || (is_matrix(ty) && is_matrix(&only.ty)) => Ok(()),
            _ if is_matrix(ty) && arguments.iter().any(|argument| is_matrix(&argument.ty)) => {
                error("that is made from a matrix takes nothing else".into())
            }
            [.., last] if given >= ty.words() && given - last.ty.words() < ty.words() => Ok(()),
            _ => error(format!("is made of {} numbers, not {given}", ty.words())),
        }
    }
}
