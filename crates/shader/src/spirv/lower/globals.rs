//! What stands outside functions: types, constants, execution modes and variables.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, Op, StorageClass};

use super::item::{Item, Space};
use super::state::Lowering;
use crate::ir::shader::{ExecutionModel, Output};
use crate::ir::{Scalar, Value};
use crate::spirv::instruction::{Id, Instruction, first, malformed, too_large, unsupported};
use crate::spirv::module::Entry;
use crate::spirv::types::{Image, Kind, Member, Sequence, Type};

/// A value for a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Specialization {
    /// Its `SpecId`.
    pub id: u32,
    /// A `bool` is true unless they are 0.
    pub bits: u32,
}

impl Lowering<'_> {
    pub(super) fn types_and_constants(&mut self, specializations: &[Specialization]) -> Result<()> {
        for &Instruction { op, operands } in &self.module.globals {
            let is_type = !matches!(op, Op::Undef | Op::Variable)
                && !(Op::ConstantTrue..=Op::SpecConstantOp).contains(&op);
            let (id, made) = if is_type {
                (operands[0], self.define_type(op, operands[0], &operands[1..]))
            } else if op != Op::Variable {
                let [ty, id] = first(operands)?;
                (id, self.define_constant(op, ty, id, &operands[2..], specializations))
            } else {
                continue;
            };
            self.failures.extend(made.err().map(|error| (id, error)));
        }
        self.spend(0)
    }

    fn define_type(&mut self, op: Op, id: Id, operands: &[u32]) -> Result<()> {
        let kind = match (op, operands) {
            (Op::TypeVoid | Op::TypeFunction, _) => Kind::Void,
            (Op::TypeBool, _) => Kind::Scalar(Scalar::Bool),
            (Op::TypeInt, &[32, _]) => Kind::Scalar(Scalar::Int),
            (Op::TypeFloat, &[32]) => Kind::Scalar(Scalar::Float),
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => {
                return Err(unsupported(format!("a number of {bits} bits")));
            }
            (Op::TypeVector | Op::TypeMatrix, &[element, length @ 2..=4]) => {
                let all = Sequence { element: self.ty(element)?, length: length as usize };
                match (op, &all.element.kind) {
                    (Op::TypeVector, Kind::Scalar(_)) => Kind::Vector(all),
                    (Op::TypeMatrix, Kind::Vector(_)) => Kind::Matrix(all),
                    _ => return Err(malformed("a vector or a matrix has the wrong elements")),
                }
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) => {
                let length = length.first().map_or(Ok(0), |&length| self.constant(length))?;
                Kind::Array(Sequence { element: self.ty(element)?, length: length as usize })
            }
            (Op::TypeStruct, _) => Kind::Struct(self.members(id, operands)?),
            (Op::TypePointer, &[class, pointee]) => {
                let class =
                    StorageClass::from_u32(class).ok_or_else(|| unsupported("a storage class"))?;
                Kind::Pointer(class, self.ty(pointee)?)
            }
            (Op::TypeImage, &[_, dim, _, arrayed, _, sampled, ..]) => {
                let dim = Dim::from_u32(dim).ok_or_else(|| unsupported("an image's dimension"))?;
                let is_storage =
                    dim == Dim::DimBuffer || (sampled == 2 && dim != Dim::DimSubpassData);
                Kind::Image(Image { dim, is_arrayed: arrayed != 0, is_storage, has_sampler: false })
            }
            (Op::TypeSampledImage, &[image]) => match self.ty(image)?.kind {
                Kind::Image(image) => Kind::Image(Image { has_sampler: true, ..image }),
                _ => return Err(malformed("a sampled image has no image")),
            },
            (Op::TypeSampler, _) => Kind::Sampler,
            _ => return Err(unsupported(format!("this Op{op:?}"))),
        };
        let ty = Type::new(kind, self.module.decorations(id).clone());
        if ty.height > limits::SHADER_NESTING * 4 {
            return Err(too_large("types in each other", limits::SHADER_NESTING * 4));
        }
        self.types.insert(id, Rc::new(ty));
        Ok(())
    }

    fn members(&self, id: Id, types: &[Id]) -> Result<Vec<Member>> {
        let mut next = 0;
        let member = |(number, &ty)| {
            let ty = self.ty(ty)?;
            let word = next;
            next = ty.words.saturating_add(word);
            Ok(Member { ty, word, decorations: self.module.member_decorations(id, number).clone() })
        };
        types.iter().enumerate().map(member).collect()
    }

    fn define_constant(
        &mut self,
        op: Op,
        ty: Id,
        id: Id,
        operands: &[u32],
        specializations: &[Specialization],
    ) -> Result<()> {
        let ty = self.ty(ty)?;
        let decorations = self.module.decorations(id);
        let spec_id = decorations.get(Decoration::SpecId);
        let given = specializations.iter().find(|it| Some(it.id) == spec_id).map(|it| it.bits);
        let words = match op {
            Op::ConstantTrue | Op::SpecConstantTrue => vec![Value::Truth(given != Some(0))],
            Op::ConstantFalse | Op::SpecConstantFalse => {
                vec![Value::Truth(given.unwrap_or(0) != 0)]
            }
            Op::Constant | Op::SpecConstant => {
                vec![Value::Word(given.unwrap_or(first::<1>(operands)?[0]))]
            }
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.pure(Op::CompositeConstruct, &ty, operands)?
            }
            Op::SpecConstantOp => {
                let op = Op::from_u32(first::<1>(operands)?[0]);
                self.pure(
                    op.ok_or_else(|| malformed("an opcode is not known"))?,
                    &ty,
                    &operands[1..],
                )?
            }
            _ => self.zeros(&ty)?,
        };
        if decorations.get(Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
            && let [Value::Word(x), Value::Word(y), Value::Word(z)] = words[..]
        {
            self.interface.workgroup.size = [x, y, z];
        }
        self.define(id, Item::value(&ty, words))
    }

    pub(super) fn execution_modes(&mut self, function: Id) -> Result<()> {
        let mut size = [0; 3];
        for operands in self.module.modes.iter().filter(|operands| operands[0] == function) {
            match (ExecutionMode::from_u32(first::<2>(operands)?[1]), &operands[2..]) {
                (Some(ExecutionMode::EarlyFragmentTests), _) => {
                    self.interface.has_early_tests = true
                }
                (Some(ExecutionMode::LocalSize), &[x, y, z]) => size = [x, y, z],
                (Some(ExecutionMode::LocalSizeId), &[x, y, z]) => {
                    size = [self.constant(x)?, self.constant(y)?, self.constant(z)?];
                }
                _ => {}
            }
        }
        let workgroup = &mut self.interface.workgroup;
        // A constant that is the built-in takes precedence.
        if self.model != ExecutionModel::Compute {
            workgroup.size = [1; 3];
        } else if workgroup.size == [0; 3] {
            workgroup.size = size;
        }
        match workgroup.invocations() {
            0 => Err(malformed("a workgroup has no size")),
            1..=limits::WORKGROUP_INVOCATIONS => Ok(()),
            _ => Err(too_large("invocations in a workgroup", limits::WORKGROUP_INVOCATIONS)),
        }
    }

    /// Declares those that the entry point uses, and gives the slot of each output.
    pub(super) fn global_variables(&mut self, entry: &Entry) -> Result<Vec<(Output, usize)>> {
        let variables = &self.analyses.of(entry.function)?.variables;
        let listed: FxHashSet<_> = entry.interface.iter().collect();
        let mut declared = Vec::new();
        for instruction in self.module.globals.iter().filter(|it| it.op == Op::Variable) {
            let [ty, id, class] = first(instruction.operands)?;
            let is_output = class == StorageClass::Output as u32 && listed.contains(&id);
            if is_output || variables.used.contains(&id) {
                declared.push((id, self.ty(ty)?, instruction.operands.get(3).copied()));
            }
        }
        let writes_buffers = declared.iter().any(|(id, ty, _)| {
            use StorageClass::{StorageBuffer, Uniform};
            matches!(ty.kind, Kind::Pointer(Uniform | StorageBuffer, _))
                && variables.written.contains(id)
        });
        self.implied_inputs();
        let mut outputs = Vec::new();
        for (id, ty, initializer) in declared {
            let Kind::Pointer(class, pointee) = &ty.kind else {
                return Err(malformed("a variable is no pointer"));
            };
            let item = match class {
                StorageClass::Private => self.private_variable(&ty, initializer)?,
                StorageClass::Input => self.input_variable(id, &ty)?,
                StorageClass::Output => self.output_variable(id, &ty, initializer, &mut outputs)?,
                StorageClass::PushConstant => Item::handle(&ty, Space::PushConstants, 0),
                StorageClass::Workgroup => {
                    Item::handle(&ty, Space::Workgroup, self.share(pointee)?)
                }
                StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::UniformConstant => {
                    self.descriptor_variable(id, &ty, *class, writes_buffers)?
                }
                _ => return Err(unsupported(format!("the storage class {class:?}"))),
            };
            self.define(id, item)?;
        }
        Ok(outputs)
    }

    /// Makes room in workgroup memory, which starts as zeros.
    fn share(&mut self, ty: &Type) -> Result<usize> {
        self.require(ExecutionModel::Compute)?;
        let words = &mut self.interface.workgroup.words;
        let first = std::mem::replace(words, words.saturating_add(ty.words));
        if *words > limits::WORKGROUP_BYTES / 4 {
            return Err(too_large("bytes of workgroup memory", limits::WORKGROUP_BYTES));
        }
        Ok(first)
    }
}
