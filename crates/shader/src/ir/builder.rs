//! Collects instructions in order, each defining one value, and leaves out those it has already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::Access;
use super::entry_point::{EntryPoint, Site};
use super::fold::fold;
use super::lod::LodMode;
use super::node::{Class, Instruction, Node, Value};
use super::op::Op;
use super::relax::Precision;
use super::types::Scalar;
use crate::source::Span;

/// How many operations back a search through operands looks.
const SEARCH_DEPTH: usize = 6;

#[derive(Default)]
pub struct Builder {
    entry_point: EntryPoint,
    /// What has been computed on every way here.
    known: FxHashMap<Node, Value>,
    /// The inputs that are computed, and not just handed on.
    interpolated: FxHashSet<Value>,
    /// For each open branch and loop, what will be forgotten at its end.
    scopes: Vec<Vec<Node>>,
    /// Whether it computes in halves where it may.
    relaxes: bool,
    /// What the shader asks of the operations that come next.
    pub precision: Precision,
}

/// A place to go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    nodes: usize,
    loops: usize,
    scopes: usize,
}

/// At the end of a round, `phi` takes `value` in the lanes of `mask`.
pub struct PhiUpdate {
    pub phi: Value,
    pub mask: Value,
    pub value: Value,
}

impl Builder {
    /// For code that tracks undefined values.
    pub fn tracked() -> Self {
        let entry_point = EntryPoint { is_tracked: true, ..EntryPoint::default() };
        Self { entry_point, ..Self::default() }
    }

    /// For the code of a GPU that computes in halves where it may.
    pub fn relaxing() -> Self {
        Self { relaxes: true, ..Self::default() }
    }

    /// A float that the shader allows to be a half.
    pub fn relax(&mut self, float: Value) -> Value {
        self.entry_point.allows_halves = true;
        let is_done = !self.relaxes || self.operands_of(float, Op::Relax).is_some();
        if is_done { float } else { self.op_as_given(Op::Relax, &[float]) }
    }

    pub fn is_tracked(&self) -> bool {
        self.entry_point.is_tracked
    }

    pub fn len(&self) -> usize {
        self.entry_point.nodes.len()
    }

    /// The arguments are the [`EntryPoint`]'s fields.
    pub fn finish(self, results: Vec<Value>, varyings: Vec<Value>, memory: usize) -> EntryPoint {
        EntryPoint { results, varyings, memory, ..self.entry_point }
    }

    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        if self.precision == Precision::Full || !op.can_relax() {
            return self.op_as_given(op, operands);
        }
        let operands: Vec<_> = operands.iter().map(|&operand| self.relax(operand)).collect();
        let result = self.op_as_given(op, &operands);
        self.relax(result)
    }

    fn op_as_given(&mut self, op: Op, operands: &[Value]) -> Value {
        if let Some(simpler) = self.simplified(op, operands) {
            return simpler;
        }
        if operands.iter().all(|operand| operand.node().is_none()) {
            return fold(op, operands);
        }
        let is_uniform = operands.iter().all(|&operand| self.is_uniform(operand));
        if is_uniform && op.is_derivative() {
            return Value::ZERO;
        }
        self.once(Node::new(Instruction::Compute(op), operands), is_uniform)
    }

    /// Call it outside all branches and loops.
    pub fn input(&mut self, word: usize) -> Value {
        self.push(Node::new(Instruction::Input { word: word as u32 }, &[]))
    }

    pub fn interpolated_input(&mut self, word: usize) -> Value {
        let input = self.input(word);
        self.interpolated.insert(input);
        input
    }

    pub fn uniform(&mut self, word: usize, offset: Value) -> Value {
        let node = Node::new(Instruction::Uniform { word: word as u32 }, &[offset]);
        self.once(node, self.is_uniform(offset))
    }

    pub fn load(&mut self, word: usize, offset: Value) -> Value {
        self.push(Node::new(Instruction::Load { word: word as u32 }, &[offset]))
    }

    pub fn store(&mut self, word: usize, offset: Value, value: Value, mask: Value) {
        if mask != Value::FALSE {
            self.push(Node::new(Instruction::Store { word: word as u32 }, &[offset, value, mask]));
        }
    }

    /// The four channels.
    pub fn sample(&mut self, mode: LodMode, operands: &[Value]) -> Vec<Value> {
        let sample = self.once(Node::new(Instruction::Sample(mode), operands), false);
        let channel = |channel| Node::new(Instruction::Channel(channel), &[sample]);
        (0..4).map(|number| self.once(channel(number), false)).collect()
    }

    /// The four channels of an access whose result depends on its operands alone.
    pub fn query(&mut self, access: Access, operands: &[Value]) -> [Value; 4] {
        let is_uniform = operands.iter().all(|&operand| self.is_uniform(operand));
        let access = self.once(Node::new(Instruction::Access(access), operands), is_uniform);
        [0, 1, 2, 3].map(|at| self.once(Node::new(Instruction::Channel(at), &[access]), is_uniform))
    }

    /// The four channels of an access to memory that may change.
    pub fn access(&mut self, access: Access, operands: &[Value]) -> [Value; 4] {
        let access = self.push(Node::new(Instruction::Access(access), operands));
        [0, 1, 2, 3].map(|at| self.push(Node::new(Instruction::Channel(at), &[access])))
    }

    pub fn write(&mut self, access: Access, operands: &[Value]) {
        self.push(Node::new(Instruction::Access(access), operands));
    }

    pub fn barrier(&mut self, mask: Value) {
        self.push(Node::new(Instruction::Barrier, &[mask]));
    }

    /// A float whose bits are the same on every machine. One that was only copied keeps its own.
    pub fn canonical(&mut self, float: Value) -> Value {
        if self.is_copied(float, SEARCH_DEPTH) { float } else { self.op(Op::Canonical, &[float]) }
    }

    fn is_copied(&self, value: Value, depth: usize) -> bool {
        let Some(node) = self.node(value) else { return true };
        match (node.instruction, node.operands()) {
            (Instruction::Compute(Op::Select), &[_, a, b]) => {
                depth > 0 && self.is_copied(a, depth - 1) && self.is_copied(b, depth - 1)
            }
            (Instruction::Compute(op), _) => {
                matches!(op, Op::Canonical | Op::ToFloat | Op::UintToFloat | Op::FromHalf)
                    || op.result() == Some(Scalar::Int)
            }
            (Instruction::Channel(_), &[read]) => self.node(read).is_some_and(|read| {
                use Access::{Fetch, Read, ReadTexel};
                matches!(
                    read.instruction,
                    Instruction::Access(Read { .. } | Fetch { .. } | ReadTexel { .. })
                )
            }),
            (Instruction::Input { .. }, _) => !self.interpolated.contains(&value),
            (other, _) => matches!(other, Instruction::Uniform { .. } | Instruction::Load { .. }),
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            nodes: self.len(),
            loops: self.entry_point.loops.len(),
            scopes: self.scopes.len(),
        }
    }

    /// Forgets all that came after a checkpoint, whose branches and loops are still open.
    pub fn roll_back(&mut self, to: Checkpoint) {
        for node in self.entry_point.nodes.drain(to.nodes..) {
            if self.known.get(&node).and_then(|value| value.node()) >= Some(to.nodes) {
                self.known.remove(&node);
            }
        }
        self.entry_point.loops.truncate(to.loops);
        self.scopes.truncate(to.scopes);
    }

    /// The lanes of `outer` that are in `inner`, which must be right in all lanes.
    pub fn within(&mut self, outer: Value, inner: Value) -> Value {
        if self.is_within(inner, outer, SEARCH_DEPTH) { inner } else { self.and(outer, inner) }
    }

    pub fn discard(&mut self, mask: Value) {
        if mask != Value::FALSE {
            self.push(Node::new(Instruction::Discard, &[mask]));
        }
    }

    /// Starts code that may be skipped if `mask` is empty. Afterwards, its values may be used only
    /// where `mask` picks them.
    pub fn begin_if(&mut self, mask: Value) {
        self.open(Node::new(Instruction::If, &[mask]));
    }

    pub fn end_if(&mut self) {
        self.close(Node::new(Instruction::EndIf, &[]));
    }

    /// A value that the next loop will change, through [`update_phis`](Self::update_phis).
    pub fn phi(&mut self, initial: Value) -> Value {
        let op = if self.is_mask(initial) { Op::CopyMask } else { Op::Copy };
        self.push(Node::new(Instruction::Compute(op), &[initial]))
    }

    /// Starts code that repeats while the phi `running` is not empty.
    pub fn begin_loop(&mut self, running: Value, span: Span) {
        let number = self.entry_point.loops.len() as u32;
        self.entry_point.loops.push(span);
        self.open(Node::new(Instruction::Loop { number }, &[running]));
    }

    /// Makes all the updates as if at once.
    pub fn update_phis(&mut self, updates: Vec<PhiUpdate>) {
        let phis: FxHashSet<_> = updates.iter().map(|update| update.phi).collect();
        let mut nodes = Vec::new();
        for PhiUpdate { phi, mut mask, mut value } in updates {
            if let Some(&[inner, new, old]) = self.operands_of(value, Op::Select)
                && old == phi
                && mask != Value::TRUE
                && self.is_within(inner, mask, SEARCH_DEPTH)
            {
                mask = inner;
                value = new;
            }
            if value == phi {
                continue;
            }
            if phis.contains(&value) {
                // Another update may overwrite it first.
                value = self.phi(value);
            }
            let mut node = match (self.is_mask(phi), mask) {
                (true, _) => Node::new(Instruction::Compute(Op::Choose), &[mask, value, phi]),
                (false, Value::TRUE) => Node::new(Instruction::Compute(Op::Copy), &[value]),
                (false, _) => Node::new(Instruction::Compute(Op::Select), &[mask, value, phi]),
            };
            node.phi = Some(phi);
            nodes.push(node);
        }
        self.entry_point.nodes.extend(nodes);
    }

    pub fn end_loop(&mut self, running: Value) {
        self.close(Node::new(Instruction::EndLoop, &[running]));
    }

    /// The number of a site. Those that 16 bits cannot number share the last.
    pub fn site(&mut self, site: Site) -> u16 {
        let sites = &mut self.entry_point.sites;
        let known = sites.iter().position(|other| *other == site);
        if known.is_none() && sites.len() < u16::MAX.into() {
            sites.push(site);
        }
        known.map_or(sites.len(), |index| index + 1) as u16
    }

    /// `value`, which `site` makes undefined where `mask` is set.
    pub fn undefined(&mut self, value: Value, mask: Value, site: u16) -> Value {
        if mask == Value::FALSE {
            return value;
        }
        if self.is_mask(value) {
            let word = self.op(Op::Select, &[value, Value::ZERO, Value::ONE]);
            let word = self.undefined(word, mask, site);
            return self.op(Op::IntEqual, &[word, Value::ZERO]);
        }
        self.once(Node::new(Instruction::Undefined { site }, &[value, mask]), false)
    }

    /// The quads that are not wholly `running`.
    pub fn parted_quads(&mut self, running: Value) -> Value {
        self.push(Node::new(Instruction::PartedQuads, &[running]))
    }

    pub fn has_mipmaps(&mut self, slot: Value) -> Value {
        self.once(Node::new(Instruction::HasMipmaps, &[slot]), false)
    }

    pub fn is_mask(&self, value: Value) -> bool {
        match self.node(value) {
            Some(node) => node.instruction.class() == Some(Class::Mask),
            None => matches!(value, Value::Truth(_)),
        }
    }

    /// The operands of `value`, if `op` made it.
    pub(super) fn operands_of(&self, value: Value, op: Op) -> Option<&[Value]> {
        let node = self.node(value)?;
        (node.instruction == Instruction::Compute(op)).then(|| node.operands())
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.node(value).is_none_or(|node| node.is_uniform)
    }

    /// Whether `inner` was made by taking lanes out of `outer`, in at most `depth` operations.
    fn is_within(&self, inner: Value, outer: Value, depth: usize) -> bool {
        let within = |mask| depth > 0 && self.is_within(mask, outer, depth - 1);
        match self.operands_of(inner, Op::Choose) {
            _ if inner == outer => true,
            Some(&[a, b, Value::FALSE]) => within(a) || within(b),
            Some(&[_, Value::FALSE, a]) => within(a),
            _ => false,
        }
    }

    fn open(&mut self, start: Node) {
        self.push(start);
        self.scopes.push(Vec::new());
    }

    fn close(&mut self, end: Node) {
        for node in self.scopes.pop().unwrap_or_default() {
            self.known.remove(&node);
        }
        self.push(end);
    }

    /// What is uniform is computed before all branches, so it is never forgotten.
    fn once(&mut self, mut node: Node, is_uniform: bool) -> Value {
        node.is_uniform = is_uniform;
        if let Some(&value) = self.known.get(&node) {
            return value;
        }
        let value = self.push(node);
        self.known.insert(node, value);
        if let Some(scope) = self.scopes.last_mut().filter(|_| !is_uniform) {
            scope.push(node);
        }
        value
    }

    fn push(&mut self, node: Node) -> Value {
        self.entry_point.nodes.push(node);
        Value::Node(self.len() as u32 - 1)
    }

    fn node(&self, value: Value) -> Option<&Node> {
        value.node().map(|place| &self.entry_point.nodes[place])
    }
}
