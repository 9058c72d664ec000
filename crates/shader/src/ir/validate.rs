//! The rules that the machine relies on. A front end whose input was never type-checked needs them
//! checked here.

use super::entry_point::EntryPoint;
use super::node::{Class, Instruction, Node, Value};
use super::op::Op;

impl EntryPoint {
    /// Says which rule is broken, if one is. `outputs` must be rows.
    pub fn validate(&self, outputs: &[Value]) -> Result<(), String> {
        let mut open = Vec::new();
        for (place, node) in self.nodes.iter().enumerate() {
            let instruction = node.instruction;
            let checked = self.check_operands(place, node).and_then(|()| match instruction {
                Instruction::If | Instruction::Loop { .. } => {
                    open.push(instruction == Instruction::If);
                    Ok(())
                }
                Instruction::EndIf | Instruction::EndLoop => {
                    let is_matched = open.pop() == Some(instruction == Instruction::EndIf);
                    if is_matched { Ok(()) } else { Err("ends what is not open") }
                }
                _ => Ok(()),
            });
            checked.map_err(|fault| format!("%{place}, {instruction:?}, {fault}"))?;
        }
        if !open.is_empty() {
            return Err("a branch or loop does not end".into());
        }
        if outputs.iter().any(|&output| self.class(output) != Some(Class::Row)) {
            return Err("an output is not a number".into());
        }
        Ok(())
    }

    fn check_operands(&self, place: usize, node: &Node) -> Result<(), &'static str> {
        if node.uses().filter_map(Value::node).any(|used| used >= place) {
            return Err("uses a value before it is defined");
        }
        let defining = || node.uses().filter_map(Value::node).map(|used| &self.nodes[used]);
        if node.is_uniform && defining().any(|used| !used.is_uniform) {
            return Err("is uniform, but an operand is not");
        }
        if let Instruction::Channel(_) = node.instruction {
            let is_read = defining().next().is_some_and(|read| read.instruction.has_channels());
            return if is_read { Ok(()) } else { Err("is a channel of nothing") };
        }
        if arity(node.instruction).is_some_and(|arity| arity != node.operands().len()) {
            return Err("has the wrong number of operands");
        }
        let is_right = |(at, &operand)| self.class(operand) == Some(wanted(node.instruction, at));
        let keeps_class = node.phi.is_none_or(|phi| self.class(phi) == node.instruction.class());
        if !node.operands().iter().enumerate().all(is_right) || !keeps_class {
            return Err("mixes up numbers and truth values");
        }
        Ok(())
    }

    fn class(&self, value: Value) -> Option<Class> {
        match value {
            Value::Word(_) => Some(Class::Row),
            Value::Truth(_) => Some(Class::Mask),
            Value::Node(place) => self.nodes.get(place as usize)?.instruction.class(),
        }
    }
}

fn arity(instruction: Instruction) -> Option<usize> {
    use Instruction::*;
    Some(match instruction {
        Compute(op) => op.arity(),
        Access(access) => access.arity(),
        Sample(_) => return None,
        Constant { .. } | Input { .. } | EndIf => 0,
        Undefined { .. } => 2,
        Store { .. } => 3,
        _ => 1,
    })
}

/// The class of an instruction's operand.
fn wanted(instruction: Instruction, operand: usize) -> Class {
    use Instruction::*;
    let is_mask = match instruction {
        Compute(Op::Choose | Op::CopyMask | Op::FirstLane) => true,
        Discard | Barrier | If | Loop { .. } | EndLoop | PartedQuads => true,
        Compute(Op::Select) => operand == 0,
        Access(access) => access.is_masked() && operand == 0,
        Undefined { .. } => operand == 1,
        Store { .. } => operand == 2,
        _ => false,
    };
    if is_mask { Class::Mask } else { Class::Row }
}
