//! Arithmetic, comparisons, conversions and derivatives.

use goldraster_core::Result;
use spirv::Op as Spv;

use super::state::Lowering;
use crate::ir::formulas::{ZERO, each};
use crate::ir::shader::ExecutionModel;
use crate::ir::{Builder, Op, Value};
use crate::spirv::instruction::{Id, first, malformed, unsupported};

impl Lowering<'_> {
    /// The first four operands. Those that are missing are 0.
    pub(super) fn arguments(&self, operands: &[Id]) -> Result<[Vec<Value>; 4]> {
        let argument =
            |at: usize| operands.get(at).map_or(Ok(ZERO.to_vec()), |&id| self.numbers(id));
        Ok([argument(0)?, argument(1)?, argument(2)?, argument(3)?])
    }

    pub(super) fn arithmetic(&mut self, op: Spv, operands: &[Id]) -> Result<Vec<Value>> {
        if !(Spv::ConvertFToU..=Spv::FwidthCoarse).contains(&op) {
            return Err(unsupported("the instruction"));
        }
        if op >= Spv::DPdx {
            self.require(ExecutionModel::Fragment)?;
        }
        let [a, b, c, d] = &self.arguments(operands)?;
        let inner = match op {
            Spv::MatrixTimesVector | Spv::MatrixTimesMatrix => {
                self.item(first::<1>(operands)?[0])?.ty.columns()?
            }
            Spv::VectorTimesMatrix => a.len(),
            _ => 1,
        };
        let it = &mut self.builder;
        if let Some(op) = direct(op) {
            return Ok(it.each(op, &[&a[..], b][..op.arity()]));
        }
        if let Some(masks) = comparison(it, op, a, b) {
            return Ok(masks);
        }
        Ok(match op {
            Spv::SNegate => each!(it, IntSubtract, ZERO, a),
            Spv::Not => each!(it, Xor, a, [Value::int(-1)]),
            Spv::UMod => it.unsigned_remainder(a, b),
            Spv::SRem => it.signed_remainder(a, b),
            Spv::SMod => it.signed_modulo(a, b),
            Spv::FRem => it.remainder(a, b, Op::Trunc),
            Spv::FMod => it.remainder(a, b, Op::Floor),
            Spv::Dot => vec![it.dot(a, b)],
            Spv::MatrixTimesVector
            | Spv::MatrixTimesMatrix
            | Spv::VectorTimesMatrix
            | Spv::OuterProduct => {
                if b.len() % inner != 0 {
                    return Err(malformed("a product's sizes do not fit"));
                }
                it.product(a, b, inner)
            }
            Spv::IAddCarry => {
                let sum = each!(it, IntAdd, a, b);
                [sum.clone(), each!(it, Select, each!(it, UintLess, sum, a), [Value::int(1)], ZERO)]
                    .concat()
            }
            Spv::ISubBorrow => {
                let borrow = each!(it, Select, each!(it, UintLess, a, b), [Value::int(1)], ZERO);
                [each!(it, IntSubtract, a, b), borrow].concat()
            }
            Spv::UMulExtended => {
                [each!(it, IntMultiply, a, b), each!(it, UintMultiplyHigh, a, b)].concat()
            }
            Spv::SMulExtended => {
                [each!(it, IntMultiply, a, b), each!(it, IntMultiplyHigh, a, b)].concat()
            }
            Spv::BitFieldInsert => it.insert_bits(a, b, c, d),
            Spv::BitFieldSExtract => it.extract_bits(a, b, c, Op::IntShiftRight),
            Spv::BitFieldUExtract => it.extract_bits(a, b, c, Op::UintShiftRight),
            Spv::QuantizeToF16 => {
                let half = each!(it, ToHalf, a);
                let is_tiny =
                    each!(it, IntEqual, each!(it, And, half, [Value::Word(0x7c00)]), ZERO);
                each!(
                    it,
                    FromHalf,
                    each!(it, Select, is_tiny, each!(it, And, half, [Value::Word(0x8000)]), half)
                )
            }
            Spv::Any => vec![it.any(a)],
            Spv::All => vec![it.all(a)],
            Spv::LogicalNot => it.nots(a),
            Spv::LogicalAnd => each!(it, Choose, a, b, [Value::FALSE]),
            Spv::LogicalOr => each!(it, Choose, a, [Value::TRUE], b),
            Spv::LogicalEqual => each!(it, Choose, a, b, it.nots(b)),
            Spv::LogicalNotEqual => each!(it, Choose, a, it.nots(b), b),
            Spv::IsNan => each!(it, Choose, each!(it, Equal, a, a), [Value::FALSE], [Value::TRUE]),
            Spv::IsInf => each!(it, Equal, each!(it, Abs, a), [Value::float(f32::INFINITY)]),
            Spv::Fwidth | Spv::FwidthFine => it.fwidth(a, [Op::Ddx, Op::Ddy]),
            Spv::FwidthCoarse => it.fwidth(a, [Op::CoarseDdx, Op::CoarseDdy]),
            _ => return Err(unsupported("the instruction")),
        })
    }
}

/// The operation that does just the same to each component.
fn direct(op: Spv) -> Option<Op> {
    Some(match op {
        Spv::FAdd => Op::Add,
        Spv::FSub => Op::Subtract,
        Spv::FMul | Spv::VectorTimesScalar | Spv::MatrixTimesScalar => Op::Multiply,
        Spv::FDiv => Op::Divide,
        Spv::FNegate => Op::Negate,
        Spv::IAdd => Op::IntAdd,
        Spv::ISub => Op::IntSubtract,
        Spv::IMul => Op::IntMultiply,
        Spv::SDiv => Op::IntDivide,
        Spv::UDiv => Op::UintDivide,
        Spv::BitwiseAnd => Op::And,
        Spv::BitwiseOr => Op::Or,
        Spv::BitwiseXor => Op::Xor,
        Spv::ShiftLeftLogical => Op::ShiftLeft,
        Spv::ShiftRightLogical => Op::UintShiftRight,
        Spv::ShiftRightArithmetic => Op::IntShiftRight,
        Spv::BitCount => Op::CountOnes,
        Spv::BitReverse => Op::ReverseBits,
        Spv::ConvertFToS => Op::ToInt,
        Spv::ConvertFToU => Op::ToUint,
        Spv::ConvertSToF => Op::ToFloat,
        Spv::ConvertUToF => Op::UintToFloat,
        Spv::DPdx | Spv::DPdxFine => Op::Ddx,
        Spv::DPdy | Spv::DPdyFine => Op::Ddy,
        Spv::DPdxCoarse => Op::CoarseDdx,
        Spv::DPdyCoarse => Op::CoarseDdy,
        _ => return None,
    })
}

/// Half of the comparisons are the opposites of the others.
fn comparison(it: &mut Builder, op: Spv, a: &[Value], b: &[Value]) -> Option<Vec<Value>> {
    use Spv::*;
    let masks = match op {
        IEqual | INotEqual => each!(it, IntEqual, a, b),
        SLessThan | SGreaterThanEqual => each!(it, IntLess, a, b),
        SGreaterThan | SLessThanEqual => each!(it, IntLess, b, a),
        ULessThan | UGreaterThanEqual => each!(it, UintLess, a, b),
        UGreaterThan | ULessThanEqual => each!(it, UintLess, b, a),
        FOrdEqual | FUnordNotEqual => each!(it, Equal, a, b),
        FOrdLessThan | FUnordGreaterThanEqual => each!(it, Less, a, b),
        FOrdGreaterThan | FUnordLessThanEqual => each!(it, Less, b, a),
        FOrdLessThanEqual | FUnordGreaterThan => each!(it, LessOrEqual, a, b),
        FOrdGreaterThanEqual | FUnordLessThan => each!(it, LessOrEqual, b, a),
        FOrdNotEqual | FUnordEqual => {
            each!(it, Choose, each!(it, Less, a, b), [Value::TRUE], each!(it, Less, b, a))
        }
        _ => return None,
    };
    let is_opposite = matches!(op, INotEqual | SGreaterThanEqual | SLessThanEqual)
        || matches!(op, UGreaterThanEqual | ULessThanEqual | FUnordEqual | FUnordNotEqual)
        || matches!(
            op,
            FUnordLessThan | FUnordLessThanEqual | FUnordGreaterThan | FUnordGreaterThanEqual
        );
    Some(if is_opposite { it.nots(&masks) } else { masks })
}
