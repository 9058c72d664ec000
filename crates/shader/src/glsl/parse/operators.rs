//! The types that operators take and give. Nothing converts by itself.

use goldraster_core::{Error, Result};

use super::parser::Parser;
use crate::glsl::text::Token;
use crate::glsl::tree::{Arithmetic, Expression, Form, Storage};
use crate::ir::{Scalar, Type};
use crate::source::Stage;

impl Parser<'_, '_> {
    pub(super) fn require(&self, value: &Expression, wanted: &Type, what: &str) -> Result<()> {
        if value.ty == *wanted {
            return Ok(());
        }
        let error =
            self.error(value.span, format!("{what} must be `{wanted}`, not `{}`", value.ty));
        Err(advise_conversion(error, [wanted, &value.ty]))
    }

    pub(super) fn unary(
        &mut self,
        sign: Token,
        operand: Expression,
        is_postfix: bool,
    ) -> Result<Expression> {
        let is_number = matches!(operand.ty.scalar(), Some(Scalar::Int | Scalar::Float));
        let start = if is_postfix { operand.span } else { sign.span };
        let form = match sign.text {
            "!" if operand.ty == Type::BOOL => Form::Not,
            "+" if is_number => Form::Construct,
            "-" if is_number => Form::Negate,
            "++" | "--" if is_number => {
                self.note_write(&operand)?;
                Form::Increment { by: arithmetic(sign), gives_old: is_postfix }
            }
            _ => {
                return Err(self
                    .error(sign.span, format!("`{}` cannot take a `{}`", sign.text, operand.ty)));
            }
        };
        let ty = operand.ty.clone();
        self.combine(form, vec![operand], ty, start)
    }

    pub(super) fn binary(
        &mut self,
        left: Expression,
        sign: Token,
        right: Expression,
    ) -> Result<Expression> {
        let both = |ty: Type| left.ty == ty && right.ty == ty;
        let (form, ty) = match sign.text {
            "&&" if both(Type::BOOL) => (Form::And, Type::BOOL),
            "||" if both(Type::BOOL) => (Form::Or, Type::BOOL),
            "^^" if both(Type::BOOL) => (Form::Equal { is_negated: true }, Type::BOOL),
            "==" | "!=" if left.ty == right.ty && left.ty != Type::Void => {
                self.refuse_arrays(&left, sign.text)?;
                (Form::Equal { is_negated: sign.text == "!=" }, Type::BOOL)
            }
            "<" | "<=" | ">" | ">=" if both(Type::INT) || both(Type::FLOAT) => {
                let or_equal = sign.text.ends_with('=');
                let is_reversed = sign.text.starts_with('>');
                (Form::Less { or_equal, is_reversed }, Type::BOOL)
            }
            "+" | "-" | "*" | "/" => {
                let ty = result_of(arithmetic(sign), &left.ty, &right.ty);
                (
                    Form::Arithmetic(arithmetic(sign)),
                    ty.ok_or_else(|| self.mismatch(&left, sign, &right))?,
                )
            }
            _ => return Err(self.mismatch(&left, sign, &right)),
        };
        let start = left.span;
        self.combine(form, vec![left, right], ty, start)
    }

    pub(super) fn assign(
        &mut self,
        place: Expression,
        sign: Token,
        value: Expression,
    ) -> Result<Expression> {
        self.note_write(&place)?;
        self.refuse_arrays(&place, sign.text)?;
        let by = (sign.text != "=").then(|| arithmetic(sign));
        match by {
            None => self.require(&value, &place.ty, "the value")?,
            Some(by) if result_of(by, &place.ty, &value.ty).as_ref() == Some(&place.ty) => {}
            Some(_) => return Err(self.mismatch(&place, sign, &value)),
        }
        let ty = place.ty.clone();
        let start = place.span;
        self.combine(Form::Assign(by), vec![place, value], ty, start)
    }

    /// Checks that `place` can be assigned to.
    pub(super) fn note_write(&mut self, place: &Expression) -> Result<()> {
        let refuse = |why: &str| {
            Err(self.source.error(place.span, format!("this cannot be changed: {why}")))
        };
        let mut part = place;
        while part.is_part() {
            if let Form::Swizzle(picked) = &part.form
                && (1..picked.len()).any(|at| picked[..at].contains(&picked[at]))
            {
                return refuse("it names a component twice");
            }
            part = &part.operands[0];
        }
        let Form::Variable(index) = part.form else {
            return refuse(if part.is_constant {
                "it is constant"
            } else {
                "it is not a variable"
            });
        };
        let variable = &mut self.unit.variables[index];
        match variable.storage {
            Storage::Const => refuse("it is constant"),
            Storage::Uniform => refuse("it is a uniform"),
            Storage::Attribute => refuse("it is an attribute"),
            Storage::Varying if self.source.stage == Stage::Fragment => refuse("it is an input"),
            Storage::Varying | Storage::Plain => {
                variable.first_write.get_or_insert(place.span);
                Ok(())
            }
        }
    }

    pub(super) fn refuse_arrays(&self, value: &Expression, sign: &str) -> Result<()> {
        if value.ty.has_array() || value.ty.has_sampler() {
            let message = format!("`{sign}` cannot take a `{}`", value.ty);
            return Err(self
                .error(value.span, message)
                .help("no operator takes a whole array or a sampler"));
        }
        Ok(())
    }

    fn mismatch(&self, left: &Expression, sign: Token, right: &Expression) -> Error {
        let message = format!("`{}` cannot take a `{}` and a `{}`", sign.text, left.ty, right.ty);
        advise_conversion(self.error(sign.span, message), [&left.ty, &right.ty])
    }
}

/// Gives the cure for the usual slip, if `types` mix `int` and `float`.
pub fn advise_conversion<'t>(error: Error, types: impl IntoIterator<Item = &'t Type>) -> Error {
    let scalars: Vec<_> = types.into_iter().filter_map(Type::scalar).collect();
    if scalars.contains(&Scalar::Int) && scalars.contains(&Scalar::Float) {
        return error.help(
            "GLSL ES never converts by itself: write `1.0` for `1`, or use `float()` or `int()`",
        );
    }
    error
}

fn arithmetic(sign: Token) -> Arithmetic {
    match &sign.text[..1] {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        _ => Arithmetic::Divide,
    }
}

fn result_of(by: Arithmetic, left: &Type, right: &Type) -> Option<Type> {
    if left.scalar()? != right.scalar()? || left.scalar()? == Scalar::Bool {
        return None;
    }
    match (left, right) {
        (Type::Vector(_, 1), other) | (other, Type::Vector(_, 1)) => Some(other.clone()),
        (vector @ Type::Vector(_, size), Type::Matrix(side))
        | (Type::Matrix(side), vector @ Type::Vector(_, size)) => {
            (by == Arithmetic::Multiply && size == side).then(|| vector.clone())
        }
        _ => (left == right).then(|| left.clone()),
    }
}
