//! Variables that are bound from outside, and the slots of their resources.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;
use spirv::{Decoration, StorageClass};

use super::item::{Descriptor, Item, Space};
use super::state::Lowering;
use crate::ir::shader::{Resource, ResourceKind};
use crate::ir::{Op, Slot, Value};
use crate::spirv::instruction::{Id, too_large, unsupported};
use crate::spirv::types::{Kind, Type};

/// One use of a descriptor.
#[derive(Clone, Copy)]
pub struct Use {
    pub descriptor: Descriptor,
    pub element: Value,
    pub kind: ResourceKind,
    pub writes: bool,
}

impl Lowering<'_> {
    /// `writes_buffers` is whether the entry point writes to any.
    pub(super) fn descriptor_variable(
        &self,
        id: Id,
        ty: &Rc<Type>,
        class: StorageClass,
        writes_buffers: bool,
    ) -> Result<Item> {
        let mut inner = ty.pointee()?;
        let mut count = 1_usize;
        while let Kind::Array(all) = &inner.kind {
            count = count.saturating_mul(all.length);
            inner = &all.element;
        }
        if count == 0 {
            return Err(unsupported(format!(
                "{}, an array of descriptors with no length,",
                self.module.name(id)
            )));
        }
        let own = self.module.decorations(id);
        let members = if let Kind::Struct(members) = &inner.kind { &members[..] } else { &[] };
        let all_have = |it| own.has(it) || members.iter().all(|member| member.decorations.has(it));
        let any_has = |it| own.has(it) || members.iter().any(|member| member.decorations.has(it));
        let is_uniform =
            class == StorageClass::Uniform && !inner.decorations.has(Decoration::BufferBlock);
        let is_read_only = all_have(Decoration::NonWritable) && !any_has(Decoration::Aliased);
        let descriptor = Descriptor {
            set: own.get(Decoration::DescriptorSet).unwrap_or(0),
            binding: own.get(Decoration::Binding).unwrap_or(0),
            count,
            is_constant: is_uniform || is_read_only || !writes_buffers,
            is_coherent: any_has(Decoration::Coherent) || any_has(Decoration::Volatile),
        };
        let space = match (class, &ty.pointee()?.kind) {
            (StorageClass::UniformConstant, _) => Space::Opaque(descriptor),
            (_, Kind::Array(_)) => Space::Buffers(descriptor),
            _ => Space::Buffer(descriptor),
        };
        Ok(Item::handle(ty, space, 0))
    }

    /// Lowers `code`, which gives so many rows, for the resource that `it` picks. If that is known
    /// only as the shader runs, each element of the array gets a side. Past the last, it gives zeros.
    pub(super) fn with_slot(
        &mut self,
        it: Use,
        rows: usize,
        code: &mut dyn FnMut(&mut Self, Slot) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let count = it.descriptor.count;
        let (element, elements) = match it.element {
            _ if count == 1 => (Value::ZERO, 0..1),
            Value::Word(known) => {
                (it.element, known as usize..count.min((known as usize).saturating_add(1)))
            }
            _ => (it.element, 0..count),
        };
        let results = self.slots.push(&vec![Value::ZERO; rows]);
        for number in elements {
            let slot = self.slot(it, number as u32)?;
            let is_picked = self.builder.op(Op::IntEqual, &[element, Value::Word(number as u32)]);
            self.when(is_picked, |this| {
                let words = code(this, slot)?;
                this.slots.set_all(results.clone(), &words);
                this.spend(1)
            })?;
        }
        Ok(self.slots.split_off(results.start))
    }

    fn slot(&mut self, it: Use, element: u32) -> Result<Slot> {
        let Descriptor { set, binding, .. } = it.descriptor;
        let wanted =
            Resource { set, binding, element, kind: it.kind, is_written: false, is_read: false };
        let resources = &mut self.interface.resources;
        let known = resources
            .iter()
            .position(|&other| Resource { is_written: false, is_read: false, ..other } == wanted);
        let slot = known.unwrap_or(resources.len());
        if slot >= limits::SPIRV_RESOURCES {
            return Err(too_large("descriptors", limits::SPIRV_RESOURCES));
        }
        resources.extend(known.is_none().then_some(wanted));
        resources[slot].is_written |= it.writes;
        resources[slot].is_read |= !it.writes;
        self.spend(slot / 16)?;
        Ok(slot as Slot)
    }
}
