//! From nodes to steps.

use super::allocate::{ALL_LANES, NO_LANES, allocate, last_uses};
use super::code::{AccessStep, Address, Code, Input, LoopBody, Sample, Step};
use super::native::{self, Entry, Work};
use super::schedule::Schedule;
use crate::ir::kernels::Selection;
use crate::ir::meaning::{Operation, Register};
use crate::ir::{EntryPoint, Instruction, MAX_OPERANDS, Op, Value};

/// The code for `outputs`, none of which is a mask. `None` if it needs too many registers.
pub fn assemble(entry_point: &EntryPoint, outputs: &[Value]) -> Option<Code> {
    let schedule = Schedule::new(&entry_point.nodes, outputs);
    let last_uses = last_uses(&schedule);
    let registers = allocate(&schedule, &last_uses)?;
    let register = |value: &Value| match value.node() {
        Some(place) => registers[place],
        None if *value == Value::TRUE => ALL_LANES,
        None => NO_LANES,
    };
    let code = Code {
        outputs: schedule.outputs.iter().map(register).collect(),
        loops: entry_point
            .loops
            .iter()
            .map(|&span| LoopBody { steps: 0..0, cost: 0, span })
            .collect(),
        memory: entry_point.memory,
        registers: 1 + usize::from(registers.iter().fold(ALL_LANES, |most, &it| most.max(it))),
        is_tracked: entry_point.is_tracked,
        ..Code::default()
    };
    let mut assembler = Assembler { code, ..Assembler::default() };
    let mut emit = |places: std::ops::Range<usize>, is_tracked: bool| {
        for place in places {
            let node = &schedule.nodes[place];
            let operands: [_; MAX_OPERANDS] =
                std::array::from_fn(|at| node.operands().get(at).map_or(0, register));
            let out = registers[place];
            if place >= schedule.prologue && !is_tracked {
                let lifetime = node.phi.map_or(last_uses[place] - place, |_| usize::MAX);
                assembler.offer_to_run(node.instruction, out, &operands, lifetime);
            } else if place < schedule.prologue && last_uses[place] >= schedule.prologue {
                assembler.code.native.note_uniform(node.instruction, out);
            }
            assembler.emit(node.instruction, out, operands, is_tracked);
        }
        assembler.end_run();
        std::mem::take(&mut assembler.steps)
    };
    let prologue = emit(0..schedule.prologue, false);
    let body = emit(schedule.prologue..schedule.nodes.len(), entry_point.is_tracked);
    Some(Code { prologue, body, ..assembler.code })
}

#[derive(Default)]
struct Assembler {
    code: Code,
    steps: Vec<Step>,
    open: Vec<Open>,
    open_loops: usize,
    /// The sample or access whose channels may follow.
    last_read: Option<Step>,
    /// The place of the step that starts a run of short operations, until that has ended.
    open_run: Option<usize>,
    /// The last place that a branch jumps to.
    target: usize,
    /// That of all steps so far.
    cost: usize,
}

/// A branch or loop that has not ended.
struct Open {
    step: usize,
    cost_before: usize,
}

impl Assembler {
    fn emit(
        &mut self,
        instruction: Instruction,
        out: Register,
        operands: [Register; MAX_OPERANDS],
        is_tracked: bool,
    ) {
        let [a, b, c, d, e, f, ..] = operands;
        let address = |word| Address { word, offset: a };
        let step = match instruction {
            Instruction::Input { word } => {
                return self.code.inputs.push(Input { word: word as usize, row: out });
            }
            Instruction::Compute(Op::Copy | Op::CopyMask) if out == a => return,
            Instruction::EndIf => return self.end_if(),
            Instruction::Channel(channel) => {
                self.add_channel(channel.into(), out);
                self.has_texel().then_some(Step::Channel { out, channel })
            }
            Instruction::Compute(Op::Select) => {
                self.select(a, Selection { out, then: b, otherwise: c }, is_tracked)
            }
            Instruction::Compute(op) => {
                self.compute(Operation { op, out, operands: [a, b, c, d, e, f] }, is_tracked)
            }
            Instruction::Constant { bits } => Some(Step::Constant { out, bits }),
            Instruction::Uniform { word } => Some(Step::Uniform { out, address: address(word) }),
            Instruction::Load { word } => Some(Step::Load { out, address: address(word) }),
            Instruction::Store { word } => {
                Some(Step::Store { address: address(word), value: b, mask: c })
            }
            Instruction::Sample(mode) => {
                let index = self.code.samples.len() as u32;
                self.code.samples.push(Sample {
                    mode,
                    operands,
                    channels: [None; 4],
                    fetched: 0..0,
                });
                Some(Step::Sample { index })
            }
            Instruction::Access(access) => {
                let index = self.code.accesses.len() as u32;
                let step = AccessStep { access, operands, channels: [None; 4], wanted: 0..0 };
                self.code.accesses.push(step);
                Some(Step::Access { index })
            }
            Instruction::Barrier => {
                self.code.has_barriers = true;
                Some(Step::Barrier { mask: a })
            }
            Instruction::Discard => Some(Step::Discard { mask: a }),
            Instruction::If => Some(Step::If { mask: a, end: 0, saving: 0 }),
            Instruction::Loop { number } => {
                self.open_loops += 1;
                Some(Step::Loop { running: a, number })
            }
            Instruction::EndLoop => Some(self.end_loop(a, is_tracked)),
            Instruction::Undefined { site } => {
                Some(Step::Undefined { out, value: a, mask: b, site })
            }
            Instruction::PartedQuads => Some(Step::PartedQuads { out, running: a }),
            Instruction::HasMipmaps => Some(Step::HasMipmaps { out, slot: a }),
        };
        if let Some(step) = step {
            self.steps.extend(is_tracked.then_some(Step::Track));
            if matches!(step, Step::If { .. } | Step::Loop { .. }) {
                self.open.push(Open { step: self.steps.len(), cost_before: self.cost });
            }
            if let Step::Sample { .. } | Step::Access { .. } = step {
                self.last_read = Some(step);
            }
            self.steps.push(step);
        }
        self.cost += instruction.cost();
    }

    /// Adds an instruction to the run of native code, or else ends that.
    fn offer_to_run(
        &mut self,
        instruction: Instruction,
        out: Register,
        operands: &[Register; MAX_OPERANDS],
        lifetime: usize,
    ) {
        let [a, b, c, d, e, f, ..] = *operands;
        let work = match instruction {
            Instruction::Compute(op) => {
                Work::Compute(Operation { op, out, operands: [a, b, c, d, e, f] })
            }
            Instruction::Channel(channel) if self.has_texel() => Work::Channel { out, channel },
            _ => return self.end_run(),
        };
        if !native::can_do(work) {
            return self.end_run();
        }
        if self.open_run.is_none() {
            self.open_run = Some(self.steps.len());
            self.steps.push(Step::Native { run: self.code.native.begin_run(), end: 0 });
        }
        self.code.native.push(Entry { work, lifetime });
    }

    fn end_run(&mut self) {
        let Some(start) = self.open_run.take() else { return };
        self.target = self.steps.len();
        if let Step::Native { end, .. } = &mut self.steps[start] {
            *end = self.target as u32;
        }
    }

    /// `None` if it joins the last step.
    fn compute(&mut self, operation: Operation, is_tracked: bool) -> Option<Step> {
        let first = self.code.operations.len() as u32;
        self.code.operations.push(operation);
        let may_join = !is_tracked && self.target != self.steps.len();
        match self.steps.last_mut() {
            Some(Step::Compute { count, .. }) if may_join => {
                *count += 1;
                None
            }
            _ => Some(Step::Compute { first, count: 1 }),
        }
    }

    /// `None` if it joins the last step, which then spreads its mask only once.
    fn select(&mut self, mask: Register, selection: Selection, is_tracked: bool) -> Option<Step> {
        let first = self.code.selections.len() as u32;
        self.code.selections.push(selection);
        let may_join = !is_tracked && self.target != self.steps.len();
        match self.steps.last_mut() {
            Some(Step::Select { mask: shared, count, .. }) if may_join && *shared == mask => {
                *count += 1;
                None
            }
            _ => Some(Step::Select { mask, first, count: 1 }),
        }
    }

    /// Whether the last read leaves a texel, and not its results in their registers.
    fn has_texel(&self) -> bool {
        match self.last_read {
            Some(Step::Access { index }) => self.code.accesses[index as usize].access.gives_texel(),
            _ => true,
        }
    }

    fn add_channel(&mut self, channel: usize, out: Register) {
        let (channels, wanted) = match self.last_read {
            Some(Step::Access { index }) => {
                let step = &mut self.code.accesses[index as usize];
                (&mut step.channels, &mut step.wanted)
            }
            _ => {
                let sample = self.code.samples.last_mut().expect("a channel follows its sample");
                (&mut sample.channels, &mut sample.fetched)
            }
        };
        channels[channel] = Some(out);
        *wanted = if wanted.start == wanted.end { channel..channel + 1 } else { 0..4 };
    }

    fn end_if(&mut self) {
        let Open { step: start, cost_before } = self.open.pop().expect("branches nest");
        self.target = self.steps.len();
        if let Step::If { end, saving, .. } = &mut self.steps[start] {
            *saving = if self.open_loops > 0 { (self.cost - cost_before) as u32 } else { 0 };
            *end = self.target as u32;
        }
    }

    fn end_loop(&mut self, running: Register, is_tracked: bool) -> Step {
        let Open { step: start, cost_before } = self.open.pop().expect("loops nest");
        let Step::Loop { number, .. } = self.steps[start] else { unreachable!("loops nest") };
        self.open_loops -= 1;
        let body = &mut self.code.loops[number as usize];
        body.steps = start + 1..self.steps.len() + usize::from(is_tracked) + 1;
        body.cost = self.cost - cost_before;
        Step::EndLoop { running, number }
    }
}
