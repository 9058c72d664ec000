//! The memory that code runs in. Each thread keeps one, only because it is large.
//!
//! No result depends on what it held before: code writes each register before it reads it. The one
//! thing that is remembered is which prologue ran last, so that a draw's next batch can skip it.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use goldraster_core::lanes::{Floats, LANES, Vec4s};

use super::allocate::{ALL_LANES, NO_LANES};
use super::code::Code;
use super::tracker::Tracker;
use crate::ir::meaning::REGISTERS;

/// Stands for one code with one set of uniforms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PrologueId(u64);

impl PrologueId {
    /// Unlike every other.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub(super) struct Scratch {
    pub rows: Rows,
    pub masks: Vec<u64>,
    pub memory: Vec<Floats>,
    pub texel: Vec4s,
    /// For each loop, the work that had been done when it was entered.
    pub work_at_entry: Vec<i64>,
    pub tracker: Tracker,
    /// The prologue whose results are in the registers.
    pub prologue: Option<PrologueId>,
}

/// Plain zeros take no memory until they are used, which a list of aligned rows would.
pub(super) struct Rows(Vec<f32>);

impl Rows {
    /// From 32 MiB up, glibc always takes fresh pages, and so never has to clear them.
    fn new(count: usize) -> Self {
        Self(vec![0.0; ((count + 1) * LANES).max((32 << 20) / size_of::<f32>())])
    }

    #[inline(always)]
    pub fn starting_at(&mut self, first: usize) -> &mut [Floats; REGISTERS] {
        let aligned = bytemuck::pod_align_to_mut(&mut self.0).1;
        aligned[first..].first_chunk_mut().expect("there is a row to spare")
    }
}

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

impl Scratch {
    /// Lends `work` this thread's, or a new one if that is in use.
    #[inline(always)]
    pub fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut scratch = SPARE.take().unwrap_or_else(Self::new);
        let result = work(&mut scratch);
        SPARE.set(Some(scratch));
        result
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            rows: Rows::new(REGISTERS),
            masks: vec![0; REGISTERS],
            memory: Vec::new(),
            texel: 0.0.into(),
            work_at_entry: Vec::new(),
            tracker: Tracker::new(),
            prologue: None,
        })
    }

    /// Makes room for so many batches of `code` at once, each after the registers of the one before,
    /// and sets the constant masks.
    pub fn fit(&mut self, code: &Code, batches: usize) {
        let registers = REGISTERS + (batches - 1) * code.registers;
        if self.masks.len() < registers {
            self.rows = Rows::new(registers);
            self.masks = vec![0; registers];
        }
        self.memory.resize(self.memory.len().max(batches * code.memory), Floats::splat(0.0));
        self.work_at_entry.resize(code.loops.len(), 0);
        for masks in self.masks.chunks_mut(code.registers).take(batches) {
            masks[usize::from(NO_LANES)] = 0;
            masks[usize::from(ALL_LANES)] = !0;
        }
    }
}
