//! The back end for x86-64.
//!
//! A run is cut into segments, and each is a loop over the vectors of a batch. `select` picks a
//! segment's instructions, `allocate` gives their values registers, `encode` writes the bytes, and
//! `functions` calls them.

mod allocate;
mod encode;
mod functions;
mod select;
mod tape;

use std::cell::RefCell;
use std::sync::OnceLock;

use goldraster_core::device::{FastPath, GpuModel};
use goldraster_core::{Device, Simd};

use super::entry::{Entry, Work};
use crate::ir::meaning::{self, Operation, Register};
use crate::ir::{Class, Instruction, Op};
use encode::{Encoder, Width};
use functions::Functions;
use tape::{Place, Tape, Uniforms};

/// A segment ends after about so many values. One vector's chain of results mostly waits, so the CPU
/// must see the next vectors' too.
const SEGMENT: usize = 64;

/// Whether a run may hold it.
pub fn can_do(work: Work) -> bool {
    let Work::Compute(Operation { op, .. }) = work else { return true };
    meaning::is_short(op) || matches!(op, Op::Select | Op::Choose | Op::CopyMask)
}

/// A code's runs, which are compiled when they are first needed.
#[derive(Default)]
pub struct Native {
    runs: Vec<Vec<Entry>>,
    uniforms: Uniforms,
    /// For each [`Width`]. `None` if the system lets no new code run.
    compiled: [OnceLock<Option<Functions>>; 2],
}

impl Native {
    /// Notes a result of the prologue that the body reads.
    pub fn note_uniform(&mut self, instruction: Instruction, out: Register) {
        let place = match instruction {
            Instruction::Constant { bits } => Place::Constant(bits),
            _ if instruction.class() == Some(Class::Row) => Place::Uniform(out),
            _ => return,
        };
        self.uniforms.insert(out, place);
    }

    /// Gives its number.
    pub fn begin_run(&mut self) -> u32 {
        self.runs.push(Vec::new());
        self.runs.len() as u32 - 1
    }

    /// Adds to the last run.
    pub fn push(&mut self, entry: Entry) {
        self.runs.last_mut().expect("a run has begun").push(entry);
    }

    /// The functions for a device, unless it must interpret.
    #[inline(always)]
    pub fn on(&self, device: &Device) -> Option<&Functions> {
        let width = match device.simd() {
            Simd::Avx2 => Width::Avx2,
            Simd::Avx512 => Width::Avx512,
            _ => return None,
        };
        let needs_interpreter = device.model().is_some_and(GpuModel::needs_interpreter);
        if self.runs.is_empty() || needs_interpreter || !device.has_fast_paths() {
            return None;
        }
        let functions = self.compiled[width as usize].get_or_init(|| self.compile(width));
        functions.as_ref().filter(|_| device.takes(FastPath::NativeCode))
    }

    #[cold]
    fn compile(&self, width: Width) -> Option<Functions> {
        let mut encoder = Encoder::new(width);
        for run in &self.runs {
            encoder.begin_function();
            let mut rest = run.as_slice();
            while !rest.is_empty() {
                let (tape, count) = self.segment(rest);
                encoder.for_each_vector(|encoder| allocate::emit(&tape, encoder));
                rest = &rest[count..];
            }
            encoder.end_function();
        }
        Functions::new(encoder.finish())
    }

    /// The tape of the first `entries`, and how many it took.
    fn segment(&self, entries: &[Entry]) -> (Tape<'_>, usize) {
        let tape = RefCell::new(Tape::new(&self.uniforms));
        let mut results = Vec::new();
        for entry in entries {
            results.push(select::trace(&tape, entry.work));
            if tape.borrow().values.len() >= SEGMENT {
                break;
            }
        }
        let mut tape = tape.into_inner();
        for (place, (&result, entry)) in results.iter().zip(entries).enumerate() {
            tape.values[result].is_stored = place.saturating_add(entry.lifetime) >= results.len();
        }
        (tape, results.len())
    }
}
