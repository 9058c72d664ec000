//! Finds the compute shaders in which each invocation keeps to its own element of every buffer that is
//! written, as in `particles[id.x]`. Their order cannot show, so they need no turns.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::shader::{Input, Shader};
use crate::ir::{Access, Instruction, Memory, Node, Op, Slot, Value};

/// For a dispatch along x alone, how many invocations are known to have elements of their own.
pub fn owners(shader: &Shader) -> u64 {
    let flow = Flow::of(shader);
    let mut elements: FxHashMap<Slot, Element> = FxHashMap::default();
    for (place, node) in flow.nodes.iter().enumerate() {
        let Instruction::Access(access) = node.instruction else { continue };
        let (memory, word, count) = match access {
            Access::Read { memory, word } => (memory, word, flow.words_read(place)),
            Access::Write { memory, word, count } => (memory, word, count.into()),
            Access::Atomic { memory, word, .. } => (memory, word, 1),
            _ if access.writes() => return 0,
            _ => continue,
        };
        let Memory::Buffer(slot) = memory else { continue };
        if count == 0 || !shader.interface.resources[usize::from(slot)].is_written {
            continue;
        }
        let Some(array) = flow.array(node.operands()[1]) else { return 0 };
        let element = elements.entry(slot).or_insert(Element { array, start: word, end: word });
        element.start = element.start.min(word);
        element.end = element.end.max(word + count);
        if element.array != array || element.end - element.start > array.stride {
            return 0;
        }
    }
    elements.values().map(|element| element.array.length).min().unwrap_or(u32::MAX).into()
}

/// Indices past its length all give one offset.
#[derive(Clone, Copy, PartialEq)]
struct Array {
    stride: u32,
    length: u32,
}

/// The words that the first invocation reaches in one buffer.
struct Element {
    array: Array,
    start: u32,
    end: u32,
}

struct Flow<'a> {
    shader: &'a Shader,
    nodes: &'a [Node],
    used: FxHashSet<Value>,
}

impl<'a> Flow<'a> {
    fn of(shader: &'a Shader) -> Self {
        let nodes = &shader.entry_point.nodes;
        Self { shader, nodes, used: nodes.iter().flat_map(Node::uses).collect() }
    }

    /// Up to the last channel that is used, of the read at `place`.
    fn words_read(&self, place: usize) -> u32 {
        (1..=4).rfind(|later| self.used.contains(&Value::Node(place as u32 + later))).unwrap_or(0)
    }

    /// The array in which `offset` is that of the invocation's own element.
    fn array(&self, offset: Value) -> Option<Array> {
        match self.operands(offset, Op::Index) {
            Some(&[Value::ZERO, index, Value::Word(length), Value::Word(stride)]) => {
                self.is_global_x(index).then_some(Array { stride, length })
            }
            _ => self.is_global_x(offset).then_some(Array { stride: 1, length: u32::MAX }),
        }
    }

    fn is_global_x(&self, value: Value) -> bool {
        let [width, 1, 1] = self.shader.interface.workgroup.size else { return false };
        let Some(&[first, local]) = self.operands(value, Op::IntAdd) else { return false };
        let Some(&[group, side]) = self.operands(first, Op::IntMultiply) else { return false };
        side == Value::Word(width)
            && self.input(group) == Some(Input::WorkgroupId { axis: 0 })
            && self.input(local) == Some(Input::LocalId { axis: 0 })
    }

    fn operands(&self, value: Value, op: Op) -> Option<&[Value]> {
        let node = &self.nodes[value.node()?];
        (node.instruction == Instruction::Compute(op)).then(|| node.operands())
    }

    fn input(&self, value: Value) -> Option<Input> {
        let Instruction::Input { word } = self.nodes[value.node()?].instruction else {
            return None;
        };
        Some(self.shader.interface.inputs[word as usize])
    }
}
