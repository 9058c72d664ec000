//! The order in which an expression's parts are evaluated.

use goldraster_core::Result;

use super::operators::Typed;
use super::place::zeros;
use super::state::Lowering;
use crate::glsl::tree::{Arithmetic, Expression, ExpressionNode, Form};
use crate::ir::{Precision, Scalar, Type, Value};
use crate::source::Span;

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Result<Vec<Value>> {
        self.nested(|this| this.evaluate(expression))
    }

    /// Walks down first operands in a loop, so that a long chain such as `a + b + c` nests no deeper.
    fn evaluate(&mut self, mut expression: &Expression) -> Result<Vec<Value>> {
        let mut chain = Vec::new();
        let first = loop {
            let ExpressionNode { form, operands, ty, span, precision, .. } = &**expression;
            let precision = precision.unwrap_or_default();
            if *span != Span::PREAMBLE {
                self.span = *span;
            }
            self.spend(ty.words())?;
            match *form {
                Form::Constant(ref value) => break value.clone(),
                Form::Variable(_) | Form::Field(_) | Form::Swizzle(_) | Form::Index => {
                    let place = self.place(expression)?;
                    let words = self.read(&place, ty)?;
                    break self.held_at(precision, words, ty);
                }
                Form::Assign(by) => break self.assign(&operands[0], by, &operands[1])?,
                Form::Increment { by, gives_old } => {
                    break self.increment(&operands[0], by, gives_old)?;
                }
                Form::Call(function) => {
                    let words = self.call(function, operands)?;
                    break self.held_at(precision, words, ty);
                }
                _ => chain.push(std::mem::replace(&mut expression, &operands[0])),
            }
        };
        chain.into_iter().rev().try_fold(first, |first, link| self.finish(link, first))
    }

    /// The value of an expression, given that of its `first` operand.
    fn finish(&mut self, expression: &Expression, first: Vec<Value>) -> Result<Vec<Value>> {
        let ExpressionNode { form, operands, ty, span, .. } = &**expression;
        let truth = |holds| Expression::constant(vec![Value::Truth(holds)], Type::BOOL, *span);
        match form {
            Form::And => self.choice(first[0], &operands[1], &truth(false)),
            Form::Or => self.choice(first[0], &truth(true), &operands[1]),
            Form::Choice => self.choice(first[0], &operands[1], &operands[2]),
            _ => {
                let mut values = vec![first];
                for operand in &operands[1..] {
                    values.push(self.value(operand)?);
                }
                let typed =
                    values.iter().zip(operands).map(|(words, it)| Typed { words, ty: &it.ty });
                self.builder.precision = expression.precision.unwrap_or_default();
                let result = self.apply(form, &typed.collect::<Vec<_>>(), ty);
                self.builder.precision = Precision::Full;
                Ok(result)
            }
        }
    }

    fn assign(
        &mut self,
        target: &Expression,
        by: Option<Arithmetic>,
        given: &Expression,
    ) -> Result<Vec<Value>> {
        let place = self.place(target)?;
        let mut new = self.value(given)?;
        if let Some(by) = by {
            let old = Typed { words: &self.read(&place, &target.ty)?, ty: &target.ty };
            self.builder.precision = target.precision.max(given.precision).unwrap_or_default();
            new = self.arithmetic(by, old, Typed { words: &new, ty: &given.ty });
            self.builder.precision = Precision::Full;
        }
        self.write(&place, &new).map(|()| new)
    }

    fn increment(
        &mut self,
        target: &Expression,
        by: Arithmetic,
        gives_old: bool,
    ) -> Result<Vec<Value>> {
        let ty = &target.ty;
        let place = self.place(target)?;
        let one = if ty.scalar() == Some(Scalar::Int) { Value::int(1) } else { Value::ONE };
        let old = self.read(&place, ty)?;
        let new = self.arithmetic(by, Typed { words: &old, ty }, Typed { words: &[one], ty });
        self.write(&place, &new).map(|()| if gives_old { old } else { new })
    }

    /// `condition ? then : otherwise`
    fn choice(
        &mut self,
        condition: Value,
        then: &Expression,
        otherwise: &Expression,
    ) -> Result<Vec<Value>> {
        // Tracked code must know which lanes a derivative is taken in.
        if then.is_simple && otherwise.is_simple && !self.builder.is_tracked() {
            let pairs = self.value(then)?.into_iter().zip(self.value(otherwise)?);
            return Ok(pairs.map(|(a, b)| self.builder.select(condition, a, b)).collect());
        }
        if let Value::Truth(holds) = condition {
            return self.value(if holds { then } else { otherwise });
        }
        let result = self.slots.push(&zeros(&then.ty)).start;
        let evaluate = |this: &mut Self, side| {
            let words = this.value(side)?;
            this.slots.set_all(result.., &words);
            Ok(())
        };
        let open = self.begin_else(condition, |this| evaluate(this, then))?;
        evaluate(self, otherwise)?;
        self.end_else(open)?;
        Ok(self.slots[result..][..then.ty.words()].to_vec())
    }
}
