//! From a module's instructions to operations on single words.
//!
//! Lowering walks the blocks as if it ran them, with [`Value`](crate::ir::Value)s in the variables. So
//! every call is inlined, and whatever is constant is worked out now. `flow` turns structured
//! branches into masks, and each kind of instruction has a file.

mod arithmetic;
mod atomics;
mod bits;
mod composites;
mod descriptors;
mod dispatch;
mod extended;
mod flow;
mod globals;
mod images;
mod interface;
mod item;
mod loops;
mod memory;
mod pointers;
mod sides;
mod state;
mod switch;

use goldraster_core::{Error, Result};

use super::instruction::malformed;
use super::module::{Entry, Module};
use crate::ir::shader::{ExecutionModel, Output, Shader};
use crate::ir::{Access, Builder, Instruction, Memory};
use state::Lowering;

pub use globals::Specialization;

pub fn lower(
    module: &Module,
    builder: Builder,
    name: &str,
    model: ExecutionModel,
    specializations: &[Specialization],
) -> Result<Shader> {
    let entry = module.entry(name, model)?;
    let mut lowering = Lowering::new(module, builder, model);
    if let Err(error) = lowering.entry_point(entry, specializations) {
        return Err(Error::new(format!("{}{}", error.message(), lowering.whereabouts())));
    }
    let Lowering { builder, mut interface, loop_functions, most_memory, .. } = lowering;
    let entry_point = builder.finish(Vec::new(), Vec::new(), most_memory);
    for node in &entry_point.nodes {
        if let Instruction::Access(
            Access::Atomic { memory: Memory::Buffer(slot), .. } | Access::AtomicTexel { slot, .. },
        ) = node.instruction
        {
            interface.resources[usize::from(slot)].is_read = true;
        }
    }
    let outputs: Vec<_> = interface.outputs.iter().map(|&(_, value)| value).collect();
    entry_point.validate(&outputs).map_err(malformed)?;
    Ok(Shader { name: name.into(), model, entry_point, interface, loop_functions })
}

impl Lowering<'_> {
    fn entry_point(&mut self, entry: &Entry, specializations: &[Specialization]) -> Result<()> {
        self.types_and_constants(specializations)?;
        self.execution_modes(entry.function)?;
        let outputs = self.global_variables(entry)?;
        self.call(entry.function, &[], &[])?;
        for (output, slot) in outputs {
            let value = match output {
                Output::Flat(_) => self.builder.canonical(self.slots[slot]),
                _ => self.slots[slot],
            };
            self.interface.outputs.push((output, value));
        }
        Ok(())
    }
}
