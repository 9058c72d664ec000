//! Statements.

use goldraster_core::Result;

use super::parser::{Parser, Symbol};
use crate::glsl::text::TokenKind;
use crate::glsl::tree::{Arm, Expression, Form, Loop, Statement, Storage};
use crate::ir::{Type, Value};
use crate::source::{Span, Stage};

impl Parser<'_, '_> {
    /// `{ ... }`, in the present scope.
    pub(super) fn block(&mut self) -> Result<Statement> {
        self.expect("{")?;
        let open = self.last;
        let mut statements = Vec::new();
        while !self.accept("}") {
            if self.peek().kind == TokenKind::End {
                return Err(self.error(open, "this `{` has no `}`"));
            }
            statements.extend(self.statements()?);
        }
        Ok(Statement::Block(statements))
    }

    /// One statement of the text, which may declare several variables.
    fn statements(&mut self) -> Result<Vec<Statement>> {
        if self.starts_declaration() || self.peek().text == ";" {
            return self.declaration();
        }
        self.nested(Self::statement).map(|statement| vec![statement])
    }

    fn statement(&mut self) -> Result<Statement> {
        let statement = match self.peek().text {
            "{" => return self.scoped(Self::block),
            "if" => return self.branch(),
            "for" | "while" | "do" => return self.scoped(Self::repetition),
            "break" | "continue" | "discard" | "return" => self.jump()?,
            _ => Statement::Expression(self.expression()?),
        };
        self.expect(";").map(|()| statement)
    }

    /// The body of an `if` or a loop, in the present scope.
    fn body(&mut self) -> Result<Statement> {
        match self.peek().text {
            "{" => self.block(),
            _ => self.statements().map(Statement::Block),
        }
    }

    /// Its `else if`s make a list, so any number of them nests no deeper.
    fn branch(&mut self) -> Result<Statement> {
        let mut arms = Vec::new();
        while self.accept("if") {
            let condition = self.bracketed_condition()?;
            arms.push(Arm { condition, body: self.scoped(Self::body)? });
            if !self.accept("else") {
                return Ok(Statement::If(arms, Box::new(Statement::Block(Vec::new()))));
            }
        }
        Ok(Statement::If(arms, Box::new(self.scoped(Self::body)?)))
    }

    fn bracketed_condition(&mut self) -> Result<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.require(&condition, &Type::BOOL, "a condition")?;
        self.expect(")").map(|()| condition)
    }

    fn repetition(&mut self) -> Result<Statement> {
        let keyword = self.take();
        let first = self.unit.variables.len();
        let span = keyword.span;
        let mut statements = Vec::new();
        if keyword.text == "do" {
            let body = self.scoped(Self::loop_body)?;
            self.expect("while")?;
            let condition = self.bracketed_condition()?;
            self.expect(";")?;
            let repetition =
                Loop { span, own: 0..0, tests_first: false, condition, step: None, body };
            return Ok(Statement::Loop(Box::new(repetition)));
        }
        self.expect("(")?;
        let is_for = keyword.text == "for";
        if is_for && (self.starts_declaration() || self.peek().text == ";") {
            statements = self.declaration()?;
        } else if is_for {
            statements.push(Statement::Expression(self.expression()?));
            self.expect(";")?;
        }
        let condition = match self.peek().text {
            ";" if is_for => Expression::constant(vec![Value::TRUE], Type::BOOL, span),
            _ => self.loop_condition(&mut statements)?,
        };
        let mut step = None;
        if is_for {
            self.expect(";")?;
            step = if self.peek().text == ")" { None } else { Some(self.expression()?) };
        }
        self.expect(")")?;
        let own = first..self.unit.variables.len();
        let body = self.loop_body()?;
        statements.push(Statement::Loop(Box::new(Loop {
            span,
            own,
            tests_first: true,
            condition,
            step,
            body,
        })));
        Ok(Statement::Block(statements))
    }

    /// If it declares a variable, that joins `declarations` and the condition assigns to it.
    fn loop_condition(&mut self, declarations: &mut Vec<Statement>) -> Result<Expression> {
        let condition = if self.starts_declaration() {
            let ty = self.type_specifier()?;
            let (name, ty) = self.declarator(&ty)?;
            self.expect("=")?;
            let value = self.assignment()?;
            self.require(&value, &ty, "the value")?;
            let variable = self.add_variable(name, ty.clone(), Storage::Plain);
            self.declare(name, Symbol::Variable(variable))?;
            declarations.push(Statement::Declare(variable, None));
            let place =
                self.combine(Form::Variable(variable), Vec::new(), ty.clone(), name.span)?;
            self.combine(Form::Assign(None), vec![place, value], ty, name.span)?
        } else {
            self.expression()?
        };
        self.require(&condition, &Type::BOOL, "a condition").map(|()| condition)
    }

    fn loop_body(&mut self) -> Result<Statement> {
        self.loops += 1;
        let body = self.body();
        self.loops -= 1;
        body
    }

    fn jump(&mut self) -> Result<Statement> {
        let keyword = self.take();
        match keyword.text {
            "return" => self.result_of_function(keyword.span).map(Statement::Return),
            "discard" if self.source.stage == Stage::Fragment => Ok(Statement::Discard),
            "discard" => Err(self.error(keyword.span, "only a fragment shader can `discard`")),
            word if self.loops == 0 => {
                Err(self.error(keyword.span, format!("this `{word}` is not in a loop")))
            }
            "break" => Ok(Statement::Break),
            _ => Ok(Statement::Continue),
        }
    }

    fn result_of_function(&mut self, keyword: Span) -> Result<Option<Expression>> {
        if self.peek().text != ";" {
            let value = self.expression()?;
            return self
                .require(&value, &self.result, "the function's result")
                .map(|()| Some(value));
        }
        if self.result != Type::Void {
            return Err(
                self.error(keyword, format!("the function must return a `{}`", self.result))
            );
        }
        Ok(None)
    }
}
