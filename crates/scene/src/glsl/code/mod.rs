//! Straight-line code on whole batches, and the machine that runs it.
//!
//! Each operation works on one word of all lanes: a row of numbers, or a mask of one bit a lane.
//! Lanes that part ways all run both sides, and masks pick the results. Only loops jump back, and
//! a side is jumped over only if no lane wants it.

mod assemble;
mod builder;
mod kernels;
mod machine;
mod op;
mod sampling;
mod simplify;
mod tracker;

use std::ops::Range;

use super::text::Span;

pub use builder::Builder;
pub use machine::{Batch, Context, Halt, Results, run};
pub use op::{Lookup, Op, Value};
pub use sampling::Bound;
pub use tracker::Taint;

/// The most operands that an operation has.
const OPERANDS: usize = 7;

/// One for each number that a step can name, so that none is checked as it runs.
const REGISTERS: usize = 1 << u16::BITS;

/// What computes some of a shader's outputs.
#[derive(Default)]
pub struct Code {
    /// Computes what all of a draw's batches share.
    prologue: Vec<Step>,
    body: Vec<Step>,
    /// Each word of the stage's inputs that is read, and its row.
    inputs: Vec<(usize, usize)>,
    /// The row of each output.
    outputs: Vec<usize>,
    loops: Vec<Loop>,
    /// Rows of the arrays that are too large to keep in registers.
    memory: usize,
}

/// An operation whose operands and result are numbers of rows or masks.
#[derive(Clone, Copy)]
struct Step {
    op: Op,
    out: u16,
    operands: [u16; OPERANDS],
    immediate: u32,
}

impl Step {
    fn lookup(&self) -> Lookup {
        Lookup::ALL[self.immediate as usize % Lookup::ALL.len()]
    }
}

struct Loop {
    /// The steps that it repeats.
    steps: Range<usize>,
    cost: usize,
    span: Span,
}

impl Code {
    pub fn discards(&self) -> bool {
        self.body.iter().any(|step| step.op == Op::Discard)
    }

    /// Whether it takes derivatives, given whether some texture needs them.
    pub fn takes_derivatives(&self, has_mipmaps: bool) -> bool {
        self.body.iter().any(|step| match step.op {
            Op::Ddx | Op::Ddy => true,
            Op::Sample => has_mipmaps && step.lookup().is_implicit(),
            _ => false,
        })
    }
}
