//! Collects operations in order, each defining one value, and leaves out those it has already.

use std::collections::{HashMap, HashSet};

use super::op::Class;
use super::{Lookup, OPERANDS, Op, Value, machine};
use crate::glsl::text::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub op: Op,
    operands: [Value; OPERANDS],
    count: u8,
    pub immediate: u32,
    /// Whether all of a draw's lanes get the same, which is then computed only once.
    pub is_shared: bool,
    /// The loop variable that it overwrites, if it defines nothing new.
    pub home: Option<u32>,
}

impl Node {
    pub fn new(op: Op, given: &[Value], immediate: u32) -> Self {
        let mut operands = [Value::ZERO; OPERANDS];
        operands[..given.len()].copy_from_slice(given);
        Self { op, operands, count: given.len() as u8, immediate, is_shared: false, home: None }
    }

    pub fn operands(&self) -> &[Value] {
        &self.operands[..self.count.into()]
    }
}

#[derive(Default)]
pub struct Builder {
    /// Whether the code follows undefined values.
    pub is_tracked: bool,
    pub(super) nodes: Vec<Node>,
    pub(super) loop_spans: Vec<Span>,
    /// What has been computed on every way here.
    known: HashMap<Node, Value>,
    /// For each open branch and loop, what will be forgotten at its end.
    scopes: Vec<Vec<Node>>,
}

impl Builder {
    pub fn new(is_tracked: bool) -> Self {
        Self { is_tracked, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The result of an operation that depends on its operands alone.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        if let Some(simpler) = self.simplified(op, operands) {
            return simpler;
        }
        if operands.iter().all(|operand| !matches!(operand, Value::Node(_))) {
            return machine::evaluate(op, operands);
        }
        let is_shared = operands.iter().all(|&operand| self.is_shared(operand));
        if is_shared && matches!(op, Op::Ddx | Op::Ddy) {
            return Value::ZERO;
        }
        self.once(Node { is_shared, ..Node::new(op, operands, 0) })
    }

    /// Call it for every input before anything else.
    pub fn input(&mut self, word: usize) -> Value {
        self.push(Node::new(Op::Input, &[], word as u32))
    }

    pub fn uniform(&mut self, word: usize, offset: Value) -> Value {
        self.once(Node {
            is_shared: self.is_shared(offset),
            ..Node::new(Op::Uniform, &[offset], word as u32)
        })
    }

    pub fn load(&mut self, word: usize, offset: Value) -> Value {
        self.push(Node::new(Op::Load, &[offset], word as u32))
    }

    pub fn store(&mut self, word: usize, offset: Value, value: Value, mask: Value) {
        if mask != Value::FALSE {
            self.push(Node::new(Op::Store, &[offset, value, mask], word as u32));
        }
    }

    pub fn sample(&mut self, lookup: Lookup, operands: &[Value]) -> Vec<Value> {
        let sample = self.once(Node::new(Op::Sample, operands, lookup as u32));
        (0..4).map(|channel| self.once(Node::new(Op::Channel, &[sample], channel))).collect()
    }

    pub fn discard(&mut self, mask: Value) {
        if mask != Value::FALSE {
            self.push(Node::new(Op::Discard, &[mask], 0));
        }
    }

    /// `value`, which `site` makes undefined where `mask` is set.
    pub fn undefined(&mut self, value: Value, mask: Value, site: u16) -> Value {
        if mask == Value::FALSE {
            return value;
        }
        if self.is_mask(value) {
            let word = self.select(value, Value::ZERO, Value::ONE);
            let word = self.undefined(word, mask, site);
            return self.op(Op::IntEqual, &[word, Value::ZERO]);
        }
        self.once(Node::new(Op::Undefined, &[value, mask], site.into()))
    }

    /// The quads that are not wholly `running`.
    pub fn parted_quads(&mut self, running: Value) -> Value {
        self.push(Node::new(Op::PartedQuads, &[running], 0))
    }

    pub fn has_mipmaps(&mut self, sampler: Value) -> Value {
        self.once(Node::new(Op::HasMipmaps, &[sampler], 0))
    }

    /// Starts code that may be skipped if `mask` is empty. Afterwards, its values may be used only
    /// where `mask` picks them.
    pub fn open_branch(&mut self, mask: Value) {
        self.push(Node::new(Op::Skip, &[mask], 0));
        self.scopes.push(Vec::new());
    }

    pub fn close_branch(&mut self) {
        self.close(Node::new(Op::Rejoin, &[], 0));
    }

    /// A variable that a loop will change, through [`carry`](Self::carry).
    pub fn variable(&mut self, initial: Value) -> Value {
        self.push(Node::new(
            if self.is_mask(initial) { Op::CopyMask } else { Op::Copy },
            &[initial],
            0,
        ))
    }

    /// Starts code that repeats while the variable `running` is not empty.
    pub fn open_loop(&mut self, running: Value, span: Span) {
        self.push(Node::new(Op::Loop, &[running], self.loop_spans.len() as u32));
        self.loop_spans.push(span);
        self.scopes.push(Vec::new());
    }

    /// Sets each variable to its value where its mask is set, all as if at once.
    pub fn carry(&mut self, changes: Vec<[Value; 3]>) {
        let variables: HashSet<_> = changes.iter().map(|&[variable, ..]| variable).collect();
        let mut nodes = Vec::new();
        for [variable, mut mask, mut value] in changes {
            let Value::Node(home) = variable else { continue };
            if let Some(&[inner, new, old]) = self.operands_of(value, Op::Select)
                && old == variable
                && mask != Value::TRUE
                && self.is_within(inner, mask, 6)
            {
                (mask, value) = (inner, new);
            }
            if value == variable {
                continue;
            }
            if variables.contains(&value) {
                value = self.variable(value);
            }
            let node = match (self.is_mask(variable), mask) {
                (true, _) => Node::new(Op::Choose, &[mask, value, variable], 0),
                (false, Value::TRUE) => Node::new(Op::Copy, &[value], 0),
                (false, _) => Node::new(Op::Select, &[mask, value, variable], 0),
            };
            nodes.push(Node { home: Some(home), ..node });
        }
        self.nodes.extend(nodes);
    }

    /// Whether `inner` was made by taking lanes out of `outer`, in at most so many `steps`.
    fn is_within(&self, inner: Value, outer: Value, steps: usize) -> bool {
        let within = |mask| steps > 0 && self.is_within(mask, outer, steps - 1);
        match self.operands_of(inner, Op::Choose) {
            _ if inner == outer => true,
            Some(&[a, b, Value::FALSE]) => within(a) || within(b),
            Some(&[_, Value::FALSE, a]) => within(a),
            _ => false,
        }
    }

    pub fn close_loop(&mut self, running: Value) {
        self.close(Node::new(Op::Repeat, &[running], 0));
    }

    fn close(&mut self, end: Node) {
        for node in self.scopes.pop().unwrap_or_default() {
            self.known.remove(&node);
        }
        self.push(end);
    }

    fn once(&mut self, node: Node) -> Value {
        if let Some(&value) = self.known.get(&node) {
            return value;
        }
        let value = self.push(node);
        self.known.insert(node, value);
        if let Some(scope) = self.scopes.last_mut().filter(|_| !node.is_shared) {
            scope.push(node);
        }
        value
    }

    fn push(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value::Node(self.nodes.len() as u32 - 1)
    }

    fn node(&self, value: Value) -> Option<&Node> {
        if let Value::Node(index) = value { Some(&self.nodes[index as usize]) } else { None }
    }

    /// The operands of `value`, if `op` made it.
    pub(super) fn operands_of(&self, value: Value, op: Op) -> Option<&[Value]> {
        self.node(value).filter(|node| node.op == op).map(Node::operands)
    }

    pub(super) fn is_shared(&self, value: Value) -> bool {
        self.node(value).is_none_or(|node| node.is_shared)
    }

    pub fn is_mask(&self, value: Value) -> bool {
        self.node(value)
            .map_or(matches!(value, Value::Truth(_)), |node| node.op.class() == Class::Mask)
    }
}
