//! Gives each value a register, by a linear scan.

use std::collections::HashMap;

use super::schedule::Schedule;
use crate::ir::meaning::Register;
use crate::ir::{Class, Instruction, Value};

/// The masks that hold no lane and every lane.
pub(super) const NO_LANES: Register = 0;
pub(super) const ALL_LANES: Register = 1;

/// Each node's register, or `None` if there are too few. Row 0 is never given out, since it stands
/// for the operands that an instruction lacks.
pub(super) fn allocate(schedule: &Schedule, last_uses: &[usize]) -> Option<Vec<Register>> {
    let nodes = &schedule.nodes;
    let mut expiring = vec![Vec::new(); nodes.len() + 1];
    for (place, &last_use) in last_uses.iter().enumerate() {
        if nodes[place].phi.is_none() {
            expiring[last_use].push(place);
        }
    }
    let mut pools = Pools { rows: Pool::after(0), masks: Pool::after(ALL_LANES) };
    let mut registers = vec![0; nodes.len()];
    for (place, (node, mut expired)) in nodes.iter().zip(expiring).enumerate() {
        // A result takes its last operand's register if it can: a selection then has nothing to
        // do if its mask is empty.
        let last_operand = node.operands().last().and_then(|operand| operand.node());
        expired.sort_by_key(|&value| Some(value) == last_operand);
        for value in expired {
            if let Some(class) = nodes[value].instruction.class() {
                pools.of(class).free.push(registers[value]);
            }
        }
        if let Some(phi) = node.phi.and_then(Value::node) {
            registers[place] = registers[phi];
        } else if let Some(class) = node.instruction.class() {
            registers[place] = pools.of(class).take()?;
        }
    }
    Some(registers)
}

/// For each node, the place after which its value is not needed.
pub(super) fn last_uses(schedule: &Schedule) -> Vec<usize> {
    let Schedule { nodes, prologue, outputs } = schedule;
    let never = nodes.len();
    let loop_ends = loop_ends(schedule);
    let mut last_uses: Vec<_> = (0..nodes.len()).collect();
    let mut open_loops = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        for used in node.uses().filter_map(Value::node) {
            let until = if used < *prologue && place >= *prologue {
                // Each batch needs it.
                never
            } else {
                // What comes from outside a loop is needed in each round.
                let outermost = open_loops.get(open_loops.partition_point(|&start| start < used));
                outermost.map_or(place, |start| loop_ends[start])
            };
            last_uses[used] = last_uses[used].max(until);
        }
        match node.instruction {
            Instruction::Loop { .. } => open_loops.push(place),
            Instruction::EndLoop => open_loops.truncate(open_loops.len() - 1),
            _ => {}
        }
    }
    outputs.iter().filter_map(|output| output.node()).for_each(|output| last_uses[output] = never);
    last_uses
}

/// The place of each loop's end, by that of its start.
fn loop_ends(schedule: &Schedule) -> HashMap<usize, usize> {
    let mut ends = HashMap::new();
    let mut open = Vec::new();
    for (place, node) in schedule.nodes.iter().enumerate() {
        match node.instruction {
            Instruction::Loop { .. } => open.push(place),
            Instruction::EndLoop => ends.extend(open.pop().map(|start| (start, place))),
            _ => {}
        }
    }
    ends
}

struct Pools {
    rows: Pool,
    masks: Pool,
}

impl Pools {
    fn of(&mut self, class: Class) -> &mut Pool {
        match class {
            Class::Row => &mut self.rows,
            Class::Mask => &mut self.masks,
        }
    }
}

/// The registers of one class.
struct Pool {
    highest: Register,
    free: Vec<Register>,
}

impl Pool {
    fn after(reserved: Register) -> Self {
        Self { highest: reserved, free: Vec::new() }
    }

    fn take(&mut self) -> Option<Register> {
        self.free.pop().or_else(|| {
            self.highest = self.highest.checked_add(1)?;
            Some(self.highest)
        })
    }
}
