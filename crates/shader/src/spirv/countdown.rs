//! wgpu gives every loop a 64-bit counter, and leaves the loop when that has run down to 0. The limit
//! on steps comes long before, so the counter may as well stand still. Then it is a constant, costs
//! nothing, and keeps no loop from unrolling.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::instruction::{Id, Instruction};
use super::module::{Function, Module};

pub fn stop_countdowns(module: &mut Module) {
    let is_constant = |it: &&Instruction| matches!(it.op, Op::Constant | Op::ConstantComposite);
    let constants = module.globals.iter().filter(is_constant).filter_map(|it| match it.operands {
        [_, id, rest @ ..] => Some((*id, rest)),
        _ => None,
    });
    let constants = Constants(constants.collect());
    for function in module.functions.values_mut() {
        let mentions = mentions(function);
        for place in 1..function.blocks.len() {
            if is_countdown(function, place, &constants, &mentions) {
                function.blocks[place].body.remove(STORE);
            }
        }
    }
}

/// The place, in the block that counts down, of the store.
const STORE: usize = 5;

/// The operands of each.
struct Constants<'a>(FxHashMap<Id, &'a [u32]>);

impl Constants<'_> {
    fn is(&self, id: Id, bits: u32) -> bool {
        self.0.get(&id) == Some(&&[bits][..])
    }

    fn is_pair_of(&self, id: Id, bits: u32) -> bool {
        matches!(self.0.get(&id), Some(&&[a, b]) if self.is(a, bits) && self.is(b, bits))
    }
}

/// Whether a block counts down what the one before it tests, and nothing else sees the count.
fn is_countdown(
    function: &Function,
    place: usize,
    constants: &Constants,
    mentions: &FxHashMap<u32, usize>,
) -> bool {
    use Op::*;
    let test = &function.blocks[place - 1].body;
    let Some(count) = function.blocks[place].body.get(..=STORE) else { return false };
    let all = || test.iter().chain(count);
    if !all().map(|it| it.op).eq([
        Load,
        IEqual,
        All,
        CompositeExtract,
        IEqual,
        Select,
        CompositeConstruct,
        ISub,
        Store,
    ]) {
        return false;
    }
    let &[
        &[_, old, variable],
        &[_, _, zeros, tested],
        _,
        &[_, low, whole, 1],
        &[_, wraps, compared, _],
        &[_, borrow, condition, one, zero],
        &[_, step, high_step, _],
        &[_, new, minuend, subtrahend],
        &[target, stored],
    ] = &all().map(|it| it.operands).collect::<Vec<_>>()[..]
    else {
        return false;
    };
    let starts_full = |it: &Instruction| matches!(it.operands, &[_, id, _, first] if id == variable && constants.is_pair_of(first, !0));
    [tested, whole, compared, condition, high_step, minuend, subtrahend, target, stored]
        == [old, old, low, wraps, borrow, old, step, variable, new]
        && [variable, old, low, wraps, borrow, step, new].map(|id| mentions[&id])
            == [2, 4, 2, 2, 2, 2, 2]
        && constants.is_pair_of(zeros, 0)
        && constants.is(one, 1)
        && constants.is(zero, 0)
        && function.variables.iter().any(starts_full)
}

/// How often each word stands in its blocks.
fn mentions(function: &Function) -> FxHashMap<u32, usize> {
    let mut counts = FxHashMap::default();
    for block in &function.blocks {
        let phis = block.phis.iter().flat_map(|phi| phi.sources.as_flattened());
        let words = block.body.iter().flat_map(|it| it.operands).chain(phis).copied();
        words
            .chain(block.terminator.operand())
            .for_each(|word| *counts.entry(word).or_default() += 1);
    }
    counts
}
