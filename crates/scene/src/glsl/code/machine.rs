//! Runs code on one batch.

use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};

use super::kernels::Registers;
use super::op::Class;
use super::sampling::Reading;
use super::tracker::{Snapshot, Tracker};
use super::{Bound, Code, Op, REGISTERS, Step, Taint, Value};
use crate::glsl::text::Span;
use crate::lanes::{Floats, LANES, Vec4s, is_varied, level};
use crate::limits;
use crate::pipeline::whole_quads;

/// What is the same for all of a draw's batches.
pub struct Context<'a> {
    /// Differs between any two pairs of code and uniforms, and is not 0.
    pub key: u64,
    pub uniforms: &'a [u32],
    pub textures: &'a [Bound<'a>],
    /// Whether lanes are quads, whose undrawn lanes help with derivatives.
    pub has_helpers: bool,
}

pub struct Batch<'a> {
    /// The lanes whose results are wanted.
    pub lanes: u64,
    /// Fills a row with one word of the inputs.
    pub input: &'a dyn Fn(usize, &mut Floats),
    /// The bounds of each lane's tile in the first texture, if the mesh is a tile map.
    pub tile: Option<&'a Vec4s>,
}

pub struct Results<'a> {
    rows: &'a [Floats],
    outputs: &'a [usize],
    tracker: &'a Tracker,
    /// The batch's lanes that were not discarded.
    pub lanes: u64,
}

impl Results<'_> {
    pub fn output(&self, number: usize) -> &Floats {
        &self.rows[self.outputs[number]]
    }

    /// Where an output of tracked code is undefined.
    pub fn taint(&self, number: usize) -> Taint {
        self.tracker.output(self.outputs[number])
    }

    /// The lanes in which tracked code may have done anything, a discard included.
    pub fn lost(&self) -> u64 {
        self.tracker.lost.lanes()
    }
}

/// The loop that did not end.
pub struct Halt(pub Span);

/// A thread's registers.
struct Machine {
    /// Plain zeros take no memory until they are used. The rows start where they are aligned.
    words: Vec<f32>,
    masks: Vec<u64>,
    memory: Vec<Floats>,
    texel: Vec4s,
    /// The work that had been done when each loop was entered.
    entries: Vec<usize>,
    /// The key of the prologue whose results are in the registers.
    prepared: u64,
    tracker: Tracker,
}

thread_local! {
    static MACHINE: RefCell<Machine> = RefCell::new(Machine {
        words: vec![0.0; (REGISTERS + 1) * LANES],
        masks: vec![0; REGISTERS],
        memory: Vec::new(),
        texel: 0.0.into(),
        entries: Vec::new(),
        prepared: 0,
        tracker: Tracker::new(),
    });
}

/// Runs `code`, and lets `finish` take its results.
pub fn run(
    code: &Code,
    context: &Context,
    batch: &Batch,
    finish: impl FnOnce(Results),
) -> Result<(), Halt> {
    MACHINE.with_borrow_mut(|machine| {
        let lanes = machine.run(code, context, batch)?;
        let Machine { words, tracker, .. } = machine;
        finish(Results { rows: rows(words), outputs: &code.outputs, tracker, lanes });
        Ok(())
    })
}

/// An operation on constants, by the very kernel that would run it.
pub(super) fn evaluate(op: Op, operands: &[Value]) -> Value {
    MACHINE.with_borrow_mut(|machine| {
        machine.prepared = 0;
        for (register, operand) in operands.iter().enumerate() {
            rows(&mut machine.words)[register] =
                Floats::splat(f32::from_bits(operand.as_int().unwrap_or(0) as u32));
            machine.masks[register] = if *operand == Value::TRUE { !0 } else { 0 };
        }
        let step = Step { op, out: 0, operands: std::array::from_fn(|at| at as u16), immediate: 0 };
        let context = Context { key: 0, uniforms: &[], textures: &[], has_helpers: false };
        let batch = Batch { lanes: !0, input: &|_, _| {}, tile: None };
        let _ = machine.execute(&[step], &Code::default(), &context, &batch);
        match op.class() {
            Class::Mask => Value::Truth(machine.masks[0] != 0),
            _ => Value::float(rows(&mut machine.words)[0].0[0]),
        }
    })
}

impl Machine {
    fn run(&mut self, code: &Code, context: &Context, batch: &Batch) -> Result<u64, Halt> {
        // A replay as another GPU has functions of its own.
        if self.prepared != context.key || is_varied() {
            grow(&mut self.memory, code.memory, Floats::splat(0.0));
            grow(&mut self.entries, code.loops.len(), 0);
            self.masks[..2].copy_from_slice(&[0, !0]);
            self.execute(&code.prologue, code, context, &Batch { lanes: !0, ..*batch })?;
            self.tracker.start();
            self.prepared = if is_varied() { 0 } else { context.key };
        }
        for &(word, row) in &code.inputs {
            (batch.input)(word, &mut rows(&mut self.words)[row]);
        }
        self.execute(&code.body, code, context, batch)
    }

    #[inline(never)]
    fn execute(
        &mut self,
        steps: &[Step],
        code: &Code,
        context: &Context,
        batch: &Batch,
    ) -> Result<u64, Halt> {
        dispatch!(level(), simd => self.execute_with(simd, steps, code, context, batch))
    }

    #[inline(always)]
    fn execute_with<S: Simd>(
        &mut self,
        simd: S,
        steps: &[Step],
        code: &Code,
        context: &Context,
        batch: &Batch,
    ) -> Result<u64, Halt> {
        let Self { words, masks, memory, texel, entries, tracker, .. } = self;
        let masks = masks.first_chunk_mut().expect("there is a mask for each register");
        let mut registers = Registers { simd, rows: rows(words), masks };
        let (mut lanes, mut rest) = (Lanes::new(batch.lanes, context), steps.iter());
        while let Some(step) = rest.next() {
            if registers.compute(step) {
                continue;
            }
            let (out, immediate) = (usize::from(step.out), step.immediate as usize);
            match step.op {
                Op::Select => {
                    let here = steps.len() - rest.len() - 1;
                    let (joined, after) = steps[here..].split_at(1 + immediate);
                    registers.select(joined, registers.mask(step, 0), lanes.needed);
                    rest = after.iter();
                }
                Op::Skip if registers.mask(step, 0) & lanes.needed == 0 => {
                    rest = steps[immediate..].iter()
                }
                Op::Loop if registers.mask(step, 0) & lanes.looping == 0 => {
                    rest = steps[code.loops[immediate].steps.end..].iter();
                }
                Op::Loop => entries[immediate] = lanes.work,
                Op::Repeat if registers.mask(step, 0) & lanes.looping != 0 => {
                    rest = steps[code.loops[immediate].steps.start..].iter();
                    lanes.work += code.loops[immediate].cost;
                    if lanes.work > limits::SHADER_LOOP_STEPS {
                        lanes =
                            lanes.overworked(registers.mask(step, 0), code, immediate, entries)?;
                    }
                }
                Op::Discard => {
                    lanes.discard(registers.mask(step, 0), context);
                    if lanes.drawn == 0 {
                        break;
                    }
                }
                Op::Uniform => registers.uniform(step, &context.uniforms[immediate..]),
                Op::Load => registers.load(step, &memory[immediate..]),
                Op::Store => registers.store(step, &mut memory[immediate..]),
                Op::Sample => {
                    let (sampler, rows) = (registers.common_word(step), registers.rows.as_slice());
                    let reading =
                        Reading { step, rows, textures: context.textures, tile: batch.tile };
                    match sampler {
                        Some(sampler) => reading.one(sampler.to_bits(), texel),
                        None => reading.several(texel),
                    }
                }
                Op::Channel => registers.fill(out, &texel.lists()[immediate % 4]),
                Op::Track => {
                    let machine = Snapshot {
                        rows: registers.rows,
                        masks: registers.masks,
                        textures: context.textures,
                        discarded: lanes.discarded,
                    };
                    tracker.follow(rest.as_slice(), machine);
                }
                _ => {}
            }
        }
        Ok(lanes.drawn)
    }
}

#[inline(always)]
fn rows(words: &mut [f32]) -> &mut [Floats; REGISTERS] {
    bytemuck::pod_align_to_mut(words).1.first_chunk_mut().expect("there is a row to spare")
}

fn grow<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.resize(list.len().max(length), value);
}

/// Which lanes still matter.
#[derive(Clone, Copy)]
struct Lanes {
    drawn: u64,
    /// Those and their helpers.
    needed: u64,
    /// Those that may keep a loop going.
    looping: u64,
    discarded: u64,
    /// The cost of all the rounds so far.
    work: usize,
}

impl Lanes {
    #[inline(always)]
    fn new(drawn: u64, context: &Context) -> Self {
        let needed = if context.has_helpers { whole_quads(drawn) } else { drawn };
        Self { drawn, needed, looping: needed, discarded: 0, work: 0 }
    }

    #[inline(always)]
    fn discard(&mut self, mask: u64, context: &Context) {
        self.discarded |= mask;
        let Self { drawn, needed, .. } = Self::new(self.drawn & !mask, context);
        (self.drawn, self.needed, self.looping) = (drawn, needed, self.looping & needed);
    }

    /// Helpers lie outside their triangle, so a loop that only they never leave is no error.
    #[cold]
    fn overworked(
        self,
        running: u64,
        code: &Code,
        innermost: usize,
        entries: &[usize],
    ) -> Result<Self, Halt> {
        if running & self.drawn == 0 {
            return Ok(Self { looping: self.drawn, work: 0, ..self });
        }
        let here = code.loops[innermost].steps.start;
        let around = || code.loops.iter().zip(entries).filter(|(it, _)| it.steps.contains(&here));
        let guilty =
            around().find(|&(_, &entry)| entry < self.work / 2).or_else(|| around().next_back());
        Err(Halt(guilty.map_or(Span::PREAMBLE, |(it, _)| it.span)))
    }
}
