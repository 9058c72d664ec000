//! Operators and constructors, on operands that are evaluated.

use super::state::Lowering;
use crate::glsl::tree::{Arithmetic, Form};
use crate::ir::{Op, Scalar, Type, Value};

/// A value with its type.
#[derive(Clone, Copy)]
pub struct Typed<'t> {
    pub words: &'t [Value],
    pub ty: &'t Type,
}

impl Lowering<'_> {
    /// The forms that simply evaluate all their operands first.
    pub(super) fn apply(&mut self, form: &Form, operands: &[Typed], ty: &Type) -> Vec<Value> {
        match *form {
            Form::Negate if ty.scalar() == Some(Scalar::Int) => {
                self.builder.each(Op::IntSubtract, &[&[Value::ZERO], operands[0].words])
            }
            Form::Negate => self.builder.each(Op::Negate, &[operands[0].words]),
            Form::Not => vec![self.builder.not(operands[0].words[0])],
            Form::Arithmetic(by) => self.arithmetic(by, operands[0], operands[1]),
            Form::Less { or_equal, is_reversed } => self.less(operands, or_equal, is_reversed),
            Form::Equal { is_negated } => {
                let each = self.equal(operands);
                let all = self.builder.all(&each);
                vec![if is_negated { self.builder.not(all) } else { all }]
            }
            Form::Construct => self.construct(operands, ty),
            Form::Builtin(builtin) => self.builtin(builtin, operands),
            _ => operands[1].words.to_vec(),
        }
    }

    pub(super) fn arithmetic(&mut self, by: Arithmetic, left: Typed, right: Typed) -> Vec<Value> {
        let [a, b] = [left.words, right.words];
        if let (&Type::Matrix(side), _) | (_, &Type::Matrix(side)) = (left.ty, right.ty)
            && by == Arithmetic::Multiply
            && a.len().min(b.len()) > 1
        {
            return self.builder.product(a, b, side);
        }
        let (float, int) = match by {
            Arithmetic::Add => (Op::Add, Op::IntAdd),
            Arithmetic::Subtract => (Op::Subtract, Op::IntSubtract),
            Arithmetic::Multiply => (Op::Multiply, Op::IntMultiply),
            Arithmetic::Divide => (Op::Divide, Op::IntDivide),
        };
        let op = if left.ty.scalar() == Some(Scalar::Int) { int } else { float };
        let result = self.builder.each(op, &[a, b]);
        self.mark_arithmetic(op, [a, b], result)
    }

    pub(super) fn less(
        &mut self,
        operands: &[Typed],
        or_equal: bool,
        is_reversed: bool,
    ) -> Vec<Value> {
        let a = operands[usize::from(is_reversed)].words;
        let b = operands[usize::from(!is_reversed)].words;
        match (operands[0].ty.scalar(), or_equal) {
            (Some(Scalar::Int), false) => self.builder.each(Op::IntLess, &[a, b]),
            (Some(Scalar::Int), true) => {
                let greater = self.builder.each(Op::IntLess, &[b, a]);
                self.builder.nots(&greater)
            }
            (_, false) => self.builder.each(Op::Less, &[a, b]),
            (_, true) => self.builder.each(Op::LessOrEqual, &[a, b]),
        }
    }

    pub(super) fn equal(&mut self, operands: &[Typed]) -> Vec<Value> {
        let pairs = operands[0].words.iter().zip(operands[1].words).zip(operands[0].ty.scalars());
        let equal = |((&a, &b), scalar)| match scalar {
            Scalar::Float => self.builder.op(Op::Equal, &[a, b]),
            Scalar::Int => self.builder.op(Op::IntEqual, &[a, b]),
            Scalar::Bool => {
                let opposite = self.builder.not(b);
                self.builder.select(a, b, opposite)
            }
        };
        pairs.map(equal).collect()
    }

    fn construct(&mut self, operands: &[Typed], ty: &Type) -> Vec<Value> {
        let mut words = Vec::new();
        for &Typed { words: value, ty: from } in operands {
            words.extend(value.iter().map(|&word| self.convert(word, from.scalar(), ty.scalar())));
        }
        let square = |side: usize, at: &dyn Fn(usize, usize) -> Value| {
            (0..side * side).map(|word| at(word / side, word % side)).collect()
        };
        let diagonal = |value, column, row| if column == row { value } else { Value::ZERO };
        match (ty, operands) {
            (&Type::Matrix(side), &[Typed { ty: &Type::Matrix(old), .. }]) => {
                square(side, &|column, row| {
                    if column.max(row) < old {
                        words[column * old + row]
                    } else {
                        diagonal(Value::ONE, column, row)
                    }
                })
            }
            (&Type::Matrix(side), _) if words.len() == 1 => {
                square(side, &|column, row| diagonal(words[0], column, row))
            }
            _ => words.into_iter().cycle().take(ty.words()).collect(),
        }
    }

    fn convert(&mut self, word: Value, from: Option<Scalar>, to: Option<Scalar>) -> Value {
        match from.zip(to) {
            Some((Scalar::Float, Scalar::Int)) => {
                let int = self.builder.op(Op::ToInt, &[word]);
                self.mark_overflow(&[word], vec![int])[0]
            }
            Some((Scalar::Int, Scalar::Float)) => self.builder.op(Op::ToFloat, &[word]),
            Some((Scalar::Bool, Scalar::Int)) => {
                self.builder.select(word, Value::int(1), Value::ZERO)
            }
            Some((Scalar::Bool, Scalar::Float)) => {
                self.builder.select(word, Value::ONE, Value::ZERO)
            }
            Some((Scalar::Int, Scalar::Bool)) => self.as_scalar(word, Scalar::Bool),
            Some((Scalar::Float, Scalar::Bool)) => {
                let is_zero = self.builder.op(Op::Equal, &[word, Value::ZERO]);
                self.builder.not(is_zero)
            }
            _ => word,
        }
    }
}
