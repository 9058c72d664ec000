//! What lowering must know ahead: what each function and each loop may change.

use std::collections::BTreeSet;
use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{GlslStd450Op, Op};

use super::instruction::{Id, Instruction, first, malformed, too_large};
use super::module::{Function, Merge, Module};

/// Of one function, and all that it calls.
#[derive(Default)]
pub struct Analysis {
    pub variables: Variables,
    /// How many edges lead to each block.
    pub edges: FxHashMap<Id, usize>,
    /// By their headers.
    pub loops: FxHashMap<Id, Loop>,
    /// The type of each value that is kept as a variable is: a phi, or one that outlives its loop.
    pub kept: Vec<(Id, Id)>,
    /// Every word that is some operand.
    pub operands: FxHashSet<u32>,
}

/// Sets of variables, and of parameters that are pointers.
#[derive(Default)]
pub struct Variables {
    pub used: BTreeSet<Id>,
    pub written: BTreeSet<Id>,
}

#[derive(Default)]
pub struct Loop {
    /// The variables, parameters and kept values that a round may change.
    pub changed: BTreeSet<Id>,
    /// The values that it defines and that are read after it.
    pub outliving: BTreeSet<Id>,
    parent: Option<Id>,
    merge: Id,
    depth: usize,
}

/// Analyses each function once.
pub struct Analyses<'a> {
    module: &'a Module<'a>,
    /// `None` while it is being made.
    known: FxHashMap<Id, Option<Rc<Analysis>>>,
    depth: usize,
}

impl<'a> Analyses<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, known: FxHashMap::default(), depth: 0 }
    }

    pub fn of(&mut self, id: Id) -> Result<Rc<Analysis>> {
        if let Some(known) = self.known.get(&id) {
            let recursion = || malformed(format!("{} calls itself", self.module.name(id)));
            return known.clone().ok_or_else(recursion);
        }
        if self.depth >= limits::SPIRV_NESTING {
            return Err(too_large("levels of nesting", limits::SPIRV_NESTING));
        }
        self.known.insert(id, None);
        self.depth += 1;
        let analysis = Rc::new(self.analyse(self.module.function(id)?)?);
        self.depth -= 1;
        self.known.insert(id, Some(analysis.clone()));
        Ok(analysis)
    }

    fn analyse(&mut self, function: &Function<'a>) -> Result<Analysis> {
        let mut analysis = Analysis::default();
        let around = analysis.find_loops(function)?;
        let mut roots = FxHashMap::default();
        for (place, block) in function.blocks.iter().enumerate() {
            let mut own = Variables::default();
            for &instruction in &block.body {
                self.note_pointers(instruction, &mut roots, &mut own)?;
            }
            let mut changed: Vec<_> = own.written.iter().copied().collect();
            for successor in block.terminator.successors() {
                *analysis.edges.entry(successor).or_default() += 1;
                changed.extend(function.block(successor)?.phis.iter().map(|phi| phi.id));
            }
            analysis.each_loop_around(around[place], |it| it.changed.extend(&changed));
            analysis.variables.used.extend(own.used);
            analysis.variables.written.extend(own.written);
        }
        for variable in &function.variables {
            let [_, local] = first(variable.operands)?;
            analysis.variables.used.remove(&local);
            analysis.variables.written.remove(&local);
        }
        analysis.find_kept(self.module, function, &around)?;
        Ok(analysis)
    }

    /// `roots` has the variable or parameter that each pointer so far points into.
    fn note_pointers(
        &mut self,
        Instruction { op, operands }: Instruction,
        roots: &mut FxHashMap<Id, Id>,
        variables: &mut Variables,
    ) -> Result<()> {
        let root = |pointer: Id| roots.get(&pointer).copied().unwrap_or(pointer);
        let mut note = |pointer: Id, is_written: bool| {
            variables.used.insert(root(pointer));
            variables.written.extend(is_written.then(|| root(pointer)));
        };
        match (op, operands) {
            (
                Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::ImageTexelPointer,
                &[_, id, base, ..],
            ) => {
                note(base, false);
                roots.insert(id, root(base));
            }
            (Op::Load | Op::AtomicLoad | Op::ArrayLength, &[_, _, pointer, ..]) => {
                note(pointer, false)
            }
            (Op::Store | Op::AtomicStore, &[pointer, ..]) => note(pointer, true),
            (Op::CopyMemory, &[target, source, ..]) => {
                note(target, true);
                note(source, false);
            }
            (_, &[_, _, pointer, ..]) if (Op::AtomicExchange..=Op::AtomicXor).contains(&op) => {
                note(pointer, true);
            }
            (Op::ExtInst, &[_, _, _, number, a, ref rest @ ..]) => {
                use GlslStd450Op::*;
                match (GlslStd450Op::from_u32(number), rest) {
                    (Some(Modf | Frexp), &[pointer]) => note(pointer, true),
                    (
                        Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset),
                        _,
                    ) => {
                        note(a, false);
                    }
                    _ => {}
                }
            }
            (Op::FunctionCall, &[_, _, callee, ref arguments @ ..]) => {
                let theirs = &self.of(callee)?.variables;
                let parameters = &self.module.function(callee)?.parameters;
                for &id in &theirs.used {
                    let place = parameters.iter().position(|&parameter| parameter == id);
                    let ours = place.and_then(|place| arguments.get(place).copied());
                    note(ours.unwrap_or(id), theirs.written.contains(&id));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Analysis {
    /// Gives the header of the innermost loop around each block.
    fn find_loops(&mut self, function: &Function) -> Result<Vec<Option<Id>>> {
        let start = function.blocks.first().ok_or_else(|| malformed("a function has no blocks"))?;
        let mut around = vec![None; function.blocks.len()];
        let mut seen = FxHashSet::default();
        let mut pending = vec![(start.label, None)];
        while let Some((label, mut inside)) = pending.pop() {
            if !seen.insert(label) {
                continue;
            }
            let place = function.place(label)?;
            let block = &function.blocks[place];
            if let Some(Merge::Loop { merge, .. }) = block.merge {
                let depth = inside.map_or(0, |header| self.loops[&header].depth + 1);
                if depth >= limits::SHADER_NESTING {
                    return Err(too_large("loops in each other", limits::SHADER_NESTING));
                }
                self.loops.insert(label, Loop { parent: inside, merge, depth, ..Loop::default() });
                inside = Some(label);
            }
            around[place] = inside;
            for next in block.terminator.successors() {
                if next == start.label {
                    return Err(malformed("a branch leads to its function's first block"));
                }
                let left = inside.map(|header| &self.loops[&header]).filter(|it| it.merge == next);
                pending.push((next, left.map_or(inside, |left| left.parent)));
            }
        }
        Ok(around)
    }

    fn each_loop_around(&mut self, mut header: Option<Id>, mut change: impl FnMut(&mut Loop)) {
        while let Some(inner) = header.and_then(|header| self.loops.get_mut(&header)) {
            change(inner);
            header = inner.parent;
        }
    }

    /// A literal may be taken for an id here, which at worst keeps a value that nothing reads.
    fn find_kept(
        &mut self,
        module: &Module,
        function: &Function,
        around: &[Option<Id>],
    ) -> Result<()> {
        let mut defined = FxHashMap::default();
        let mut uses = Vec::new();
        let mut kept = BTreeSet::new();
        for (block, &inside) in function.blocks.iter().zip(around) {
            let mut define = |id, ty| defined.extend(inside.map(|header| (id, (ty, header))));
            for phi in &block.phis {
                define(phi.id, phi.ty);
                kept.insert((phi.id, phi.ty));
                for &[value, source] in phi.sources {
                    uses.push((value, around[function.place(source)?]));
                }
            }
            for &instruction in &block.body {
                let result = module.result(instruction);
                result.inspect(|&(ty, id, _)| define(id, ty));
                let operands = result.map_or(instruction.operands, |(.., operands)| operands);
                uses.extend(operands.iter().map(|&operand| (operand, inside)));
            }
            uses.extend(block.terminator.operand().map(|operand| (operand, inside)));
        }
        for (id, mut user) in uses {
            self.operands.insert(id);
            let Some(&(ty, header)) = defined.get(&id) else { continue };
            let mut definer = Some(header);
            while let Some(header) = definer.filter(|_| definer != user) {
                match user.map(|user| &self.loops[&user]) {
                    Some(inner) if inner.depth > self.loops[&header].depth => user = inner.parent,
                    _ => {
                        let left = self.loops.get_mut(&header).expect("it is around a block");
                        left.changed.insert(id);
                        left.outliving.insert(id);
                        kept.insert((id, ty));
                        definer = left.parent;
                    }
                }
            }
        }
        self.kept = kept.into_iter().collect();
        Ok(())
    }
}
