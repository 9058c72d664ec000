//! Hands each instruction to the file for its kind.

use std::rc::Rc;

use goldraster_core::{LANES, Result};
use spirv::{Decoration, Op};

use super::item::Item;
use super::state::{DEMOTED, KILLED, Lowering};
use crate::ir::shader::{ExecutionModel, Input};
use crate::ir::{self, Precision, Scalar, Value};
use crate::spirv::instruction::{Id, Instruction, first, unsupported};
use crate::spirv::types::Type;

impl<'a> Lowering<'a> {
    /// One that is in a block.
    pub(super) fn instruction(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let Some((ty, id, operands)) = self.module.result(instruction) else {
            return self.statement(instruction);
        };
        let ty = self.ty(ty)?;
        let item = match instruction.op {
            Op::FunctionCall => {
                let [function] = first(operands)?;
                let zeros = self.zeros(&ty)?;
                Item::value(&ty, self.call(function, &operands[1..], &zeros)?)
            }
            op if self.is_relaxed(&ty, id) => self.relaxed_expression(op, &ty, id, operands)?,
            op => self.expression(op, &ty, id, operands)?,
        };
        self.define(id, item)
    }

    fn is_relaxed(&self, ty: &Type, id: Id) -> bool {
        ty.scalar() == Some(Scalar::Float)
            && self.module.decorations(id).has(Decoration::RelaxedPrecision)
    }

    /// Each step of it may be done in halves, but for the coordinates of a look-up.
    #[inline(never)]
    fn relaxed_expression(
        &mut self,
        op: Op,
        ty: &Rc<Type>,
        id: Id,
        operands: &[u32],
    ) -> Result<Item> {
        if !(Op::ImageSampleImplicitLod..=Op::ImageQuerySamples).contains(&op) {
            self.builder.precision = Precision::Relaxed;
        }
        let item = self.expression(op, ty, id, operands);
        self.builder.precision = Precision::Full;
        let mut item = item?;
        item.words.iter_mut().for_each(|word| *word = self.builder.relax(*word));
        Ok(item)
    }

    /// Kept apart from calls, whose nesting would multiply its large stack frame.
    #[inline(never)]
    fn expression(&mut self, op: Op, ty: &Rc<Type>, id: Id, operands: &[u32]) -> Result<Item> {
        let words = match op {
            Op::Variable => return self.private_variable(ty, operands.get(1).copied()),
            Op::AccessChain | Op::InBoundsAccessChain => return self.access_chain(ty, operands),
            Op::Load => return self.load(&*self.item(first::<1>(operands)?[0])?),
            Op::CopyObject => return Ok(Item::clone(&*self.item(first::<1>(operands)?[0])?)),
            Op::SampledImage | Op::Image | Op::ImageTexelPointer => {
                return self.image_handle(op, ty, operands);
            }
            Op::ArrayLength => vec![self.array_length(operands)?],
            Op::ExtInst => self.extended(ty, operands)?,
            Op::IsHelperInvocationEXT => {
                self.require(ExecutionModel::Fragment)?;
                let input = self.input(Input::IsHelper);
                let is_helper = self.builder.op(ir::Op::UintLess, &[Value::ZERO, input]);
                vec![self.builder.any(&[is_helper, self.slots[DEMOTED], self.slots[KILLED]])]
            }
            Op::GroupNonUniformElect => vec![self.elect()?],
            _ if (Op::ImageSampleImplicitLod..=Op::ImageQuerySamples).contains(&op) => {
                self.image(op, ty, operands)?
            }
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => self.atomic(op, id, operands)?,
            _ => self.pure(op, ty, operands)?,
        };
        Ok(Item::value(ty, words))
    }

    /// One whose result depends on its operands alone.
    pub(super) fn pure(&mut self, op: Op, ty: &Type, operands: &[u32]) -> Result<Vec<Value>> {
        match self.composite(op, ty, operands)? {
            Some(words) => Ok(words),
            None => self.arithmetic(op, operands),
        }
    }

    #[inline(never)]
    fn statement(&mut self, Instruction { op, operands }: Instruction) -> Result<()> {
        match op {
            Op::Store => {
                let [pointer, value] = first(operands)?;
                self.store(&*self.item(pointer)?, &*self.item(value)?)
            }
            Op::AtomicStore => {
                let [pointer, _, _, value] = first(operands)?;
                self.store(&*self.item(pointer)?, &*self.item(value)?)
            }
            Op::CopyMemory => {
                let [target, source] = first(operands)?;
                let value = self.load(&*self.item(source)?)?;
                self.store(&*self.item(target)?, &value)
            }
            Op::ImageWrite => self.image_write(operands),
            Op::DemoteToHelperInvocation => self.discard(DEMOTED),
            Op::ControlBarrier => {
                // The lanes of a batch are always in step.
                let [scope] = first(operands)?;
                if self.interface.workgroup.invocations() > LANES
                    && self.constant(scope)? == spirv::Scope::Workgroup as u32
                {
                    self.builder.barrier(self.slots.mask());
                }
                Ok(())
            }
            // Every write is seen by all that runs after it.
            Op::MemoryBarrier => Ok(()),
            _ => Err(unsupported("the instruction")),
        }
    }

    fn elect(&mut self) -> Result<Value> {
        self.require(ExecutionModel::Compute)?;
        self.interface.workgroup.uses_subgroups = true;
        let count = Value::Word(self.interface.workgroup.invocations() as u32);
        let index = self.input(Input::LocalIndex);
        let exists = self.builder.op(ir::Op::UintLess, &[index, count]);
        let active = self.builder.and(self.slots.mask(), exists);
        Ok(self.builder.op(ir::Op::FirstLane, &[active]))
    }
}
