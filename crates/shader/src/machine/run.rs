//! Runs code on one batch, or on those of a workgroup.

use fearless_simd::{Simd, dispatch};
use goldraster_base::limits;
use goldraster_core::Device;
use goldraster_core::lanes::{Floats, LANES, Vec4s};

use super::accessor::{Accessor, Shared};
use super::bindings::Binding;
use super::code::{Code, Sample, Step};
use super::lanes::ActiveLanes;
use super::results::Results;
use super::scratch::{PrologueId, Scratch};
use super::textures::{TextureRead, Textures};
use super::tracker::Snapshot;
use super::watch;
use crate::ir::Access;
use crate::ir::kernels::Registers;
use crate::ir::meaning::REGISTERS;
use crate::source::Span;

/// What is the same for all of a draw's batches.
pub struct DrawState<'a> {
    pub device: &'a Device,
    pub prologue: PrologueId,
    pub uniforms: &'a [u32],
    pub bindings: &'a [Binding<'a>],
    /// The most steps that one batch's loops may take.
    pub step_limit: u64,
    /// Whether lanes are quads, whose undrawn lanes help with derivatives.
    pub has_helpers: bool,
}

pub struct Batch<'a, I> {
    /// The lanes whose results are wanted.
    pub lanes: u64,
    /// Fills a row with one word of the inputs. If it is inlined, it gets the device's vectors.
    pub input: I,
    pub textures: &'a dyn Textures,
}

impl<'a, I: Fn(usize, &mut Floats)> Batch<'a, I> {
    #[inline(always)]
    pub fn new(lanes: u64, textures: &'a dyn Textures, input: I) -> Self {
        Self { lanes, input, textures }
    }
}

/// The loop that did not end.
pub struct EndlessLoop(pub Span);

/// How far one batch has come.
#[derive(Clone, Copy)]
struct Cursor {
    /// Which of the scratch's sets of registers it has.
    window: usize,
    /// The step that comes next, unless it has ended.
    next: Option<usize>,
    lanes: ActiveLanes,
    /// The cost of all loops' rounds so far.
    work: i64,
}

impl Cursor {
    #[inline(always)]
    fn new(window: usize, lanes: u64, draw: &DrawState) -> Self {
        Self { window, next: Some(0), lanes: ActiveLanes::new(lanes, draw.has_helpers), work: 0 }
    }
}

/// What stays the same while some steps run.
#[derive(Clone, Copy)]
struct Job<'a> {
    steps: &'a [Step],
    code: &'a Code,
    draw: &'a DrawState<'a>,
    textures: &'a dyn Textures,
}

/// Runs `code`, and lets `finish` take its results.
pub fn run(
    code: &Code,
    draw: &DrawState,
    batch: &Batch<impl Fn(usize, &mut Floats)>,
    finish: impl FnOnce(Results),
) -> Result<(), EndlessLoop> {
    Scratch::lend(|scratch| {
        let job = Job { steps: &code.body, code, draw, textures: batch.textures };
        prepare(scratch, &job, 1)?;
        if code.is_tracked {
            scratch.tracker.start();
        }
        let rows = scratch.rows.starting_at(0);
        draw.device.vectorize(
            #[inline(always)]
            || {
                for input in &code.inputs {
                    (batch.input)(input.word, &mut rows[usize::from(input.row)]);
                }
            },
        );
        let mut cursor = Cursor::new(0, batch.lanes, draw);
        execute(scratch, &job, &mut cursor, &mut Shared::default())?;
        let Scratch { rows, tracker, .. } = scratch;
        let lanes = cursor.lanes.drawn;
        finish(Results { rows: rows.starting_at(0), outputs: &code.outputs, tracker, lanes });
        Ok(())
    })
}

/// Runs so many invocations in batches, which take turns from barrier to barrier. `input` fills a
/// row with one word of one batch's inputs.
pub fn run_workgroup(
    code: &Code,
    draw: &DrawState,
    invocations: usize,
    input: &dyn Fn(usize, usize, &mut Floats),
    shared: &mut Shared,
) -> Result<(), EndlessLoop> {
    Scratch::lend(|scratch| {
        let job = Job { steps: &code.body, code, draw, textures: &Vec::new() };
        let batches = invocations.div_ceil(LANES);
        prepare(scratch, &job, if code.has_barriers { batches } else { 1 })?;
        let mut waiting = Vec::new();
        for batch in 0..batches {
            let window = if code.has_barriers { batch } else { 0 };
            let rows = scratch.rows.starting_at(window * code.registers);
            for word in &code.inputs {
                input(batch, word.word, &mut rows[usize::from(word.row)]);
            }
            let lanes = !0 >> LANES.saturating_sub(invocations - batch * LANES);
            let mut cursor = Cursor::new(window, lanes, draw);
            execute(scratch, &job, &mut cursor, shared)?;
            waiting.extend(cursor.next.map(|_| cursor));
        }
        while !waiting.is_empty() {
            waiting.iter_mut().try_for_each(|cursor| execute(scratch, &job, cursor, shared))?;
            waiting.retain(|cursor| cursor.next.is_some());
        }
        Ok(())
    })
}

/// Leaves what is uniform in so many sets of registers.
#[inline(always)]
fn prepare(scratch: &mut Scratch, job: &Job, windows: usize) -> Result<(), EndlessLoop> {
    let Job { code, draw, .. } = *job;
    // Another GPU's functions give other results, so only the exact ones are remembered.
    let prologue = draw.device.model().is_none().then_some(draw.prologue);
    if prologue.is_none() || prologue != scratch.prologue {
        scratch.fit(code, windows);
        let job = Job { steps: &code.prologue, ..*job };
        for window in 0..windows {
            execute(scratch, &job, &mut Cursor::new(window, !0, draw), &mut Shared::default())?;
        }
        scratch.prologue = prologue;
    }
    Ok(())
}

/// Runs to the end, or to a barrier.
#[inline(never)]
fn execute(
    scratch: &mut Scratch,
    job: &Job,
    cursor: &mut Cursor,
    shared: &mut Shared,
) -> Result<(), EndlessLoop> {
    dispatch!(job.draw.device.level(), simd => execute_with(simd, scratch, job, cursor, shared))
}

#[inline(always)]
fn execute_with<S: Simd>(
    simd: S,
    scratch: &mut Scratch,
    job: &Job,
    cursor: &mut Cursor,
    shared: &mut Shared,
) -> Result<(), EndlessLoop> {
    let Job { steps, code, draw, textures } = *job;
    let Cursor { window, mut lanes, mut work, .. } = *cursor;
    let Scratch { rows, masks, memory, texel, work_at_entry, tracker, .. } = scratch;
    let rows = rows.starting_at(window * code.registers);
    let masks = masks[window * code.registers..].first_chunk_mut().expect("there is room");
    let memory = &mut memory[window * code.memory..];
    let mut registers = Registers { simd, gpu: draw.device.model(), rows, masks };
    let mut rest = steps[cursor.next.take().unwrap_or(steps.len())..].iter();
    let native = code.native.on(draw.device);
    while let Some(step) = rest.next() {
        match *step {
            Step::Native { run, end } => {
                if let Some(native) = native {
                    native.call(run as usize, registers.rows, registers.masks, texel);
                    rest = steps[end as usize..].iter();
                }
            }
            Step::Compute { first, count } => {
                for operation in &code.operations[first as usize..][..count as usize] {
                    registers.compute(operation);
                }
            }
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
                read_texture(&registers, draw.device, sample, textures, texel);
            }
            Step::Access { index } => {
                let step = &code.accesses[index as usize];
                let mask =
                    if step.access.is_masked() { registers.mask(step.operands[0]) } else { !0 };
                let is_in_vain = access(&mut Accessor {
                    device: draw.device,
                    bindings: draw.bindings,
                    workgroup: shared.memory,
                    journal: shared.journal.as_deref_mut(),
                    step,
                    rows: registers.rows,
                    lanes: if step.access.writes() {
                        mask & lanes.drawn
                    } else {
                        lanes.reading(mask)
                    },
                    texel,
                });
                if is_in_vain {
                    break;
                }
            }
            Step::Channel { out, channel } => {
                registers.fill(out, &texel.lists()[usize::from(channel) % 4])
            }
            Step::Barrier { mask } => {
                if registers.mask(mask) & lanes.drawn != 0 {
                    cursor.next = Some(steps.len() - rest.len());
                    break;
                }
            }
            Step::Discard { mask } => {
                lanes.discard(registers.mask(mask));
                if lanes.drawn == 0 {
                    break;
                }
            }
            Step::If { mask, end, saving } => {
                if registers.mask(mask) & lanes.needed == 0 {
                    rest = steps[end as usize..].iter();
                    work -= i64::from(saving);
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
                work += body.cost as i64;
                if work > limits::SHADER_LOOP_STEPS as i64 {
                    if registers.mask(running) & lanes.drawn == 0 {
                        // Helpers lie outside their triangle, so one that never leaves is no error.
                        lanes.looping = lanes.drawn;
                        work = 0;
                    } else if work as u64 > draw.step_limit {
                        return Err(blame(code, body.steps.start, work, work_at_entry));
                    }
                }
            }
            Step::Track => {
                let machine = Snapshot {
                    code,
                    rows: registers.rows,
                    masks: registers.masks,
                    textures,
                    discarded: lanes.discarded,
                };
                tracker.follow(&rest.as_slice()[0], machine);
            }
            Step::Undefined { out, value, .. } => {
                registers.rows[usize::from(out)] = *registers.row(value);
            }
            // The tracker has set those masks.
            Step::EndLoop { .. } | Step::PartedQuads { .. } | Step::HasMipmaps { .. } => {}
        }
    }
    cursor.lanes = lanes;
    cursor.work = work;
    Ok(())
}

/// Says whether the journal has been spoilt, so that all must be run again.
#[inline(never)]
fn access(it: &mut Accessor) -> bool {
    let access = it.step.access;
    match it.device.model() {
        _ if it.lanes == 0 => {}
        Some(gpu) if gpu.only_watches => watch::access(it, perform),
        _ => perform(it, access),
    }
    it.journal.as_ref().is_some_and(|journal| journal.is_spoilt())
}

#[inline(always)]
fn perform(it: &mut Accessor, access: Access) {
    match access {
        Access::Read { memory, word } => it.read(memory, word),
        Access::Write { memory, word, count } => it.write(memory, word, count.into()),
        Access::Atomic { memory, word, op } => it.atomic(memory, word, op),
        Access::Length { slot } => it.give_all([it.binding(slot).words().len() as u32, 0, 0, 0]),
        Access::LookUp(how) => it.look_up(how),
        Access::Fetch { slot } => it.fetch(slot),
        Access::Size { slot } => it.size(slot),
        Access::Counts { slot } => it.counts(slot),
        Access::LodRange { slot } => it.lod_range(slot),
        Access::ReadTexel { slot } => it.read_texel(slot),
        Access::WriteTexel { slot } => it.write_texel(slot),
        Access::AtomicTexel { slot, op } => it.atomic_texel(slot, op),
    }
}

#[inline(always)]
fn read_texture<S: Simd>(
    registers: &Registers<S, REGISTERS>,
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
}

/// Of the loops around the step `here`, the innermost that has done most of the `work`.
#[cold]
fn blame(code: &Code, here: usize, work: i64, work_at_entry: &[i64]) -> EndlessLoop {
    let loops = code.loops.iter().zip(work_at_entry);
    let mut around = loops.filter(|(body, _)| body.steps.contains(&here));
    let guilty = around.clone().rfind(|&(_, &before)| before < work / 2).or_else(|| around.next());
    EndlessLoop(guilty.map_or(Span::PREAMBLE, |(body, _)| body.span))
}
