//! Prototypes and definitions of functions.

use goldraster_core::Result;

use super::parser::{Parser, Symbol};
use crate::glsl::builtins;
use crate::glsl::text::Token;
use crate::glsl::tree::{Function, Parameter, Storage};
use crate::ir::Type;

impl<'a> Parser<'a, '_> {
    /// What follows the type of a function's `result`.
    pub(super) fn function(&mut self, result: Type) -> Result<()> {
        let name = self.new_name()?;
        let result_precision = self.precision;
        if !self.is_global() {
            return Err(self
                .error(name.span, "a function cannot be declared inside another")
                .help("is a `}` missing before it?"));
        }
        if result.has_array() || result.has_sampler() {
            return Err(self.error(name.span, "a function cannot return an array or a sampler"));
        }
        self.declare(name, Symbol::Functions)?;
        self.scoped(|parser| {
            let parameters = parser.parameters()?;
            let has_body = parser.peek().text == "{";
            let function = Function {
                name: name.text,
                result,
                result_precision,
                parameters,
                body: None,
                has_prototype: !has_body,
            };
            let index = parser.overload(name, function)?;
            if !has_body {
                return parser.expect(";");
            }
            parser.result = parser.unit.functions[index].result.clone();
            parser.unit.functions[index].body = Some(parser.scoped(Self::block)?);
            Ok(())
        })
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        self.expect("(")?;
        if self.peek_at(1).text == ")" {
            self.accept("void");
        }
        let mut parameters = Vec::new();
        while !self.accept(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            parameters.push(self.parameter()?);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let start = self.peek();
        let storage = if self.accept("const") { Storage::Const } else { Storage::Plain };
        let direction = ["in", "out", "inout"].into_iter().find(|word| self.accept(word));
        let is_in = direction != Some("out");
        let is_out = matches!(direction, Some("out" | "inout"));
        let ty = self.type_specifier()?;
        if ty == Type::Void {
            return Err(self.error(self.last, "a parameter cannot be `void`"));
        }
        if is_out && (storage == Storage::Const || ty.has_sampler()) {
            return Err(self.error(start.span, "a `const` parameter or a sampler can only be `in`"));
        }
        if !self.peek().is_word() {
            return Ok(Parameter {
                variable: self.add_variable(start, ty, storage),
                is_in,
                is_out,
            });
        }
        let (name, ty) = self.declarator(&ty)?;
        let variable = self.add_variable(name, ty, storage);
        self.declare(name, Symbol::Variable(variable))?;
        Ok(Parameter { variable, is_in, is_out })
    }

    /// Adds a function, or matches it with its prototype.
    fn overload(&mut self, name: Token<'a>, mut new: Function<'a>) -> Result<usize> {
        let variables = &self.unit.variables;
        let types: Vec<_> =
            new.parameters.iter().map(|it| variables[it.variable].ty.clone()).collect();
        let error = |why: &str| Err(self.source.error(name.span, format!("`{}` {why}", name.text)));
        if name.text == "main" && (new.result != Type::Void || !types.is_empty()) {
            return error("must be `void main()`");
        }
        if builtins::find(name.text, &types).is_some() {
            return error("with these parameters is a built-in function");
        }
        let index = *self.overloads.entry((name.text, types)).or_insert(self.unit.functions.len());
        let Some(old) = self.unit.functions.get_mut(index) else {
            self.unit.functions.push(new);
            return Ok(index);
        };
        let qualifiers = |it: &Parameter| (it.is_in, it.is_out, variables[it.variable].storage);
        if old.result != new.result
            || !old.parameters.iter().map(qualifiers).eq(new.parameters.iter().map(qualifiers))
        {
            return error("was declared with another result or other qualifiers");
        }
        match (new.has_prototype, old.has_prototype, &old.body) {
            (true, true, _) => return error("already has this prototype"),
            (true, false, _) => old.has_prototype = true,
            (false, _, Some(_)) => return error("with these parameters is already defined"),
            (false, _, None) => old.parameters = std::mem::take(&mut new.parameters),
        }
        Ok(index)
    }
}
