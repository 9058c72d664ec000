//! The extended instructions of GLSL.std.450.

use std::f32::consts::PI;

use goldraster_core::Result;
use spirv::GlslStd450Op as Glsl;

use super::bits::Normalized;
use super::item::Item;
use super::state::Lowering;
use crate::ir::formulas::{ONE, ZERO, each};
use crate::ir::shader::{ExecutionModel, Input, Interpolation};
use crate::ir::{Builder, Op, Value};
use crate::spirv::instruction::{Id, first, malformed, unsupported};
use crate::spirv::types::Type;

const HALF: &[Value] = &[Value::float(0.5)];
const TWO: &[Value] = &[Value::float(2.0)];

impl Lowering<'_> {
    pub(super) fn extended(&mut self, ty: &Type, operands: &[u32]) -> Result<Vec<Value>> {
        let [set, number] = first(operands)?;
        let operands = &operands[2..];
        match self.module.imports.get(&set).map_or("", String::as_str) {
            "GLSL.std.450" => {}
            name if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => {
                return self.zeros(ty);
            }
            name => return Err(unsupported(format!("the set of instructions `{name}`"))),
        }
        let op = Glsl::from_u32(number)
            .ok_or_else(|| malformed("GLSL.std.450 has no such instruction"))?;
        match op {
            Glsl::Modf | Glsl::Frexp => {
                let [value, pointer] = first(operands)?;
                let both = if op == Glsl::Modf { Glsl::ModfStruct } else { Glsl::FrexpStruct };
                let mut words = self.function(both, &[value])?;
                let pointer = self.item(pointer)?;
                let second = Item::value(pointer.ty.pointee()?, words.split_off(words.len() / 2));
                self.store(&pointer, &second)?;
                Ok(words)
            }
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
                self.interpolate(op, operands)
            }
            Glsl::Determinant | Glsl::MatrixInverse => {
                let [matrix] = first(operands)?;
                let side = self.item(matrix)?.ty.columns()?;
                let words = self.numbers(matrix)?;
                if words.len() != side * side {
                    return Err(malformed("a matrix is not square"));
                }
                let determinant = determinant(&mut self.builder, &words, side);
                if op == Glsl::Determinant {
                    return Ok(vec![determinant]);
                }
                let it = &mut self.builder;
                let adjugate: Vec<_> = (0..side * side)
                    .map(|at| cofactor(it, &words, side, at % side, at / side))
                    .collect();
                Ok(each!(it, Multiply, adjugate, each!(it, Divide, ONE, [determinant])))
            }
            _ => self.function(op, operands),
        }
    }

    /// An input at another place in its pixel.
    fn interpolate(&mut self, op: Glsl, operands: &[Id]) -> Result<Vec<Value>> {
        self.require(ExecutionModel::Fragment)?;
        let words = self.load(&*self.item(first::<1>(operands)?[0])?)?.words;
        let place = self.place_in_pixel(op, operands)?;
        let words: Vec<_> = words.into_iter().map(|word| self.without_centroid(word)).collect();
        let [x, y, inverse_w] = [0, 1, 3].map(|axis| self.input(Input::FragCoord { axis }));
        let it = &mut self.builder;
        let way = each!(it, Subtract, place, each!(it, Fract, [x, y]));
        let moved = |word: Value| {
            let input = self.inputs.iter().position(|&input| input == word);
            let weight = match input.map(|at| self.interface.inputs[at]) {
                Some(Input::Component(_, how)) if how.is_flat => return word,
                Some(Input::Component(_, how)) if how.is_linear => Value::ONE,
                _ => inverse_w,
            };
            // These two are linear on the screen.
            let [weighted, weight] = [it.op(Op::Multiply, &[word, weight]), weight].map(|plane| {
                let slopes = [Op::Ddx, Op::Ddy].map(|derivative| it.op(derivative, &[plane]));
                let change = it.dot(&slopes, &way[..2]);
                it.op(Op::Add, &[plane, change])
            });
            it.op(Op::Divide, &[weighted, weight])
        };
        Ok(words.into_iter().map(moved).collect())
    }

    /// Where `op` interpolates, from the pixel's top left.
    fn place_in_pixel(&mut self, op: Glsl, operands: &[Id]) -> Result<Vec<Value>> {
        if op == Glsl::InterpolateAtCentroid {
            return Ok([0, 1].map(|axis| self.input(Input::Centroid { axis })).into());
        }
        let given = self.numbers(first::<2>(operands)?[1])?;
        let places = [0, 1].map(|axis| self.input(Input::SamplePlaces { axis }));
        let it = &mut self.builder;
        if op == Glsl::InterpolateAtOffset {
            return Ok(each!(it, Add, given, [HALF[0]; 2]));
        }
        let shifted =
            each!(it, UintShiftRight, places, each!(it, ShiftLeft, given, [Value::int(2)]));
        let sixteenths = each!(it, ToFloat, each!(it, And, shifted, [Value::int(15)]));
        Ok(each!(it, Multiply, sixteenths, [Value::float(1.0 / 16.0)]))
    }

    /// The same input, taken where the fragment is.
    fn without_centroid(&mut self, word: Value) -> Value {
        let input = self.inputs.iter().position(|&input| input == word);
        match input.map(|at| self.interface.inputs[at]) {
            Some(Input::Component(component, how)) => {
                self.input(Input::Component(component, Interpolation { at_centroid: false, ..how }))
            }
            _ => word,
        }
    }

    fn function(&mut self, op: Glsl, operands: &[Id]) -> Result<Vec<Value>> {
        let [a, b, c, _] = &self.arguments(operands)?;
        let it = &mut self.builder;
        if let Some(op) = direct(op) {
            return Ok(it.each(op, &[&a[..], b, c][..op.arity()]));
        }
        let form = |bits, is_signed| Normalized { bits, is_signed };
        Ok(match op {
            // Programs count on these for negative numbers too, as drivers simplify them.
            Glsl::Pow if b.iter().all(|&power| power == Value::ONE) => a.clone(),
            Glsl::Pow if b.iter().all(|&power| power == TWO[0]) => each!(it, Multiply, a, a),
            Glsl::Pow => each!(it, Pow, a, b),
            Glsl::FSign => it.sign(a),
            Glsl::SAbs => each!(it, IntMax, a, each!(it, IntSubtract, ZERO, a)),
            Glsl::SSign => {
                each!(it, IntMin, each!(it, IntMax, a, [Value::int(-1)]), [Value::int(1)])
            }
            Glsl::SClamp => each!(it, IntMin, each!(it, IntMax, a, b), c),
            Glsl::UClamp => each!(it, UintMin, each!(it, UintMax, a, b), c),
            Glsl::Radians => each!(it, Multiply, a, [Value::float(PI / 180.0)]),
            Glsl::Degrees => each!(it, Multiply, a, [Value::float(180.0 / PI)]),
            Glsl::Atan => each!(it, Atan2, a, ONE),
            Glsl::InverseSqrt => each!(it, Divide, ONE, each!(it, Sqrt, a)),
            Glsl::Sinh | Glsl::Cosh | Glsl::Tanh | Glsl::Asinh | Glsl::Acosh | Glsl::Atanh => {
                hyperbolic(it, op, a)
            }
            Glsl::Fma => each!(it, Add, each!(it, Multiply, a, b), c),
            Glsl::FMix => {
                let first = each!(it, Multiply, a, each!(it, Subtract, ONE, c));
                each!(it, Add, first, each!(it, Multiply, b, c))
            }
            Glsl::Step => it.step(a, b),
            Glsl::ModfStruct => {
                let whole = each!(it, Trunc, a);
                [each!(it, Subtract, a, whole), whole].concat()
            }
            Glsl::FrexpStruct => it.frexp(a),
            Glsl::Length => vec![it.length(a)],
            Glsl::Distance => vec![it.distance(a, b)],
            Glsl::Cross => it.cross(a, b),
            Glsl::Normalize => it.normalize(a),
            Glsl::FaceForward => it.face_forward(a, b, c),
            Glsl::Reflect => it.reflect(a, b),
            Glsl::Refract => it.refract(a, b, c),
            Glsl::FindUMsb => it.highest_bit(a),
            Glsl::FindSMsb => {
                let unlike_sign = each!(it, Xor, a, each!(it, IntShiftRight, a, [Value::int(31)]));
                it.highest_bit(&unlike_sign)
            }
            Glsl::FindILsb => {
                let lowest = each!(it, And, a, each!(it, IntSubtract, ZERO, a));
                it.highest_bit(&lowest)
            }
            Glsl::PackSnorm4x8 => it.pack_normalized(a, form(8, true)),
            Glsl::PackUnorm4x8 => it.pack_normalized(a, form(8, false)),
            Glsl::PackSnorm2x16 => it.pack_normalized(a, form(16, true)),
            Glsl::PackUnorm2x16 => it.pack_normalized(a, form(16, false)),
            Glsl::UnpackSnorm4x8 => it.unpack_normalized(a[0], form(8, true)),
            Glsl::UnpackUnorm4x8 => it.unpack_normalized(a[0], form(8, false)),
            Glsl::UnpackSnorm2x16 => it.unpack_normalized(a[0], form(16, true)),
            Glsl::UnpackUnorm2x16 => it.unpack_normalized(a[0], form(16, false)),
            Glsl::PackHalf2x16 => {
                let halves = each!(it, ToHalf, a);
                it.pack(&halves, 16)
            }
            Glsl::UnpackHalf2x16 => each!(it, FromHalf, it.unpack(a[0], 16, Op::UintShiftRight)),
            _ => return Err(unsupported(format!("the function {op:?}"))),
        })
    }
}

/// The operation that does just the same to each component.
fn direct(op: Glsl) -> Option<Op> {
    Some(match op {
        Glsl::Round | Glsl::RoundEven => Op::Round,
        Glsl::Trunc => Op::Trunc,
        Glsl::FAbs => Op::Abs,
        Glsl::Floor => Op::Floor,
        Glsl::Ceil => Op::Ceil,
        Glsl::Fract => Op::Fract,
        Glsl::Sin => Op::Sin,
        Glsl::Cos => Op::Cos,
        Glsl::Tan => Op::Tan,
        Glsl::Asin => Op::Asin,
        Glsl::Acos => Op::Acos,
        Glsl::Atan2 => Op::Atan2,
        Glsl::Exp => Op::Exp,
        Glsl::Log => Op::Log,
        Glsl::Exp2 => Op::Exp2,
        Glsl::Log2 => Op::Log2,
        Glsl::Sqrt => Op::Sqrt,
        Glsl::Ldexp => Op::Ldexp,
        Glsl::FMin | Glsl::NMin => Op::Min,
        Glsl::FMax | Glsl::NMax => Op::Max,
        Glsl::FClamp | Glsl::NClamp => Op::Clamp,
        Glsl::SMin => Op::IntMin,
        Glsl::SMax => Op::IntMax,
        Glsl::UMin => Op::UintMin,
        Glsl::UMax => Op::UintMax,
        Glsl::SmoothStep => Op::Smoothstep,
        _ => return None,
    })
}

fn hyperbolic(it: &mut Builder, op: Glsl, a: &[Value]) -> Vec<Value> {
    let size = each!(it, Abs, a);
    let square = each!(it, Multiply, a, a);
    let of_size = match op {
        Glsl::Sinh | Glsl::Cosh => {
            let both = [each!(it, Exp, a), each!(it, Exp, each!(it, Negate, a))];
            let joined = it
                .each(if op == Glsl::Sinh { Op::Subtract } else { Op::Add }, &[&both[0], &both[1]]);
            return each!(it, Multiply, joined, HALF);
        }
        Glsl::Acosh => {
            return each!(
                it,
                Log,
                each!(it, Add, a, each!(it, Sqrt, each!(it, Subtract, square, ONE)))
            );
        }
        Glsl::Atanh => {
            let ratio = each!(it, Divide, each!(it, Add, ONE, a), each!(it, Subtract, ONE, a));
            return each!(it, Multiply, each!(it, Log, ratio), HALF);
        }
        Glsl::Asinh => {
            each!(it, Log, each!(it, Add, size, each!(it, Sqrt, each!(it, Add, square, ONE))))
        }
        _ => {
            let grown = each!(it, Add, each!(it, Exp, each!(it, Multiply, size, TWO)), ONE);
            each!(it, Subtract, ONE, each!(it, Divide, TWO, grown))
        }
    };
    each!(it, Select, each!(it, Less, a, ZERO), each!(it, Negate, of_size), of_size)
}

/// By the first column. The builder computes each minor only once.
fn determinant(it: &mut Builder, matrix: &[Value], side: usize) -> Value {
    if side == 1 {
        return matrix[0];
    }
    let cofactors: Vec<_> = (0..side).map(|row| cofactor(it, matrix, side, 0, row)).collect();
    it.dot(&matrix[..side], &cofactors)
}

fn cofactor(it: &mut Builder, matrix: &[Value], side: usize, column: usize, row: usize) -> Value {
    let kept = (0..side * side).filter(|at| at / side != column && at % side != row);
    let minor = determinant(it, &kept.map(|at| matrix[at]).collect::<Vec<_>>(), side - 1);
    if (column + row).is_multiple_of(2) { minor } else { it.op(Op::Negate, &[minor]) }
}
