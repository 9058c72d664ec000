//! Compute dispatches.
//!
//! Their one order is this. Workgroups run one after another, x first. Small ones share a batch, in
//! which they run in step. A large one's batches take turns from barrier to barrier.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicU32;

use goldraster_core::device::FastPath;
use goldraster_core::lanes::{Floats, LANES};
use goldraster_core::{Device, Error, Result};
use rayon::prelude::*;

use super::compiled::{Bound, Compiled};
use super::{ownership, turns};
use crate::ir::Access;
use crate::ir::shader::{ExecutionModel, Input, Resource, Shader, Workgroup};
use crate::machine::{self, Binding, DrawState, Journal, PrologueId, Shared};

/// A dispatch of fewer steps is over before other threads have woken.
const WORTH_SHARING: u64 = 4000;

/// The most batches that a thread takes at once.
const TASK_BATCHES: u64 = 64;

/// A compute shader, ready to run.
pub struct ComputeProgram {
    compiled: Compiled,
    resources: Vec<Resource>,
    workgroup: Workgroup,
    /// How many workgroups run together.
    team: usize,
    /// For each word of the inputs, its row in each of a team's batches, if all teams have the same.
    local_rows: Vec<Vec<Floats>>,
    /// Whether workgroups can run before their turn.
    may_run_early: bool,
    /// See [`ownership::owners`].
    owners: u64,
}

impl ComputeProgram {
    /// # Errors
    /// A shader of another stage, or one that passes a limit.
    pub fn link(shader: &Shader) -> Result<Self> {
        if shader.model != ExecutionModel::Compute {
            return Err(shader.error("is given for another stage"));
        }
        let compiled = Compiled::new(shader, &[], 0)?;
        let resources = shader.interface.resources.clone();
        let workgroup = shader.interface.workgroup;
        let runs_alone = workgroup.may_wait || workgroup.uses_subgroups;
        let team = if runs_alone { 1 } else { (LANES / workgroup.invocations()).max(1) };
        // A journal cannot read back what it holds for an image.
        let reads_own_texels = compiled.code.accesses().any(|access| match access {
            Access::ReadTexel { slot } | Access::AtomicTexel { slot, .. } => {
                resources[usize::from(slot)].is_written
            }
            _ => false,
        });
        Ok(Self {
            local_rows: compiled
                .inputs
                .iter()
                .map(|&input| local_rows(input, &workgroup))
                .collect(),
            may_run_early: !workgroup.may_wait && !reads_own_texels,
            owners: ownership::owners(shader),
            compiled,
            resources,
            workgroup,
            team,
        })
    }

    /// How many invocations a workgroup has.
    pub fn invocations(&self) -> usize {
        self.workgroup.invocations()
    }

    /// What it needs bound.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// Runs `counts` workgroups along each axis, whose ids start at `base`.
    ///
    /// # Errors
    /// A loop that does not end, or too many workgroups.
    pub fn dispatch(
        &self,
        device: &Device,
        bound: &Bound,
        base: [u32; 3],
        counts: [u32; 3],
    ) -> Result<()> {
        let total = counts.iter().try_fold(1_u64, |total, &count| total.checked_mul(count.into()));
        let total = total.filter(|&total| total <= 1 << 48);
        let total = total.ok_or_else(|| Error::new("a dispatch has over 2⁴⁸ workgroups"))?;
        let state = self.compiled.state(device, bound, PrologueId::unique());
        let dispatch = Dispatch { program: self, state, base, counts, total };
        let teams = total.div_ceil(self.team as u64);
        let batches = self.workgroup.invocations().div_ceil(LANES) as u64;
        let is_small = |steps| (teams * batches).saturating_mul(steps as u64) < WORTH_SHARING;
        let bindings = dispatch.state.bindings;
        if device.threads() == 1
            || teams < 2
            || !self.may_run_early
            || self.compiled.code.steps().is_some_and(is_small)
            || self.has_aliases(bindings)
        {
            return dispatch.run(0..teams, None);
        }
        let each = (teams / (16 * device.threads() as u64)).clamp(1, TASK_BATCHES / batches);
        let tasks = teams.div_ceil(each);
        let run_task = |task: u64, journal: Option<&mut Journal>| {
            dispatch.run(task * each..teams.min((task + 1) * each), journal)
        };
        let end = (u64::from(base[0]) + total).saturating_mul(self.workgroup.size[0].into());
        if counts[1..] == [1, 1] && end <= self.owners && device.takes(FastPath::OwnElements) {
            let failure =
                || (0..tasks).into_par_iter().find_map_first(|task| run_task(task, None).err());
            return device.run(failure).map_or(Ok(()), Err);
        }
        let written = self.resources.iter().map(|resource| resource.is_written).collect();
        turns::run(device, bindings, written, tasks, &run_task)
    }

    /// Whether memory that it writes is also bound elsewhere.
    fn has_aliases(&self, bindings: &[Binding]) -> bool {
        let ranges = || bindings.iter().map(|binding| binding.addresses()).enumerate();
        let written = ranges().filter(|&(slot, _)| self.resources[slot].is_written);
        written.into_iter().any(|(slot, own)| {
            ranges().any(|(other, theirs)| {
                other != slot && own.start < theirs.end && theirs.start < own.end
            })
        })
    }
}

struct Dispatch<'a> {
    program: &'a ComputeProgram,
    state: DrawState<'a>,
    base: [u32; 3],
    counts: [u32; 3],
    /// Of workgroups.
    total: u64,
}

impl Dispatch<'_> {
    fn run(&self, teams: Range<u64>, mut journal: Option<&mut Journal>) -> Result<()> {
        let ComputeProgram { compiled, workgroup, team, local_rows, .. } = self.program;
        let invocations = workgroup.invocations();
        let mut memory = Vec::new();
        let mut ids = Vec::new();
        for first in teams.map(|number| number * *team as u64) {
            ids.clear();
            ids.extend((first..self.total).take(*team).map(|number| self.id(number)));
            memory.clear();
            memory.resize_with(ids.len() * workgroup.words, AtomicU32::default);
            let input = |batch: usize, word: usize, row: &mut Floats| match compiled.inputs[word] {
                Input::WorkgroupCount { axis } => row.0.fill(f32::from_bits(self.counts[axis])),
                Input::WorkgroupId { axis } => {
                    for (lanes, id) in row.0.chunks_mut(invocations).zip(&ids) {
                        lanes.fill(f32::from_bits(id[axis]));
                    }
                }
                _ => *row = local_rows[word][batch],
            };
            let mut shared = Shared { memory: &memory, journal: journal.as_deref_mut() };
            machine::run_workgroup(
                &compiled.code,
                &self.state,
                ids.len() * invocations,
                &input,
                &mut shared,
            )
            .map_err(|endless| compiled.endless(endless))?;
        }
        Ok(())
    }

    fn id(&self, number: u64) -> [u32; 3] {
        // One that waits for earlier workgroups would wait for ever.
        let gpu = self.state.device.model().filter(|_| !self.program.workgroup.may_wait);
        let number = gpu.map_or(number, |gpu| gpu.order.at(number, self.total));
        let [width, height, _] = self.counts.map(u64::from);
        let place = [number % width, number / width % height, number / width / height];
        [0, 1, 2].map(|axis| self.base[axis].wrapping_add(place[axis] as u32))
    }
}

fn local_rows(input: Input, workgroup: &Workgroup) -> Vec<Floats> {
    let invocations = workgroup.invocations();
    let [width, height, _] = workgroup.size.map(|side| side as usize);
    let word = |lane: usize| {
        let index = lane % invocations;
        match input {
            Input::LocalId { axis } => {
                [index % width, index / width % height, index / width / height][axis]
            }
            Input::WorkgroupMemory => lane / invocations * workgroup.words,
            _ => index,
        }
    };
    let row = |first| Floats::from_fn(|lane| f32::from_bits(word(first + lane) as u32));
    (0..invocations).step_by(LANES).map(row).collect()
}

impl fmt::Debug for ComputeProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComputeProgram({:?})", self.workgroup.size)
    }
}
