//! Shorter ways to the same bits, and shorthands for common operations.

use super::builder::Builder;
use super::node::Value;
use super::op::Op;

impl Builder {
    /// `then` where `mask` is set and `otherwise` elsewhere, for rows and masks alike.
    pub fn select(&mut self, mask: Value, then: Value, otherwise: Value) -> Value {
        self.op(if self.is_mask(then) { Op::Choose } else { Op::Select }, &[mask, then, otherwise])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.select(a, b, Value::FALSE)
    }

    pub fn and_not(&mut self, a: Value, b: Value) -> Value {
        self.select(b, Value::FALSE, a)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.select(a, Value::TRUE, b)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.and_not(Value::TRUE, a)
    }

    pub(super) fn simplified(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Select | Op::Choose, &[mask, then, otherwise]) => {
                self.simpler_choice(op, mask, then, otherwise)
            }
            (Op::Multiply, &[a, Value::ONE] | &[Value::ONE, a])
            | (Op::Divide, &[a, Value::ONE]) => Some(a),
            (Op::Subtract, &[a, Value::ZERO]) => Some(a),
            (Op::Add, &[a, b]) => self.fused_sum(a, b).or_else(|| self.fused_sum(b, a)),
            (Op::Sqrt, &[sum]) => match *self.operands_of(sum, Op::Dot3)? {
                [x, a, y, b, z, c] if [x, y, z] == [a, b, c] => {
                    Some(self.op(Op::Length3, &[x, y, z]))
                }
                _ => None,
            },
            (Op::Length3, _) => {
                let pairs = operands.iter().map(|&difference| self.inner(difference, Op::Subtract));
                let pairs = pairs.collect::<Option<Vec<_>>>()?.concat();
                Some(self.op(Op::Distance3, &pairs))
            }
            _ => self.simpler_integer(op, operands),
        }
    }

    fn simpler_integer(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        use Op::*;
        match (op, operands) {
            (IntAdd | Or | Xor, &[a, Value::ZERO] | &[Value::ZERO, a])
            | (IntSubtract | ShiftLeft | IntShiftRight | UintShiftRight, &[a, Value::ZERO])
            | (IntMultiply, &[a, Value::Word(1)] | &[Value::Word(1), a])
            | (IntDivide, &[a, Value::Word(1)]) => Some(a),
            (UintDivide, &[a, Value::Word(divisor)]) if divisor.is_power_of_two() => {
                Some(self.op(UintShiftRight, &[a, Value::Word(divisor.trailing_zeros())]))
            }
            _ => None,
        }
    }

    fn simpler_choice(
        &mut self,
        op: Op,
        mask: Value,
        then: Value,
        otherwise: Value,
    ) -> Option<Value> {
        if let Some(&[inverse, Value::FALSE, Value::TRUE]) = self.operands_of(mask, Op::Choose)
            && op == Op::Choose
        {
            return Some(self.op(op, &[inverse, otherwise, then]));
        }
        // What a branch within a branch changes needs only one choice.
        if let Some(&[inner, new, old]) = self.operands_of(then, Op::Select)
            && old == otherwise
            && !self.is_uniform(then)
        {
            let both = self.and(mask, inner);
            return Some(self.op(op, &[both, new, old]));
        }
        // Within `outer`, being in `outer & inner` is being in `inner`.
        if let Some(&[outer, inner, Value::FALSE]) = self.operands_of(mask, Op::Choose)
            && (then, otherwise) == (Value::FALSE, outer)
        {
            return Some(self.and_not(outer, inner));
        }
        match (mask, then, otherwise) {
            (Value::TRUE, ..) => Some(then),
            (Value::FALSE, ..) => Some(otherwise),
            (_, Value::TRUE, Value::FALSE) => Some(mask),
            _ if then == otherwise => Some(then),
            _ if then == mask => Some(self.op(op, &[mask, Value::TRUE, otherwise])),
            _ if otherwise == mask => Some(self.op(op, &[mask, then, Value::FALSE])),
            _ => None,
        }
    }

    /// One step for `product + other`. It spares a trip through memory, not a rounding.
    fn fused_sum(&mut self, product: Value, other: Value) -> Option<Value> {
        let factors = self.inner(product, Op::Multiply)?;
        let (op, rest) = match (self.inner(other, Op::Multiply), self.inner(other, Op::Dot2)) {
            (Some(rest), _) => (Op::Dot2, rest),
            (_, Some(rest)) => (Op::Dot3, rest),
            _ => return Some(self.op(Op::MultiplyAdd, &[factors[0], factors[1], other])),
        };
        Some(self.op(op, &[rest, factors].concat()))
    }

    /// The operands of `value`, if `op` made it and would otherwise run for every batch.
    fn inner(&self, value: Value, op: Op) -> Option<Vec<Value>> {
        self.operands_of(value, op).filter(|_| !self.is_uniform(value)).map(Vec::from)
    }
}
