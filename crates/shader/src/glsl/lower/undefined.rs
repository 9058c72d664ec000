//! Marks the results that GLSL ES 1.00 leaves undefined. Only the code that `verify` runs has them.

use super::state::Lowering;
use crate::glsl::builtins::Builtin;
use crate::ir::{Op, Site, Value};

const ZERO: &[Value] = &[Value::ZERO];

/// An `int` holds less than this.
const INT_LIMIT: Value = Value::float(2_147_483_648.0);

impl Lowering<'_> {
    /// Marks each of `words` where its mask is set. One mask serves them all.
    pub(super) fn mark(&mut self, words: Vec<Value>, masks: &[Value], cause: &str) -> Vec<Value> {
        if !self.builder.is_tracked() || masks.iter().all(|&mask| mask == Value::FALSE) {
            return words;
        }
        let number = self.builder.site(Site { cause: cause.into(), span: self.span });
        let pairs = words.into_iter().zip(masks.iter().cycle());
        pairs.map(|(word, &mask)| self.builder.undefined(word, mask, number)).collect()
    }

    /// Marks the `result` of a built-in function wherever an argument is outside its domain.
    pub(super) fn mark_domain(
        &mut self,
        builtin: Builtin,
        arguments: &[&[Value]],
        result: Vec<Value>,
    ) -> Vec<Value> {
        if !self.builder.is_tracked() {
            return result;
        }
        let (masks, cause) = match (builtin, arguments) {
            (Builtin::Each(Op::Pow), &[x, y]) => {
                let negative = self.builder.each(Op::Less, &[x, ZERO]);
                let result = self.mark(result, &negative, "`pow` of a negative number");
                let zero = self.builder.each(Op::Equal, &[x, ZERO]);
                let not_positive = self.builder.each(Op::LessOrEqual, &[y, ZERO]);
                let both = self.both(&zero, &not_positive);
                return self.mark(result, &both, "`pow` of 0 to a power of 0 or less");
            }
            (Builtin::Each(Op::Sqrt), &[x]) => {
                (self.builder.each(Op::Less, &[x, ZERO]), "`sqrt` of a negative number")
            }
            (Builtin::InverseSqrt, &[x]) => {
                (self.builder.each(Op::LessOrEqual, &[x, ZERO]), "`inversesqrt` of 0 or less")
            }
            (Builtin::Each(Op::Log), &[x]) => {
                (self.builder.each(Op::LessOrEqual, &[x, ZERO]), "`log` of 0 or less")
            }
            (Builtin::Each(Op::Log2), &[x]) => {
                (self.builder.each(Op::LessOrEqual, &[x, ZERO]), "`log2` of 0 or less")
            }
            (Builtin::Each(Op::Asin), &[x]) => (self.beyond(x, Value::ONE), "`asin` outside -1..1"),
            (Builtin::Each(Op::Acos), &[x]) => (self.beyond(x, Value::ONE), "`acos` outside -1..1"),
            (Builtin::Atan, &[y, x]) => {
                let [y, x] = [y, x].map(|it| self.builder.each(Op::Equal, &[it, ZERO]));
                (self.both(&y, &x), "`atan` of 0 and 0")
            }
            (Builtin::Each(Op::Smoothstep), &[low, high, _]) => (
                self.builder.each(Op::LessOrEqual, &[high, low]),
                "`smoothstep` whose first edge is not below its second",
            ),
            (Builtin::Each(Op::Clamp), &[_, low, high]) => (
                self.builder.each(Op::Less, &[high, low]),
                "`clamp` whose minimum is above its maximum",
            ),
            (Builtin::Mod, &[_, y]) => (self.builder.each(Op::Equal, &[y, ZERO]), "`mod` by 0"),
            (Builtin::Normalize, &[x]) => (self.is_null(x), "`normalize` of a vector of length 0"),
            (Builtin::Each(Op::Ddx | Op::Ddy) | Builtin::Fwidth, _) => (
                vec![self.builder.parted_quads(self.slots.mask())],
                "a derivative in non-uniform control flow",
            ),
            (Builtin::Texture { is_projected: true, .. }, &[_, at, ..]) => (
                self.builder.each(Op::Equal, &[&at[at.len() - 1..], ZERO]),
                "`texture2DProj` that divides by 0",
            ),
            (Builtin::Texture { .. }, &[_, direction @ [_, _, _], ..]) => {
                (self.is_null(direction), "`textureCube` in a direction of length 0")
            }
            _ => return result,
        };
        self.mark(result, &masks, cause)
    }

    /// Marks a `texel` whose level of detail comes from derivatives.
    pub(super) fn mark_implicit_level(&mut self, sampler: Value, texel: Vec<Value>) -> Vec<Value> {
        if !self.builder.is_tracked() {
            return texel;
        }
        let parted = self.builder.parted_quads(self.slots.mask());
        let has_mipmaps = self.builder.has_mipmaps(sampler);
        let both = self.builder.and(parted, has_mipmaps);
        self.mark(texel, &[both], "a read of a texture with mipmaps in non-uniform control flow")
    }

    /// Marks the `result` of `a op b`.
    pub(super) fn mark_arithmetic(
        &mut self,
        op: Op,
        [a, b]: [&[Value]; 2],
        result: Vec<Value>,
    ) -> Vec<Value> {
        if !self.builder.is_tracked() {
            return result;
        }
        let on_floats = match op {
            Op::Divide | Op::IntDivide => {
                let equal = if op == Op::Divide { Op::Equal } else { Op::IntEqual };
                let masks = self.builder.each(equal, &[b, ZERO]);
                return self.mark(result, &masks, "a division by 0");
            }
            Op::IntAdd => Op::Add,
            Op::IntSubtract => Op::Subtract,
            Op::IntMultiply => Op::Multiply,
            _ => return result,
        };
        let [a, b] = [a, b].map(|ints| self.builder.each(Op::ToFloat, &[ints]));
        let unbounded = self.builder.each(on_floats, &[&a, &b]);
        self.mark_overflow(&unbounded, result)
    }

    /// Marks the `ints` that stand for `floats` which are too large for them.
    pub(super) fn mark_overflow(&mut self, floats: &[Value], ints: Vec<Value>) -> Vec<Value> {
        if !self.builder.is_tracked() {
            return ints;
        }
        let masks = self.beyond(floats, INT_LIMIT);
        self.mark(ints, &masks, "an `int` that overflows")
    }

    /// Marks a varying's `words` where they are NaN, which is how an undefined one arrives.
    pub(super) fn mark_varying(&mut self, name: &str, words: Vec<Value>) -> Vec<Value> {
        if !self.builder.is_tracked() {
            return words;
        }
        let numbers = self.builder.each(Op::Equal, &[&words, &words]);
        let masks = self.builder.nots(&numbers);
        self.mark(words, &masks, &format!("`{name}`, which comes in with no defined value"))
    }

    /// Where `index` is not one of `length` elements. Unmarked code never asks.
    pub(super) fn is_out_of_range(&mut self, index: Value, length: usize) -> Value {
        if !self.builder.is_tracked() {
            return Value::FALSE;
        }
        let below = self.builder.op(Op::IntLess, &[index, Value::ZERO]);
        let above = self.builder.op(Op::IntLess, &[Value::int(length as i32 - 1), index]);
        self.builder.or(below, above)
    }

    /// Says that the running lanes in `mask` may do anything: even whether they are kept is open.
    pub(super) fn mark_everything(&mut self, mask: Value, cause: &str) {
        if mask != Value::FALSE {
            let running = self.builder.and(self.slots.mask(), mask);
            let discards = self.mark(vec![Value::FALSE], &[running], cause);
            self.builder.discard(discards[0]);
        }
    }

    fn both(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        self.builder.each(Op::Choose, &[a, b, &[Value::FALSE]])
    }

    fn beyond(&mut self, numbers: &[Value], limit: Value) -> Vec<Value> {
        let sizes = self.builder.each(Op::Abs, &[numbers]);
        self.builder.each(Op::Less, &[&[limit], &sizes])
    }

    fn is_null(&mut self, vector: &[Value]) -> Vec<Value> {
        let squared = self.builder.dot(vector, vector);
        self.builder.each(Op::Equal, &[&[squared], ZERO])
    }
}
