//! The IR as text, a line for each node.

use std::fmt;

use super::entry_point::EntryPoint;
use super::node::{Class, Instruction, Value};
use super::types::{Scalar, Type};

/// A word has no type of its own, so one that looks like a float is shown as one.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Node(place) => write!(f, "%{place}"),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::Word(bits) => match f32::from_bits(bits) {
                float if (1e-9..1e9).contains(&float.abs()) => write!(f, "{float:?}"),
                _ => write!(f, "{}", bits as i32),
            },
        }
    }
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut indent = 0_usize;
        for (place, node) in self.nodes.iter().enumerate() {
            if matches!(node.instruction, Instruction::EndIf | Instruction::EndLoop) {
                indent = indent.saturating_sub(2);
            }
            write!(f, "{:indent$}", "")?;
            match node.phi {
                Some(phi) => write!(f, "{phi} <- ")?,
                None if node.instruction.has_channels() => write!(f, "%{place} = ")?,
                None => {
                    let kind = if node.is_uniform { "uniform " } else { "" };
                    if let Some(ty) = type_of(node.instruction) {
                        write!(f, "%{place}: {kind}{ty} = ")?;
                    }
                }
            }
            match node.instruction {
                Instruction::Compute(op) => write!(f, "{op:?}")?,
                Instruction::Access(access) => write!(f, "{access:?}")?,
                other => write!(f, "{other:?}")?,
            }
            node.operands().iter().try_for_each(|operand| write!(f, " {operand}"))?;
            writeln!(f)?;
            if matches!(node.instruction, Instruction::If | Instruction::Loop { .. }) {
                indent += 2;
            }
        }
        Ok(())
    }
}

fn type_of(instruction: Instruction) -> Option<String> {
    let scalar = match (instruction, instruction.class()?) {
        (_, Class::Mask) => Some(Scalar::Bool),
        (Instruction::Compute(op), _) => op.result(),
        _ => None,
    };
    Some(scalar.map_or("word".into(), |scalar| Type::Vector(scalar, 1).to_string()))
}
