//! Operators and constructors.

use super::Lowering;
use super::places::zeros;
use crate::Result;
use crate::glsl::code::{Op, Value};
use crate::glsl::text::Span;
use crate::glsl::tree::{Arithmetic, Expression, Form};
use crate::glsl::types::{Scalar, Type};

/// A value with its type.
pub type Typed<'t> = (&'t [Value], &'t Type);

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Result<Vec<Value>> {
        if expression.span != Span::PREAMBLE {
            self.span = expression.span;
        }
        self.spend(expression.ty.words())?;
        self.nested(|this| this.evaluate(expression))
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Vec<Value>> {
        let Expression { form, operands, ty, .. } = expression;
        let truth =
            |holds| Expression::constant(vec![Value::Truth(holds)], Type::BOOL, expression.span);
        match *form {
            Form::Constant(ref value) => Ok(value.clone()),
            Form::Variable(_) | Form::Field(_) | Form::Swizzle(_) | Form::Index => {
                let place = self.place(expression)?;
                self.read(&place, ty)
            }
            Form::And => self.choice(&operands[0], [&operands[1], &truth(false)]),
            Form::Or => self.choice(&operands[0], [&truth(true), &operands[1]]),
            Form::Choice => self.choice(&operands[0], [&operands[1], &operands[2]]),
            Form::Assign(by) => {
                let (place, mut value) = (self.place(&operands[0])?, self.value(&operands[1])?);
                if let Some(by) = by {
                    let old = self.read(&place, ty)?;
                    value = self.arithmetic(by, (&old, ty), (&value, &operands[1].ty));
                }
                self.write(&place, &value).map(|()| value)
            }
            Form::Step { by, gives_old } => {
                let place = self.place(&operands[0])?;
                let one = if ty.scalar() == Some(Scalar::Int) { Value::int(1) } else { Value::ONE };
                let old = self.read(&place, ty)?;
                let new = self.arithmetic(by, (&old, ty), (&[one], ty));
                self.write(&place, &new).map(|()| if gives_old { old } else { new })
            }
            Form::Call(function) => self.call(function, operands),
            _ => {
                let values = operands
                    .iter()
                    .map(|operand| self.value(operand))
                    .collect::<Result<Vec<_>>>()?;
                let typed: Vec<_> =
                    values.iter().zip(operands).map(|(value, it)| (&value[..], &it.ty)).collect();
                Ok(self.apply(form, &typed, ty))
            }
        }
    }

    /// The forms that simply evaluate all their operands first.
    fn apply(&mut self, form: &Form, operands: &[Typed], ty: &Type) -> Vec<Value> {
        match *form {
            Form::Negate if ty.scalar() == Some(Scalar::Int) => {
                self.each(Op::IntSubtract, &[&[Value::ZERO], operands[0].0])
            }
            Form::Negate => self.each(Op::Negate, &[operands[0].0]),
            Form::Not => vec![self.code.not(operands[0].0[0])],
            Form::Arithmetic(by) => self.arithmetic(by, operands[0], operands[1]),
            Form::Less { or_equal, is_reversed } => self.less(operands, or_equal, is_reversed),
            Form::Equal { is_negated } => {
                let each = self.equal(operands);
                let all = self.all(&each);
                vec![if is_negated { self.code.not(all) } else { all }]
            }
            Form::Construct => self.construct(operands, ty),
            Form::Builtin(builtin) => self.builtin(builtin, operands),
            _ => operands[1].0.to_vec(),
        }
    }

    /// `condition ? sides[0] : sides[1]`
    fn choice(&mut self, condition: &Expression, sides: [&Expression; 2]) -> Result<Vec<Value>> {
        let condition = self.value(condition)?[0];
        // Tracked code must know which lanes a derivative is taken in.
        if sides.iter().all(|side| side.is_simple) && !self.code.is_tracked {
            let pairs = self.value(sides[0])?.into_iter().zip(self.value(sides[1])?);
            return Ok(pairs
                .map(|(then, otherwise)| self.code.select(condition, then, otherwise))
                .collect());
        }
        let first = self.push(&zeros(&sides[0].ty));
        self.either(condition, |this, holds| {
            let value = this.value(sides[usize::from(!holds)])?;
            (first..).zip(value).for_each(|(slot, word)| this.set(slot, word));
            Ok(())
        })?;
        Ok(self.slots[first..][..sides[0].ty.words()].to_vec())
    }

    /// An operation on each component. A scalar operand serves them all.
    pub(super) fn each(&mut self, op: Op, operands: &[&[Value]]) -> Vec<Value> {
        let size = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |at: usize| {
            let words: Vec<_> =
                operands.iter().map(|operand| operand[at % operand.len()]).collect();
            self.code.op(op, &words)
        };
        (0..size).map(component).collect()
    }

    pub(super) fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let products = self.each(Op::Multiply, &[a, b]).into_iter();
        products
            .reduce(|sum, product| self.code.op(Op::Add, &[sum, product]))
            .unwrap_or(Value::ZERO)
    }

    fn arithmetic(&mut self, by: Arithmetic, (a, left): Typed, (b, right): Typed) -> Vec<Value> {
        if let (&Type::Matrix(side), _) | (_, &Type::Matrix(side)) = (left, right)
            && by == Arithmetic::Multiply
            && a.len().min(b.len()) > 1
        {
            // A vector on the left is one row, and on the right one column.
            let height = a.len() / side;
            let rows: Vec<Vec<_>> =
                (0..height).map(|row| a[row..].iter().step_by(height).copied().collect()).collect();
            let pairs = b.chunks(side).flat_map(|column| rows.iter().map(move |row| (row, column)));
            return pairs.map(|(row, column)| self.dot(row, column)).collect();
        }
        let (float, int) = match by {
            Arithmetic::Add => (Op::Add, Op::IntAdd),
            Arithmetic::Subtract => (Op::Subtract, Op::IntSubtract),
            Arithmetic::Multiply => (Op::Multiply, Op::IntMultiply),
            Arithmetic::Divide => (Op::Divide, Op::IntDivide),
        };
        let op = if left.scalar() == Some(Scalar::Int) { int } else { float };
        let result = self.each(op, &[a, b]);
        self.mark_arithmetic(op, [a, b], result)
    }

    pub(super) fn less(
        &mut self,
        operands: &[Typed],
        or_equal: bool,
        is_reversed: bool,
    ) -> Vec<Value> {
        let (a, b) = (operands[usize::from(is_reversed)].0, operands[usize::from(!is_reversed)].0);
        match (operands[0].1.scalar(), or_equal) {
            (Some(Scalar::Int), false) => self.each(Op::IntLess, &[a, b]),
            (Some(Scalar::Int), true) => {
                let greater = self.each(Op::IntLess, &[b, a]);
                self.nots(&greater)
            }
            (_, false) => self.each(Op::Less, &[a, b]),
            (_, true) => self.each(Op::LessOrEqual, &[a, b]),
        }
    }

    pub(super) fn equal(&mut self, operands: &[Typed]) -> Vec<Value> {
        let pairs = operands[0].0.iter().zip(operands[1].0).zip(operands[0].1.scalars());
        let equal = |((&a, &b), scalar)| match scalar {
            Scalar::Float => self.code.op(Op::Equal, &[a, b]),
            Scalar::Int => self.code.op(Op::IntEqual, &[a, b]),
            Scalar::Bool => {
                let opposite = self.code.not(b);
                self.code.select(a, b, opposite)
            }
        };
        pairs.map(equal).collect()
    }

    pub(super) fn all(&mut self, masks: &[Value]) -> Value {
        masks.iter().fold(Value::TRUE, |all, &mask| self.code.and(all, mask))
    }

    pub(super) fn nots(&mut self, masks: &[Value]) -> Vec<Value> {
        masks.iter().map(|&mask| self.code.not(mask)).collect()
    }

    fn construct(&mut self, operands: &[Typed], ty: &Type) -> Vec<Value> {
        let mut words = Vec::new();
        for &(value, from) in operands {
            words.extend(value.iter().map(|&word| self.convert(word, from.scalar(), ty.scalar())));
        }
        let square = |side: usize, at: &dyn Fn(usize, usize) -> Value| {
            (0..side * side).map(|word| at(word / side, word % side)).collect()
        };
        let diagonal = |value, column, row| if column == row { value } else { Value::ZERO };
        match (ty, operands) {
            (&Type::Matrix(side), &[(_, &Type::Matrix(old))]) => square(side, &|column, row| {
                if column.max(row) < old {
                    words[column * old + row]
                } else {
                    diagonal(Value::ONE, column, row)
                }
            }),
            (&Type::Matrix(side), _) if words.len() == 1 => {
                square(side, &|column, row| diagonal(words[0], column, row))
            }
            _ => words.into_iter().cycle().take(ty.words()).collect(),
        }
    }

    fn convert(&mut self, word: Value, from: Option<Scalar>, to: Option<Scalar>) -> Value {
        match from.zip(to) {
            Some((Scalar::Float, Scalar::Int)) => {
                let int = self.code.op(Op::ToInt, &[word]);
                self.mark_overflow(&[word], vec![int])[0]
            }
            Some((Scalar::Int, Scalar::Float)) => self.code.op(Op::ToFloat, &[word]),
            Some((Scalar::Bool, Scalar::Int)) => self.code.select(word, Value::int(1), Value::ZERO),
            Some((Scalar::Bool, Scalar::Float)) => self.code.select(word, Value::ONE, Value::ZERO),
            Some((Scalar::Int, Scalar::Bool)) => self.as_scalar(word, Scalar::Bool),
            Some((Scalar::Float, Scalar::Bool)) => {
                let is_zero = self.code.op(Op::Equal, &[word, Value::ZERO]);
                self.code.not(is_zero)
            }
            _ => word,
        }
    }
}
