//! Types, structs and variables.

use std::collections::HashSet;
use std::sync::Arc;

use goldraster_base::limits;
use goldraster_core::Result;

use super::parser::{Parser, Symbol};
use super::words::PRECISIONS;
use crate::glsl::lower;
use crate::glsl::text::Token;
use crate::glsl::tree::{Expression, Statement, Storage, Variable};
use crate::ir::{Precision, Scalar, Struct, Type, Value};
use crate::source::{Span, Stage};

const STORAGES: [(&str, Storage); 4] = [
    ("const", Storage::Const),
    ("attribute", Storage::Attribute),
    ("uniform", Storage::Uniform),
    ("varying", Storage::Varying),
];

impl<'a> Parser<'a, '_> {
    pub(super) fn starts_declaration(&self) -> bool {
        let word = self.peek().text;
        let is_qualifier = ["precision", "invariant", "struct"].contains(&word)
            || PRECISIONS.contains(&word)
            || STORAGES.iter().any(|(name, _)| *name == word);
        is_qualifier || (self.type_named(word).is_some() && self.peek_at(1).text != "(")
    }

    /// A declaration of any kind, and the statements that it amounts to.
    pub(super) fn declaration(&mut self) -> Result<Vec<Statement>> {
        if self.accept(";") || self.precision()? {
            return Ok(Vec::new());
        }
        let start = self.peek().span;
        let is_invariant = self.accept("invariant");
        if is_invariant && !self.starts_declaration() {
            return self.invariant_names().map(|()| Vec::new());
        }
        let storage = STORAGES.into_iter().find(|(name, _)| self.accept(name));
        let storage = storage.map_or(Storage::Plain, |(_, storage)| storage);
        if is_invariant && storage != Storage::Varying {
            return Err(self.error(start, "only a varying can be `invariant`"));
        }
        let ty = self.type_specifier()?;
        if self.peek_at(1).text == "(" && self.peek().is_word() {
            if storage != Storage::Plain {
                return Err(self.error(start, "a function's result takes no qualifier"));
            }
            return self.function(ty).map(|()| Vec::new());
        }
        let mut statements = Vec::new();
        if self.peek().text != ";" {
            statements.extend(self.variable(storage, &ty)?);
            while self.accept(",") {
                statements.extend(self.variable(storage, &ty)?);
            }
        }
        self.expect(";").map(|()| statements)
    }

    /// `precision highp float;`. It matters only to `verify`, since every float here has 32 bits.
    fn precision(&mut self) -> Result<bool> {
        if !self.accept("precision") {
            return Ok(false);
        }
        if !PRECISIONS.contains(&self.peek().text) {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        }
        let ty = self.type_specifier()?;
        if ty.scalar() == Some(Scalar::Float) {
            let innermost = self.scopes.len() - 1;
            self.scopes[innermost].insert("precision", Symbol::DefaultPrecision(self.precision));
        }
        if ty.words() != 1 {
            return Err(
                self.error(self.last, "only `float`, `int` and samplers have a default precision")
            );
        }
        self.expect(";").map(|()| true)
    }

    /// The rest of `invariant a, b;`. Every result is invariant anyway.
    fn invariant_names(&mut self) -> Result<()> {
        loop {
            let may_be =
                |it: &Variable| it.storage == Storage::Varying || it.name.starts_with("gl_");
            match self.look_up(self.peek().text) {
                Some(&Symbol::Variable(it))
                    if may_be(&self.unit.variables[it]) && self.is_global() =>
                {
                    self.take()
                }
                _ => return Err(self.expected("a varying")),
            };
            if !self.accept(",") {
                return self.expect(";");
            }
        }
    }

    pub(super) fn type_named(&self, word: &str) -> Option<Type> {
        Type::named(word).or_else(|| match self.look_up(word)? {
            Symbol::Struct(ty, _) => Some(ty.clone()),
            _ => None,
        })
    }

    pub(super) fn type_specifier(&mut self) -> Result<Type> {
        let qualifier = PRECISIONS.into_iter().find(|precision| self.accept(precision));
        if self.accept("struct") {
            return self.nested(Self::struct_body);
        }
        let ty = self.type_named(self.peek().text).ok_or_else(|| self.expected("a type"))?;
        let name = self.take();
        self.precision = match (qualifier, self.look_up(name.text), self.look_up("precision")) {
            (_, Some(&Symbol::Struct(_, own)), _) => own,
            _ if ty.scalar() != Some(Scalar::Float) => Precision::Full,
            (Some("lowp" | "mediump"), ..) => Precision::Relaxed,
            (None, _, Some(&Symbol::DefaultPrecision(default))) => default,
            _ => Precision::Full,
        };
        if qualifier.is_some()
            && matches!(ty, Type::Void | Type::Struct(_) | Type::Vector(Scalar::Bool, _))
        {
            return Err(self.error(self.last, format!("`{ty}` has no precision")));
        }
        // `float[4] a` is `float a[4]`.
        self.array_suffix(ty)
    }

    fn struct_body(&mut self) -> Result<Type> {
        let start = self.last;
        let name = if self.peek().text == "{" { None } else { Some(self.new_name()?) };
        self.expect("{")?;
        let mut fields = Vec::new();
        let mut names = HashSet::new();
        let mut lowest = Precision::Full;
        while fields.is_empty() || !self.accept("}") {
            let ty = self.type_specifier()?;
            lowest = lowest.min(self.precision);
            loop {
                let (field, ty) = self.declarator(&ty)?;
                if !names.insert(field.text) {
                    return Err(self
                        .error(field.span, format!("the struct already has a `{}`", field.text)));
                }
                fields.push((field.text.to_owned(), ty));
                if !self.accept(",") {
                    break;
                }
            }
            self.expect(";")?;
        }
        let inner = Struct::new(name.map_or("struct", |name| name.text), fields);
        if inner.height > limits::SHADER_STRUCT_NESTING {
            let most = limits::SHADER_STRUCT_NESTING;
            return Err(self.error(start, format!("structs are nested more than {most} deep here")));
        }
        let ty = self.within_limit(Type::Struct(Arc::new(inner)), start)?;
        name.map_or(Ok(()), |name| self.declare(name, Symbol::Struct(ty.clone(), lowest)))?;
        self.precision = lowest;
        Ok(ty)
    }

    /// A new name, and its type with any `[size]` that follows.
    pub(super) fn declarator(&mut self, ty: &Type) -> Result<(Token<'a>, Type)> {
        let name = self.new_name()?;
        if *ty == Type::Void {
            return Err(self.error(name.span, format!("`{}` cannot be `void`", name.text)));
        }
        Ok((name, self.array_suffix(ty.clone())?))
    }

    pub(super) fn array_suffix(&mut self, element: Type) -> Result<Type> {
        if !self.accept("[") {
            return Ok(element);
        }
        if matches!(element, Type::Array(..) | Type::Void) {
            return Err(self.error(self.last, format!("there are no arrays of `{element}`")));
        }
        let size = self.conditional()?;
        self.expect("]")?;
        self.require(&size, &Type::INT, "an array's size")?;
        match self.constant(&size, "an array's size")?[0].as_int() {
            Some(length @ 1..) => {
                self.within_limit(Type::Array(Arc::new(element), length as usize), size.span)
            }
            _ => Err(self.error(size.span, "an array's size must be above 0")),
        }
    }

    fn within_limit(&self, ty: Type, span: Span) -> Result<Type> {
        let words = ty.words();
        let most = limits::SHADER_NUMBERS;
        if words > most {
            return Err(
                self.error(span, format!("`{ty}` holds {words} numbers, and the limit is {most}"))
            );
        }
        Ok(ty)
    }

    pub(super) fn constant(&self, expression: &Expression, what: &str) -> Result<Vec<Value>> {
        if !expression.is_constant {
            return Err(self
                .error(expression.span, format!("{what} must be a constant expression"))
                .help(
                    "that is made of numbers, `const` variables and built-in functions of them",
                ));
        }
        lower::constant(self.source, expression)
    }

    fn variable(&mut self, storage: Storage, ty: &Type) -> Result<Option<Statement>> {
        let (name, ty) = self.declarator(ty)?;
        if let Some(why) = self.objection(storage, &ty).filter(|_| name.span != Span::PREAMBLE) {
            return Err(
                self.error(name.span, format!("`{}` cannot be declared so: {why}", name.text))
            );
        }
        let initial = if self.accept("=") { Some(self.assignment()?) } else { None };
        if let Some(initial) = &initial {
            if !matches!(storage, Storage::Plain | Storage::Const) || ty.has_array() {
                return Err(self
                    .error(initial.span, format!("`{}` cannot be given a value here", name.text))
                    .help("uniforms, attributes, varyings and arrays have no initializers"));
            }
            self.require(initial, &ty, &format!("the value of `{}`", name.text))?;
        }
        let value = match (storage, &initial) {
            (Storage::Const, Some(initial)) => {
                Some(self.constant(initial, "the value of a `const`")?)
            }
            (Storage::Const, None) => return Err(self.error(name.span, "a `const` needs a value")),
            _ => None,
        };
        let variable = self.add_variable(name, ty, storage);
        self.unit.variables[variable].value = value;
        self.declare(name, Symbol::Variable(variable))?;
        Ok((storage == Storage::Plain).then_some(Statement::Declare(variable, initial)))
    }

    fn objection(&self, storage: Storage, ty: &Type) -> Option<&'static str> {
        let is_real = |ty: &Type| ty.scalar() == Some(Scalar::Float);
        Some(match storage {
            Storage::Plain | Storage::Const if ty.has_sampler() => {
                "only a uniform or a parameter can hold a sampler"
            }
            Storage::Plain | Storage::Const => return None,
            _ if !self.is_global() => {
                "uniforms, attributes and varyings are declared outside functions"
            }
            Storage::Attribute if self.source.stage == Stage::Fragment => {
                "only a vertex shader has attributes"
            }
            Storage::Attribute if !is_real(ty) => "an attribute is a `float`, a `vec` or a `mat`",
            Storage::Varying if !is_real(ty.element()) => {
                "a varying is a `float`, a `vec`, a `mat` or an array of those"
            }
            _ => return None,
        })
    }

    pub(super) fn add_variable(&mut self, name: Token<'a>, ty: Type, storage: Storage) -> usize {
        let Token { text: name, span, .. } = name;
        self.unit.variables.push(Variable {
            name,
            ty,
            storage,
            precision: self.precision,
            span,
            value: None,
            first_write: None,
        });
        self.unit.variables.len() - 1
    }
}
