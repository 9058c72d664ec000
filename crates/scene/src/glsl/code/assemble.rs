//! Keeps the operations that some outputs need, and gives their values registers.

use std::collections::HashMap;

use super::builder::Node;
use super::op::Class;
use super::{Builder, Code, Loop, OPERANDS, Op, Step, Value};

/// Below this cost, a branch is quicker to run than to test.
const WORTH_SKIPPING: usize = 8;

impl Builder {
    /// The code for `outputs`, none of which is a mask. `None` if it needs too many registers.
    pub fn assemble(&self, outputs: &[Value], memory: usize) -> Option<Code> {
        let mut graph = Graph {
            nodes: self.nodes.clone(),
            is_live: vec![false; self.len()],
            ..Graph::default()
        };
        graph.mark_needed(outputs);
        let constants = graph.add_constants(outputs);
        let live = || (0..self.len()).filter(|&index| graph.is_live[index]);
        let mut order: Vec<_> = (self.len()..graph.nodes.len()).collect();
        order.extend(live().filter(|&index| graph.nodes[index].is_shared));
        let prologue = order.len();
        order.extend(live().filter(|&index| !graph.nodes[index].is_shared));

        let node_of = |value| match value {
            Value::Node(index) => Some(index as usize),
            constant => constants.get(&constant).copied(),
        };
        let deaths = graph.deaths(&order, prologue, outputs, node_of);
        let mut code = Code { memory, ..Code::default() };
        let registers = graph.allocate(&order, &deaths)?;
        let register =
            |value| node_of(value).map_or(u16::from(value == Value::TRUE), |node| registers[node]);
        let mut open = Vec::new();
        for (place, &index) in order.iter().enumerate() {
            let node = &graph.nodes[index];
            let mut operands = [0; OPERANDS];
            operands
                .iter_mut()
                .zip(node.operands())
                .for_each(|(slot, &value)| *slot = register(value));
            let step =
                Step { op: node.op, out: registers[index], operands, immediate: node.immediate };
            if place < prologue {
                code.prologue.push(step);
            } else {
                if self.is_tracked && !matches!(step.op, Op::Input | Op::Rejoin | Op::Channel) {
                    code.body.push(Step { op: Op::Track, ..step });
                }
                code.append(step, &mut open, self);
            }
        }
        code.join_selections();
        code.outputs = outputs.iter().map(|&value| register(value).into()).collect();
        Some(code)
    }
}

impl Code {
    fn join_selections(&mut self) {
        for at in (1..self.body.len()).rev() {
            let (next, step) = (self.body[at], &mut self.body[at - 1]);
            if [step.op, next.op] == [Op::Select; 2] && step.operands[0] == next.operands[0] {
                step.immediate = next.immediate + 1;
            }
        }
    }

    /// `open` holds the places of the branches and loops that have not ended.
    fn append(&mut self, mut step: Step, open: &mut Vec<usize>, builder: &Builder) {
        let here = self.body.len();
        match step.op {
            Op::Input => return self.inputs.push((step.immediate as usize, step.out.into())),
            Op::Copy | Op::CopyMask if step.out == step.operands[0] => return,
            Op::Rejoin => {
                return open
                    .pop()
                    .into_iter()
                    .for_each(|start| self.body[start].immediate = here as u32);
            }
            Op::Skip | Op::Loop => open.push(here),
            Op::Repeat => {
                let start = open.pop().unwrap_or_default();
                let span = builder.loop_spans[self.body[start].immediate as usize];
                let cost = self.body[start..].iter().map(|step| step.op.cost()).sum();
                step.immediate = self.loops.len() as u32;
                self.body[start].immediate = step.immediate;
                self.loops.push(Loop { steps: start + 1..here + 1, cost, span });
            }
            // A sample has no result, so its `out` has room for a bit for each channel that is read.
            Op::Channel => {
                let sample = self.body.iter_mut().rfind(|step| step.op != Op::Channel);
                sample.into_iter().for_each(|sample| sample.out |= 1 << step.immediate);
            }
            _ => {}
        }
        self.body.push(step);
    }
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    is_live: Vec<bool>,
    /// The nodes that overwrite each loop variable.
    carries: HashMap<usize, Vec<usize>>,
}

fn nodes_among(values: &[Value]) -> impl Iterator<Item = usize> {
    values.iter().filter_map(|value| {
        if let Value::Node(index) = value { Some(*index as usize) } else { None }
    })
}

impl Graph {
    fn mark_needed(&mut self, outputs: &[Value]) {
        let mut roots: Vec<_> = nodes_among(outputs).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(home) = node.home {
                self.carries.entry(home as usize).or_default().push(index);
            } else if matches!(node.op, Op::Store | Op::Discard | Op::Loop | Op::Repeat) {
                roots.push(index);
            }
        }
        self.mark(roots);
        let (mut open, mut jumps, mut cost) = (Vec::new(), Vec::new(), 0);
        for (index, node) in self.nodes.iter().enumerate() {
            match node.op {
                Op::Skip => open.push((index, cost)),
                Op::Rejoin => {
                    let long = open.pop().filter(|(_, before)| cost - before >= WORTH_SKIPPING);
                    jumps.extend(long.into_iter().flat_map(|(start, _)| [start, index]));
                }
                op if self.is_live[index] && !node.is_shared => cost += op.cost(),
                _ => {}
            }
        }
        self.mark(jumps);
    }

    fn mark(&mut self, mut pending: Vec<usize>) {
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.is_live[index], true) {
                pending.extend(nodes_among(self.nodes[index].operands()));
                pending.extend(self.carries.get(&index).into_iter().flatten());
            }
        }
    }

    /// Adds a node for each constant row that is needed.
    fn add_constants(&mut self, outputs: &[Value]) -> HashMap<Value, usize> {
        let live = self.nodes.iter().zip(&self.is_live).filter(|(_, is_live)| **is_live);
        let values: Vec<_> =
            live.flat_map(|(node, _)| node.operands()).chain(outputs).copied().collect();
        let mut constants = HashMap::new();
        for value in values {
            if let Value::Word(bits) = value {
                constants.entry(value).or_insert_with(|| {
                    self.nodes.push(Node::new(Op::Splat, &[], bits));
                    self.nodes.len() - 1
                });
            }
        }
        constants
    }

    /// For each place in `order`, the nodes whose values are not needed after it.
    fn deaths(
        &self,
        order: &[usize],
        prologue: usize,
        outputs: &[Value],
        node_of: impl Fn(Value) -> Option<usize>,
    ) -> Vec<Vec<usize>> {
        let (mut place_of, mut ends, mut open) =
            (vec![0; self.nodes.len()], HashMap::new(), Vec::new());
        for (place, &index) in order.iter().enumerate() {
            place_of[index] = place;
            match self.nodes[index].op {
                Op::Loop => open.push(place),
                Op::Repeat => ends.extend(open.pop().map(|start| (start, place))),
                _ => {}
            }
        }
        let (mut last, never) = (place_of.clone(), order.len());
        for (place, &index) in order.iter().enumerate() {
            let node = &self.nodes[index];
            for used in node
                .operands()
                .iter()
                .copied()
                .chain(node.home.map(Value::Node))
                .filter_map(&node_of)
            {
                // What comes from outside a loop is needed in each round, and the prologue's in each batch.
                let around = open.get(open.partition_point(|&start| start < place_of[used]));
                let is_kept = place_of[used] < prologue && place >= prologue;
                let until = if is_kept { never } else { around.map_or(place, |start| ends[start]) };
                last[used] = last[used].max(until);
            }
            match node.op {
                Op::Loop => open.push(place),
                Op::Repeat => open.truncate(open.len() - 1),
                _ => {}
            }
        }
        outputs.iter().filter_map(|&value| node_of(value)).for_each(|output| last[output] = never);
        let mut deaths = vec![Vec::new(); never + 1];
        for &index in order.iter().filter(|&&index| self.nodes[index].home.is_none()) {
            deaths[last[index]].push(index);
        }
        deaths
    }

    /// Each node's register. A result may take the place of an operand that dies with it.
    fn allocate(&self, order: &[usize], deaths: &[Vec<usize>]) -> Option<Vec<u16>> {
        // The first two masks are the constants.
        let (mut rows, mut masks) = (1_usize, 2);
        let (mut registers, mut free) =
            (vec![0; self.nodes.len()], [Vec::new(), Vec::new(), Vec::new()]);
        for (&index, dying) in order.iter().zip(deaths) {
            let node = &self.nodes[index];
            // A selection that overwrites its last operand has nothing to do if its mask is empty.
            let is_last =
                |dead: &&usize| node.operands().last() == Some(&Value::Node(**dead as u32));
            for &dead in dying.iter().filter(|it| !is_last(it)).chain(dying.iter().filter(is_last))
            {
                free[self.nodes[dead].op.class() as usize].push(registers[dead]);
            }
            let count = match (node.home, node.op.class()) {
                (Some(home), _) => {
                    registers[index] = registers[home as usize];
                    continue;
                }
                (None, Class::Nowhere) => continue,
                (None, Class::Row) => &mut rows,
                (None, Class::Mask) => &mut masks,
            };
            registers[index] = match free[node.op.class() as usize].pop() {
                Some(register) => register,
                None => u16::try_from(std::mem::replace(count, *count + 1)).ok()?,
            };
        }
        Some(registers)
    }
}
