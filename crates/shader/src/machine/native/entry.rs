//! What a back end is given.

#![cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]

use crate::ir::meaning::{Operation, Register};

/// One instruction of a run.
#[derive(Clone, Copy)]
pub struct Entry {
    pub work: Work,
    /// How many instructions later its result is last read, in this run or after it.
    pub lifetime: usize,
}

#[derive(Clone, Copy)]
pub enum Work {
    Compute(Operation),
    /// Takes one channel of the texel.
    Channel {
        out: Register,
        channel: u8,
    },
}
