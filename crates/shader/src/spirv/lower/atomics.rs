//! Atomic instructions. Everything runs in one order, so scopes and semantics change nothing.

use goldraster_core::Result;
use spirv::Op;

use super::descriptors::Use;
use super::item::{ELEMENT, Item, Space, TEXEL};
use super::state::Lowering;
use crate::ir::shader::ResourceKind;
use crate::ir::{self, Access, AtomicOp, Value};
use crate::spirv::instruction::{Id, first, unsupported};

impl Lowering<'_> {
    pub(super) fn atomic(&mut self, op: Op, id: Id, operands: &[u32]) -> Result<Vec<Value>> {
        let pointer = self.item(first::<1>(operands)?[0])?;
        if self.frame().analysis.operands.contains(&id) {
            self.note_outside_read(&pointer)?;
        }
        let atomic = match op {
            Op::AtomicLoad => return Ok(self.load(&pointer)?.words),
            Op::AtomicIIncrement | Op::AtomicIDecrement | Op::AtomicIAdd | Op::AtomicISub => {
                AtomicOp::Add
            }
            Op::AtomicExchange => AtomicOp::Exchange,
            Op::AtomicCompareExchange => AtomicOp::CompareExchange,
            Op::AtomicSMin => AtomicOp::IntMin,
            Op::AtomicSMax => AtomicOp::IntMax,
            Op::AtomicUMin => AtomicOp::UintMin,
            Op::AtomicUMax => AtomicOp::UintMax,
            Op::AtomicAnd => AtomicOp::And,
            Op::AtomicOr => AtomicOp::Or,
            Op::AtomicXor => AtomicOp::Xor,
            _ => return Err(unsupported("the instruction")),
        };
        let values = match op {
            Op::AtomicIIncrement => [Value::int(1), Value::ZERO],
            Op::AtomicIDecrement => [Value::int(-1), Value::ZERO],
            Op::AtomicCompareExchange => {
                let [.., value, comparator] = first::<6>(operands)?;
                [self.number(value)?, self.number(comparator)?]
            }
            _ => {
                let mut value = self.number(first::<4>(operands)?[3])?;
                if op == Op::AtomicISub {
                    value = self.builder.op(ir::Op::IntSubtract, &[Value::ZERO, value]);
                }
                [value, Value::ZERO]
            }
        };
        self.update(&pointer, atomic, values)
    }

    /// Changes a word by a value and a comparator, and gives what it held.
    pub(super) fn update(
        &mut self,
        pointer: &Item,
        op: AtomicOp,
        values: [Value; 2],
    ) -> Result<Vec<Value>> {
        let place = pointer.place()?;
        if let Space::Texel(descriptor) = place.space {
            let it = Use {
                descriptor,
                element: pointer.words[ELEMENT],
                kind: ResourceKind::Texels,
                writes: true,
            };
            return self.with_slot(it, 1, &mut |this, slot| {
                let operands = [&[this.slots.mask()], &pointer.words[TEXEL..], &values].concat();
                Ok(this.builder.access(Access::AtomicTexel { slot, op }, &operands).to_vec())
            });
        }
        self.with_memory(pointer, true, 1, &mut |this, memory, offset| {
            let access = Access::Atomic { memory, word: place.word as u32, op };
            vec![this.builder.access(access, &[this.slots.mask(), offset, values[0], values[1]])[0]]
        })
    }
}
