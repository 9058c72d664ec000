//! Follows undefined values through the registers, as a memory sanitizer does, for `verify`.
//!
//! Whatever is computed from an undefined value is undefined: it may be NaN, which not even a
//! product with 0 or a clamp need remove. Only a selection that does not pick it leaves it behind.

use std::array::from_fn;

use goldraster_base::limits;
use goldraster_core::lanes::{Floats, LANES, ones};
use goldraster_core::pipeline::whole_quads;

use super::code::{Address, Code, Sample, Step};
use super::textures::Textures;
use crate::ir::Op;
use crate::ir::kernels::Selection;
use crate::ir::meaning::{Operation, Register};

/// For each lane, the number of the site that made its value undefined, or 0 if it is defined.
#[derive(Clone, Copy)]
pub struct Taint(pub [u16; LANES]);

impl Taint {
    const NONE: Self = Self([0; LANES]);

    /// The lanes whose value is undefined.
    pub fn lanes(&self) -> u64 {
        self.0.iter().rev().fold(0, |bits, &site| bits << 1 | u64::from(site != 0))
    }

    /// Where both have a site, this one's is kept.
    fn or(self, other: Self) -> Self {
        Self(from_fn(|lane| if self.0[lane] == 0 { other.0[lane] } else { self.0[lane] }))
    }

    fn only(self, lanes: u64) -> Self {
        Self(from_fn(|lane| if lanes >> lane & 1 == 1 { self.0[lane] } else { 0 }))
    }

    /// A derivative is undefined if any lane of its quad is.
    fn across_quads(self) -> Self {
        let quads = self.0.as_chunks::<4>().0;
        Self(from_fn(|lane| quads[lane / 4].into_iter().max().unwrap_or(0)))
    }
}

/// A taint for each register of one kind.
#[derive(Default)]
struct Shadow(Vec<Taint>);

impl Shadow {
    fn get(&self, register: impl Into<usize>) -> Taint {
        self.0.get(register.into()).copied().unwrap_or(Taint::NONE)
    }

    fn set(&mut self, register: impl Into<usize>, taint: Taint) {
        let register = register.into();
        self.0.resize(self.0.len().max(register + 1), Taint::NONE);
        self.0[register] = taint;
    }
}

pub(super) struct Tracker {
    rows: Shadow,
    masks: Shadow,
    memory: Shadow,
    /// The lanes that may have done anything, since a loop, a store or a discard hung on an
    /// undefined value.
    pub lost: Taint,
}

/// The machine, just before a step.
pub(super) struct Snapshot<'a> {
    pub code: &'a Code,
    pub rows: &'a [Floats],
    pub masks: &'a mut [u64],
    pub textures: &'a dyn Textures,
    /// The lanes that have been discarded.
    pub discarded: u64,
}

impl Tracker {
    pub fn new() -> Self {
        let empty = Shadow::default;
        Self { rows: empty(), masks: empty(), memory: empty(), lost: Taint::NONE }
    }

    /// Starts a batch. Its inputs, and what the prologue left, are defined.
    pub fn start(&mut self) {
        self.rows.0.clear();
        self.masks.0.clear();
        self.lost = Taint::NONE;
    }

    pub fn output(&self, row: Register) -> Taint {
        self.rows.get(row).or(self.lost)
    }

    /// Notes what `step` is about to do.
    #[inline(never)]
    pub fn follow(&mut self, step: &Step, mut machine: Snapshot) {
        match *step {
            // Tracked code has a step for each.
            Step::Compute { first, .. } => {
                self.compute(&machine.code.operations[first as usize], &machine)
            }
            Step::Select { mask, first, count } => {
                for selection in &machine.code.selections[first as usize..][..count as usize] {
                    let Selection { out, then, otherwise } = *selection;
                    let sides = [self.rows.get(then), self.rows.get(otherwise)];
                    let differing = machine.differing(then, otherwise);
                    self.rows.set(out, self.choice(mask, &machine, sides, differing));
                }
            }
            Step::Constant { out, .. } => self.rows.set(out, Taint::NONE),
            Step::Uniform { out, address } => self.rows.set(out, self.rows.get(address.offset)),
            Step::Load { out, address } => {
                let cell = |lane| self.memory.get(machine.word_at(address, lane)).0[lane];
                self.rows.set(out, self.rows.get(address.offset).or(Taint(from_fn(cell))));
            }
            Step::Store { address, value, mask } => self.store(address, value, mask, &machine),
            Step::Sample { index } => self.sample(&machine.code.samples[index as usize], &machine),
            // A lane that is in doubt runs both sides of a branch, but no loop, and is kept.
            Step::If { mask, .. } => *machine.mask_mut(mask) |= self.masks.get(mask).lanes(),
            Step::Discard { mask }
            | Step::Loop { running: mask, .. }
            | Step::EndLoop { running: mask, .. } => {
                *machine.mask_mut(mask) &= !self.masks.get(mask).lanes();
                self.lost = self.lost.or(self.masks.get(mask));
            }
            Step::Undefined { out, value, mask, site } => {
                let own = Taint([site; LANES]).only(machine.mask(mask));
                self.rows.set(out, self.rows.get(value).or(own));
            }
            Step::PartedQuads { out, running } => {
                *machine.mask_mut(out) = whole_quads(!machine.mask(running) | machine.discarded);
                self.masks.set(out, Taint::NONE);
            }
            Step::HasMipmaps { out, slot } => {
                *machine.mask_mut(out) = machine.mipmapped(slot);
                self.masks.set(out, Taint::NONE);
            }
            // No language that has the last two is tracked.
            Step::Native { .. }
            | Step::Channel { .. }
            | Step::Track
            | Step::Access { .. }
            | Step::Barrier { .. } => {}
        }
    }

    fn compute(&mut self, &Operation { op, out, operands }: &Operation, machine: &Snapshot) {
        let [a, b, c, ..] = operands;
        match op {
            Op::Choose => {
                let sides = [self.masks.get(b), self.masks.get(c)];
                let differing = machine.mask(b) ^ machine.mask(c);
                self.masks.set(out, self.choice(a, machine, sides, differing));
            }
            Op::CopyMask => self.masks.set(out, self.masks.get(a)),
            _ if op.is_derivative() => self.rows.set(out, self.rows.get(a).across_quads()),
            _ if op.gives_mask() => self.masks.set(out, self.of_rows(&operands)),
            _ => self.rows.set(out, self.of_rows(&operands)),
        }
    }

    /// Operands that a step lacks name row 0, which is never tainted.
    fn of_rows(&self, rows: &[Register]) -> Taint {
        rows.iter().fold(Taint::NONE, |all, &row| all.or(self.rows.get(row)))
    }

    /// A choice by an undefined mask is undefined, unless its two sides agree.
    fn choice(
        &self,
        mask: Register,
        machine: &Snapshot,
        sides: [Taint; 2],
        differing: u64,
    ) -> Taint {
        let [then, otherwise] = sides;
        let bits = machine.mask(mask);
        let in_doubt = self.masks.get(mask).only(differing | then.lanes() | otherwise.lanes());
        in_doubt.or(then.only(bits)).or(otherwise.only(!bits))
    }

    fn store(&mut self, address: Address, value: Register, mask: Register, machine: &Snapshot) {
        let doubt = self.masks.get(mask);
        let storing = machine.mask(mask) | doubt.lanes();
        self.lost = self.lost.or(self.rows.get(address.offset).only(storing));
        let taint = doubt.or(self.rows.get(value));
        for lane in ones(storing) {
            let word = machine.word_at(address, lane);
            let mut cell = self.memory.get(word);
            cell.0[lane] = taint.0[lane];
            self.memory.set(word, cell);
        }
    }

    fn sample(&mut self, sample: &Sample, machine: &Snapshot) {
        let own = self.of_rows(&sample.operands);
        let quads =
            if sample.mode.takes_derivatives() { machine.mipmapped(sample.slot()) } else { 0 };
        let taint = own.or(own.across_quads().only(quads));
        sample.channels.into_iter().flatten().for_each(|out| self.rows.set(out, taint));
    }
}

impl Snapshot<'_> {
    fn mask(&self, mask: Register) -> u64 {
        self.masks[usize::from(mask)]
    }

    fn mask_mut(&mut self, mask: Register) -> &mut u64 {
        &mut self.masks[usize::from(mask)]
    }

    fn bits(&self, row: Register, lane: usize) -> usize {
        self.rows[usize::from(row)].0[lane].to_bits() as usize
    }

    fn differing(&self, a: Register, b: Register) -> u64 {
        lanes_where(|lane| self.bits(a, lane) != self.bits(b, lane))
    }

    /// The lanes whose slot holds a texture that has mipmaps.
    fn mipmapped(&self, slots: Register) -> u64 {
        lanes_where(|lane| self.textures.takes_derivatives(self.bits(slots, lane)))
    }

    /// Where a load or store goes. Lanes that nothing reads may hold any offset.
    fn word_at(&self, address: Address, lane: usize) -> usize {
        address.word as usize + self.bits(address.offset, lane).min(limits::SHADER_NUMBERS)
    }
}

fn lanes_where(holds: impl Fn(usize) -> bool) -> u64 {
    (0..LANES).fold(0, |bits, lane| bits | u64::from(holds(lane)) << lane)
}
