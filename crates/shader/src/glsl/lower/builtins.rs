//! The built-in functions, by the formulas of the specification.

use std::f32::consts::PI;

use super::operators::Typed;
use super::state::Lowering;
use crate::glsl::builtins::{Builtin, LodArguments};
use crate::ir::{LodMode, Op, Value};
use crate::source::Stage;

const ZERO: &[Value] = &[Value::ZERO];
const ONE: &[Value] = &[Value::ONE];

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Typed]) -> Vec<Value> {
        let all: Vec<_> = operands.iter().map(|operand| operand.words).collect();
        let result = self.formula(builtin, operands, &all);
        self.mark_domain(builtin, &all, result)
    }

    fn formula(&mut self, builtin: Builtin, operands: &[Typed], all: &[&[Value]]) -> Vec<Value> {
        let [a, b, c] = [0, 1, 2].map(|at| all.get(at).copied().unwrap_or(ONE));
        // An operation on each component, whose operands may be such calls too.
        macro_rules! each {
            ($op:ident $(, $operand:expr)*) => {{
                let operands = [$($operand.to_vec()),*];
                self.each(Op::$op, &operands.each_ref().map(Vec::as_slice))
            }};
        }
        match builtin {
            Builtin::Each(op) => self.each(op, all),
            Builtin::Radians => each!(Multiply, a, [Value::float(PI / 180.0)]),
            Builtin::Degrees => each!(Multiply, a, [Value::float(180.0 / PI)]),
            Builtin::Atan => each!(Atan2, a, b),
            Builtin::InverseSqrt => each!(Divide, ONE, each!(Sqrt, a)),
            Builtin::Sign => {
                let below = each!(Select, each!(Less, a, ZERO), [Value::float(-1.0)], ZERO);
                each!(Select, each!(Less, ZERO, a), ONE, below)
            }
            Builtin::Mod => {
                each!(Subtract, a, each!(Multiply, b, each!(Floor, each!(Divide, a, b))))
            }
            Builtin::Step => each!(Select, each!(Less, b, a), ZERO, ONE),
            Builtin::Fwidth => each!(Add, each!(Abs, each!(Ddx, a)), each!(Abs, each!(Ddy, a))),
            Builtin::Length => vec![self.length(a)],
            Builtin::Distance => {
                let between = each!(Subtract, a, b);
                vec![self.length(&between)]
            }
            Builtin::Dot => vec![self.dot(a, b)],
            Builtin::Cross => {
                let turned = |v: &[Value], by: usize| [0, 1, 2].map(|axis| v[(axis + by) % 3]);
                each!(
                    Subtract,
                    each!(Multiply, turned(a, 1), turned(b, 2)),
                    each!(Multiply, turned(a, 2), turned(b, 1))
                )
            }
            Builtin::Normalize => each!(Multiply, a, each!(Divide, ONE, [self.length(a)])),
            Builtin::FaceForward => {
                each!(Select, each!(Less, [self.dot(c, b)], ZERO), a, each!(Negate, a))
            }
            Builtin::Reflect => {
                let twice = each!(Multiply, [Value::float(2.0)], [self.dot(b, a)]);
                each!(Subtract, a, each!(Multiply, twice, b))
            }
            Builtin::Refract => {
                let cosine = [self.dot(b, a)];
                let sine_squared = each!(Subtract, ONE, each!(Multiply, cosine, cosine));
                let k = each!(Subtract, ONE, each!(Multiply, each!(Multiply, c, c), sine_squared));
                let along = each!(Add, each!(Multiply, c, cosine), each!(Sqrt, k));
                let bent = each!(Subtract, each!(Multiply, c, a), each!(Multiply, along, b));
                each!(Select, each!(Less, k, ZERO), ZERO, bent)
            }
            Builtin::Less { or_equal, is_reversed } => self.less(operands, or_equal, is_reversed),
            Builtin::Equal { is_negated } => {
                let equal = self.equal(operands);
                if is_negated { self.nots(&equal) } else { equal }
            }
            Builtin::Any => {
                vec![a.iter().fold(Value::FALSE, |any, &mask| self.builder.or(any, mask))]
            }
            Builtin::All => vec![self.all(a)],
            Builtin::Not => self.nots(a),
            Builtin::Texture { is_projected: false, lod } => self.look_up(a[0], b, lod, &all[2..]),
            Builtin::Texture { is_projected: true, lod } => {
                let uv = each!(Divide, b[..2], b[b.len() - 1..]);
                self.look_up(a[0], &uv, lod, &all[2..])
            }
        }
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if let [only] = vector {
            return self.builder.op(Op::Abs, &[*only]);
        }
        let squared = self.dot(vector, vector);
        self.builder.op(Op::Sqrt, &[squared])
    }

    /// A vertex has no derivatives, so its level of detail is 0 before any bias.
    fn look_up(
        &mut self,
        sampler: Value,
        at: &[Value],
        lod: LodArguments,
        more: &[&[Value]],
    ) -> Vec<Value> {
        let mut operands = [&[sampler], at].concat();
        let mode = match lod {
            LodArguments::Gradients => LodMode::Gradients,
            LodArguments::Bias if self.source.stage == Stage::Fragment && more.is_empty() => {
                LodMode::Implicit
            }
            LodArguments::Bias if self.source.stage == Stage::Fragment => LodMode::Bias,
            LodArguments::Bias | LodArguments::Level => LodMode::Explicit,
        };
        if matches!(mode, LodMode::Bias | LodMode::Explicit) {
            operands.resize(4, Value::ZERO);
            operands.push(more.first().map_or(Value::ZERO, |level| level[0]));
        } else {
            operands.extend(more.concat());
        }
        let texel = self.builder.sample(mode, &operands);
        if mode.takes_derivatives() { self.mark_implicit_level(sampler, texel) } else { texel }
    }
}
