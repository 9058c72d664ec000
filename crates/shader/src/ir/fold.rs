//! Operations on constants.

use fearless_simd::{Level, dispatch};
use goldraster_core::Floats;

use super::kernels::Registers;
use super::meaning::{OP_OPERANDS, Operation, Register};
use super::node::Value;
use super::op::Op;
use super::types::Scalar;
use super::words::NAN;

/// The result, by the very kernel that would run it, and as no other GPU would.
pub(super) fn fold(op: Op, constants: &[Value]) -> Value {
    let mut rows = [Floats::splat(0.0); OP_OPERANDS];
    let mut masks = [0; OP_OPERANDS];
    for (register, &constant) in constants.iter().enumerate() {
        match constant {
            Value::Word(bits) => rows[register] = Floats::splat(f32::from_bits(bits)),
            truth => masks[register] = if truth == Value::TRUE { !0 } else { 0 },
        }
    }
    let operands = std::array::from_fn(|register| register as Register);
    let operation = Operation { op, out: 0, operands };
    dispatch!(Level::baseline(), simd => {
        Registers { simd, gpu: None, rows: &mut rows, masks: &mut masks }.compute(&operation)
    });
    match op.result() {
        Some(Scalar::Bool) => Value::Truth(masks[0] != 0),
        Some(Scalar::Float) if rows[0].0[0].is_nan() => Value::Word(NAN),
        _ => Value::float(rows[0].0[0]),
    }
}
