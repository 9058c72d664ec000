//! Runs code on one batch.

use fearless_simd::{Simd, dispatch};
use goldraster_base::limits;
use goldraster_core::Device;
use goldraster_core::lanes::{Floats, Vec4s};

use super::code::{Code, REGISTERS, Sample, Step};
use super::lanes::ActiveLanes;
use super::scratch::{PrologueId, Scratch};
use super::textures::{TextureRead, Textures};
use super::tracker::{Snapshot, Taint, Tracker};
use crate::ir::kernels::{Register, Registers};
use crate::source::Span;

/// What is the same for all of a draw's batches.
pub struct DrawState<'a> {
    pub device: &'a Device,
    pub prologue: PrologueId,
    pub uniforms: &'a [u32],
    /// Whether lanes are quads, whose undrawn lanes help with derivatives.
    pub has_helpers: bool,
}

pub struct Batch<'a> {
    /// The lanes whose results are wanted.
    pub lanes: u64,
    /// Fills a row with one word of the inputs.
    pub input: &'a dyn Fn(usize, &mut Floats),
    pub textures: &'a dyn Textures,
}

pub struct Results<'a> {
    rows: &'a [Floats; REGISTERS],
    outputs: &'a [Register],
    tracker: &'a Tracker,
    /// The batch's lanes that were not discarded. If there is none, the outputs are not computed.
    pub lanes: u64,
}

impl Results<'_> {
    #[inline(always)]
    pub fn output(&self, number: usize) -> &Floats {
        &self.rows[usize::from(self.outputs[number])]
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
pub struct EndlessLoop(pub Span);

/// Runs `code`, and lets `finish` take its results.
pub fn run(
    code: &Code,
    draw: &DrawState,
    batch: &Batch,
    finish: impl FnOnce(Results),
) -> Result<(), EndlessLoop> {
    Scratch::lend(|scratch| {
        let lanes = run_in(scratch, code, draw, batch)?;
        let Scratch { rows, tracker, .. } = scratch;
        finish(Results { rows: rows.all(), outputs: &code.outputs, tracker, lanes });
        Ok(())
    })
}

fn run_in(
    scratch: &mut Scratch,
    code: &Code,
    draw: &DrawState,
    batch: &Batch,
) -> Result<u64, EndlessLoop> {
    // Another GPU's functions give other results, so only the exact ones are remembered.
    let prologue = draw.device.model().is_none().then_some(draw.prologue);
    if prologue.is_none() || prologue != scratch.prologue {
        scratch.fit(code);
        execute(scratch, &code.prologue, code, draw, &Batch { lanes: !0, ..*batch })?;
        scratch.prologue = prologue;
    }
    if code.is_tracked {
        scratch.tracker.start();
    }
    let rows = scratch.rows.all();
    for input in &code.inputs {
        (batch.input)(input.word, &mut rows[usize::from(input.row)]);
    }
    execute(scratch, &code.body, code, draw, batch)
}

/// Gives the lanes that were not discarded.
#[inline(never)]
fn execute(
    scratch: &mut Scratch,
    steps: &[Step],
    code: &Code,
    draw: &DrawState,
    batch: &Batch,
) -> Result<u64, EndlessLoop> {
    dispatch!(draw.device.level(), simd => execute_with(simd, scratch, steps, code, draw, batch))
}

#[inline(always)]
fn execute_with<S: Simd>(
    simd: S,
    scratch: &mut Scratch,
    steps: &[Step],
    code: &Code,
    draw: &DrawState,
    batch: &Batch,
) -> Result<u64, EndlessLoop> {
    let Scratch { rows, masks, memory, texel, work_at_entry, tracker, .. } = scratch;
    let masks = masks.first_chunk_mut().expect("there is a mask for each register");
    let mut registers = Registers { simd, gpu: draw.device.model(), rows: rows.all(), masks };
    let mut lanes = ActiveLanes::new(batch.lanes, draw.has_helpers);
    // The cost of all loops' rounds so far.
    let mut work = 0;
    let mut rest = steps.iter();
    while let Some(step) = rest.next() {
        // Most steps are these, and a test is quicker than a second jump through a table.
        if let Step::Compute(operation) = step {
            registers.compute(operation);
            continue;
        }
        match *step {
            Step::Select { mask, first, count } => {
                let selections = &code.selections[first as usize..][..count as usize];
                registers.select(selections, registers.mask(mask), lanes.needed);
            }
            Step::Constant { out, bits } => registers.splat(out, f32::from_bits(bits)),
            Step::Uniform { out, address } => registers.read_uniform(out, address, draw.uniforms),
            Step::Load { out, address } => registers.load(out, address, memory),
            Step::Store { address, value, mask } => {
                registers.store(address, value, registers.mask(mask), memory);
            }
            Step::Sample { index } => {
                let sample = &code.samples[index as usize];
                read_texture(&mut registers, draw.device, sample, batch.textures, texel);
            }
            Step::Discard { mask } => {
                lanes.discard(registers.mask(mask));
                if lanes.drawn == 0 {
                    break;
                }
            }
            Step::If { mask, end } => {
                if registers.mask(mask) & lanes.needed == 0 {
                    rest = steps[end as usize..].iter();
                }
            }
            Step::Loop { running, number } => {
                work_at_entry[number as usize] = work;
                if registers.mask(running) & lanes.looping == 0 {
                    rest = steps[code.loops[number as usize].steps.end..].iter();
                }
            }
            Step::EndLoop { running, number } if registers.mask(running) & lanes.looping != 0 => {
                let body = &code.loops[number as usize];
                rest = steps[body.steps.start..].iter();
                work += body.cost;
                if work > limits::SHADER_LOOP_STEPS {
                    if registers.mask(running) & lanes.drawn != 0 {
                        return Err(blame(code, body.steps.start, work, work_at_entry));
                    }
                    // Helpers lie outside their triangle, so one that never leaves is no error.
                    lanes.looping = lanes.drawn;
                    work = 0;
                }
            }
            Step::Track => {
                let machine = Snapshot {
                    code,
                    rows: registers.rows,
                    masks: registers.masks,
                    textures: batch.textures,
                    discarded: lanes.discarded,
                };
                tracker.follow(&rest.as_slice()[0], machine);
            }
            Step::Undefined { out, value, .. } => {
                registers.rows[usize::from(out)] = *registers.row(value);
            }
            // The tracker has set those masks.
            Step::Compute(_)
            | Step::EndLoop { .. }
            | Step::PartedQuads { .. }
            | Step::HasMipmaps { .. } => {}
        }
    }
    Ok(lanes.drawn)
}

#[inline(always)]
fn read_texture<S: Simd>(
    registers: &mut Registers<S, REGISTERS>,
    device: &Device,
    sample: &Sample,
    textures: &dyn Textures,
    texel: &mut Vec4s,
) {
    let read = TextureRead { device, sample, rows: registers.rows.as_slice() };
    match registers.common_word(sample.slot()) {
        Some(slot) => textures.sample(slot.to_bits() as usize, &read, texel),
        None => read.in_several_slots(textures, texel),
    }
    for (out, channel) in sample.channels.iter().zip(texel.lists()) {
        if let Some(out) = *out {
            registers.fill(out, channel);
        }
    }
}

/// Of the loops around the step `here`, the innermost that has done most of the `work`.
#[cold]
fn blame(code: &Code, here: usize, work: usize, work_at_entry: &[usize]) -> EndlessLoop {
    let loops = code.loops.iter().zip(work_at_entry);
    let mut around = loops.filter(|(body, _)| body.steps.contains(&here));
    let guilty = around.clone().rfind(|&(_, &before)| before < work / 2).or_else(|| around.next());
    EndlessLoop(guilty.map_or(Span::PREAMBLE, |(body, _)| body.span))
}
