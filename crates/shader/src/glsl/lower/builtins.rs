//! The built-in functions, by the formulas of the specification.

use std::f32::consts::PI;

use super::operators::Typed;
use super::state::Lowering;
use crate::glsl::builtins::{Builtin, LodArguments};
use crate::ir::formulas::{ONE, each};
use crate::ir::{LodMode, Op, Value};
use crate::source::Stage;

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Typed]) -> Vec<Value> {
        let all: Vec<_> = operands.iter().map(|operand| operand.words).collect();
        let result = self.formula(builtin, operands, &all);
        self.mark_domain(builtin, &all, result)
    }

    fn formula(&mut self, builtin: Builtin, operands: &[Typed], all: &[&[Value]]) -> Vec<Value> {
        let [a, b, c] = [0, 1, 2].map(|at| all.get(at).copied().unwrap_or(ONE));
        match builtin {
            Builtin::Each(Op::Pow) => a.iter().zip(b).map(|(&x, &y)| self.power(x, y)).collect(),
            Builtin::Each(op) => self.builder.each(op, all),
            Builtin::Radians => each!(self.builder, Multiply, a, [Value::float(PI / 180.0)]),
            Builtin::Degrees => each!(self.builder, Multiply, a, [Value::float(180.0 / PI)]),
            Builtin::Atan => each!(self.builder, Atan2, a, b),
            Builtin::InverseSqrt => each!(self.builder, Divide, ONE, each!(self.builder, Sqrt, a)),
            Builtin::Sign => self.builder.sign(a),
            Builtin::Mod => self.builder.remainder(a, b, Op::Floor),
            Builtin::Step => self.builder.step(a, b),
            Builtin::Fwidth => self.builder.fwidth(a, [Op::Ddx, Op::Ddy]),
            Builtin::Length => vec![self.builder.length(a)],
            Builtin::Distance => vec![self.builder.distance(a, b)],
            Builtin::Dot => vec![self.builder.dot(a, b)],
            Builtin::Cross => self.builder.cross(a, b),
            Builtin::Normalize => self.builder.normalize(a),
            Builtin::FaceForward => self.builder.face_forward(a, b, c),
            Builtin::Reflect => self.builder.reflect(a, b),
            Builtin::Refract => self.builder.refract(a, b, c),
            Builtin::Less { or_equal, is_reversed } => self.less(operands, or_equal, is_reversed),
            Builtin::Equal { is_negated } => {
                let equal = self.equal(operands);
                if is_negated { self.builder.nots(&equal) } else { equal }
            }
            Builtin::Any => vec![self.builder.any(a)],
            Builtin::All => vec![self.builder.all(a)],
            Builtin::Not => self.builder.nots(a),
            Builtin::Texture { is_projected: false, lod } => self.look_up(a[0], b, lod, &all[2..]),
            Builtin::Texture { is_projected: true, lod } => {
                let uv = each!(self.builder, Divide, b[..2], b[b.len() - 1..]);
                self.look_up(a[0], &uv, lod, &all[2..])
            }
        }
    }

    /// GPUs' compilers turn a constant whole power into products, so its base may be negative.
    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let builder = &mut self.builder;
        let constant = if let Value::Word(bits) = exponent { f32::from_bits(bits) } else { 0.5 };
        if constant.fract() != 0.0 {
            return builder.op(Op::Pow, &[base, exponent]);
        }
        let size = builder.op(Op::Abs, &[base]);
        let power = builder.op(Op::Pow, &[size, exponent]);
        if (constant / 2.0).fract() == 0.0 {
            return power;
        }
        let is_negative = builder.op(Op::Less, &[base, Value::ZERO]);
        let negated = builder.op(Op::Negate, &[power]);
        builder.select(is_negative, negated, power)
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
