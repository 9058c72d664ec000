//! Keeps the nodes that some outputs need, and moves those that are uniform to the front.

use rustc_hash::FxHashMap;

use crate::ir::{Instruction, Node, Value};

/// Below this cost, a branch is quicker to run than to test.
const WORTH_SKIPPING: usize = 8;

/// Nodes in the order in which they run. Every row that they use is a node, constants included.
pub(super) struct Schedule {
    pub nodes: Vec<Node>,
    /// How many of them are uniform.
    pub prologue: usize,
    pub outputs: Vec<Value>,
}

impl Schedule {
    pub fn new(all: &[Node], outputs: &[Value]) -> Self {
        let is_live = Liveness::of(all, outputs);
        let live = || (0..all.len()).filter(|&place| is_live[place]);
        let mut nodes = Vec::new();
        let mut renamed = FxHashMap::default();
        let mut add = |old: Value, node: Node| {
            renamed.entry(old).or_insert_with(|| {
                nodes.push(node);
                Value::Node(nodes.len() as u32 - 1)
            });
        };
        for &value in live().flat_map(|place| all[place].operands()).chain(outputs) {
            if let Value::Word(bits) = value {
                let mut constant = Node::new(Instruction::Constant { bits }, &[]);
                constant.is_uniform = true;
                add(value, constant);
            }
        }
        // Inputs are filled in before the body starts, so they need their registers from then on.
        let rank = |node: &Node| match node.instruction {
            _ if node.is_uniform => 0,
            Instruction::Input { .. } => 1,
            _ => 2,
        };
        for turn in 0..3 {
            for place in live().filter(|&place| rank(&all[place]) == turn) {
                add(Value::Node(place as u32), all[place]);
            }
        }
        let mut outputs = outputs.to_vec();
        for value in nodes.iter_mut().flat_map(Node::uses_mut).chain(&mut outputs) {
            *value = renamed.get(value).copied().unwrap_or(*value);
        }
        Self { prologue: nodes.partition_point(|node| node.is_uniform), nodes, outputs }
    }
}

struct Liveness<'a> {
    nodes: &'a [Node],
    is_live: Vec<bool>,
    /// The nodes that update each phi.
    updates: FxHashMap<usize, Vec<usize>>,
}

impl<'a> Liveness<'a> {
    /// Whether each node is needed.
    fn of(nodes: &'a [Node], outputs: &[Value]) -> Vec<bool> {
        let mut this =
            Self { nodes, is_live: vec![false; nodes.len()], updates: FxHashMap::default() };
        let mut roots: Vec<_> = outputs.iter().filter_map(|output| output.node()).collect();
        for (place, node) in nodes.iter().enumerate() {
            if let Some(phi) = node.phi.and_then(Value::node) {
                this.updates.entry(phi).or_default().push(place);
            } else if has_effect(node.instruction) {
                roots.push(place);
            }
        }
        this.mark(roots);
        this.mark(this.branches_worth_skipping());
        this.is_live
    }

    fn mark(&mut self, mut pending: Vec<usize>) {
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut self.is_live[place], true) {
                pending.extend(self.nodes[place].operands().iter().filter_map(|it| it.node()));
                pending.extend(self.updates.get(&place).into_iter().flatten());
            }
        }
    }

    /// Their `If`s and `EndIf`s.
    fn branches_worth_skipping(&self) -> Vec<usize> {
        let mut open = Vec::new();
        let mut ends = Vec::new();
        let mut cost = 0;
        for (place, node) in self.nodes.iter().enumerate() {
            match node.instruction {
                Instruction::If => open.push((place, cost)),
                Instruction::EndIf => {
                    let (start, cost_before) = open.pop().expect("branches nest");
                    if cost - cost_before >= WORTH_SKIPPING {
                        ends.extend([start, place]);
                    }
                }
                other if self.is_live[place] && !node.is_uniform => cost += other.cost(),
                _ => {}
            }
        }
        ends
    }
}

fn has_effect(instruction: Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Access(access) => access.writes(),
        _ => matches!(instruction, Store { .. } | Discard | Barrier | Loop { .. } | EndLoop),
    }
}
