//! Instructions whose values are in registers.

use std::ops::Range;

use super::native::Native;
use crate::ir::kernels::Selection;
use crate::ir::meaning::{Operation, Register};
use crate::ir::{Access, LodMode, MAX_OPERANDS};
use crate::source::Span;

/// What computes some of a shader's outputs.
#[derive(Default)]
pub struct Code {
    /// Computes what is uniform.
    pub(super) prologue: Vec<Step>,
    pub(super) body: Vec<Step>,
    pub(super) inputs: Vec<Input>,
    /// The row of each output.
    pub(super) outputs: Vec<Register>,
    /// What is too large for a step, which has a place in one of these instead.
    pub(super) operations: Vec<Operation>,
    pub(super) selections: Vec<Selection>,
    pub(super) samples: Vec<Sample>,
    pub(super) accesses: Vec<AccessStep>,
    pub(super) loops: Vec<LoopBody>,
    pub(super) native: Native,
    /// How many rows of memory it needs.
    pub(super) memory: usize,
    /// How many registers of one class it needs, at most.
    pub(super) registers: usize,
    pub(super) has_barriers: bool,
    pub(super) is_tracked: bool,
}

/// An [`Instruction`](crate::ir::Instruction) as the machine runs it.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// If there is native code for this run, calls it in place of the steps before `end`.
    Native {
        run: u32,
        end: u32,
    },
    /// Some of the code's operations. In a loop of their own, each takes only one jump.
    Compute {
        first: u32,
        count: u32,
    },
    /// Some of the code's selections, which share a mask.
    Select {
        mask: Register,
        first: u32,
        count: u32,
    },
    Constant {
        out: Register,
        bits: u32,
    },
    Uniform {
        out: Register,
        address: Address,
    },
    Load {
        out: Register,
        address: Address,
    },
    Store {
        address: Address,
        value: Register,
        mask: Register,
    },
    Sample {
        index: u32,
    },
    Access {
        index: u32,
    },
    /// One of the texel that the last sample or access has left.
    Channel {
        out: Register,
        channel: u8,
    },
    Barrier {
        mask: Register,
    },
    Discard {
        mask: Register,
    },
    /// Jumps to the step `end` if no lane that matters is in the mask.
    If {
        mask: Register,
        end: u32,
        /// The cost that this saves the loop around it.
        saving: u32,
    },
    Loop {
        running: Register,
        number: u32,
    },
    EndLoop {
        running: Register,
        number: u32,
    },
    /// Has the tracker follow the next step.
    Track,
    Undefined {
        out: Register,
        value: Register,
        mask: Register,
        site: u16,
    },
    PartedQuads {
        out: Register,
        running: Register,
    },
    HasMipmaps {
        out: Register,
        slot: Register,
    },
}

/// A word of the uniforms or of memory: `word` plus each lane's `offset`.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub word: u32,
    pub offset: Register,
}

/// A word of the stage's inputs that is read.
pub(super) struct Input {
    pub word: usize,
    pub row: Register,
}

pub(super) struct Sample {
    pub mode: LodMode,
    /// As in [`Instruction::Sample`](crate::ir::Instruction::Sample).
    pub operands: [Register; MAX_OPERANDS],
    /// Where each channel goes, if anything reads it.
    pub channels: [Option<Register>; 4],
    /// The channels to fetch: the only one that is read, or all.
    pub fetched: Range<usize>,
}

impl Sample {
    pub fn slot(&self) -> Register {
        self.operands[0]
    }
}

pub(super) struct AccessStep {
    pub access: Access,
    pub operands: [Register; MAX_OPERANDS],
    /// Where each channel goes, if anything reads it.
    pub channels: [Option<Register>; 4],
    /// The only channel that is read, or all.
    pub wanted: Range<usize>,
}

pub(super) struct LoopBody {
    /// The steps that it repeats.
    pub steps: Range<usize>,
    pub cost: usize,
    pub span: Span,
}

impl Code {
    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        self.accesses.iter().map(|step| step.access)
    }

    /// The words of the inputs that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().map(|input| input.word)
    }

    /// How many steps a batch takes, unless it has loops.
    pub fn steps(&self) -> Option<usize> {
        self.loops.is_empty().then_some(self.body.len() + self.operations.len())
    }

    pub fn discards(&self) -> bool {
        self.body.iter().any(|step| matches!(step, Step::Discard { .. }))
    }

    /// Whether it takes derivatives, given whether some texture needs them.
    pub fn takes_derivatives(&self, has_mipmaps: bool) -> bool {
        self.operations.iter().any(|operation| operation.op.is_derivative())
            || (has_mipmaps && self.samples.iter().any(|sample| sample.mode.takes_derivatives()))
    }
}
